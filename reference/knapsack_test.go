package reference

import (
	"math/rand/v2"
	"testing"
)

func knapsackByEverySubset(capacity int, items []Item) (best int) {
	for i, item := range items {
		if item.Weight <= capacity {
			best = max(best, item.Value+knapsackByEverySubset(capacity-item.Weight, items[i+1:]))
		}
	}
	return best
}

func TestKnapsackAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		capacity, items := random.IntN(40), make([]Item, random.IntN(10))
		for i := range items {
			items[i] = Item{1 + random.IntN(15), 1 + random.IntN(20)}
		}
		if got, want := Knapsack(capacity, items), knapsackByEverySubset(capacity, items); got != want {
			t.Fatalf("Knapsack(%v, %v) = %d, want %d", capacity, items, got, want)
		}
	}
}
