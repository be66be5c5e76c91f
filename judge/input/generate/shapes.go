package generate

import (
	"cmp"
	"slices"
	"sort"

	"grader/judge/input/expr"
)

// A shape is a way to choose a run of values from an interval.
type shape uint8

const (
	anyShape shape = iota // one of the others, drawn for each run
	uniform
	lowest
	highest
	constant
	ascending
	descending
	fewValued
	nearTop
	extremes
	periodic
	nearBottom
	upperHalf
	palindrome
	spike
	streaks
	secondLowest
	shapeCount
)

func (s shape) String() string {
	return [...]string{"any", "random", "min", "max", "constant", "ascending", "descending", "few-valued", "near-top",
		"extremes", "periodic", "near-bottom", "upper-half", "palindrome", "spike", "streaks", "second"}[s]
}

// A style is everything but the random stream that decides what a case is like.
type style struct {
	level     int    // how large the sizes are, from 0 to fullLevel
	reach     uint64 // if not 0, how far the sizes go above their least, in place of level
	top       bool   // the sizes are as large as that allows,
	short     uint64 // less this much
	fewBlocks bool   // few blocks, where they share a limit, so that each is large
	wide      bool   // values use their whole range even in a small case

	scalars, arrays shape
	focus           *expr.Var // has a shape of its own
	focusShape      shape
	tree            treeShape
}

func (f *filler) shapeFor(s *step) shape {
	sh := f.style.arrays
	switch {
	case s.v == f.style.focus:
		sh = f.style.focusShape
	case s.scalar:
		sh = f.style.scalars
	}
	return choose(f, sh, uniform, shapeCount)
}

// choose returns the wanted shape, or for "any" the plain one at least half of the time.
func choose[S shape | treeShape](f *filler, wanted, plain, count S) S {
	if wanted != 0 || f.oneIn(2) {
		return cmp.Or(wanted, plain)
	}
	return plain + S(f.below(int(count-plain)))
}

// drawSize chooses a value that some length depends on.
func (f *filler) drawSize(s *step, legal interval) int64 {
	st := &f.style
	reach := scale(legal.width(), st.level)
	if st.reach > 0 {
		reach = min(legal.width(), st.reach)
	}
	switch {
	case s.v == st.focus && st.focusShape == lowest:
		return legal.lo
	case s.fewBlocks && st.fewBlocks:
		return legal.clamp(1)
	case st.top:
		reach -= min(reach, st.short)
	case f.oneIn(4):
		reach = f.upTo(reach)
	default:
		reach -= f.upTo((reach + 1) / 2)
	}
	return legal.lo + int64(reach)
}

// draft proposes a run of values in the legal interval. It takes care of alphabets,
// order and distinctness, which would be hard to mend one element at a time.
func (f *filler) draft(s *step, legal interval, sh shape, wide bool, run []int64) {
	members, taken := legal.members(s.set), f.taken(s, legal)
	if s.set != nil {
		legal = interval{0, int64(len(members) - 1)}
	}
	legal.hi -= int64(len(taken))
	gap := s.gap
	if gap == 0 && f.cap == 1 || gap > 0 && s.set != nil {
		gap = 1
	}
	if needed := times(gap, int64(len(run)-1)); uint64(needed) <= legal.width() {
		legal.hi -= needed
	} else {
		gap = 0
	}
	// Small cases have small values, unless the bound already scales with them.
	if !wide && !s.boundByEarlier {
		reach := int64(min(max(scale(legal.width(), f.style.level), f.style.reach, 3), 1<<62))
		legal = legal.meet(exactly(legal.clamp(0)).plus(interval{-reach, reach}))
	}
	f.drawValues(sh, legal, run)
	if gap > 0 || s.order != 0 {
		slices.Sort(run)
		for i := range run {
			run[i] += gap * int64(i)
		}
		switch {
		case s.order == falling, s.order == 0 && (sh == descending || sh == highest):
			slices.Reverse(run)
		case s.order == 0 && sh == extremes:
			zigzag(run)
		case s.order == 0 && sh == periodic:
			sawtooth(run, 2+f.below(3))
		case s.order == 0 && sh != ascending && sh != lowest:
			f.shuffle(run)
		}
	}
	if s.set != nil {
		for i, index := range run {
			run[i] = members[index]
		}
	}
	for i := 0; i < len(run) && taken != nil; i++ {
		run[i] += int64(sort.Search(len(taken), func(j int) bool { return taken[j]-int64(j) > run[i] }))
	}
}

// taken returns the values of an interval that disjoint arrays hold, ascending, for a draft to step over. It returns
// nil if they leave nothing, and for an alphabet, where trying each letter is as good.
func (f *filler) taken(s *step, legal interval) (values []int64) {
	for _, other := range s.excluded {
		values = append(values, legal.members(f.Members(other))...)
	}
	slices.Sort(values)
	if values = slices.Compact(values); s.set != nil || uint64(len(values)) > legal.width() {
		return nil
	}
	return values
}

// zigzag reorders rising values to take the least and the greatest in turn.
func zigzag(run []int64) {
	rising := slices.Clone(run)
	for i := range run {
		run[i] = [2]int64{rising[i/2], rising[len(run)-1-i/2]}[i%2]
	}
}

// sawtooth reorders rising values into several runs that each rise over the whole range.
func sawtooth(run []int64, teeth int) {
	rising, at := slices.Clone(run), 0
	for tooth := range teeth {
		for i := tooth; i < len(run); i += teeth {
			run[at] = rising[i]
			at++
		}
	}
}

func (f *filler) drawValues(sh shape, s interval, run []int64) {
	var room [4]int64
	few := room[:1]
	switch near := min(s.width(), 1+min(s.width()/16, uint64(len(run)))); sh {
	case lowest:
		s.hi = s.lo
	case highest:
		s.lo = s.hi
	case secondLowest:
		s.lo += int64(min(s.width(), 1))
		s.hi = s.lo
	case constant:
		s.lo = f.in(s)
		s.hi = s.lo
	case nearTop:
		s.lo = s.hi - int64(near)
	case nearBottom:
		s.hi = s.lo + int64(near)
	case upperHalf:
		s.lo += int64(s.width() / 2)
	case extremes:
		few = append(few[:0], s.lo, s.hi)
	case fewValued, periodic:
		few = room[:2+f.below(3)]
		for i := range few {
			few[i] = f.in(s)
		}
		if few[0] == few[1] {
			few[0], few[1] = s.lo, s.hi
		}
	}
	for i := range run {
		switch {
		case sh == periodic:
			run[i] = few[i%len(few)]
		case len(few) > 1:
			run[i] = few[f.below(len(few))]
		case s.lo == s.hi || sh == spike:
			run[i] = s.lo
		case sh == palindrome && 2*i >= len(run):
			run[i] = run[len(run)-1-i]
		case sh == streaks && i > 0 && !f.oneIn(2+len(run)/8):
			run[i] = run[i-1]
		default:
			run[i] = f.in(s)
		}
	}
	switch sh {
	case spike:
		run[f.below(len(run))] = s.hi
	case ascending:
		slices.Sort(run)
	case descending:
		slices.Sort(run)
		slices.Reverse(run)
	}
}
