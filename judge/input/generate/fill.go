package generate

import (
	"slices"

	"grader/judge/input"
	"grader/judge/input/expr"
)

// A filler makes attempts at one case.
type filler struct {
	expr.Env
	random
	plan   *plan
	style  style
	target *target // if set, values come from here and not from the style

	most    int         // values in the case
	work    int         // values tried so far, in all attempts
	limit   int         // the work at which this attempt gives up
	culprit []*expr.Var // where the last attempt failed

	cap    int64 // how often a value may occur in the current run
	counts *expr.Counter
	spare  int64 // every value below it has reached the cap
	words  map[[2]int64]bool
}

func newFiller(p *plan, seed, stream uint64) *filler {
	f := &filler{plan: p, most: input.MaxValues}
	f.seed(seed, stream)
	return f
}

// search makes attempts until one is legal, straying further from the style
// as they fail. It returns false when it has worked long enough.
func (f *filler) search(st style, attempts int) bool {
	const patience = 3_000_000 // values
	for n := 0; n < attempts && (n < 4 || f.work < patience); n++ {
		f.style = st
		tired := f.work > patience/2
		if n >= 3 || tired {
			f.style.top, f.style.fewBlocks = false, f.oneIn(2)
		}
		if n >= 12 || tired {
			f.style.arrays, f.style.scalars, f.style.focus = anyShape, anyShape, nil
			f.style.wide = st.wide || f.oneIn(2)
		}
		if n >= 20 {
			f.style.reach, f.style.level = 0, f.below(max(st.level, min(fullLevel, 8*n))+1)
		}
		if f.attempt() {
			return true
		}
	}
	return false
}

// attempt fills a new table, and reports whether it is legal.
func (f *filler) attempt() bool {
	p := f.plan
	f.Env, f.limit = *expr.NewEnv(p.schema.NewTable()), f.work+100_000
	for done, s := range p.steps {
		if !f.open(done) {
			return false
		}
		f.Forget()
		if !f.fill(s) {
			f.culprit = append(f.culprit[:0], s.v)
			return false
		}
	}
	return f.open(len(p.steps)) && f.legal()
}

func (f *filler) legal() bool {
	f.Forget()
	for _, rule := range f.plan.rules {
		if f.Broken(rule) >= 0 {
			f.culprit = rule.Vars()
			return false
		}
	}
	return true
}

// open lays out the dimensions whose lengths are known once done steps are.
func (f *filler) open(done int) bool {
	for _, d := range f.plan.opens[done] {
		parents := f.Rows(d.Parent)
		starts, rows := slices.Grow(f.Starts[d.ID][:1], parents), 0
		length, ok := int64(0), false
		for parent := range parents {
			if parent == 0 || d.Len.Dim != nil && d.Len.Dim.Depth > 0 {
				f.Seek(d.Parent, parent)
				length, ok = f.Eval(d.Len)
			}
			if !ok || length < 0 || length > int64(f.most-rows) {
				f.culprit = d.Len.Vars()
				return false
			}
			rows += int(length)
			starts = append(starts, rows)
		}
		f.Starts[d.ID] = starts
		if f.target != nil {
			f.target.match(d, starts)
		}
	}
	return len(f.plan.opens[done]) == 0 || f.cells(done) <= f.most
}

// cells counts the values in the dimensions that are laid out once done steps are.
func (f *filler) cells(done int) int {
	cells := 0
	for _, v := range f.plan.schema.Vars {
		if v.Kind != expr.Length && f.plan.opened[v.Dim.ID] <= done {
			cells += f.Rows(v.Dim)
		}
	}
	return cells
}

// fill makes the column of s, one run at a time: a run is the elements under
// one row of the enclosing dimension.
func (f *filler) fill(s *step) bool {
	steps := f.plan.steps[s.index : s.index+1]
	if s.group != nil {
		if steps = s.group.steps; s != steps[0] {
			return true
		}
	}
	d, outer := s.v.Dim, s.v.Dim.Outer()
	for _, member := range steps {
		f.Columns[member.v.ID] = make([]int64, 0, f.Rows(d))
	}
	f.work, f.limit, f.words = f.work+f.Rows(d), f.limit+40*f.Rows(d), nil
	for parent := range f.Rows(outer) {
		from, to := f.Span(d, outer, parent)
		for try := 0; from < to; try++ {
			f.Seek(outer, parent)
			if g := s.group; g != nil && f.fillGroup(g, from, to, try) || g == nil && f.fillRun(s, from, to, try) {
				break
			}
			f.work += to - from
			if s.running {
				f.Forget()
			}
			if f.target != nil || f.work > f.limit || try >= 2+min(20, 1000/(to-from)) || d.Depth == 0 {
				return false
			}
		}
	}
	f.counts = nil
	return f.balanceWide(s)
}

// within narrows an interval by the bounds that are in force at the current row.
func (f *filler) within(legal interval, bounds []bound) interval {
	for _, b := range bounds {
		if b.when != nil {
			if on, ok := f.Eval(b.when); !ok || on == 0 {
				continue
			}
		}
		limit, ok := f.Eval(b.limit)
		if ok && b.upper {
			legal.hi = min(legal.hi, limit)
		}
		if ok && (!b.upper || b.exact) {
			legal.lo = max(legal.lo, limit)
		}
	}
	return legal
}

// mayApply reports false if a condition is sure to fail for every element of the
// current run, as that of g[1][1] does in all rows of a grid but one.
func (f *filler) mayApply(when *expr.Node, s *step) bool {
	if when != nil && when.Op == expr.And {
		return f.mayApply(when.Args[0], s) && f.mayApply(when.Args[1], s)
	}
	return when == nil || !s.steady(when) || f.Holds(when)
}

// drawsSize reports whether s is a size that needs no draft, since its values do not depend on one another.
func (f *filler) drawsSize(s *step) bool {
	return s.size && s.order == 0 && f.cap == noHigh && f.target == nil
}

// propose extends the column of s with a draft of the rows from..to, and
// returns what is legal for all of them, and whether a draft that is out of
// bounds should stay as close as it can.
func (f *filler) propose(s *step, from, to, try int) (legal interval, stayNear, ok bool) {
	legal = f.within(s.interval, s.outer)
	if legal.empty() || s.set != nil && len(legal.members(s.set)) == 0 {
		return legal, false, false
	}
	f.Columns[s.v.ID] = f.Columns[s.v.ID][:to]
	run := f.Columns[s.v.ID][from:]
	f.cap = f.within(interval{0, noHigh}, s.caps).hi
	switch {
	case f.target != nil:
		f.target.copy(s.v, from, run, legal, f.cap == 1)
	case f.drawsSize(s):
		return legal, true, true // each is drawn when its own bounds are known
	case s.parents != nil:
		return legal, false, f.draftParents(s, run)
	default:
		sh, wide := f.shapeFor(s), f.style.wide && (!s.scalar || f.style.scalars != anyShape)
		if try > 0 {
			sh, wide = uniform+shape(f.below(2)*f.below(int(shapeCount-uniform))), wide || try > 3
		}
		f.draft(s, legal, sh, wide || s.size, run)
		f.draftChoices(s, legal, from, to)
		return legal, sh == lowest || sh == highest || s.order != 0, true
	}
	return legal, true, true
}

func (f *filler) fillRun(s *step, from, to, try int) bool {
	legal, stayNear, ok := f.propose(s, from, to, try)
	f.counts = nil
	if !ok {
		return false
	}
	if f.cap < int64(to-from) {
		f.counts, f.spare = expr.NewCounter(legal.lo, legal.hi, to-from), legal.lo
	}
	bounded := slices.ContainsFunc(s.inner, func(b bound) bool { return f.mayApply(b.when, s) })
	if bounded || len(s.filters) > 0 || f.counts != nil || s.size || f.target != nil || s.parents != nil {
		for row := from; row < to; row++ {
			if !f.makeLegal(s, row, legal, to-1-row, stayNear) {
				return false
			}
		}
	}
	return f.balance(s, s.v.Dim.Outer(), from, to) && f.accept(s, from, to)
}

// boundsAt narrows an interval by the bounds at a row, and makes that row the end of
// the column, so that rules which look ahead find nothing and wait.
func (f *filler) boundsAt(s *step, row int, legal interval) interval {
	f.Seek(s.v.Dim, row)
	f.Columns[s.v.ID] = f.Columns[s.v.ID][:row]
	legal = f.within(legal, s.inner)
	f.Columns[s.v.ID] = f.Columns[s.v.ID][:row+1]
	return legal
}

// leaveRoom narrows an interval so that the elements still to come can rise or fall within it.
func (s *step) leaveRoom(legal interval, toCome int) interval {
	room := times(s.gap, int64(toCome))
	switch s.order {
	case rising:
		return legal.plus(interval{0, -room})
	case falling:
		return legal.plus(interval{room, 0})
	}
	return legal
}

// makeLegal makes the draft at a row legal, given the rows before it and the
// number still to come.
func (f *filler) makeLegal(s *step, row int, legal interval, toCome int, stayNear bool) bool {
	if legal = f.boundsAt(s, row, s.leaveRoom(legal, toCome)); legal.empty() {
		return false
	}
	x := f.Columns[s.v.ID][row]
	switch {
	case f.drawsSize(s):
		x = f.drawSize(s, legal)
	case stayNear:
		x = legal.clamp(x)
	case !legal.has(x):
		x = f.in(legal)
	}
	if x = nearestMember(s, legal, x); !f.admits(s, row, legal, x) && !f.replace(s, row, legal, x, stayNear) {
		return false
	}
	f.counts.Add(f.Columns[s.v.ID][row], 1)
	return true
}

// nearestMember moves x to a neighbouring member of the alphabet, if there is one.
func nearestMember(s *step, legal interval, x int64) int64 {
	members := legal.members(s.set)
	if len(members) == 0 {
		return x
	}
	i, _ := slices.BinarySearch(members, x)
	return members[min(i, len(members)-1)]
}

func (s *step) allows(x int64) bool { return s.set == nil || len(interval{x, x}.members(s.set)) > 0 }

// admits stores x at the current row and reports whether it may stay.
func (f *filler) admits(s *step, row int, legal interval, x int64) bool {
	if !legal.has(x) || !s.allows(x) || f.counts != nil && f.counts.Add(x, 0) >= f.cap {
		return false
	}
	f.Columns[s.v.ID][row] = x
	// On the diagonal of a[i][j] == -a[j][i], the bound is the element itself.
	return f.passesFilters(s) && (!s.chained || s.order != 0 || f.within(legal, s.inner).has(x))
}

func (f *filler) passesFilters(s *step) bool {
	return !slices.ContainsFunc(s.filters, func(n *expr.Node) bool { return !f.Holds(n) })
}

// replace looks for a value in place of x, which a filter or a cap refuses.
func (f *filler) replace(s *step, row int, legal interval, x int64, stayNear bool) bool {
	ok := func(y int64) bool { f.work++; return f.admits(s, row, legal, y) }
	around := func(from, to int64) bool {
		for step := from; step <= to && uint64(step) <= legal.width() && f.work < f.limit; step++ {
			if ok(x-step) || ok(x+step) {
				return true
			}
		}
		return false
	}
	// A small case should stay small, and an extreme one extreme.
	if (stayNear || f.style.level < fullLevel/2) && around(1, 8) {
		return true
	}
	for try := range 35 {
		if try == 32 && f.correctElement(s, row, legal, x) {
			return true
		}
		y := f.in(legal)
		if stayNear && try < 2 || try >= 32 {
			y = [...]int64{legal.lo, legal.hi, legal.clamp(0)}[try%32]
		}
		if y = nearestMember(s, legal, y); ok(y) {
			return !stayNear || ok(bisect(y, x, ok))
		}
	}
	for f.counts != nil && f.spare < legal.hi && f.counts.Add(f.spare, 0) >= f.cap {
		f.spare++
	}
	return f.counts != nil && ok(f.spare) || around(1, int64(max(2000, row)))
}

// accept applies the conditions that only a whole run can be tested for.
func (f *filler) accept(s *step, from, to int) bool {
	run := f.Columns[s.v.ID][from:to]
	for _, rule := range s.runRules {
		f.Seek(s.v.Dim, from)
		if f.Forget(); f.Holds(rule) || f.correctSum(s, rule, from, to) {
			continue
		}
		// A big integer with as many digits as its bound, and past it, becomes the bound.
		order := rule.Find(func(n *expr.Node) bool { return n.Op == expr.Compare })
		if order == nil {
			return false
		}
		for _, side := range order.Args {
			if side.Var != s.v {
				copy(run, f.Digits(side))
			}
		}
		if !f.Holds(rule) {
			return false
		}
	}
	if s.words != nil {
		f.Seek(s.v.Dim, from)
		word := [2]int64{int64(f.At[s.words.ID]), expr.Fingerprint(run)}
		if f.words == nil {
			f.words = map[[2]int64]bool{}
		} else if f.words[word] {
			return false
		}
		f.words[word] = true
	}
	return true
}
