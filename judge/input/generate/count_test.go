package generate_test

import (
	"testing"

	"grader/judge/input/generate"
)

func TestCountIsExactOrSaysNothing(t *testing.T) {
	const unknown = 0
	for description, want := range map[string]int{
		"n @ n == 7":                                                            1,
		"n @ 1 <= n <= 500":                                                     500,
		"n @ 1 <= n <= 501":                                                     unknown,
		"n @ 1 <= n <= 1e18":                                                    unknown,
		"n @ 1 <= n <= 3e9 @ n % 1e9 == 1":                                      3,
		"n @ 1 <= n <= 1e5 @ n % 10000 == 3":                                    10,
		"n; a[n] @ 0 <= n <= 2 @ 1 <= a <= 9":                                   1 + 9 + 81,
		"n; a[n] @ n == 1e5 @ a == 5":                                           1,
		"n; p[n] @ n == 1e5 @ permutation(p) @ increasing(p)":                   1,
		"n; p[n] @ 1 <= n <= 5 @ permutation(p)":                                1 + 2 + 6 + 24 + 120,
		`s:string @ 1 <= len(s) <= 3 @ s in "az"`:                               2 + 4 + 8,
		"t; repeat t { 1 x | 2 } @ 1 <= t <= 2 @ 0 <= x <= 1":                   3 + 9,
		"t; repeat t { n; a[n] } @ 1 <= t, n <= 2 @ 0 <= a <= 1":                6 + 36,
		"n; a[n] @ 1 <= n <= 100 @ 1 <= a <= 1e9 @ sum(a * a) % 100000007 == 1": unknown,
	} {
		if n, exact := format(description).Generator(t).Count(500); n != want || exact != (want != unknown) {
			t.Errorf("%s: got %d, %v; want %d", description, n, exact, want)
		}
	}
}

func TestRemaindersAreMetAtEverySize(t *testing.T) {
	for description, size := range map[string]int{
		"n; a[n] @ 1 <= n <= 100 @ 1 <= a <= 1e9 @ sum(a) % 1000003 == 1":                     101,
		"n; a[n] @ 1 <= n <= 1e4 @ 1 <= a <= 1000 @ sum(a) % 1000003 == 1":                    10001,
		"n; a[n] @ 1 <= n <= 100 @ 1 <= a <= 1e9 @ sum(a) <= 1e9 @ sum(a) % 1000003 == 1":     101,
		"n k; a[n] @ 1 <= n <= 100 @ 1e6 <= k <= 1e7 @ 1 <= a <= 1e9 @ 0 == (5 - sum(a)) % k": 102,
		"n; a[n] @ 1 <= n <= 100 @ 1 <= a <= 1e9 @ a % 1000003 == 7":                          101,
		"a b @ 1 <= a, b <= 1e18 @ (a + b) % (1e9 + 7) == 2":                                  2,
	} {
		g, seen, largest := format(description).Generator(t), map[string]bool{}, 0
		for _, test := range g.Suite(1) {
			c := made(t, test)
			roundTrip(t, g.Description(), test.Name, c)
			seen[c.String()], largest = true, max(largest, c.Size())
		}
		if len(seen) < 15 || largest != size {
			t.Errorf("%s: %d distinct cases, of up to %d values", description, len(seen), largest)
		}
	}
}

func TestRecipeNamesInAnyScript(t *testing.T) {
	g, err := build(t, format("n @ 1 <= n <= 1e9"),
		generate.Recipe{Name: "偶数", Constraints: []string{"n % 2 == 0"}},
		generate.Recipe{Name: "奇/数", Constraints: []string{"n % 2 == 1"}})
	if err != nil {
		t.Fatal(err)
	}
	if suite := g.Suite(1); suite[len(suite)-1].Name != "奇-数-max-extremes" {
		t.Errorf("the last test is %s", suite[len(suite)-1].Name)
	}
}
