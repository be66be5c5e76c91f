package reference

// Triangle returns the greatest sum on a path from the apex to the bottom row,
// where rows[i] has i+1 entries and entry j lies above entries j and j+1.
//
// best[j] is the greatest sum from entry j of the current row down. O(r²) time,
// O(r) space, for r rows.
func Triangle(rows [][]int) int {
	best := make([]int, len(rows)+1)
	for i := len(rows) - 1; i >= 0; i-- {
		for j, entry := range rows[i] {
			best[j] = entry + max(best[j], best[j+1])
		}
	}
	return best[0]
}

func solveTriangle(in *scanner) int {
	rows := make([][]int, in.int())
	for i := range rows {
		rows[i] = in.ints(i + 1)
	}
	return Triangle(rows)
}
