package reference

import (
	"math"
	"math/rand/v2"
	"testing"
)

func longestByEveryChoice(heights []int, ceiling int) (best int) {
	for i, height := range heights {
		if height <= ceiling {
			best = max(best, 1+longestByEveryChoice(heights[i+1:], height))
		}
	}
	return best
}

// The ceilings are those of the systems in use.
func systemsByEveryAssignment(heights, ceilings []int) int {
	if len(heights) == 0 {
		return len(ceilings)
	}
	best := systemsByEveryAssignment(heights[1:], append(ceilings[:len(ceilings):len(ceilings)], heights[0]))
	for i, ceiling := range ceilings {
		if heights[0] <= ceiling {
			ceilings[i] = heights[0]
			best = min(best, systemsByEveryAssignment(heights[1:], ceilings))
			ceilings[i] = ceiling
		}
	}
	return best
}

func TestMissilesAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		heights := randomInts(random, 1+random.IntN(8), 1, 6)
		longest, systems := Missiles(heights)
		want := [2]int{longestByEveryChoice(heights, math.MaxInt), systemsByEveryAssignment(heights, nil)}
		if got := [2]int{longest, systems}; got != want {
			t.Fatalf("Missiles(%v) = %d, want %d", heights, got, want)
		}
	}
}
