package reference

import (
	"math/rand/v2"
	"testing"
)

// walksByEveryRoute makes the walks one after another, emptying each cell on the way.
func walksByEveryRoute(grid [][]int, walks, row, column int) int {
	if walks == 0 || row == len(grid) || column == len(grid) {
		return 0
	}
	value := grid[row][column]
	grid[row][column] = 0
	defer func() { grid[row][column] = value }()
	if row+column == 2*len(grid)-2 {
		return value + walksByEveryRoute(grid, walks-1, 0, 0)
	}
	return value + max(walksByEveryRoute(grid, walks, row+1, column), walksByEveryRoute(grid, walks, row, column+1))
}

func TestTwoPathsAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		grid := make([][]int, 1+random.IntN(5))
		for i := range grid {
			grid[i] = randomInts(random, len(grid), 0, 9)
		}
		if got, want := TwoPaths(grid), walksByEveryRoute(grid, 2, 0, 0); got != want {
			t.Fatalf("TwoPaths(%v) = %d, want %d", grid, got, want)
		}
	}
}
