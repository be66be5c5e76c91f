package export

import (
	"math"
	"testing"

	"grader/judge/problem"
	"grader/judge/testset"
)

func TestHydroSharesReachTheWhole(t *testing.T) {
	for n := 1; n <= 200; n++ {
		share, sum := hydroShare(group{Subtask: problem.Subtask{Score: 30}, tests: make([]*testset.Test, n)}), 0.0
		for range n {
			sum += share
		}
		if shown := math.Floor(sum*100) / 100; shown != 30 {
			t.Errorf("%d shares come to %v", n, shown)
		}
	}
}
