package contest

import (
	"cmp"
	"slices"
	"time"

	"grader/judge/contest/standings"
)

// A numbered is a submission or a clarification. Visitors know it by its number
// alone, since its ID counts all that came before it. Numbers rise with IDs.
type numbered interface{ number() int }

func (s Submission) number() int    { return s.Number }
func (c Clarification) number() int { return c.Number }

// nextNumber returns the number for what joins a list now. OI rules hide how
// much others have sent, so there it is the millisecond of the contest.
func nextNumber[T numbered](list []*T, rules standings.Kind, k Clock, now time.Time) int {
	next := 1
	if len(list) > 0 {
		next += (*list[len(list)-1]).number()
	}
	if rules == standings.OI && k.Started {
		return max(next, int(now.Sub(k.Start).Milliseconds()))
	}
	return next
}

// byNumber returns the element with a number, or nil.
func byNumber[T numbered](list []*T, number int) *T {
	i, found := slices.BinarySearchFunc(list, number, func(e *T, n int) int { return cmp.Compare((*e).number(), n) })
	if !found {
		return nil
	}
	return list[i]
}
