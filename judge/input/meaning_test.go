package input_test

import (
	"strings"
	"testing"

	"grader/judge/input"
	"grader/judge/input/generate"
)

// written reads "format @ constraint @ constraint" as a problem does.
func written(text string) (*input.Description, error) {
	parts := strings.Split(text, " @ ")
	d, err := input.Parse(parts[0], nil)
	if err != nil {
		return nil, err
	}
	return generate.Narrow(d, parts[1:]...)
}

func TestConstraintsMeanWhatTheySay(t *testing.T) {
	const two = "s:string; t:string @ "
	for _, test := range []struct{ description, legal, illegal string }{
		{`s:string @ text(s) != "end"`, "ends", "end"},
		{`s:string @ "end" != s`, "en", "end"},
		{`s:string @ text(s) != "0"`, "00", "0"},
		{`s:string @ s in {"yes", "no"}`, "no", "nos"},
		{`s:string x @ s == "add" -> x > 0`, "sub 0", "add 0"},
		{two + "text(s) != text(t)", "ab\naa", "ab\nab"},
		{two + "1 <= len(s), len(t) <= 3", "aaa\na", "aaaaa\na"},
		{two + "2 <= |s|, |t| <= 3", "aa\naa", "aa\na"},
		{two + "len(s), len(t) <= 3", "a\na", "aaaa\na"},
		{"n; a[n] b[n] @ 2 <= sum(a), sum(b) <= 3", "1\n2 3", "1\n4 3"},
		{"n x y @ -n <= x, y <= n", "2 -2 2", "2 3 0"},
		{"lo hi; a b @ lo <= a, b <= hi", "1 2\n2 1", "1 2\n3 1"},
		{"n m k @ 1 <= k <= n, m <= 9", "3 3 3", "3 2 3"},
		{"n k; a[n] @ 1 <= k <= n, sum(a) <= 1", "2 2\n0 1", "2 2\n1 1"},
		{"n; a[n] @ 0 <= a, count(a == 1) <= 1", "2\n1 9", "2\n1 1"},
		{"n; a[n] @ distinct(a), n <= 2", "2\n1 2", "2\n1 1"},
		{"x n @ 1 <= x <= n, -n <= x", "1 1", "2 1"},
		{"n m @ n <= 30, m <= 12", "30 12", "12 13"},
		{"n; a[n] @ 1 <= n <= 8, -10 <= a <= 10", "1\n-10", "1\n11"},
		{"n k @ 1 <= k <= n, n <= 9", "9 9", "10 9"},
		{"n u v @ 1 <= u, v <= n, u != v", "2 1 2", "2 2 2"},
		{"x n @ -n <= x, n <= 5", "9 5", "0 6"},
		{`n s:string @ len(s) == n, s in "ab"`, "2 ab", "2 ac"},
		{"n; p[n] @ count(p[i] == i) == 1", "2\n1 1", "2\n1 2"},
		{"n; a[n] @ count(a[i] == max(a)) == 1", "2\n1 2", "2\n2 2"},
		{"n; a[n] b[n] @ sum(a * i) == sum(b * i)", "2\n2 0 0 1", "2\n1 0 0 1"},
		{"n; g[n][n]; b[n] @ count(g[i] == b[i]) == 1", "2\n1 2\n3 4\n1 4", "2\n1 2\n3 4\n1 2"},
		{"s:string @ count(s[i] != s[|s| + 1 - i]) == 0", "aba", "abb"},
		{"x:real(6) @ 1e-6 <= x <= 1E+3", "0.000001", "0"},
		{"x:real(6) @ x >= 2 * 10^-6", "0.000002", "0.000001"},
		{"x:real(2) @ 1e-12 <= x <= 1e9", "1000000000", "0"},
		{"x:real(2) @ -0.015 < x < 0.015", "-0.01", "-0.02"},
		{"x:real(2) @ -0.015 <= x <= 0.015", "0.01", "0.02"},
		{"n; a[0..n-1] @ a[0] == 0", "2\n0 5", "2\n5 5"},
		{"n; a[n][n] @ a[1] == 0", "2\n0 0\n1 1", "2\n0 1\n0 1"},
		{"n; a[n][n]; b[n] @ a[i] <= b[i]", "2\n1 1\n2 2\n1 2", "2\n1 2\n2 2\n1 2"},
		{"n; b[n]; a[0..n-1] @ b[i] == a[i-1]", "2\n1 2\n1 2", "2\n1 2\n1 3"},
		{"n; p[2..n] @ p[i+1] <= i", "3\n1 2", "3\n2 2"},
		{"n; repeat n { a[i] } @ a[i+1][i+1] == 0", "2\n1\n1 0", "2\n1\n0 1"},
		{`op=1 x | op=2 x @ op == "1" -> x == 0`, "2 5", "1 5"},
		{`op=1 x | op=2 x | op=3 x @ op in "12"`, "2 5", "3 5"},
		{`s:string @ sum(s - '0') == 2`, "101", "100"},
		{"n m; a[n]; b[m] @ disjoint(a, b)", "2 1\n1 1\n2", "2 1\n1 2\n2"},
		{"t; repeat t { a[2] b[2] } @ disjoint(a, b)", "2\n1 1 2 2\n2 2 1 1", "2\n1 1 2 2\n3 4 5 3"},
		{"n m; repeat m { u v } @ reachable(u, v, n)", "3 2\n3 2\n1 3", "3 2\n1 3\n2 3"},
		{"s:string @ balanced(s)", "(())()", "())("},
		{"s[0..3]:string @ balanced(s)", "(())", "()(("},
		{"s:string @ balanced(s)", "()", "(()"},
		{"t; repeat t { a[3] } @ running_sum(a) >= 0", "2\n2 -1 -1\n0 1 -1", "2\n5 5 5\n1 -2 9"},
		{"a[4] @ a == running_count(i % 2 == 0)", "0 1 1 2", "1 2 2 3"},
		{"a[3] @ running_sum(a) > 0", "5 5 5", "9000000000000000000 1 9000000000000000000"},
		{"q; repeat q { op=1 | op=2 k } @ k <= running_count(op == 1)", "3\n1\n1\n2 2", "3\n1\n2 2\n1"},
		{"n; w[n]:word k @ len(w) <= k", "2\nab c 2", "2\nab c 1"},
		{"n; w[n]:word @ w[2][1] == 'c'", "2\nab cd", "2\ncd"},
		{`w[]:word "." @ w != "no"`, "not now .", "say no ."},
		{`s:string @ s in "a""'"`, `"a'`, "b"},
		{`repeat until "EOF" { s:string }`, "a\nEOF", "a"},
		{`repeat until eof { a }`, "1\n2", "1\neof"},
		{`repeat until "a" "b" { x y }`, "1 2\na b", "1 2"},
	} {
		d, err := written(test.description)
		if err != nil {
			t.Errorf("%s: %v", test.description, err)
			continue
		}
		if _, err := d.Read([]byte(test.legal)); err != nil {
			t.Errorf("%s: %q: %v", test.description, test.legal, err)
		}
		if _, err := d.Read([]byte(test.illegal)); err == nil {
			t.Errorf("%s: %q passed", test.description, test.illegal)
		}
	}
}

func TestMisleadingDescriptionsAreRefused(t *testing.T) {
	for message, descriptions := range map[string][]string{
		"is never in range": {
			"n; a[n] @ 1 <= n <= 2e5 @ a[i] == a[i+n]", "n; a[n] @ 1 <= n <= 9 @ a[2*n] == 0",
			"n; a[n] @ a[0] == 0", "n; a[n] @ a[-1] == 0", "n; a[n] @ a[n+1] == 0", "n; a[0..n-1] @ a[n] == 0",
			"n; a[n] @ a[6] == 0 @ n <= 5", "n; p[2..n] @ p[1] == 0", "n; g[n][n] @ g[1][0] == 0",
			"s:string @ s[0] != '0'", "s:string @ s[len(s) + 1] != '0'", "n; a[n] @ n > 1 -> a[0] < a[1]",
		},
		"is never true":       {"n k @ n <= 5 @ n > 5 -> k == 0", `c:char k @ c in "a-z" @ c == 'A' -> k == 0`},
		"there are no values": {"n; a[n] @ n <= 5 @ 9 <= a <= 1", "q; repeat q { 1 x | 2 y } @ x < 0 @ x > 0"},
		"this comma could": {
			"n m x y @ x <= n, y <= m", "n a b @ 1 <= a <= n, b <= n", "n m k @ n == m, k <= 5",
			"l r x @ l <= r, x <= 5",
			"n s:string @ 1 <= n, len(s) <= 3", "n m k @ 1 <= n * m, k <= 9", "n q; a[n] @ 1 <= a <= n, q <= 9",
		},
		"an array without one": {
			"n; a[n] b[n] @ count(a <= b[i]) >= 1", "n; a[n] @ sum(|a - a[i]|) <= 9", "n; a[n] @ max(a - a[j]) <= 9",
			"n; a[n] @ count(a == i) <= 2", "n; a[n] b[n] @ b[i] == sum(|a - i|)",
			"n; repeat n { u v } @ count(u == v[i]) <= 2", "q; repeat q { 1 x | 2 y } @ count(x == i) <= 2",
		},
		"each element with itself": {
			"n; a[n] @ count(a == a[i]) <= 2", "n; a[n] @ a <= a[i]", "n; a[n] b[n] @ b == count(a < a[i])",
			"n; g[n][n] @ count(g[i] == g[i][j]) == 1", "n; g[n][n] @ count(g == g[i]) == 1",
			"n; repeat n { s:string } @ count(text(s) == text(s[i])) == 1",
		},
		"reaches past this comma": {"a b c @ a == 1 -> b == 2, c == 3"},
		"!= is ambiguous":         {"n u v @ 1 <= u != v <= n", "a b c @ a != b != c"},
		"cannot be compared with": {
			"s:string @ s in {0, 1}", "s:string @ 1 <= s <= 100", "s:string @ s[1] != 0",
			"s:string @ count(s == 1) == 2",
			"n @ n == '0'", `c:char @ c != "ab"`, "s:string @ text(s) != 5", `s:string @ s < "end"`,
			"x:big @ x[1] != 0",
		},
		"text can only be":      {"s:string t:string @ text(s) < text(t)", "s:string @ len(text(s)) <= 5"},
		"is a character, not":   {"s:string @ sum(s) == 2"},
		"a character or a word": {`s:string @ s != "0"`},
		"no alternative starts": {`op="add" x | op="pop" @ op == "ad" -> x > 0`, "op=1 x | op=2 @ op != 3"},
		"rounds down":           {"p:real(2) @ p <= 1/2", "n p:real(2) @ p <= n / 2", "p:real(2) @ p * (1 / 2) <= 1"},
		"is not an alphabet": {`c:char @ c in "[a-z]"`, `c:char @ c in "0,1"`, `c:char @ c in "+-/"`,
			`c:char @ c in "A-z"`},
		"twice":                   {`c:char @ c in "a..z"`, `c:char @ c in "lowercase"`, `c:char @ c in "a,b,c"`},
		"a big integer can only":  {"n; repeat n { x:big } @ sorted(x)"},
		"is the last line itself": {"repeat until n == 0 { n }", "repeat until 0,0 { a b }"},
		"expected a space before": {"n-1", "2n"},
		"is not a string":         {"n; a[n] @ balanced(a)"},
		"of the same block":       {"n; a[n] @ disjoint(a, a)", "n; a[n]; g[n][n] @ disjoint(a, g)"},
		"in every row":            {"n @ running_sum(n) > 0", "q; repeat q { 1 x | 2 } @ running_sum(x) > 0"},
		"cannot add up":           {"n; g[n][n] @ running_sum(sum(g)) > 0"},
		"an exponent is negative": {"x:real(2) @ x^-1 <= 5"},
	} {
		for _, description := range descriptions {
			if _, err := written(description); err == nil || !strings.Contains(err.Error(), message) {
				t.Errorf("%s: got %v, want %q", description, err, message)
			}
		}
	}
}

func TestWordsAreGenerated(t *testing.T) {
	d, _ := written(`n; repeat n { s:string } @ n == 50 @ s in {"add", "delete", "ask"}`)
	g, err := generate.New(d, nil)
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	for _, test := range g.Suite(1) {
		c, _ := test.Make()
		all.WriteString(c.String())
	}
	for _, word := range []string{"add", "delete", "ask"} {
		if !strings.Contains(all.String(), word) {
			t.Errorf("no test has %q", word)
		}
	}
}
