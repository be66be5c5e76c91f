package mutate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"grader/judge/verify/mutate"
)

func TestEdits(t *testing.T) {
	for _, test := range []struct{ extension, code, want string }{
		{".c", "a <= b", "a < b"},
		{".c", "a > b", "a - 1 > b | a >= b"},
		{".c", "a != b", "a < b | a > b"},
		{".c", "f(0, 3)", "f(0, 2) | f(0, 4) | f(1, 3)"},
		{".c", "char a[100], b[N]", "char a[100], b[N / 2] | char a[50], b[N] | char a[99], b[N]"},
		{".c", "; long long a = 1LL", "; int a = 1LL | ; long long a = 1"},
		{".c", "; int a; for (int b", "; short a; for (int b"},
		{".cpp", "map<int, set<uint64_t>> a", "map<int, set<uint32_t>> a"},
		{".cpp", "a < b && c >= d", "a + 1 < b && c >= d | a < b && c > d | a <= b && c >= d"},
		{".cpp", `R"x()")x" <= b`, `R"x()")x" < b`},
		{".java", "List<Long> a; long b", "List<Long> a; int b"},
		{".go", "var a int64 = <-b", "var a int32 = <-b"},
		{".py", "int(a) // b >= c", "int(a) // b > c"},
	} {
		var got []string
		for _, e := range mutate.Edits([]byte(test.code), test.extension, 1) {
			got = append(got, string(e.Apply([]byte(test.code))))
		}
		slices.Sort(got)
		if diff := cmp.Diff(strings.Split(test.want, " | "), got); diff != "" {
			t.Errorf("%s\n%s", test.code, diff)
		}
	}
}

func TestOnlyCodeIsEdited(t *testing.T) {
	for extension, texts := range map[string][]string{
		".cpp": {
			"// a < 1", "// a \\\n < 1", "/* a\n < 1 */", `"a \" < 1"`, `'<'`, `'"' "< 1"`, "R\"x(a )\" \n< 1)x\"",
			"#include <set>", "#define A \\\n (a < 1)", "#if 1 /* a\n < 1 */", `#define A "/*"`,
			"a->b << c >> d <=> e", "x1 = 1'000 + 0x10 + 010 + 1.5 + 1e-9", "int main() { return 0; }",
		},
		".java": {"\"\"\"\n a < 1 \"\n\"\"\"", "a >>> b", `// a \`},
		".go":   {"`a\n < 1\\`"},
		".py":   {"# a < 1", "'''a\n' < 1'''", `f"{a < 1}"`, "def f() -> int:"},
	} {
		for _, text := range texts {
			code := []byte(text + "\n  é >= y /**/\n")
			edits := mutate.Edits(code, extension, 1)
			if len(edits) != 1 {
				t.Errorf("%q: got %+v, want one edit", code, edits)
				continue
			}
			line, column, edited := edits[0].Locate(code)
			if line != strings.Count(text, "\n")+2 || column != 5 || edited != "é > y /**/" {
				t.Errorf("%q: the edit is at %d:%d, and gives %q", code, line, column, edited)
			}
		}
	}
	if edits := mutate.Edits([]byte("a < 1"), ".pas", 1); edits != nil {
		t.Errorf("an unknown language got %+v", edits)
	}
}

func TestKindsTakeTurnsInAnOrderThatFollowsFromTheSeed(t *testing.T) {
	code := []byte("long a[100];" + strings.Repeat("f(a < 5);", 20))
	edits, kinds := mutate.Edits(code, ".c", 1), map[mutate.Kind]bool{}
	for _, e := range edits[:4] {
		kinds[e.Kind] = true
	}
	if len(kinds) != 4 {
		t.Errorf("the first edits are %+v", edits[:4])
	}
	if !slices.Equal(edits, mutate.Edits(code, ".c", 1)) || slices.Equal(edits, mutate.Edits(code, ".c", 2)) {
		t.Error("the order does not follow from the seed")
	}
}
