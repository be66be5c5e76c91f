package generate_test

import "testing"

func TestCountIsExactOrSaysNothing(t *testing.T) {
	const unknown = 0
	for description, want := range map[string]int{
		"n @ n == 7":                                                            1,
		"n @ 1 <= n <= 500":                                                     500,
		"n @ 1 <= n <= 501":                                                     unknown,
		"n @ 1 <= n <= 1e18":                                                    unknown,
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
