package reference

import "math/bits"

// Kings counts the ways to put k kings on an n×n board so that no two touch,
// even at a corner.
//
// ways[i][placed] counts the boards so far whose last row is rows[i]. O(n·k·r²)
// time and O(k·r) space, for r rows with no two kings side by side: 89 at n = 9.
func Kings(n, k int) int64 {
	var rows []uint
	for row := range uint(1) << n {
		if row&(row<<1) == 0 {
			rows = append(rows, row)
		}
	}
	ways := table[int64](len(rows), k+1)
	ways[0][0] = 1 // an empty row above the board
	// And one below it, which fits every last row and so adds them all up.
	for range n + 1 {
		next := table[int64](len(rows), k+1)
		for i, row := range rows {
			kings := bits.OnesCount(row)
			for j, above := range rows {
				if above&(row|row<<1|row>>1) == 0 {
					for placed := kings; placed <= k; placed++ {
						next[i][placed] += ways[j][placed-kings]
					}
				}
			}
		}
		ways = next
	}
	return ways[0][k]
}

func solveKings(in *scanner) int64 { return Kings(in.int(), in.int()) }
