package generate

import (
	"math"
	"slices"

	"grader/judge/input/expr"
)

// special returns a value for a variable at which a program is likely to behave
// in some other way than at most values.
func (m *mutator) special(s *step) int64 {
	if isText(s) || s.set != nil {
		return m.specialMember(s)
	}
	legal, unit := s.interval, int64(1)
	for range s.v.Places {
		unit *= 10
	}
	if reach := times(int64(max(m.scope.Reach, 12)), unit); !m.scope.Wide {
		legal = legal.meet(exactly(legal.clamp(0)).plus(interval{-reach, reach}))
	}
	for range 8 {
		var x int64
		switch m.below(8) {
		case 0:
			x = pick(&m.random, []int64{legal.lo, legal.hi, legal.hi, 0, unit})
		case 1, 2, 3:
			x = m.present()
		case 4:
			x = m.combination()
		case 5:
			x = m.round(max(expr.Magnitude(legal.lo), expr.Magnitude(legal.hi)))
		default:
			x = times(m.constant(), pick(&m.random, []int64{unit, unit, 1, times(unit, 2+int64(m.below(9)))}))
		}
		if legal.lo < 0 && m.oneIn(4) {
			x = -x
		}
		if x += pick(&m.random, []int64{0, 0, 0, 1, -1}); legal.has(x) {
			return x
		}
	}
	return m.in(legal)
}

// specialMember returns a character, or another member of a set.
func (m *mutator) specialMember(s *step) int64 {
	members := s.interval.members(s.set)
	if s.set == nil {
		members = sequence(s.interval)
	}
	x := pick(&m.random, members)
	switch column := m.someRun(pick(&m.random, m.values)); {
	case m.oneIn(3):
		return members[m.place(len(members))]
	case m.oneIn(2) && len(column) > 0:
		x = pick(&m.random, column)
	case m.oneIn(2) && len(m.dictionary.Words) > 0:
		x = int64(pick(&m.random, []byte(pick(&m.random, m.dictionary.Words))))
	}
	if !slices.Contains(members, x) {
		return pick(&m.random, members)
	}
	return x
}

// numbers returns a run of some numeric variable, sizes included, or else one that holds 1.
func (m *mutator) numbers() []int64 {
	s := pick(&m.random, m.generator.base.steps)
	if run := m.someRun(s); len(run) > 0 && !isText(s) {
		return run
	}
	return []int64{1}
}

// present returns a value that the case has.
func (m *mutator) present() int64 {
	run := m.numbers()
	return pick(&m.random, []int64{run[m.place(len(run))], pick(&m.random, run), slices.Min(run), slices.Max(run)})
}

// combination returns what a program might compute from the case's values.
func (m *mutator) combination() (x int64) {
	if m.oneIn(3) {
		for _, term := range m.stretch(m.numbers()) {
			x += term
		}
		return x
	}
	op := pick(&m.random, []expr.Op{expr.Add, expr.Sub, expr.Mul, expr.Div, expr.Pow})
	x, _ = expr.Apply(op, m.present(), pick(&m.random, []int64{m.present(), m.present(), 2, 2 + int64(m.below(8))}))
	return x
}

func (m *mutator) constant() int64 {
	if len(m.dictionary.Numbers) == 0 || m.oneIn(4) {
		return m.present()
	}
	return pick(&m.random, m.dictionary.Numbers)
}

// round returns a number up to most that has a plain form: a power, a product
// of small primes, or runs of digits.
func (m *mutator) round(most uint64) int64 {
	limit := int64(scale(most, min(fullLevel, m.below(fullLevel*3/2))))
	grow := func(x int64, next func(int64) (int64, bool)) int64 {
		for y, ok := next(x); ok && y <= limit && y > x; y, ok = next(x) {
			x = y
		}
		return x
	}
	switch m.below(5) {
	case 0:
		base := pick(&m.random, []int64{2, 2, 10, 10, 3, 5, 7})
		return grow(1, func(x int64) (int64, bool) { return expr.Apply(expr.Mul, x, base) })
	case 1:
		exponent := pick(&m.random, []int64{2, 2, 3})
		fits := func(root int64) bool { x, ok := expr.Apply(expr.Pow, root, exponent); return ok && x <= limit }
		x, _ := expr.Apply(expr.Pow, bisect(0, 1<<32, fits), exponent)
		return x
	case 2:
		primes := []int64{2, 2, 2, 3, 3, 5, 7, 11, 13}
		return grow(1, func(x int64) (int64, bool) { return expr.Apply(expr.Mul, x, pick(&m.random, primes)) })
	case 3:
		digits := []int64{0, 9, 1 + int64(m.below(9))}[m.below(3):]
		return grow(digits[len(digits)-1], func(x int64) (int64, bool) {
			return 10*x + pick(&m.random, digits), x < math.MaxInt64/10
		})
	}
	return m.in(interval{limit / 2, limit})
}
