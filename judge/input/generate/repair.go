package generate

import (
	"slices"

	"grader/judge/input"
	"grader/judge/input/expr"
)

// Repair returns a legal case that is as like the wanted table as it can easily
// be made, or nil. Derived values are computed afresh, values out of bounds are
// moved inside, and missing ones are the simplest possible. Where an array is
// longer than its length allows, its first keep elements stay and the surplus
// is taken from after them. The table's columns must fit its own layout.
func (g *Generator) Repair(wanted expr.Table, keep int) *input.Case {
	return g.repair(wanted, keep, input.MaxValues)
}

// repair is [Generator.Repair] for a case of at most some values.
func (g *Generator) repair(wanted expr.Table, keep, most int) *input.Case {
	f := newFiller(g.base, 0, 0)
	f.most = most
	f.target = &target{wanted, keep, make([][]int, len(wanted.Starts))}
	f.target.origins[0] = []int{0}
	if !f.attempt() {
		return nil
	}
	return g.description.NewCase(f.Table)
}

// A target is the values that a filler should use where it can.
type target struct {
	expr.Table
	keep    int
	origins [][]int // by dimension ID, the wanted row for each new one, or -1
}

// match pairs the newly laid out rows of d with wanted ones.
func (w *target) match(d *expr.Dim, starts []int) {
	origins := make([]int, 0, starts[len(starts)-1])
	for parent, origin := range w.origins[d.Parent.ID] {
		from, to, length := 0, 0, starts[parent+1]-starts[parent]
		if origin >= 0 {
			from, to = w.Span(d, d.Parent, origin)
		}
		for i := range length {
			switch surplus := to - from - length; {
			case from+i >= to:
				origins = append(origins, -1)
			case i >= w.keep && surplus > 0:
				origins = append(origins, from+i+surplus)
			default:
				origins = append(origins, from+i)
			}
		}
	}
	w.origins[d.ID] = origins
}

// copy fills a run with the wanted values. Distinct values that no longer fit
// become their ranks, which turns a part of a permutation into a permutation.
func (w *target) copy(v *expr.Var, from int, run []int64, legal interval, distinct bool) {
	for i, origin := range w.origins[v.Dim.ID][from:][:len(run)] {
		run[i] = 0
		if origin >= 0 {
			run[i] = w.Columns[v.ID][origin]
		}
	}
	if distinct && slices.Max(run) > legal.hi {
		sorted := slices.Sorted(slices.Values(run))
		for i, x := range run {
			rank, _ := slices.BinarySearch(sorted, x)
			run[i] = legal.lo + int64(rank)
		}
	}
}
