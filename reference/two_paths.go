package reference

// TwoPaths returns the most that two walks can collect from a square grid with
// no negative cell. Both go right and down from the first corner to the last,
// and a cell counts once.
//
// The walkers move in step, so they can share a cell only at the same moment.
// best[a+1][b+1] is the best total with them in rows a and b. O(n³) time, O(n²)
// space.
func TwoPaths(grid [][]int) int {
	n := len(grid)
	best := table[int](n+1, n+1)
	for step := range 2*n - 1 {
		next := table[int](n+1, n+1)
		top, bottom := max(0, step-n+1), min(step, n-1)
		for a := top; a <= bottom; a++ {
			for b := top; b <= bottom; b++ {
				gain := grid[a][step-a]
				if a != b {
					gain += grid[b][step-b]
				}
				next[a+1][b+1] = gain + max(best[a][b], best[a][b+1], best[a+1][b], best[a+1][b+1])
			}
		}
		best = next
	}
	return best[n][n]
}

func solveTwoPaths(in *scanner) int {
	n := in.int()
	grid := table[int](n, n)
	for row := in.int(); row != 0; row = in.int() {
		column := in.int()
		grid[row-1][column-1] = in.int()
	}
	return TwoPaths(grid)
}
