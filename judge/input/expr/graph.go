package expr

import (
	"fmt"
	"slices"
)

func simpleDefect(c contents) Defect {
	for row, u := range c.columns[0] {
		if u == c.columns[1][row] {
			return Defect{row, "the edge is a loop"}
		}
	}
	return repeated(c.columns, true)
}

func treeDefect(c contents) Defect {
	if uint64(c.last-c.first) == uint64(len(c.columns[0])) && isTree(c.columns[0], c.columns[1], c.first, c.last) {
		return Defect{}
	}
	return connectionDefect(c, false)
}

func rootedTreeDefect(c contents) Defect {
	found := connectionDefect(c, false)
	if twice := repeated(c.columns[:1], false); twice.Reason != "" && found.Reason == "" {
		return Defect{twice.Row, "the vertex already has a parent"}
	}
	return found
}

// connectionDefect checks that the edges join all the vertices.
func connectionDefect(c contents, cyclesAllowed bool) Defect {
	u, v, first, last := c.columns[0], c.columns[1], c.first, c.last
	if last < first {
		return Defect{}
	}
	// Comparing sizes first keeps the memory used in proportion to the input.
	if uint64(last-first) > uint64(len(u)) {
		return Defect{-1, "there are too few edges"}
	}
	parts, left := NewPartition(int(last-first)+1), last-first
	for row := range u {
		switch {
		case min(u[row], v[row]) < first || max(u[row], v[row]) > last:
			return Defect{row, "there is no such vertex"}
		case parts.Join(int(u[row]-first), int(v[row]-first)):
			left--
		case !cyclesAllowed:
			return Defect{row, "the edge closes a cycle"}
		}
	}
	if left > 0 {
		return Defect{-1, "the graph is in several pieces"}
	}
	return Defect{}
}

// reachDefect checks that arcs lead from the first vertex to every other.
func reachDefect(c contents) Defect {
	if found := connectionDefect(c, true); found.Reason != "" || c.last < c.first {
		return found
	}
	u, v := c.columns[0], c.columns[1]
	head, next := make([]int32, c.last-c.first+1), make([]int32, len(u)+1)
	for arc := range u {
		next[arc+1], head[u[arc]-c.first] = head[u[arc]-c.first], int32(arc+1)
	}
	reached := make([]bool, len(head))
	reached[0] = true
	for queue := []int64{0}; len(queue) > 0; queue = queue[1:] {
		for arc := head[queue[0]]; arc != 0; arc = next[arc] {
			if target := v[arc-1] - c.first; !reached[target] {
				reached[target], queue = true, append(queue, target)
			}
		}
	}
	if missed := slices.Index(reached, false); missed >= 0 {
		return Defect{-1, fmt.Sprintf("no path leads from vertex %d to vertex %d", c.first, c.first+int64(missed))}
	}
	return Defect{}
}

// isTree reports whether the edges form a tree, by removing leaves. It cannot say
// which edge is at fault, but its memory accesses do not wait for one another as
// those of union-find do, which makes it about twice as fast on a large tree.
func isTree(u, v []int64, first, last int64) bool {
	// The one neighbour of a leaf is the exclusive or of all it has left.
	vertices := make([]struct{ degree, neighbours int32 }, last-first+1)
	for row := range u {
		a, b := uint64(u[row]-first), uint64(v[row]-first)
		if max(a, b) >= uint64(len(vertices)) {
			return false
		}
		vertices[a].degree++
		vertices[a].neighbours ^= int32(b)
		vertices[b].degree++
		vertices[b].neighbours ^= int32(a)
	}
	leaves := make([]int32, 0, len(vertices))
	for i, vertex := range vertices {
		if vertex.degree == 1 {
			leaves = append(leaves, int32(i))
		}
	}
	left := len(u)
	for i := 0; i < len(leaves); i++ {
		if leaf := vertices[leaves[i]]; leaf.degree == 1 {
			next := &vertices[leaf.neighbours]
			next.neighbours ^= leaves[i]
			if next.degree--; next.degree == 1 {
				leaves = append(leaves, leaf.neighbours)
			}
			left--
		}
	}
	return left == 0 && len(u) == len(vertices)-1
}

// parentsDefect checks the parents of the vertices after the first, or of all
// vertices, with first-1 as the parent of the root.
func parentsDefect(c contents) Defect {
	parents, first, last, roots := c.columns[0], c.first, c.last, 0
	if last-first+1 == int64(len(parents)) {
		first, roots = first-1, 1
	}
	if last-first != int64(len(parents)) {
		return Defect{-1, "the number of parents is wrong"}
	}
	parts := NewPartition(len(parents) + 1)
	for row, parent := range parents {
		switch {
		case parent < first || parent > last:
			return Defect{row, "there is no such vertex"}
		case !parts.Join(row+1, int(parent-first)):
			return Defect{row, "the vertex is its own ancestor"}
		case parent == first && roots > 0:
			if roots++; roots > 2 {
				return Defect{row, "there is a root already"}
			}
		}
	}
	return Defect{}
}

// cycleDefect removes vertices that no arc enters, until none or a cycle is left.
func cycleDefect(c contents) Defect {
	u, v := c.columns[0], c.columns[1]
	if len(u) == 0 {
		return Defect{}
	}
	ends := slices.Concat(u, v)
	lo, hi := slices.Min(ends), slices.Max(ends)
	if uint64(hi-lo) > uint64(4*len(ends)) {
		labels := slices.Compact(slices.Sorted(slices.Values(ends)))
		for i, x := range ends {
			rank, _ := slices.BinarySearch(labels, x)
			ends[i] = int64(rank)
		}
		lo, hi = 0, int64(len(labels)-1)
	}
	u, v = ends[:len(u)], ends[len(u):]
	entering, head, next := make([]int32, hi-lo+1), make([]int32, hi-lo+1), make([]int32, len(u)+1)
	for arc := range u {
		entering[v[arc]-lo]++
		next[arc+1], head[u[arc]-lo] = head[u[arc]-lo], int32(arc+1)
	}
	var free []int64
	for vertex, count := range entering {
		if count == 0 {
			free = append(free, int64(vertex))
		}
	}
	for i := 0; i < len(free); i++ {
		for arc := head[free[i]]; arc != 0; arc = next[arc] {
			target := v[arc-1] - lo
			if entering[target]--; entering[target] == 0 {
				free = append(free, target)
			}
		}
	}
	if len(free) < len(entering) {
		return Defect{-1, "the arcs form a cycle"}
	}
	return Defect{}
}

// A Partition is a union-find structure. An entry is the element's parent, or
// minus the size of its set.
type Partition []int32

// NewPartition returns n elements, each in a set of its own.
func NewPartition(n int) Partition { return slices.Repeat(Partition{-1}, n) }

// Find returns the element that stands for the set of x.
func (p Partition) Find(x int) int {
	for p[x] >= 0 {
		if up := p[p[x]]; up >= 0 {
			p[x] = up
		}
		x = int(p[x])
	}
	return x
}

// Join merges the sets of a and b, or reports false if they are one already.
func (p Partition) Join(a, b int) bool {
	if a, b = p.Find(a), p.Find(b); a == b {
		return false
	}
	if p[a] > p[b] {
		a, b = b, a
	}
	p[a], p[b] = p[a]+p[b], int32(a)
	return true
}
