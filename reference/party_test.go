package reference

import (
	"math/rand/v2"
	"testing"
)

func partyByEverySet(weights, parents []int) (best int) {
	for set := range 1 << len(weights) {
		total, legal := 0, true
		for v, parent := range parents {
			if set>>v&1 == 1 {
				total += weights[v]
				legal = legal && (parent < 0 || set>>parent&1 == 0)
			}
		}
		if legal {
			best = max(best, total)
		}
	}
	return best
}

func TestPartyAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		n := 1 + random.IntN(9)
		weights, parents, order := randomInts(random, n, -10, 20), make([]int, n), random.Perm(n)
		parents[order[0]] = -1
		for i := 1; i < n; i++ {
			parents[order[i]] = order[random.IntN(i)]
		}
		if got, want := Party(weights, parents), partyByEverySet(weights, parents); got != want {
			t.Fatalf("Party(%v, %v) = %d, want %d", weights, parents, got, want)
		}
	}
}
