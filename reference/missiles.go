package reference

import (
	"fmt"
	"slices"
)

// Missiles returns the length of the longest non-increasing subsequence, and the
// fewest such subsequences that cover the heights.
//
// By Dilworth's theorem the second is the length of the longest increasing
// subsequence. The first is one too, once heights are negated and ties go to
// the later position. O(n log n) time, O(n) space.
func Missiles(heights []int) (longest, systems int) {
	falling := make([]int, len(heights))
	for i, height := range heights {
		falling[i] = i - height*len(heights)
	}
	return longestIncreasing(falling), longestIncreasing(heights)
}

// longestIncreasing keeps in least[k] the least value that ends a strictly
// increasing subsequence of k+1 values.
func longestIncreasing(values []int) int {
	var least []int
	for _, x := range values {
		if k, _ := slices.BinarySearch(least, x); k < len(least) {
			least[k] = x
		} else {
			least = append(least, x)
		}
	}
	return len(least)
}

func solveMissiles(in *scanner) string {
	var heights []int
	for in.more() {
		heights = append(heights, in.int())
	}
	longest, systems := Missiles(heights)
	return fmt.Sprintf("%d\n%d\n", longest, systems)
}
