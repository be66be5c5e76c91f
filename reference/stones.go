package reference

import (
	"fmt"
	"math"
	"slices"
)

// Stones returns the least and the greatest total for merging a circle of one
// or more piles, where merging two neighbours scores the size of the new pile.
//
// arc[length][start] holds both totals for that arc of the circle, whose last
// merge joins two shorter arcs. O(n³) time, O(n²) space.
func Stones(piles []int) (least, most int) {
	type totals struct{ least, most int }
	n := len(piles)
	arc := make([][]totals, n+1)
	arc[1] = make([]totals, 2*n) // twice round, so that no start has to wrap
	size := slices.Clone(piles)  // of the arc at each start
	for length := 2; length <= n; length++ {
		arc[length] = make([]totals, 2*n)
		for start := range n {
			size[start] += piles[(start+length-1)%n]
			least, most := math.MaxInt, 0
			for cut := 1; cut < length; cut++ {
				left, right := arc[cut][start], arc[length-cut][start+cut]
				least, most = min(least, left.least+right.least), max(most, left.most+right.most)
			}
			arc[length][start] = totals{least + size[start], most + size[start]}
			arc[length][start+n] = arc[length][start]
		}
	}
	least = math.MaxInt
	for _, whole := range arc[n] {
		least, most = min(least, whole.least), max(most, whole.most)
	}
	return least, most
}

func solveStones(in *scanner) string {
	least, most := Stones(in.ints(in.int()))
	return fmt.Sprintf("%d\n%d\n", least, most)
}
