package reference

// EditDistance returns the fewest insertions, deletions and replacements of
// single bytes that turn a into b.
//
// cost[j] is the distance from the bytes of a so far to b[:j+1]. O(|a|·|b|)
// time, O(|b|) space.
func EditDistance(a, b string) int {
	cost := make([]int, len(b))
	for j := range cost {
		cost[j] = j + 1
	}
	left := len(b)
	for i := range len(a) {
		diagonal := i
		left = i + 1
		for j, above := range cost {
			if a[i] != b[j] {
				diagonal++
			}
			left = min(min(diagonal, above+1), left+1)
			cost[j], diagonal = left, above
		}
	}
	return left
}

func solveEditDistance(in *scanner) int {
	return EditDistance(string(in.word()), string(in.word()))
}
