package generate

import (
	"slices"

	"grader/judge/input/expr"
)

// isChoice reports whether a rule is a disjunction that can be met by giving values to elements at fixed places.
func (s *step) isChoice(rule *expr.Node) bool {
	gives := func(n *expr.Node) bool { return n.Op == expr.EQ && slices.ContainsFunc(n.Args, s.isElement) }
	return rule.Op == expr.Or && s.v.Dim.Outer().Within(rule.Dim) && rule.Any(gives)
}

func (s *step) isElement(n *expr.Node) bool { return isElem(n) && n.Var == s.v }

// draftChoices changes the draft of the rows from..to so that a random branch of each disjunction holds. Elements are
// made legal from left to right, which by itself would find only the branch that asks least of the earlier ones.
func (f *filler) draftChoices(s *step, legal interval, from, to int) {
	var meet func(n *expr.Node) bool
	meet = func(n *expr.Node) bool {
		switch {
		case f.Holds(n):
			return true
		case n.Op == expr.And:
			return meet(n.Args[0]) && meet(n.Args[1])
		case n.Op == expr.Or:
			list := branches(n)
			first := f.below(len(list))
			return slices.ContainsFunc(slices.Concat(list[first:], list[:first]), meet)
		}
		for i := 0; i < 2 && n.Op == expr.EQ; i++ {
			if element := n.Args[i]; s.isElement(element) {
				x, ok := f.Eval(n.Args[1-i])
				if row := f.Row(element); ok && from <= row && row < to && legal.has(x) && s.allows(x) {
					f.Columns[s.v.ID][row] = x
					return true
				}
			}
		}
		return false
	}
	// One branch may bring a rule before it into force.
	for range 2 {
		for _, rule := range s.choices {
			meet(rule)
		}
	}
}

// branches returns the conditions that n joins with "or".
func branches(n *expr.Node) []*expr.Node {
	if n.Op != expr.Or {
		return []*expr.Node{n}
	}
	return append(branches(n.Args[0]), branches(n.Args[1])...)
}
