package reference

import "slices"

// Party returns the greatest total weight of a set of vertices, perhaps empty,
// that holds no vertex together with its parent. The root's parent is -1.
//
// Each subtree has a best total with its root and one without. O(n) time and
// space.
func Party(weights, parents []int) int {
	children := make([][]int, len(parents))
	for v, parent := range parents {
		if parent >= 0 {
			children[parent] = append(children[parent], v)
		}
	}
	var best func(v int) (with, without int)
	best = func(v int) (with, without int) {
		for _, child := range children[v] {
			childWith, childWithout := best(child)
			with += childWithout
			without += max(childWith, childWithout)
		}
		return with + weights[v], without
	}
	with, without := best(slices.Index(parents, -1))
	return max(with, without)
}

func solveParty(in *scanner) int {
	weights := in.ints(in.int())
	parents := slices.Repeat([]int{-1}, len(weights))
	for range len(weights) - 1 {
		child, parent := in.int(), in.int()
		parents[child-1] = parent - 1
	}
	return Party(weights, parents)
}
