package generate

import (
	"slices"

	"grader/judge/input/expr"
)

// A bound is a limit on a value or an aggregate, in force when its condition
// holds. Neither part depends on the thing that is limited.
type bound struct {
	when  *expr.Node // nil for always
	limit *expr.Node
	upper bool
	exact bool // a lower bound too; set only once planning is over
}

// on returns the bound as a condition on subject.
func (b bound) on(subject *expr.Node) *expr.Node {
	if b.upper {
		return implies(b.when, expr.AtMost(subject, b.limit))
	}
	return implies(b.when, expr.AtMost(b.limit, subject))
}

func (b bound) opposes(c bound) bool {
	return b.when == c.when && b.upper != c.upper && b.limit.Equal(c.limit)
}

// pairUp joins the two halves of each equation, so that it is evaluated once.
func pairUp(bounds []bound) []bound {
	var joined []bound
	for _, b := range bounds {
		if i := len(joined) - 1; i >= 0 && joined[i].opposes(b) {
			joined[i].upper, joined[i].exact = true, true
		} else {
			joined = append(joined, b)
		}
	}
	return joined
}

func implies(when, then *expr.Node) *expr.Node {
	if when == nil {
		return then
	}
	return expr.New(expr.Or, expr.New(expr.Not, when), then)
}

func both(a, b *expr.Node) *expr.Node {
	if a == nil {
		return b
	}
	return expr.New(expr.And, a, b)
}

func contains(n, subject *expr.Node) bool { return n.Any(subject.Equal) }

// solve rewrites a condition as bounds on subject, and returns as rest the
// parts that cannot be.
func solve(n, subject, when *expr.Node) (bounds []bound, rest []*expr.Node) {
	two := func(a, b *expr.Node) ([]bound, []*expr.Node) {
		bounds, rest := solve(a, subject, when)
		more, others := solve(b, subject, when)
		return append(bounds, more...), append(rest, others...)
	}
	switch n.Op {
	case expr.And:
		return two(n.Args[0], n.Args[1])
	case expr.Or:
		for i, side := range n.Args {
			if !contains(side, subject) {
				return solve(n.Args[1-i], subject, both(when, expr.New(expr.Not, side)))
			}
		}
	case expr.Not:
		if inner := n.Args[0]; inner.Op == expr.LE {
			return solve(expr.AtMost(expr.Plus(inner.Args[1], 1), inner.Args[0]), subject, when)
		}
	case expr.EQ:
		if bounds, rest := two(expr.AtMost(n.Args[0], n.Args[1]), expr.AtMost(n.Args[1], n.Args[0])); rest == nil {
			return bounds, nil
		}
	case expr.LE:
		for i, side := range n.Args {
			if other := n.Args[1-i]; contains(side, subject) && !contains(other, subject) {
				return isolate(side, subject, bound{when: when, limit: other, upper: i == 0})
			}
		}
	}
	return nil, []*expr.Node{implies(when, n)}
}

// isolate peels operators off side, which b limits, until subject is left.
func isolate(side, subject *expr.Node, b bound) (bounds []bound, rest []*expr.Node) {
	if side.Equal(subject) {
		return []bound{b}, nil
	}
	inner, other := side.Args[0], side.Args[len(side.Args)-1]
	right := !contains(inner, subject)
	if right {
		inner, other = other, inner
	}
	switch {
	case side.Op == expr.Abs && b.upper:
		least := expr.New(expr.Sub, expr.Int(0), b.limit)
		return solve(both(expr.AtMost(inner, b.limit), expr.AtMost(least, inner)), subject, b.when)
	case contains(other, subject):
		return nil, []*expr.Node{b.on(side)}
	case side.Op == expr.Add:
		b.limit = expr.New(expr.Sub, b.limit, other)
	case side.Op == expr.Sub && right:
		b.limit, b.upper = expr.New(expr.Sub, other, b.limit), !b.upper
	case side.Op == expr.Sub:
		b.limit = expr.New(expr.Add, b.limit, other)
	case side.Op == expr.Mul && other.Op == expr.Const && other.Value > 0:
		if !b.upper {
			b.limit = expr.Plus(b.limit, other.Value-1) // to round up
		}
		b.limit = expr.New(expr.Div, b.limit, other)
	default:
		return nil, []*expr.Node{b.on(side)}
	}
	return isolate(inner, subject, b)
}

// oneSum turns a comparison of two sums over v into one of their difference.
func oneSum(rule *expr.Node, v *expr.Var) *expr.Node {
	if rule.Op != expr.LE && rule.Op != expr.EQ || rule.Any(isElem) {
		return rule
	}
	a, x := rule.Args[0].Offset()
	b, y := rule.Args[1].Offset()
	if a.Op != expr.Sum || b.Op != expr.Sum || a.Over != b.Over || a.Dim != b.Dim || !a.Uses(v) || !b.Uses(v) {
		return rule
	}
	difference := *a
	difference.Args = []*expr.Node{expr.New(expr.Sub, a.Args[0], b.Args[0])}
	return expr.New(rule.Op, expr.Plus(&difference, x), expr.Int(y))
}

// A slope says how an expression, or the truth of a condition, moves as a
// variable grows. Slopes combine by bitwise or.
type slope uint8

const (
	rising slope = 1 << iota
	falling
	erratic = rising | falling
)

func (s slope) reversed() slope { return s&rising<<1 | s&falling>>1 }

func (s slope) scaled(factor interval) slope {
	if factor.lo >= 0 {
		return s
	} else if factor.hi <= 0 {
		return s.reversed()
	}
	return s | s.reversed()
}

func (r ranges) slope(n *expr.Node, v *expr.Var) slope {
	if !n.Uses(v) {
		return 0
	}
	if n.Op == expr.Ref {
		return rising
	}
	if n.Var != nil {
		return erratic
	}
	first, last := n.Args[0], n.Args[len(n.Args)-1]
	a, b := r.slope(first, v), slope(0)
	if len(n.Args) > 1 {
		b = r.slope(last, v)
	}
	switch n.Op {
	case expr.Add, expr.Min, expr.Max, expr.And, expr.Or, expr.Sum, expr.Least, expr.Greatest:
		return a | b
	case expr.Sub:
		return a | b.reversed()
	case expr.LE, expr.Not:
		return a.reversed() | b
	case expr.Mul:
		return a.scaled(r.eval(last)) | b.scaled(r.eval(first))
	case expr.Div:
		if r.eval(last).lo > 0 {
			return a | b.reversed().scaled(r.eval(first))
		}
	case expr.Pow:
		if base := r.eval(first); base.lo > 0 || base.lo == 0 && b == 0 {
			return a | b
		}
	}
	return erratic
}

func substitute(n, old, with *expr.Node) *expr.Node {
	return n.Rewrite(func(m *expr.Node) *expr.Node {
		if m.Equal(old) {
			return with
		}
		return nil
	})
}

// anchor restates a rule about elements of v as rules on the current element,
// so that they can be applied when the last element involved is chosen.
func anchor(rule *expr.Node, v *expr.Var) []*expr.Node {
	var latest []int64
	var elements []*expr.Node
	rule.Walk(func(n *expr.Node) {
		if n.Var != v {
			return
		}
		elements = append(elements, n)
		if offsets := displacement(n); offsets != nil && (latest == nil || slices.Compare(offsets, latest) > 0) {
			latest = offsets
		}
	})
	if latest != nil {
		for d := v.Dim; d.Parent != nil; d = d.Parent {
			if by := latest[d.Depth]; by != 0 {
				// The first rows have no row before them for the rule to come from.
				if rule = expr.Shift(rule, d, -by); !rule.Any(isElem) {
					origin := expr.Plus(expr.Position(d), -by-d.Base)
					exists := both(expr.AtMost(expr.Int(0), origin), expr.AtMost(expr.Plus(origin, 1), d.Len))
					rule = implies(exists, rule)
				}
			}
		}
		return []*expr.Node{rule}
	}
	// a[n] == 0 becomes i == n -> a == 0.
	var pinned []*expr.Node
	for _, element := range elements {
		var when *expr.Node
		d := v.Dim
		for _, index := range slices.Backward(element.Args) {
			when, d = both(when, expr.New(expr.EQ, expr.Position(d), index)), d.Parent
		}
		if when != nil && !when.Uses(v) {
			pinned = append(pinned, implies(when, substitute(rule, element, expr.Value(v))))
		}
	}
	return pinned
}

// displacement returns how far an element is from the current one, by depth of
// dimension, or nil if that is not constant.
func displacement(n *expr.Node) []int64 {
	d := n.Var.Dim
	offsets := make([]int64, d.Depth+1)
	for _, index := range slices.Backward(n.Args) {
		base, c := index.Offset()
		if base.Op != expr.Pos || base.Dim != d {
			return nil
		}
		offsets[d.Depth], d = c, d.Parent
	}
	return offsets
}
