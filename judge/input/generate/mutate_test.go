package generate_test

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"grader/judge/input/generate"
	"grader/judge/input/internal/formats"
)

func TestDictionary(t *testing.T) {
	source := `if x2 == 998244353 or x > 2e5 + 10 ** 9 - (1LL << 20): print("Yes or", 'no') # 99999999999999999999`
	want := generate.Dictionary{
		Numbers: []int64{200_000, 1 << 20, 998244353, 1_000_000_000}, Words: []string{"Yes", "no", "or"},
	}
	if diff := cmp.Diff(want, generate.NewDictionary([]byte(source))); diff != "" {
		t.Error(diff)
	}
}

func TestMutantsAreLegalAndRepeatable(t *testing.T) {
	d := generate.Dictionary{Numbers: []int64{0, 7, 100, 1 << 62}, Words: []string{"ab", "#", "10", "é"}}
	for _, f := range formats.All(t) {
		t.Run(f.Name, func(t *testing.T) {
			g, changed := f.Generator(t), 0
			for i := range uint64(60) {
				scope := generate.Scope{Reach: 2 + i%9, Wide: i%3 == 0}
				parent := g.Varied(1, i, scope, 0, d)
				before, mutant := parent.String(), g.Mutate(parent, 1, i, scope, 4, d).String()
				if _, err := g.Description().Read([]byte(mutant)); err != nil {
					t.Fatalf("%v:\n%s", err, mutant)
				}
				if parent.String() != before || g.Mutate(parent, 1, i, scope, 4, d).String() != mutant {
					t.Fatalf("mutating this changed it, or gave two results:\n%s", before)
				}
				if mutant != before {
					changed++
				}
			}
			if _, few := g.Count(10); changed == 0 && !few {
				t.Error("no case was changed")
			}
		})
	}
}

// Independent draws would meet each of these about once in a billion cases.
func TestVariedCasesRelateValues(t *testing.T) {
	g := format(`n x; a[n]; s:string @ 2 <= n <= 100 @ 1 <= x, a <= 1e18 @ s in "a-z" @ 1 <= len(s) <= 99`).
		Generator(t)
	d := generate.Dictionary{Numbers: []int64{123456789012}, Words: []string{"abracadabra"}}
	const large = 1e9
	wanted := map[string]func(x int64, a []int64, s string) bool{
		"a value of the array": func(x int64, a []int64, _ string) bool { return x > large && slices.Contains(a, x) },
		"its neighbour":        func(x int64, a []int64, _ string) bool { return x > large && slices.Contains(a, x+1) },
		"a sum": func(x int64, a []int64, _ string) bool {
			return min(a[0], a[1]) > large && x == a[0]+a[1]
		},
		"a constant": func(x int64, _ []int64, _ string) bool { return x == 123456789012 },
		"a word":     func(_ int64, _ []int64, s string) bool { return s == "abracadabra" },
		"a near-square": func(x int64, _ []int64, _ string) bool {
			root := int64(math.Sqrt(float64(x + 1)))
			return x > 1e12 && root*root == x+1 && root%10 != 0 && root&(root-1) != 0
		},
	}
	for i := uint64(0); i < 20_000 && len(wanted) > 0; i++ {
		columns := g.Varied(1, i, generate.Scope{Reach: 4, Wide: true}, 3, d).String()
		words := strings.Fields(columns)
		var values []int64
		for _, word := range words[1 : len(words)-1] {
			x, _ := strconv.ParseInt(word, 10, 64)
			values = append(values, x)
		}
		maps.DeleteFunc(wanted, func(_ string, met func(int64, []int64, string) bool) bool {
			return met(values[0], values[1:], words[len(words)-1])
		})
	}
	for name := range wanted {
		t.Errorf("x or s was never %s", name)
	}
}

func TestWordsMeetInCombination(t *testing.T) {
	g := format(`s:string t:string @ s in "a-z" @ t in "a-z" @ 1 <= len(s), len(t) <= 10`).Generator(t)
	d := generate.Dictionary{Words: []string{"maybe", "never", "open", "sesame"}}
	met := 0
	for i := range uint64(5000) {
		if g.Varied(1, i, generate.Scope{Reach: 4}, 1, d).String() == "open sesame\n" {
			met++
		}
	}
	if met < 3 {
		t.Errorf("two of four words met in %d of 5000 cases", met)
	}
}
