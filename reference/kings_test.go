package reference

import (
	"slices"
	"testing"
)

func TestKingsAgreesWithBruteForceOnAllSmallBoards(t *testing.T) {
	for n := 1; n <= 6; n++ {
		boards := make([]int64, n*n+1) // by the number of kings
		var place func(kings []int, from int)
		place = func(kings []int, from int) {
			boards[len(kings)]++
			for square := from; square < n*n; square++ {
				touches := func(king int) bool {
					return square/n-king/n <= 1 && max(square%n-king%n, king%n-square%n) <= 1
				}
				if !slices.ContainsFunc(kings, touches) {
					place(append(kings, square), square+1)
				}
			}
		}
		place(nil, 0)
		for k, want := range boards {
			if got := Kings(n, k); got != want {
				t.Fatalf("Kings(%d, %d) = %d, want %d", n, k, got, want)
			}
		}
	}
}
