package generate_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"grader/judge/input/generate"
	"grader/judge/input/internal/formats"
	"grader/judge/input/internal/planted"
)

func TestSuiteCatchesPlantedBugs(t *testing.T) {
	for _, p := range planted.Problems(t) {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			g, lucky := p.Generator(t), map[string]int{}
			for seed := range uint64(20) {
				var texts [][]byte
				for _, test := range g.Suite(seed) {
					texts = append(texts, made(t, test).Append(nil))
				}
				for _, bug := range p.Bugs {
					// The test that caught it with the last seed is the one to try first.
					fails := func(text []byte) bool { return p.Fails(bug, text) }
					if bug.Rare || fails(texts[lucky[bug.Name]]) {
						continue
					}
					if lucky[bug.Name] = slices.IndexFunc(texts, fails); lucky[bug.Name] < 0 {
						t.Fatalf("seed %d misses %q", seed, bug.Name)
					}
				}
			}
		})
	}
}

func TestSuiteHasALargeBoardOfZeros(t *testing.T) {
	g := formats.Named(t, "tortoise").Generator(t)
	for seed := range uint64(20) {
		suite := g.Suite(seed)
		i := slices.IndexFunc(suite, func(test generate.Test) bool { return test.Name == "max-score-min" })
		// Memoising properly takes at most four calls for each of 31^4 states.
		if !planted.ZeroMeansUnknown(made(t, suite[i]).Append(nil), 5_000_000) {
			t.Errorf("seed %d is easy for a memo that takes 0 for unknown", seed)
		}
	}
}

// numbers returns the values of the named test of a description.
func numbers(t *testing.T, description, name string) (values []int) {
	t.Helper()
	suite := format(description).Generator(t).Suite(1)
	i := slices.IndexFunc(suite, func(test generate.Test) bool { return test.Name == name })
	if i < 0 {
		t.Fatalf("%s has no test %s", description, name)
	}
	for word := range strings.FieldsSeq(made(t, suite[i]).String()) {
		x, _ := strconv.Atoi(word)
		values = append(values, x)
	}
	return values
}

func TestSuiteHasOppositeEndsAndOrderedPermutations(t *testing.T) {
	for _, test := range []struct {
		description, name string
		want              []int
	}{
		{"a b @ 1 <= a <= b <= 1e9", "max-but-a-min", []int{1, 1e9}},
		{"n; repeat n { cost gain } @ n <= 2 @ 1 <= cost, gain <= 50", "max-but-cost-min", []int{2, 1, 50, 1, 50}},
		{"n; p[n] @ n <= 5 @ permutation(p)", "max-p-extremes", []int{5, 1, 5, 2, 4, 3}},
	} {
		if got := numbers(t, test.description, test.name); !slices.Equal(got, test.want) {
			t.Errorf("%s: %s is %v, want %v", test.description, test.name, got, test.want)
		}
	}
	p, falls := numbers(t, "n; p[n] @ n <= 100 @ permutation(p)", "max-p-periodic")[1:], 0
	for i := range len(p) - 1 {
		if p[i] > p[i+1] {
			falls++
		}
	}
	if falls < 1 || falls > 3 {
		t.Errorf("the periodic permutation %v is not a few rising runs", p)
	}
}

func TestALimitedSumIsSpreadOverTheArray(t *testing.T) {
	a := numbers(t, "n; a[n] @ 1 <= n <= 100 @ a >= 1 @ sum(a) <= 1e5", "max")[1:]
	slices.Sort(a)
	if a[len(a)/4] < 100 || a[0] == a[len(a)-1] {
		t.Errorf("the values are %v", a)
	}
}

func TestSuiteHasEveryInputWhereThereAreFew(t *testing.T) {
	for description, want := range map[string]int{
		"n k @ 1 <= n <= 9 @ 0 <= k <= n^2":  294,
		"a b @ 1 <= a, b <= 30":              0,
		"n @ 1 <= n <= 1000":                 0,
		"n; a[n] @ 1 <= n <= 3 @ 0 <= a < 2": 0,
	} {
		inputs := map[string]bool{}
		for _, test := range format(description).Generator(t).Suite(1) {
			if strings.HasPrefix(test.Name, "every-") {
				inputs[made(t, test).String()] = true
			}
		}
		if len(inputs) != want {
			t.Errorf("%s: %d inputs, want %d", description, len(inputs), want)
		}
	}
}
