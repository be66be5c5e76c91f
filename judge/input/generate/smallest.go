package generate

import (
	"iter"
	"slices"

	"grader/judge/input"
	"grader/judge/input/expr"
)

// maxEnumerated is the size of the largest case that Smallest considers.
const maxEnumerated = 100

// scalarChoices is how many values Smallest tries for each number of a format
// that has no arrays.
const scalarChoices = 100

// Smallest yields up to limit of the smallest cases, without repeats, in order
// of [input.Case.Size]. A narrow range is tried in full, and a wide one at its
// values nearest zero. Where legal cases are rare it stops early, having
// yielded one at least.
func (g *Generator) Smallest(limit int) iter.Seq[*input.Case] {
	return func(yield func(*input.Case) bool) {
		e := &enumerator{filler: filler{plan: g.base}, description: g.description, left: limit, yield: yield}
		e.Env, e.limit = *expr.NewEnv(g.base.schema.NewTable()), 300*min(limit, 1<<20)+10_000
		for e.size <= maxEnumerated && limit > 0 {
			if e.next = maxEnumerated + 1; !e.enter(0) {
				break
			}
			e.size = e.next
		}
		if e.left == limit && limit > 0 {
			yield(g.sources[0].witness)
		}
	}
}

// An enumerator walks a plan depth first for the cases of one size. Its methods
// return false when the walk must stop.
type enumerator struct {
	filler
	description *input.Description
	size        int
	next        int // the least size seen beyond that
	left        int
	yield       func(*input.Case) bool
}

// enter goes on from the given number of finished steps.
func (e *enumerator) enter(done int) bool {
	if e.Forget(); !e.open(done) {
		return true
	}
	cells := e.cells(done)
	switch {
	case cells > e.size:
		e.next = min(e.next, cells)
	case done < len(e.plan.steps):
		return e.visit(e.plan.steps[done], 0)
	case cells == e.size && e.legal():
		e.left--
		return e.yield(e.description.NewCase(e.Clone())) && e.left > 0
	}
	return true
}

func (e *enumerator) visit(s *step, row int) bool {
	if e.Columns[s.v.ID] = e.Columns[s.v.ID][:row]; row == e.Rows(s.v.Dim) {
		return e.enter(s.index + 1)
	}
	if e.work++; e.work > e.limit {
		return false
	}
	e.Columns[s.v.ID] = append(e.Columns[s.v.ID], 0)
	for _, x := range e.choices(s, row) {
		e.Columns[s.v.ID] = append(e.Columns[s.v.ID][:row], x)
		if !e.visit(s, row+1) {
			return false
		}
	}
	return true
}

// choices returns the values to try at a row, nearest zero first.
func (e *enumerator) choices(s *step, row int) []int64 {
	e.Forget()
	legal := e.reveal(s, row, s.span)
	legal = e.within(legal, s.outer)
	if legal.empty() {
		return nil
	}
	count := 3
	switch {
	case s.size:
		count = e.size + 2
	case len(e.plan.schema.Dims) == 1:
		count = scalarChoices
	case legal.width() < 5, 0 < len(s.set) && len(s.set) <= 5, s.tied && legal.width() < 8:
		count = 8
	case len(s.caps) > 0 || s.group != nil:
		count = max(count, e.Rows(s.v.Dim))
	}
	var values []int64
	consider := func(x int64) {
		if len(values) < count && e.admits(s, row, legal, x) {
			values = append(values, x)
		}
	}
	if s.set != nil {
		for _, x := range s.set {
			consider(x)
		}
		return values
	}
	origin := legal.clamp(0)
	consider(origin)
	for step := int64(1); len(values) < count && step <= 200 && uint64(step) <= legal.width(); step++ {
		consider(origin + step)
		consider(origin - step)
	}
	if len(s.totals) > 0 && !slices.Contains(values, legal.hi) {
		count++ // a large total is out of reach of small values
		consider(legal.hi)
	}
	return values
}
