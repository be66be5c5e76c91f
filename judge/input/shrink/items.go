package shrink

import (
	"slices"

	"grader/judge/input/expr"
)

// A candidate is a table being edited. Its columns always fit its layout, but need
// not meet the constraints.
type candidate struct {
	expr.Table
	*model
}

// under returns the values of v that lie under a row of outer.
func under(t expr.Table, v *expr.Var, outer *expr.Dim, row int) []int64 {
	from, to := t.Span(v.Dim, outer, row)
	return t.Columns[v.ID][from:to]
}

func without[T any](list []T, gone []bool) []T {
	kept := list[:0]
	for i, x := range list {
		if !gone[i] {
			kept = append(kept, x)
		}
	}
	return kept
}

// drop deletes rows of a dimension, with everything under them.
func (d candidate) drop(dim *expr.Dim, gone []bool) {
	for _, child := range d.schema.Dims {
		if child.Parent != dim {
			continue
		}
		starts, inner := d.Starts[child.ID], make([]bool, d.Rows(child))
		for row := range gone {
			for i := starts[row]; gone[row] && i < starts[row+1]; i++ {
				inner[i] = true
			}
		}
		d.drop(child, inner)
		d.Starts[child.ID] = starts[:1+len(without(starts[1:], gone))]
	}
	for _, v := range d.schema.Vars {
		if v.Dim == dim {
			d.Columns[v.ID] = without(d.Columns[v.ID], gone)
		}
	}
	row, dropped := 0, 0
	for i, start := range d.Starts[dim.ID] {
		for ; row < start; row++ {
			if gone[row] {
				dropped++
			}
		}
		d.Starts[dim.ID][i] -= dropped
	}
}

// deleted is what an item maps to if it goes without being merged into another.
const deleted = -1

// identity returns the mapping of n items that all stay.
func identity(n int) []int {
	mapping := make([]int, n)
	for item := range mapping {
		mapping[item] = item
	}
	return mapping
}

func allBut(n, item int) []int {
	mapping := identity(n)
	mapping[item] = deleted
	return mapping
}

// remove takes items away from one value of a count. An item maps to itself
// if it stays, to another that stays if it is merged into that, or to deleted.
func (d candidate) remove(c *count, row int, mapping []int) {
	// A deleted item's new number is that of the next one that stays.
	number, kept := make([]int64, len(mapping)), int64(0)
	for item, into := range mapping {
		number[item] = kept
		if into == item {
			kept++
		}
	}
	for item, into := range mapping {
		if into != deleted {
			number[item] = number[into]
		}
	}
	for _, g := range c.graphs {
		if g.child != nil {
			d.dropEdges(c, g, row, mapping)
		}
	}
	for _, l := range c.labels {
		values := under(d.Table, l.v, c.v.Dim, row)
		for i, x := range values {
			if item := x - l.first; 0 <= item && item < int64(len(mapping)) {
				values[i] = l.first + number[item]
			}
		}
	}
	for _, dim := range c.dims {
		skipped := 0 // leading items that have no row
		if i := slices.IndexFunc(c.graphs, func(g graph) bool { return g.parent.Dim == dim }); i >= 0 {
			_, offset := dim.Len.Offset()
			if c.graphs[i].child == nil {
				skipped = int(-offset)
			} else if offset < 0 {
				continue // the rows are edges, which have gone already
			}
		}
		gone := make([]bool, d.Rows(dim))
		first, last := d.Span(dim.Parent, c.v.Dim, row)
		for parent := first; parent < last; parent++ {
			from, to := d.Span(dim, dim.Parent, parent)
			for i := range min(to-from, len(mapping)-skipped) {
				gone[from+i] = mapping[i+skipped] != i+skipped
			}
		}
		d.drop(dim, gone)
	}
	d.Columns[c.v.ID][row] -= int64(len(mapping)) - kept
}

// dropEdges deletes the edges that lose an end or become loops or repeats.
func (d candidate) dropEdges(c *count, g graph, row int, mapping []int) {
	dim := g.child.Dim
	base, offset := dim.Len.Offset()
	if base.Var == c.v && offset >= 0 {
		return // the rows are the items themselves
	}
	from, to := d.Span(dim, c.v.Dim, row)
	gone, seen := make([]bool, d.Rows(dim)), map[[2]int]bool{}
	for edge := from; edge < to; edge++ {
		u, v := d.Columns[g.child.ID][edge]-g.first, d.Columns[g.parent.ID][edge]-g.first
		if min(u, v) < 0 || max(u, v) >= int64(len(mapping)) {
			continue
		}
		ends := [2]int{min(mapping[u], mapping[v]), max(mapping[u], mapping[v])}
		moved := mapping[u] != int(u) || mapping[v] != int(v)
		if gone[edge] = ends[0] == deleted || ends[0] == ends[1] && u != v; g.unique && !gone[edge] {
			_, repeat := seen[ends]
			gone[edge], seen[ends] = repeat && (moved || seen[ends]), moved
		}
		if gone[edge] && base.Op == expr.Ref && base.Var != c.v && base.Dim == c.v.Dim {
			d.Columns[base.Var.ID][row]--
		}
	}
	d.drop(dim, gone)
}

// contraction returns the mapping that merges the ends of the edges from..to. The
// merged vertex is the parent, or for plain edges the first or the last.
func contraction(t expr.Table, c *count, g graph, row, from, to int, last bool) []int {
	mapping := identity(int(t.Columns[c.v.ID][row]))
	parts, child := expr.NewPartition(len(mapping)), make([]bool, len(mapping))
	parents := under(t, g.parent, c.v.Dim, row)
	for edge := from; edge < to; edge++ {
		u, v := int64(edge+len(mapping)-len(parents)), parents[edge]-g.first
		if g.child != nil {
			u = under(t, g.child, c.v.Dim, row)[edge] - g.first
		}
		if min(u, v) >= 0 && max(u, v) < int64(len(mapping)) {
			parts.Join(int(u), int(v))
			child[u] = g.child == nil
		}
	}
	survivor := slices.Repeat([]int{deleted}, len(mapping))
	for item := range mapping {
		if part := parts.Find(item); !child[item] && (last || survivor[part] == deleted) {
			survivor[part] = item
		}
	}
	for item := range mapping {
		mapping[item] = survivor[parts.Find(item)]
	}
	return mapping
}
