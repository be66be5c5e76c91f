package reference

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func totalsOfEveryOrder(piles []int) (totals []int) {
	if len(piles) == 1 {
		return []int{0}
	}
	for i := range piles {
		turned := slices.Concat(piles[i:], piles[:i])
		turned[1] += turned[0]
		for _, total := range totalsOfEveryOrder(turned[1:]) {
			totals = append(totals, total+turned[1])
		}
	}
	return totals
}

func TestStonesAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		piles := randomInts(random, 1+random.IntN(7), 0, 20)
		totals := totalsOfEveryOrder(piles)
		if least, most := Stones(piles); least != slices.Min(totals) || most != slices.Max(totals) {
			t.Fatalf("Stones(%v) = %d, %d, want %d, %d", piles, least, most, slices.Min(totals), slices.Max(totals))
		}
	}
}
