package shrink

import (
	"slices"

	"grader/judge/input/expr"
)

// A draft is a table being edited. Its columns always fit its layout, but need
// not meet the constraints.
type draft struct {
	expr.Table
	*model
}

func (d draft) size() int {
	size := 0
	for _, v := range d.schema.Vars {
		if v.Kind != expr.Length {
			size += len(d.Columns[v.ID])
		}
	}
	return size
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
func (d draft) drop(dim *expr.Dim, gone []bool) {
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

// deleted is the fate of an item that is not merged into another.
const deleted = -1

// fates returns the fate of n items that all stay.
func fates(n int) []int {
	fate := make([]int, n)
	for item := range fate {
		fate[item] = item
	}
	return fate
}

func allBut(n, item int) []int {
	fate := fates(n)
	fate[item] = deleted
	return fate
}

// remove takes items away from one value of a count. An item's fate is itself
// if it stays, another that stays if it is merged into that, or deleted.
func (d draft) remove(c *count, row int, fate []int) {
	// A deleted item's new number is that of the next one that stays.
	number, kept := make([]int64, len(fate)), int64(0)
	for item, into := range fate {
		if number[item] = kept; into == item {
			kept++
		}
	}
	for item, into := range fate {
		if into != deleted {
			number[item] = number[into]
		}
	}
	for _, g := range c.graphs {
		if g.child != nil {
			d.dropEdges(c, g, row, fate)
		}
	}
	for _, l := range c.labels {
		values := under(d.Table, l.v, c.v.Dim, row)
		for i, x := range values {
			if item := x - l.first; 0 <= item && item < int64(len(fate)) {
				values[i] = l.first + number[item]
			}
		}
	}
	for _, dim := range c.dims {
		skipped := 0 // leading items that have no row
		if i := slices.IndexFunc(c.graphs, func(g graph) bool { return g.parent.Dim == dim }); i >= 0 {
			if _, offset := dim.Len.Offset(); c.graphs[i].child == nil {
				skipped = int(-offset)
			} else if offset < 0 {
				continue // the rows are edges, which have gone already
			}
		}
		gone := make([]bool, d.Rows(dim))
		first, last := d.Span(dim.Parent, c.v.Dim, row)
		for parent := first; parent < last; parent++ {
			from, to := d.Span(dim, dim.Parent, parent)
			for i := range min(to-from, len(fate)-skipped) {
				gone[from+i] = fate[i+skipped] != i+skipped
			}
		}
		d.drop(dim, gone)
	}
	d.Columns[c.v.ID][row] -= int64(len(fate)) - kept
}

// dropEdges deletes the edges that lose an end or become loops or repeats.
func (d draft) dropEdges(c *count, g graph, row int, fate []int) {
	dim := g.child.Dim
	base, offset := dim.Len.Offset()
	if base.Var == c.v && offset >= 0 {
		return // the rows are the items themselves
	}
	from, to := d.Span(dim, c.v.Dim, row)
	gone, seen := make([]bool, d.Rows(dim)), map[[2]int]bool{}
	for edge := from; edge < to; edge++ {
		u, v := d.Columns[g.child.ID][edge]-g.first, d.Columns[g.parent.ID][edge]-g.first
		if min(u, v) < 0 || max(u, v) >= int64(len(fate)) {
			continue
		}
		ends := [2]int{min(fate[u], fate[v]), max(fate[u], fate[v])}
		moved := fate[u] != int(u) || fate[v] != int(v)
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

// contraction returns the fates that merge the ends of the edges from..to. The
// merged vertex is the parent, or for plain edges the first or the last.
func contraction(t expr.Table, c *count, g graph, row, from, to int, last bool) []int {
	fate := fates(int(t.Columns[c.v.ID][row]))
	parts, child := expr.NewPartition(len(fate)), make([]bool, len(fate))
	parents := under(t, g.parent, c.v.Dim, row)
	for edge := from; edge < to; edge++ {
		u, v := int64(edge+len(fate)-len(parents)), parents[edge]-g.first
		if g.child != nil {
			u = under(t, g.child, c.v.Dim, row)[edge] - g.first
		}
		if min(u, v) >= 0 && max(u, v) < int64(len(fate)) {
			parts.Join(int(u), int(v))
			child[u] = g.child == nil
		}
	}
	survivor := slices.Repeat([]int{deleted}, len(fate))
	for item := range fate {
		if part := parts.Find(item); !child[item] && (last || survivor[part] == deleted) {
			survivor[part] = item
		}
	}
	for item := range fate {
		fate[item] = survivor[parts.Find(item)]
	}
	return fate
}
