package reference

import (
	"math/bits"
	"testing"
)

func TestMinesweeperAgreesWithBruteForceOnAllShortBoards(t *testing.T) {
	for n := 1; n <= 7; n++ {
		// Clues are packed two bits each.
		layouts := make([]int, 1<<(2*n))
		for mines := range uint(1) << n {
			packed := 0
			for row := range n {
				packed |= bits.OnesCount(mines<<1>>row&7) << (2 * row)
			}
			layouts[packed]++
		}
		for packed, want := range layouts {
			clues := make([]int, n)
			for row := range clues {
				clues[row] = packed >> (2 * row) & 3
			}
			if got := Minesweeper(clues); got != want {
				t.Fatalf("Minesweeper(%v) = %d, want %d", clues, got, want)
			}
		}
	}
}
