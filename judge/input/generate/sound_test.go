package generate_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"grader/judge/input"
	"grader/judge/input/generate"
)

// Inputs made blindly and found legal by the validator test the planner from
// outside: no lemma or interval may rule one out.
func TestPlanningLosesNoLegalInput(t *testing.T) {
	pool := []string{
		"k <= n", "n < k", "k == n + 1", "n * k <= 4", "n + k >= 3", "k % 2 == 1", "2 * k >= n + 1", "k^2 <= n",
		"|k - n| <= 1", "k / 2 == n / 2",
		"a <= k", "a < b", "a + b <= k", "a != b", "a * b <= k", "b == a + 1", "b >= k - a", "a >= i", "a < 0", "a > 3",
		"k - a < -1", "b in {-1, 2}",
		"a == 0 -> b == 0", "k == 1 -> a <= 1", "a <= 0 || b <= 0", "sum(a) <= k", "sum(a) == k", "sum(a * b) >= 2",
		"sum(a + b) <= n", "sum(a) < sum(b)",
		"sum(abs(a)) <= k", "count(a > 0) == count(a < 0)",
		"count(a == k) == 1", "count(a < b) >= 2", "max(a) <= k", "max(b) == 2", "min(a) < k", "max_count(a) <= k",
		"distinct(a)", "distinct(a, b)",
		"sorted(a)", "increasing(b)", "decreasing(a)", "a[1] == k", "a[n] < b[1]", "a[i+1] > b[i]", "a[i-1] != b[i]",
		"b[i-1] >= 1", "a[k] == 0",
		"disjoint(a, b)", "running_sum(a) >= 0", "running_sum(a) <= k", "b <= running_count(a > 0)",
		"running_sum(a) <= running_sum(b)", "a[1] == 1 || a[n] == 2",
	}
	rapid.Check(t, func(t *rapid.T) {
		constraints := append(rapid.SliceOfN(rapid.SampledFrom(pool), 1, 4).Draw(t, "constraints"), "n <= 3",
			"-1 <= k, a, b <= 3")
		d, err := input.Parse("n k; repeat n { a b }", constraints)
		if err != nil {
			t.Fatal(err)
		}
		g, refusal := generate.New(d, nil)
		random := rand.New(rand.NewPCG(1, 2))
		for range 500 {
			var text strings.Builder
			n := random.IntN(4)
			fmt.Fprintln(&text, n, random.IntN(5)-1)
			for range n {
				fmt.Fprintln(&text, random.IntN(5)-1, random.IntN(5)-1)
			}
			c, err := d.Read([]byte(text.String()))
			if err != nil {
				continue
			}
			if refusal != nil {
				t.Fatalf("%q is legal, yet %v", c, refusal)
			}
			if repaired := g.Repair(c.Table(), 0); repaired == nil || repaired.String() != c.String() {
				t.Fatalf("%q is legal, yet Repair makes it %q", c, repaired)
			}
		}
	})
}
