package expr

import (
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

// sample is n = 4, x = 0.25 and a = 3 1 4 1.
func sample() (*Schema, Table) {
	s := NewSchema()
	n := s.AddVar(Var{Name: "n", Dim: s.Root()})
	s.AddVar(Var{Name: "x", Dim: s.Root(), Kind: Real, Places: 2})
	s.AddVar(Var{Name: "a", Dim: s.AddDim(Dim{Parent: s.Root(), Len: Value(n), Base: 1})})
	return s, Table{Columns: [][]int64{{4}, {25}, {3, 1, 4, 1}}, Starts: [][]int{{0, 1}, {0, 4}}}
}

func meets(t Table, rules []Rule) bool {
	env := NewEnv(t)
	for _, rule := range rules {
		if env.Broken(rule.Node) >= 0 {
			return false
		}
	}
	return true
}

func TestMeaning(t *testing.T) {
	schema, table := sample()
	for want, constraints := range map[bool][]string{
		true: {
			"10^18 + 1 != 10^18", "2e5 == 200_000", "1.5e5 == 150000", "2^3^2 == 512", "-2^2 == -4", "1 + 2 * 3 == 7",
			"7 - 2 - 1 == 4",
			"-7 / 2 == -4", "-7 % 2 == 1", "|1 - n| == 3", "gcd(n, 6) == 2", "prime(1e9 + 7)", "min(n, 9, 2) == 2",
			"1 ≤ n ≤ 2·2", "n = 4 and not n ≠ 4", "1 <= n, a <= 4", "n <= 4, 1 <= a", "n in 1..4",
			"a in {1, 3, 4}",
			"x == 0.25", "x * 4 == 1", "0.249 < x < 0.3", "x^2 == 0.0625", "x + n == 4.25",
			"sum(a) == 9", "sum(a * i) == 21", "count(a == 1) == 2", "max(a) - min(a) == 3", "max_count(a) == 2",
			"len(a) == n",
			"2 * a < sum(a)", "a[n] == 1", "a[a[1]] == 4", "a[i] != a[i+1]", "a[5] == 77", "count(a[i] < a[i+1]) == 1",
			"i % 2 == 0 -> a == 1", "n == 5 -> n / 0 == 1", "distinct(a, i)", "!distinct(a)", "!sorted(a)",
		},
		false: {
			"n < 4", "4 < n", "a < 4", "a > 1", "1 <= n, a <= 3", "n in {1, 2}", "x < 0.25", "x > 0.25", "prime(n)",
			"n * 2^62 > 0", "n / (n - 4) == 0",
			"a[i] <= a[i+2] - 1", "a[1] == 1", "distinct(a)", "sorted(a)", "non_increasing(a)", "permutation(a)",
			"3 * a < sum(a)", "a == 1 || a == 3",
		},
	} {
		for _, text := range constraints {
			if rules, err := schema.Compile(text); err != nil || meets(table, rules) != want {
				t.Errorf("%s: error %v, want %v", text, err, want)
			}
		}
	}
}

func TestArithmeticIsExactOrRefused(t *testing.T) {
	operand := rapid.OneOf(rapid.Int64(),
		rapid.SampledFrom([]int64{math.MinInt64, math.MaxInt64, -1, 0, 1, 3037000500}))
	rapid.Check(t, func(t *rapid.T) {
		a, b := operand.Draw(t, "a"), operand.Draw(t, "b")
		for op, exact := range map[Op]func(z, x, y *big.Int) *big.Int{Add: (*big.Int).Add, Sub: (*big.Int).Sub,
			Mul: (*big.Int).Mul} {
			want := exact(new(big.Int), big.NewInt(a), big.NewInt(b))
			if got, ok := Apply(op, a, b); ok != want.IsInt64() || ok && got != want.Int64() {
				t.Fatalf("op %d gives %d, %v; want %v", op, got, ok, want)
			}
		}
	})
}

func FuzzCompile(f *testing.F) {
	for _, text := range []string{"1 <= n, a <= 2e5", "a[i] < a[i+1] -> |x| in {0.5, 1}",
		"sum(a^2) % 2 == max_count(a)", "tree(a, 0..n)"} {
		f.Add(text)
	}
	schema, table := sample()
	f.Fuzz(func(t *testing.T, text string) {
		rules, err := schema.Compile(text)
		if err == nil {
			meets(table, rules)
		} else if err.Start < 0 || err.Start > err.End || err.End > len(text) {
			t.Fatalf("the span of %#v is outside the text", err)
		}
	})
}
