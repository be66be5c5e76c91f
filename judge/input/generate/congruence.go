package generate

import (
	"slices"

	"grader/judge/input/expr"
)

// A congruence is a rule of the form value % modulus == remainder. Chance meets
// one with a large modulus too seldom, so the filler moves the value to it.
type congruence struct{ value, modulus, remainder *expr.Node }

func asCongruence(rule *expr.Node) (congruence, bool) {
	for i, side := range rule.Args {
		if rule.Op == expr.EQ && side.Op == expr.Mod {
			return congruence{side.Args[0], side.Args[1], rule.Args[1-i]}, true
		}
	}
	return congruence{}, false
}

// shortfall returns how much the value lacks at the current row. The modulus is 0 if that is not known.
func (f *filler) shortfall(c congruence) (lack, modulus int64) {
	lack, ok := f.Eval(expr.New(expr.Mod, expr.New(expr.Sub, c.remainder, c.value), c.modulus))
	if modulus, _ = f.Eval(c.modulus); !ok || modulus < 0 {
		return 0, 0
	}
	return lack, modulus
}

// corrections returns what to add to a term of a congruence's value, whichever
// sign it has there, and nil for other rules. Chance is enough for parity.
func (f *filler) corrections(rule *expr.Node) []int64 {
	c, ok := asCongruence(rule)
	if !ok {
		return nil
	}
	lack, modulus := f.shortfall(c)
	if modulus <= 2 {
		return nil
	}
	return []int64{lack - modulus, lack, modulus - lack, -lack}
}

// correctElement looks near x for a value that meets a congruence among the filters of s.
func (f *filler) correctElement(s *step, row int, legal interval, x int64) bool {
	return slices.ContainsFunc(s.filters, func(rule *expr.Node) bool {
		f.Columns[s.v.ID][row] = x
		return slices.ContainsFunc(f.corrections(rule), func(by int64) bool { return f.admits(s, row, legal, x+by) })
	})
}

// correctSum changes the rows from..to until they meet a congruence on their sum.
func (f *filler) correctSum(s *step, rule *expr.Node, from, to int) bool {
	sum := rule.Find(func(n *expr.Node) bool { return n.Op == expr.Sum && n.Over == s.v.Dim && n.Uses(s.v) })
	if sum == nil {
		return false
	}
	now, _ := f.Eval(sum)
	return slices.ContainsFunc(f.corrections(rule), func(by int64) bool {
		met := f.balance(s, sum.Over.Outer(), from, to, runningSum{term: sum.Args[0], legal: exactly(now + by)})
		f.Forget()
		return met && f.Holds(rule)
	})
}

// skipped returns how many values after the one at the current row cannot meet a congruence on s alone.
func (f *filler) skipped(s *step) (count int64) {
	for _, rule := range s.filters {
		c, ok := asCongruence(rule)
		if ok && c.value.Equal(expr.Value(s.v)) && !c.modulus.Uses(s.v) && !c.remainder.Uses(s.v) {
			lack, _ := f.shortfall(c)
			count = max(count, lack-1)
		}
	}
	return count
}
