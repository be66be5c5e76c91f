package reference

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func tortoiseByEveryOrder(scores, cards []int) int {
	best := 0
	for i, card := range cards {
		best = max(best, tortoiseByEveryOrder(scores[card:], slices.Delete(slices.Clone(cards), i, i+1)))
	}
	return scores[0] + best
}

func TestTortoiseAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1500 {
		cards, squares := make([]int, 1+random.IntN(7)), 1
		for i := range cards {
			cards[i] = 1 + random.IntN(4)
			squares += cards[i]
		}
		scores := make([]int, squares)
		for i := range scores {
			scores[i] = random.IntN(101)
		}
		if got, want := Tortoise(scores, cards), tortoiseByEveryOrder(scores, cards); got != want {
			t.Fatalf("Tortoise(%v, %v) = %d, want %d", scores, cards, got, want)
		}
	}
}
