package reference

// LCS returns the length of the longest common subsequence of two permutations
// of 1..n.
//
// With each value of q replaced by its position in p, a common subsequence is
// an increasing one. O(n log n) time, O(n) space.
func LCS(p, q []int) int {
	inP := make([]int, len(p)+1)
	for i, x := range p {
		inP[x] = i
	}
	positions := make([]int, len(q))
	for i, x := range q {
		positions[i] = inP[x]
	}
	return longestIncreasing(positions)
}

func solveLCS(in *scanner) int {
	n := in.int()
	return LCS(in.ints(n), in.ints(n))
}
