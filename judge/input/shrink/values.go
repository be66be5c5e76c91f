package shrink

import (
	"slices"

	"grader/judge/input/expr"
)

// clearValues sets chunks of each column to zero, which Repair turns into the
// simplest legal value.
func (s *shrinker) clearValues() {
	for _, v := range s.values {
		column := func() []int64 { return s.best.Table().Columns[v.ID] }
		s.chunks(func() int { return len(column()) }, func(from, to int) bool {
			d := s.edit()
			clear(d.Columns[v.ID][from:to])
			return s.try(d, s.best.Size())
		})
	}
}

// lowerValues moves values towards zero: first in ways that keep how they
// compare with one another, then singly.
func (s *shrinker) lowerValues() {
	groups := [][]*expr.Var{s.values}
	for _, v := range s.values {
		groups = append(groups, []*expr.Var{v})
	}
	for _, vars := range groups {
		for _, least := range []int64{0, 1} {
			d, levels := s.edit(), s.levels(vars)
			d.update(vars, func(_ cell, x int64) int64 {
				rank, _ := slices.BinarySearch(levels, x)
				return least + int64(rank)
			})
			if len(levels) > 0 && levels[0] >= least && vars[0].Kind <= expr.Real {
				s.try(d, s.best.Size())
			}
		}
		s.lower(vars, func(cell, int64) bool { return true })
		if levels := s.levels(vars); len(levels) <= small {
			for _, level := range levels {
				s.lower(vars, func(_ cell, x int64) bool { return x == level })
			}
		}
	}
	for _, v := range s.values {
		for row := 0; row < min(s.best.Table().Rows(v.Dim), 8*small) && !s.done(); row++ {
			s.lower([]*expr.Var{v}, func(at cell, _ int64) bool { return at.row == row })
		}
	}
}

// levels returns the different values of vars, ascending.
func (s *shrinker) levels(vars []*expr.Var) []int64 {
	var values []int64
	for _, v := range vars {
		values = append(values, s.best.Table().Columns[v.ID]...)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// A cell is the place of one value.
type cell struct {
	v   *expr.Var
	row int
}

func (d candidate) update(vars []*expr.Var, change func(at cell, x int64) int64) {
	for _, v := range vars {
		for row, x := range d.Columns[v.ID] {
			d.Columns[v.ID][row] = change(cell{v, row}, x)
		}
	}
}

// lower moves the chosen values towards zero by one amount, as large as it can find.
func (s *shrinker) lower(vars []*expr.Var, chosen func(at cell, x int64) bool) {
	base, most := s.edit(), uint64(0)
	base.update(vars, func(at cell, x int64) int64 {
		if size := expr.Magnitude(x); size > 0 && chosen(at, x) && (most == 0 || size < most) {
			most = size
		}
		return x
	})
	by := func(amount uint64) bool {
		d := candidate{base.Clone(), s.model}
		d.update(vars, func(at cell, x int64) int64 {
			switch {
			case x == 0 || !chosen(at, x):
				return x
			case x < 0:
				return x + int64(amount)
			}
			return x - int64(amount)
		})
		return s.try(d, s.best.Size())
	}
	// Most values can be tiny, or cannot move at all. Only the rest need a bisection.
	for left := uint64(0); left < min(most, 4); left++ {
		if by(most - left) {
			return
		}
	}
	if most <= 4 {
		return
	}
	// A step of one may only change a parity, or a real's last decimal.
	steps := []uint64{1, most / 2, 2}
	first := slices.IndexFunc(steps, by)
	if first < 0 {
		return
	}
	for good, bad := steps[first], most-3; bad-good > 1 && !s.done(); {
		if middle := good + (bad-good)/2; by(middle) {
			good = middle
		} else {
			bad = middle
		}
	}
}
