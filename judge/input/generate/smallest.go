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
		const between = 100_000 // the most work from one case to the next, for which a caller waits
		found, work := 0, 300*min(limit, 1<<20)+10_000
		var e *enumerator
		e = newEnumerator(g.description, g.base, min(work, between), func(c *input.Case) bool {
			found, e.limit = found+1, min(work, e.work+between)
			return yield(c) && found < limit
		})
		for more := limit > 0; more && e.size <= maxEnumerated; e.size = e.next {
			e.next = maxEnumerated + 1
			more = e.enter(0)
		}
		if found == 0 && limit > 0 {
			yield(g.sources[0].known)
		}
	}
}

// An enumerator walks a plan depth first for the cases of one size. Its methods
// return false when the walk must stop.
type enumerator struct {
	filler
	description *input.Description
	exhaustive  bool // take every value and every size
	size        int
	next        int // the least size seen beyond that
	yield       func(*input.Case) bool
}

func newEnumerator(d *input.Description, p *plan, work int, yield func(*input.Case) bool) *enumerator {
	f := filler{Env: *expr.NewEnv(p.schema.NewTable()), plan: p, limit: work, most: input.MaxValues}
	return &enumerator{filler: f, description: d, yield: yield}
}

// enter goes on from the given number of finished steps.
func (e *enumerator) enter(done int) bool {
	e.Forget()
	if !e.open(done) {
		return true
	}
	cells := e.cells(done)
	switch {
	case cells > e.size && !e.exhaustive:
		e.next = min(e.next, cells)
	case done < len(e.plan.steps):
		return e.visit(e.plan.steps[done], 0)
	case e.exhaustive:
		e.work += cells / 8 // checking a value is cheaper than choosing it
		fallthrough
	case cells == e.size:
		return !e.legal() || e.yield(e.description.NewCase(e.Clone()))
	}
	return true
}

// visit tries the values of s from a row on. It recurses only where there is a
// choice, so a long column of forced values needs no stack.
func (e *enumerator) visit(s *step, row int) bool {
	column := &e.Columns[s.v.ID]
	for ; row < e.Rows(s.v.Dim); row++ {
		*column = append((*column)[:row], 0)
		values := e.choices(s, row)
		if e.work++; e.work > e.limit {
			return false
		}
		if len(values) == 1 {
			(*column)[row] = values[0]
			continue
		}
		for _, x := range values {
			*column = append((*column)[:row], x)
			if !e.visit(s, row+1) {
				return false
			}
		}
		return true
	}
	*column = (*column)[:row]
	return e.enter(s.index + 1)
}

// every returns all the values that a row can have, if the work allows.
func (e *enumerator) every(s *step, row int, legal interval) (values []int64) {
	for x := legal.lo; x <= legal.hi && e.work < e.limit; x++ {
		e.work++
		if e.admits(s, row, legal, x) {
			values = append(values, x)
		} else if e.Columns[s.v.ID][row] == x {
			x += int64(min(uint64(e.skipped(s)), interval{x, legal.hi}.width()))
		}
	}
	return values
}

// choices returns the values to try at a row, nearest zero first.
func (e *enumerator) choices(s *step, row int) []int64 {
	e.Forget()
	if s.running {
		e.work += row / 8 // the sum starts afresh
	}
	legal := e.within(e.boundsAt(s, row, s.interval), s.outer)
	if legal.empty() {
		return nil
	}
	if e.exhaustive {
		if s.gap > 0 {
			_, end := e.Span(s.v.Dim, s.v.Dim.Parent, e.At[s.v.Dim.Parent.ID])
			legal = legal.meet(s.leaveRoom(e.within(s.interval, s.outer), end-1-row))
		}
		return e.every(s, row, legal)
	}
	count := 3
	switch {
	case s.size:
		count = e.size + 2
	case len(e.plan.schema.Dims) == 1:
		count = scalarChoices
	case legal.width() < 5, 0 < len(s.set) && len(s.set) <= 5, s.boundByEarlier && legal.width() < 8:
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
