package input_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"grader/judge/input"
	"grader/judge/input/internal/formats"
)

// describe parses "format @ constraint @ constraint".
func describe(t testing.TB, text string) *input.Description {
	t.Helper()
	parts := strings.Split(text, " @ ")
	d, err := input.Parse(parts[0], parts[1:])
	if err != nil {
		t.Fatal(err)
	}
	return d
}

const (
	array    = "n; a[n] @ 0 <= n <= 5 @ -9 <= a <= 9"
	tortoise = "n m; score[n]; card[m] @ n <= 350 @ 0 <= score <= 100 @ 1 <= card <= 4 @ " +
		"max_count(card) <= 2 @ n == 1 + sum(card)"
	edges = "n m; repeat m { u v } @ "
)

func TestViolations(t *testing.T) {
	for _, test := range [][3]string{
		{array, "", `line 1, column 1: expected an integer for n, found the end of the input`},
		{array, "2\n1\n", `line 2, column 2: expected an integer for a[2], found the end of the line`},
		{array, "2\n1 2 3\n", `line 2, column 5: expected the end of the line, found "3"`},
		{array, "2\n1 2\n\n x\n", `line 4, column 2: expected the end of the input, found "x"`},
		{array, "2\n1 2x\n", `line 2, column 3: expected an integer for a[2], found "2x"`},
		{array, "2\n\n1 2\n", `line 2, column 1: expected an integer for a[1], found the end of the line`},
		{array, "1\n99999999999999999999\n",
			`line 2, column 1: expected a number that fits in 64 bits for a[1], found "99999999999999999999"`},
		{array, "3\n1  -10 10\n", `line 2, column 4: a[2] is -10, which breaks -9 <= a <= 9`},
		{array, "3\n1 10 -10\n", `line 2, column 3: a[2] is 10, which breaks -9 <= a <= 9`},
		{array, "1000000000000000000\n1\n", `line 1, column 1: n is 1000000000000000000, which breaks 0 <= n <= 5`},
		{"n; a[n]", "-1\n", `line 1, column 1: n is -1, which breaks the rule that no length is negative`},
		{tortoise, "4 2\n0 0 0 0\n1 5\n", `line 3, column 3: card[2] is 5, which breaks 1 <= card <= 4`},
		{tortoise, "4 2\n0 0 0 0\n1 1\n",
			`line 1, column 1: n is 4 and sum(card) is 2, which breaks n == 1 + sum(card)`},
		{tortoise, "4 3\n0 0 0 0\n1 1 1\n",
			`line 3, column 1: max_count(card) is 3, which breaks max_count(card) <= 2`},
		{"t; repeat t { n; a[n] } @ a <= n", "2\n1\n1\n2\n1 3\n",
			`line 5, column 3: a[2][2] is 3 and n[2] is 2, which breaks a <= n`},
		{"n; a[n] @ increasing(a)", "3\n1 2 2\n",
			`line 2, column 5: a[2] is 2 and a[3] is 2, which breaks increasing(a)`},
		{"n; p[n] @ permutation(p)", "3\n1 2 1\n",
			`line 2, column 5: p[3] is 1: it repeats an earlier one, which breaks permutation(p)`},
		{"n; p[n] @ permutation(p)", "2\n1 3\n", `line 2, column 3: p[2] is 3 and n is 2, which breaks permutation(p)`},
		{edges + "tree(u, v, n)", "4 3\n1 2\n2 3\n3 1\n",
			`line 4, column 3: u[3] is 3 and v[3] is 1: the edge closes a cycle, which breaks tree(u, v, n)`},
		{edges + "tree(u, v, n)", "3 1\n1 2\n", `line 1, column 3: m is 1 and n is 3, which breaks tree(u, v, n)`},
		{edges + "rooted_tree(u, v, n)", "3 2\n1 2\n1 3\n",
			`line 3, column 3: u[2] is 1 and v[2] is 3: the vertex already has a parent, ` +
				`which breaks rooted_tree(u, v, n)`},
		{edges + "simple(u, v)", "3 2\n1 2\n2 1\n",
			`line 3, column 3: u[2] is 2 and v[2] is 1: it repeats an earlier one, which breaks simple(u, v)`},
		{edges + "simple(u, v)", "3 1\n2 2\n",
			`line 2, column 3: u[1] is 2 and v[1] is 2: the edge is a loop, which breaks simple(u, v)`},
		{edges + "connected(u, v, n)", "3 2\n1 2\n2 1\n",
			`line 2, column 1: the graph is in several pieces, which breaks connected(u, v, n)`},
		{edges + "acyclic(u, v)", "0 3\n1 2\n2 9000\n9000 1\n",
			`line 2, column 1: the arcs form a cycle, which breaks acyclic(u, v)`},
		{"n; p[2..n] @ tree(p, n)", "3\n3 2\n",
			`line 2, column 3: p[3] is 2: the vertex is its own ancestor, which breaks tree(p, n)`},
		{"n; p[n] @ tree(p, n)", "2\n0 0\n",
			`line 2, column 3: p[2] is 0: there is a root already, which breaks tree(p, n)`},
		{`n; g[n][n]:string @ g in ".#"`, "2\n..\n.x\n", `line 3, column 2: g[2][2] is 'x', which breaks g in ".#"`},
		{`n; g[n][n]:string`, "2\n..\n...\n", `line 3, column 1: expected 2 characters of g, found "..."`},
		{"s:string @ len(s) <= 2", "abc\n", `line 1, column 1: len(s) is 3, which breaks len(s) <= 2`},
		{"x:real(2) @ x < 0.5", "0.5\n", `line 1, column 1: x is 0.50, which breaks x < 0.5`},
		{"x:real(2)", "0.125\n", `line 1, column 1: expected a number with at most 2 decimals for x, found "0.125"`},
		{"x:big @ x < 10^20", "100000000000000000000\n", `line 1, column 1: len(x) is 21, which breaks x < 10^20`},
		{"x:big @ x <= 2 * 10^20", "200000000000000000001\n",
			`line 1, column 1: x is out of range, which breaks x <= 2 * 10^20`},
		{"x:big", "007\n",
			`line 1, column 1: len(x) is 3 and x[1] is '0', which breaks the rule that x has no leading zero`},
		{"q; repeat q { 1 x | 2 x y } @ x <= 5", "2\n1 5\n2 6 1\n", `line 3, column 3: x[2] is 6, which breaks x <= 5`},
		{"q; repeat q { 1 x | 2 x y }", "1\n3 5\n", `line 2, column 1: expected one of 1, 2, found "3"`},
		{"repeat until 0 0 { a b }", "1 2\n", `line 2, column 1: expected the line "0 0", found the end of the input`},
		{"a b @ a * b >= 0", "4000000000 4000000000\n",
			`line 1, column 12: a is 4000000000 and b is 4000000000: the arithmetic overflows 64 bits, ` +
				`which breaks a * b >= 0`},
	} {
		_, err := describe(t, test[0]).Read([]byte(test[1]))
		if _, ok := errors.AsType[*input.Violation](err); !ok || err.Error() != test[2] {
			t.Errorf("%s\non   %q\ngot  %v\nwant %s", test[0], test[1], err, test[2])
		}
	}
}

func TestViolationFields(t *testing.T) {
	_, err := describe(t, array).Read([]byte("2\n1 12\n"))
	want := input.Violation{Line: 2, Column: 3, Value: "12", Constraint: "-9 <= a <= 9", Message: "a[2] is 12"}
	if got, _ := errors.AsType[*input.Violation](err); got == nil || *got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestLooseSpacingIsReadButNotStrictly(t *testing.T) {
	for _, test := range [][3]string{
		{array, "2\r\n1 2\r\n", "2\n1 2\n"},
		{array, "\ufeff2\n1 2\n", "2\n1 2\n"},
		{array, " 2\n1 2\n", "2\n1 2\n"},
		{array, "2 \n1 2\n", "2\n1 2\n"},
		{array, "2\n1  2\n", "2\n1 2\n"},
		{array, "2\n1\t2\n", "2\n1 2\n"},
		{array, "2\n1 2", "2\n1 2\n"},
		{array, "2\n1 2\n\n \n", "2\n1 2\n"},
		{array, "1\n+1\n", "1\n1\n"},
		{array, "1\n01\n", "1\n1\n"},
		{array, "1\n-0\n", "1\n0\n"},
		{array, "0\n", "0\n\n"},
		{"n; a[n]; k", "0\n5\n", "0\n\n5\n"},
		{"x:real(2) y:real(2)", "-0.5 1.000\n", "-0.50 1.00\n"},
		{"repeat { a }", "1\n2\n\n", "1\n2\n"},
		{"a[] 0", "1  2 0\n", "1 2 0\n"},
	} {
		d := describe(t, test[0])
		if c, err := d.Read([]byte(test[1])); err != nil || c.String() != test[2] {
			t.Errorf("%q: got %q, %v; want %q", test[1], c, err, test[2])
		}
		if _, err := d.ReadStrict([]byte(test[1])); err == nil {
			t.Errorf("%q passed as strict", test[1])
		}
		if _, err := d.ReadStrict([]byte(test[2])); err != nil {
			t.Errorf("%q: %v", test[2], err)
		}
	}
}

func TestHugeCountsCostLittle(t *testing.T) {
	for _, test := range [][2]string{
		{"n; a[n]", "9000000000000000000\n1\n"},
		{"n; a[n]", "30000000\n1\n"},
		{"n m; a[n][m]", "2000000000 0\n"},
		{"n m; repeat n { repeat m { a[0] } }", "60000 60000\n"},
		{edges + "connected(u, v, n)", "2000000000 1\n1 2\n"},
		{edges + "acyclic(u, v) @ m == 0", "1 1\n-9000000000000000000 9000000000000000000\n"},
	} {
		d := describe(t, test[0])
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := d.Read([]byte(test[1]))
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 16<<20 {
			t.Errorf("%s on %q: error %v after allocating %d bytes", test[0], test[1], err, used)
		}
	}
}

func TestCheckSortsCasesIntoSubtasks(t *testing.T) {
	d := describe(t, array)
	small, err := d.With("n <= 1")
	if err != nil || len(d.Constraints()) != 2 || small.Constraints()[2] != "n <= 1" || small.Format() != "n; a[n]" {
		t.Fatal(err, d.Constraints(), small.Constraints())
	}
	one, _ := d.Read([]byte("1\n1\n"))
	two, _ := d.Read([]byte("2\n1 1\n"))
	if err := small.Check(one); err != nil {
		t.Error(err)
	}
	if err := small.Check(two); err == nil || err.Error() != "n is 2, which breaks n <= 1" {
		t.Errorf("got %v", err)
	}
	if describe(t, "n").Check(one) == nil {
		t.Error("a case of another format passed")
	}
}

func FuzzRead(f *testing.F) {
	var descriptions []*input.Description
	for i, format := range formats.All(f) {
		g := format.Generator(f)
		c, _ := g.Case(1, 0, 0.1)
		descriptions = append(descriptions, g.Description())
		f.Add(uint8(i), c.Append(nil))
	}
	f.Fuzz(func(t *testing.T, which uint8, text []byte) {
		readBack(t, descriptions[int(which)%len(descriptions)], text)
	})
}

// readBack checks that an input is either refused with a place, or printed in a
// form that is strictly legal and means the same.
func readBack(t *testing.T, d *input.Description, text []byte) {
	c, err := d.Read(text)
	if _, strict := d.ReadStrict(text); err != nil {
		if v, ok := errors.AsType[*input.Violation](err); !ok || v.Message == "" || strict == nil &&
			!strings.HasPrefix(string(text), "\ufeff") {
			t.Fatalf("got %#v, and strictly %v", err, strict)
		}
		return
	}
	if again, err := d.ReadStrict(c.Append(nil)); err != nil || again.String() != c.String() {
		t.Fatalf("%q was printed as %q, which gives %v", text, c, err)
	}
}
