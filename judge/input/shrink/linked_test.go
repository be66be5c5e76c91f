package shrink_test

import (
	"strconv"
	"strings"
	"testing"

	"grader/judge/input/internal/formats"
	"grader/reference"
)

func integers(text []byte) (values []int) {
	for word := range strings.FieldsSeq(string(text)) {
		x, _ := strconv.Atoi(word)
		values = append(values, x)
	}
	return values
}

// greedyFails reports whether taking items in order misses the best choice.
func greedyFails(text []byte) bool {
	values := integers(text)
	capacity, total := values[0], 0
	best := make([]int, capacity+1)
	for rest := values[2:]; len(rest) > 0; rest = rest[2:] {
		weight, value := rest[0], rest[1]
		for room := values[0]; room >= weight; room-- {
			best[room] = max(best[room], best[room-weight]+value)
		}
		if weight <= capacity {
			capacity, total = capacity-weight, total+value
		}
	}
	return total != best[values[0]]
}

func TestCapacityShrinksWithTheWeights(t *testing.T) {
	g := parse(t, "c n; repeat n { w v }", "1 <= n <= 100", "1 <= c, w, v <= 1e5")
	// Only cases of three items count, so that no tiny generated case stands in for the passes.
	for name, test := range map[string]struct {
		from     string
		linked   func(c, w1, w2, w3 int) bool
		capacity int
	}{
		"a sum":   {"211 3\n150 9\n105 7\n106 7", func(c, w1, w2, w3 int) bool { return c == w2+w3 && w2 != w3 }, 3},
		"a ratio": {"2100 3\n1500 9\n1050 7\n700 7", func(c, _, w2, w3 int) bool { return c == 2*w2 && c == 3*w3 }, 6},
		"slack":   {"9211 3\n7150 9\n4105 7\n4906 7", func(c, w1, w2, w3 int) bool { return w1 > w3 && w3 > w2 }, 3},
	} {
		result, calls := shrunk(t, g, read(t, g, test.from), 5000, func(text []byte) bool {
			x := integers(text)
			return x[1] == 3 && test.linked(x[0], x[2], x[4], x[6]) && greedyFails(text)
		})
		if got := integers(result.Append(nil))[0]; got != test.capacity {
			t.Errorf("%s: got %q in %d calls, want a capacity of %d", name, result, calls, test.capacity)
		}
	}
}

func TestOverflowShrinksToTheFewestItems(t *testing.T) {
	g := formats.Named(t, "tortoise").Generator(t)
	// Eleven bits hold the scores of 20 squares, and the shortest board with 21 to land on has 20 cards of length 1.
	overflows := func(text []byte) bool {
		x := integers(text)
		return reference.Tortoise(x[2:2+x[0]], x[2+x[0]:]) >= 1<<11
	}
	for seed := range uint64(3) {
		result, calls := shrunk(t, g, failing(t, g, seed, overflows), 500, overflows)
		if n := integers(result.Append(nil))[0]; n != 21 {
			t.Errorf("seed %d: n is %d after %d calls, want 21", seed, n, calls)
		}
	}
}
