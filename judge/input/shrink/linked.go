package shrink

import (
	"math"
	"slices"

	"grader/judge/input/expr"
)

// numbers returns the values that are integers or reals.
func (m *model) numbers() []*expr.Var {
	return slices.DeleteFunc(slices.Clone(m.values), func(v *expr.Var) bool { return v.Kind > expr.Real })
}

// raiseAndShorten takes a column to an end of its range while the case gets shorter, so that fewer items make as
// large a total. Either an item goes, or another column is cleared, in case a length is derived from it.
func (s *shrinker) raiseAndShorten() {
	for _, v := range s.numbers() {
		if s.best.Table().Rows(v.Dim) < 2 {
			continue
		}
		s.eachCount(func(c *count, row int, items func() int) {
			if row < 4 && items() > 1 {
				s.tryRemove(s.raised(v), c, row, allBut(items(), items()-1))
			}
		})
		for _, other := range s.numbers() {
			if other != v && s.summed[other] && !s.done() {
				d := s.raised(v)
				clear(d.Columns[other.ID])
				s.try(d, s.best.Size()-1)
			}
		}
	}
}

// raised returns a copy of the best case with all of v far from zero, for Repair to bring back to the bound.
func (s *shrinker) raised(v *expr.Var) candidate {
	d, far := s.edit(), int64(math.MaxInt64)
	if values := d.Columns[v.ID]; len(values) > 0 && slices.MaxFunc(values, compareValues) < 0 {
		far = -far
	}
	d.update([]*expr.Var{v}, func(cell, int64) int64 { return far })
	return d
}

// scaleValues scales down two columns, or all, together. That keeps their ratios, as of a capacity to the weights.
func (s *shrinker) scaleValues() {
	numbers := s.numbers()
	groups := [][]*expr.Var{numbers}
	for i, v := range numbers {
		for _, other := range numbers[i+1:] {
			groups = append(groups, []*expr.Var{v, other})
		}
	}
	for _, vars := range groups[:min(len(groups), small)] {
		levels := s.levels(vars)
		if len(levels) < 2 || s.best.Size() > small {
			continue
		}
		by := func(factor float64, round func(float64) float64) bool {
			d := s.edit()
			d.update(vars, func(_ cell, x int64) int64 { return int64(round(float64(x) * factor)) })
			return s.try(d, s.best.Size())
		}
		// An exact ratio survives only some factors, so each small value is tried for the greatest.
		greatest := math.Abs(float64(slices.MaxFunc(levels, compareValues)))
		for target := 1.0; target <= min(12, greatest/2) && !by(target/greatest, math.Round); target++ {
		}
		for by(0.5, math.Floor) || by(0.5, math.Ceil) {
		}
	}
}

// lowerPairs lowers two values by one amount, which keeps their difference, as of a capacity and one weight.
func (s *shrinker) lowerPairs() {
	var cells []cell
	for _, v := range s.numbers() {
		for row, x := range s.best.Table().Columns[v.ID] {
			if expr.Magnitude(x) > 1 && len(cells) < small/4 {
				cells = append(cells, cell{v, row})
			}
		}
	}
	for i, a := range cells {
		for _, b := range cells[i+1:] {
			s.lower(slices.Compact([]*expr.Var{a.v, b.v}), func(at cell, _ int64) bool { return at == a || at == b })
		}
	}
}
