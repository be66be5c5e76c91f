package reference

// Minesweeper counts the mine layouts that fit the clues.
//
// The state before a clue is whether the row above it and its own row hold
// mines; the clue then fixes the row below. O(n) time, O(1) space.
func Minesweeper(clues []int) int {
	ways := [2][2]int{0: {1, 1}} // there is no mine above the board
	for _, clue := range clues {
		var next [2][2]int
		for above := range 2 {
			for here := range 2 {
				if below := clue - above - here; below == 0 || below == 1 {
					next[here][below] += ways[above][here]
				}
			}
		}
		ways = next
	}
	return ways[0][0] + ways[1][0] // nor below it
}

func solveMinesweeper(in *scanner) int { return Minesweeper(in.ints(in.int())) }
