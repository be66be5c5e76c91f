package reference

import (
	"math/rand/v2"
	"testing"
)

func knapsackByEveryCount(capacity int, stocks []Stock) (best int) {
	if len(stocks) == 0 {
		return 0
	}
	for s, count := stocks[0], 0; count <= s.Copies && count*s.Weight <= capacity; count++ {
		best = max(best, count*s.Value+knapsackByEveryCount(capacity-count*s.Weight, stocks[1:]))
	}
	return best
}

func TestBoundedKnapsackAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		capacity, stocks := random.IntN(100), make([]Stock, random.IntN(5))
		for i := range stocks {
			stocks[i] = Stock{Item{1 + random.IntN(9), 1 + random.IntN(20)}, 1 + random.IntN(18)}
		}
		if got, want := BoundedKnapsack(capacity, stocks), knapsackByEveryCount(capacity, stocks); got != want {
			t.Fatalf("BoundedKnapsack(%v, %v) = %d, want %d", capacity, stocks, got, want)
		}
	}
}
