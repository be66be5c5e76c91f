package generate

import (
	"cmp"
	"math/bits"
	"slices"

	"grader/judge/input/expr"
)

// A runningSum follows one sum while elements are changed.
type runningSum struct {
	term  *expr.Node
	legal interval
	sum   int64
	old   int64 // the term at the row being changed, before the change
}

// excess returns how far sum is outside the legal interval.
func (t *runningSum) excess(sum int64) int64 {
	return max(0, saturate(expr.Sub, sum, t.legal.hi), saturate(expr.Sub, t.legal.lo, sum))
}

// balanceWide meets the totals that cover several runs, such as that of a grid.
func (f *filler) balanceWide(s *step) bool {
	for _, t := range s.totals {
		outer := t.sum.Dim
		for parent := 0; outer != s.v.Dim.Outer() && parent < f.Rows(outer); parent++ {
			if from, to := f.Span(s.v.Dim, outer, parent); from < to && !f.balance(s, outer, from, to) {
				return false
			}
		}
	}
	return true
}

// balance changes elements until the totals over the rows from..to, which make
// up one row of outer, are within their bounds.
func (f *filler) balance(s *step, outer *expr.Dim, from, to int, others ...runningSum) bool {
	var room [2]runningSum
	sums := append(room[:0], others...)
	for _, t := range s.totals {
		if t.sum.Dim == outer {
			f.Seek(s.v.Dim, from)
			sums = append(sums, runningSum{term: t.sum.Args[0], legal: f.within(interval{noLow, noHigh}, t.bounds)})
		}
	}
	if len(sums) == 0 {
		return true
	}
	for !f.addUp(s, sums, from, to) {
		if !f.reduceAll(s, from, to) {
			return false
		}
	}
	// Sharing the change out gives many equal blocks; not sharing gives a few large ones.
	rows, share := to-from, f.target == nil && (f.style.top || f.oneIn(2))
	if share && len(sums) == 1 {
		f.scaleDown(s, &sums[0], from, to)
	}
	for moved := true; moved && f.work < f.limit; share = false {
		moved = false
		for k := range sums {
			t := &sums[k]
			if t.excess(t.sum) == 0 {
				continue
			}
			offset, stride := f.below(rows), f.stride(rows)
			if s.running {
				offset, stride = rows-1, 1
			}
			for left := int64(rows); left > 0 && t.excess(t.sum) > 0; left-- {
				quota := t.excess(t.sum)
				if share {
					quota = (quota-1)/left + 1
				}
				offset = (offset + stride) % rows
				moved = f.move(s, from+offset, to, sums, t, quota) || moved || share
			}
		}
	}
	return !slices.ContainsFunc(sums, func(t runningSum) bool { return t.excess(t.sum) > 0 })
}

// scaleDown brings a plain sum that is too great to just over its limit, and
// keeps the proportions of the elements. Taking the same amount from each would
// leave nearly all of them at their least.
func (f *filler) scaleDown(s *step, t *runningSum, from, to int) {
	free := len(s.inner) == 0 && len(s.filters) == 0 && len(s.caps) == 0 && s.set == nil && s.gap == 0
	least := f.within(s.interval, s.outer).lo
	floor := times(least, int64(to-from))
	if !free || s.size || t.term.Op != expr.Ref || least < 0 || t.sum <= t.legal.hi || floor > t.legal.hi {
		return
	}
	room, used := uint64(t.legal.hi-floor), uint64(t.sum-floor)
	run := f.Columns[s.v.ID][from:to]
	t.sum = 0
	for i, x := range run {
		high, low := bits.Mul64(uint64(x-least), room)
		part, rest := bits.Div64(high, low, used)
		run[i] = least + int64(part+min(rest, 1))
		t.sum += run[i]
	}
}

// addUp computes the sums, or reports false if one overflows.
func (f *filler) addUp(s *step, sums []runningSum, from, to int) bool {
	for k := range sums {
		t := &sums[k]
		t.sum = 0
		for row := from; row < to; row++ {
			f.Seek(s.v.Dim, row)
			x, _ := f.Eval(t.term)
			var ok bool
			if t.sum, ok = expr.Apply(expr.Add, t.sum, x); !ok || f.Fault != "" {
				return false
			}
		}
	}
	return true
}

// reduceAll moves every element most of the way towards zero, if any can move.
func (f *filler) reduceAll(s *step, from, to int) (moved bool) {
	column, origin := f.Columns[s.v.ID], f.within(s.interval, s.outer).clamp(0)
	for row, old := range column[from:to] {
		x := origin + (old-origin)/16
		f.counts.Add(old, -1)
		f.counts.Add(x, 1)
		column[from+row], moved = x, moved || x != old
	}
	return moved
}

// move changes one element so as to bring t closer by up to quota, and takes no
// other total further away.
func (f *filler) move(s *step, row, end int, sums []runningSum, t *runningSum, quota int64) bool {
	f.Seek(s.v.Dim, row)
	column := f.Columns[s.v.ID]
	old, legal := column[row], f.within(f.within(s.interval, s.outer), s.inner)
	for k := range sums {
		sums[k].old, _ = f.Eval(sums[k].term)
	}
	after := func(t *runningSum) int64 {
		x, _ := f.Eval(t.term)
		return saturate(expr.Add, t.sum-t.old, x)
	}
	gain := func(x int64) int64 {
		column[row] = x
		if t.sum > t.legal.hi {
			return t.sum - after(t)
		}
		return after(t) - t.sum
	}
	harmless := func(x int64) bool {
		f.work++
		if !f.admits(s, row, legal, x) || gain(x) > quota && t.excess(after(t)) > 0 {
			return false
		}
		for k := range sums {
			if other := &sums[k]; other.excess(after(other)) > other.excess(other.sum) {
				return false
			}
		}
		return !s.chained || row+1 == end || f.stillFits(s, row+1)
	}
	helps := func(x int64) bool { x = nearestMember(s, legal, legal.clamp(x)); return gain(x) > 0 && harmless(x) }
	f.counts.Add(old, -1)
	var moved bool
	if t.term.Op >= expr.LE && t.term.Op <= expr.In && t.term.Op != expr.Abs {
		moved = t.old == 0 == (t.sum < t.legal.lo) && f.flip(s, t.term, legal, helps)
	} else {
		// Zero is the best end for a term such as abs(a).
		for _, far := range []int64{legal.lo, legal.hi, legal.clamp(0)} {
			if !moved && gain(far) > 0 {
				direction := int64(cmp.Compare(far, old))
				moved = t.term.Op == expr.Ref && helps(saturate(expr.Add, old, direction*quota)) ||
					helps(bisect(old, far, harmless)) || helps(old+direction) || helps(old+2*direction)
			}
		}
	}
	if moved {
		for k := range sums {
			sums[k].sum = after(&sums[k])
		}
	} else {
		column[row] = old
	}
	f.counts.Add(column[row], 1)
	return moved
}

// flip tries values that might change the truth of a counted condition: random
// ones, the ends, and those at or beside whatever it compares with.
func (f *filler) flip(s *step, condition *expr.Node, legal interval, helps func(int64) bool) bool {
	for range 4 {
		x := f.in(legal)
		if members := legal.members(s.set); len(members) > 0 {
			x = members[f.below(len(members))]
		}
		if f.target == nil && helps(x) {
			return true
		}
	}
	return helps(legal.lo) || condition.Any(func(n *expr.Node) bool {
		if n.Uses(s.v) {
			return slices.ContainsFunc(n.Set, helps)
		}
		x, ok := f.Eval(n)
		return ok && (helps(x) || helps(x-1) || helps(x+1))
	}) || helps(legal.hi)
}

// stillFits reports whether a row's value is legal after a change to the row before.
func (f *filler) stillFits(s *step, row int) bool {
	f.Seek(s.v.Dim, row)
	fits := f.within(s.interval, s.inner).has(f.Columns[s.v.ID][row]) && f.passesFilters(s)
	f.Seek(s.v.Dim, row-1)
	return fits
}
