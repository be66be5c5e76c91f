package generate

import (
	"math"
	"slices"
	"sort"

	"grader/judge/input/expr"
)

// The ends of int64 stand for "no bound".
const (
	noLow  = math.MinInt64
	noHigh = math.MaxInt64
)

// An interval is the integers lo..hi.
type interval struct{ lo, hi int64 }

func (s interval) empty() bool              { return s.lo > s.hi }
func (s interval) has(x int64) bool         { return s.lo <= x && x <= s.hi }
func (s interval) clamp(x int64) int64      { return max(s.lo, min(s.hi, x)) }
func (s interval) width() uint64            { return uint64(s.hi - s.lo) }
func (s interval) hull(t interval) interval { return interval{min(s.lo, t.lo), max(s.hi, t.hi)} }
func (s interval) meet(t interval) interval { return interval{max(s.lo, t.lo), min(s.hi, t.hi)} }
func (s interval) negated() interval        { return interval{times(s.hi, -1), times(s.lo, -1)} }

// members returns the part of an ascending set that lies in s.
func (s interval) members(set []int64) []int64 {
	if len(set) == 0 || s.has(set[0]) && s.has(set[len(set)-1]) {
		return set
	}
	from, _ := slices.BinarySearch(set, s.lo)
	to := sort.Search(len(set), func(i int) bool { return set[i] > s.hi })
	return set[from:max(from, to)]
}

func (s interval) plus(t interval) interval {
	sum := interval{noLow, noHigh}
	if s.lo != noLow && t.lo != noLow {
		sum.lo = saturate(expr.Add, s.lo, t.lo)
	}
	if s.hi != noHigh && t.hi != noHigh {
		sum.hi = saturate(expr.Add, s.hi, t.hi)
	}
	return sum
}

// corners bounds a function that is monotonic in each argument.
func (s interval) corners(t interval, f func(a, b int64) int64) interval {
	a, b, c, d := f(s.lo, t.lo), f(s.lo, t.hi), f(s.hi, t.lo), f(s.hi, t.hi)
	return interval{min(a, b, c, d), max(a, b, c, d)}
}

func (s interval) magnitude() interval {
	return interval{max(0, s.lo, s.negated().lo), max(s.hi, s.negated().hi)}
}

func exactly(x int64) interval { return interval{x, x} }
func infinite(x int64) bool    { return x == noLow || x == noHigh }

// saturate is arithmetic that gives an end of int64 in place of an overflow.
func saturate(op expr.Op, a, b int64) int64 {
	if x, ok := expr.Apply(op, a, b); ok {
		return x
	} else if (a < 0) != (op == expr.Mul && b < 0) {
		return noLow
	}
	return noHigh
}

// times multiplies, and keeps "no bound" what it is when only its sign changes.
func times(a, b int64) int64 {
	if min(a, b) == -1 && max(a, b) == noHigh {
		return noLow
	}
	return saturate(expr.Mul, a, b)
}

// truthRange returns the values of a condition.
func truthRange(can, must bool) interval { return interval{expr.Truth(must), expr.Truth(can || must)} }

// ranges is interval arithmetic over what each variable can ever be. With a
// probe, one value of that variable is supposed to lie in a narrower interval.
type ranges struct {
	of    []interval
	probe *expr.Var
	at    interval
}

func newRanges(schema *expr.Schema) ranges {
	return ranges{of: slices.Repeat([]interval{{noLow, noHigh}}, len(schema.Vars))}
}

func (r ranges) eval(n *expr.Node) interval {
	switch n.Op {
	case expr.Const:
		return exactly(n.Value)
	case expr.Ref, expr.Elem:
		if n.Op == expr.Ref && n.Var == r.probe {
			return r.at
		}
		return r.of[n.Var.ID]
	case expr.Pos:
		return interval{n.Dim.Base, max(n.Dim.Base, r.eval(n.Dim.Len).plus(interval{0, n.Dim.Base - 1}).hi)}
	case expr.Compare:
		return interval{-1, 1}
	case expr.Among:
		return interval{0, 1}
	case expr.Earlier:
		r.probe = nil // it says nothing of other rows
		return interval{0, max(0, r.eval(n.Dim.Len).hi)}.corners(r.eval(n.Args[0]), times)
	}
	if n.Aggregate() {
		return r.aggregate(n)
	}
	a := r.eval(n.Args[0])
	b := a
	if len(n.Args) > 1 {
		b = r.eval(n.Args[1])
	}
	if n.Op == expr.In {
		members := a.members(n.Set)
		return truthRange(len(members) > 0, len(members) > 0 && uint64(len(members)-1) == a.width())
	}
	if a.lo == a.hi && b.lo == b.hi && !infinite(a.lo) && !infinite(b.lo) {
		if x, ok := expr.Apply(n.Op, a.lo, b.lo); ok {
			return exactly(x)
		}
	}
	return operate(n.Op, a, b)
}

func operate(op expr.Op, a, b interval) interval {
	switch op {
	case expr.Add:
		return a.plus(b)
	case expr.Sub:
		return a.plus(b.negated())
	case expr.Mul:
		return a.corners(b, times)
	case expr.Div:
		if b.lo >= 0 && b.hi > 0 {
			return a.corners(interval{max(b.lo, 1), b.hi}, func(x, y int64) int64 {
				if infinite(x) {
					return x
				}
				return saturate(expr.Div, x, y)
			})
		}
	case expr.Mod:
		if b.lo >= 0 && b.hi > 0 {
			return interval{0, b.hi - 1}
		}
	case expr.Pow:
		if b.lo == b.hi && b.lo%2 == 0 {
			a = a.magnitude()
		}
		if a.lo >= 0 && b.hi >= 0 {
			power := func(x, y int64) int64 { return saturate(expr.Pow, x, y) }
			return a.corners(interval{max(b.lo, 0), b.hi}, power)
		}
	case expr.Min, expr.And:
		return interval{min(a.lo, b.lo), min(a.hi, b.hi)}
	case expr.Max, expr.Or:
		return interval{max(a.lo, b.lo), max(a.hi, b.hi)}
	case expr.GCD:
		return interval{0, max(a.magnitude().hi, b.magnitude().hi)}
	case expr.Abs:
		return a.magnitude()
	case expr.LE:
		return truthRange(a.lo <= b.hi, a.hi <= b.lo && a.hi != noHigh && b.lo != noLow)
	case expr.EQ:
		return truthRange(a.lo <= b.hi && b.lo <= a.hi, false)
	case expr.Not:
		return interval{1 - a.hi, 1 - a.lo}
	case expr.Prime:
		return truthRange(a.hi > 1, false)
	}
	return interval{noLow, noHigh}
}

func (r ranges) aggregate(n *expr.Node) interval {
	if n.Structure != nil {
		return interval{0, 1}
	}
	// A probe inside the aggregate says something of one term only.
	others, probed := r, r.probe != nil && r.probe.Dim != n.Dim && r.probe.Dim.Within(n.Dim)
	if probed {
		others.probe = nil
	}
	rows := interval{1, 1}
	for d := n.Over; d != n.Dim; d = d.Parent {
		length := others.eval(d.Len)
		rows = rows.corners(interval{max(length.lo, 0), max(length.hi, 0)}, times)
	}
	term := others.eval(n.Args[0])
	switch n.Op {
	case expr.Least, expr.Greatest:
		return term
	case expr.MaxCount:
		return interval{min(rows.lo, 1), rows.hi}
	case expr.Text:
		return interval{0, noHigh}
	}
	if n.Any(isElem) { // some terms may be undefined, and left out
		return rows.corners(term.hull(interval{}), times)
	}
	if !probed || r.probe.Dim != n.Over {
		return rows.corners(term, times)
	}
	rest := interval{max(rows.lo, 1), max(rows.hi, 1)}.plus(interval{-1, -1})
	return rest.corners(term, times).plus(r.eval(n.Args[0]))
}

func isElem(n *expr.Node) bool { return n.Op == expr.Elem }

// trim cuts from both ends of v's interval the values with which the rule cannot
// hold. Bisecting on a probe does that for any expression, with no need to
// know how to invert it.
func (r ranges) trim(rule *expr.Node, v *expr.Var) interval {
	r.probe = v
	possible := func(lo, hi int64) bool {
		r.at = interval{lo, hi}
		return r.eval(rule).hi != 0
	}
	s := r.of[v.ID]
	if !possible(s.lo, s.hi) {
		return interval{1, 0}
	}
	s.hi = bisect(s.lo, s.hi, func(x int64) bool { return possible(x, s.hi) })
	s.lo = bisect(s.hi, s.lo, func(x int64) bool { return possible(s.lo, x) })
	return s
}

// bisect returns the last value from good towards target that is ok.
func bisect(good, target int64, ok func(int64) bool) int64 {
	if good == target || ok(target) {
		return target
	}
	for middle := midpoint(good, target); middle != good && middle != target; middle = midpoint(good, target) {
		if ok(middle) {
			good = middle
		} else {
			target = middle
		}
	}
	return good
}

// midpoint returns (a + b) / 2, rounded down, without overflow.
func midpoint(a, b int64) int64 { return a&b + (a^b)>>1 }

// narrow trims every variable by every rule until nothing changes, and reports
// false if the rules cannot hold. Where they can hold only if a dimension is
// empty, it returns them with a rule that says so.
func (r ranges) narrow(rules []*expr.Node) ([]*expr.Node, bool) {
	// a < b < a would creep one value at a time, so the rounds are counted.
	for round, changed := 0, true; changed && round < len(r.of)+8; round++ {
		changed = false
		for _, rule := range rules {
			if r.hasUndefined(rule) {
				continue // it may hold for that reason alone
			}
			optional := r.optional(rule.Dim)
			possible := r.eval(rule).hi != 0
			for _, v := range mentioned(rule) {
				if !possible || optional != nil && !v.Dim.Within(optional) {
					continue
				}
				if s := r.trim(rule, v); !s.empty() {
					changed, r.of[v.ID] = changed || s != r.of[v.ID], s
					continue
				}
				possible = false
				if v.Dim.Within(rule.Dim) {
					optional = r.optional(v.Dim)
				}
			}
			if possible {
				continue
			}
			if optional == nil {
				return nil, false
			}
			for _, v := range rule.Vars() {
				if v.Dim.Within(optional) { // it never occurs, so it needs no bounds
					r.of[v.ID] = interval{}
				}
			}
			if none := expr.AtMost(optional.Len, expr.Int(0)); !slices.ContainsFunc(rules, none.Equal) {
				rules, changed = append(rules, none), true
			}
		}
	}
	return rules, true
}

// hasUndefined reports whether a part of n may be undefined. A running sum leaves such terms out.
func (r ranges) hasUndefined(n *expr.Node) bool {
	return n.Op != expr.Earlier && (r.mayBeUndefined(n) || slices.ContainsFunc(n.Args, r.hasUndefined))
}

func (r ranges) mayBeUndefined(n *expr.Node) bool {
	return isElem(n) || (n.Op == expr.Least || n.Op == expr.Greatest) && r.eval(n.Over.Len).lo < 1
}

// optional returns the innermost of d and its ancestors that may have no rows.
func (r ranges) optional(d *expr.Dim) *expr.Dim {
	for ; d != nil && d.Parent != nil; d = d.Parent {
		if r.eval(d.Len).lo < 1 {
			return d
		}
	}
	return nil
}

// mentioned returns the variables of n, with the lengths of what it aggregates.
func mentioned(n *expr.Node) []*expr.Var {
	vars := n.Vars()
	n.Walk(func(m *expr.Node) {
		if m.Aggregate() {
			vars = append(vars, m.Over.Len.Vars()...)
		}
	})
	return vars
}
