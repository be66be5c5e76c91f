package generate

import (
	"slices"

	"grader/judge/input/expr"
)

// maxLemmas stops elimination, which can square the number of rules at each
// variable. Fewer lemmas only mean more failed attempts.
const maxLemmas = 400

// tooManyRows is more rows than a case may have, and its square fits in 64 bits.
const tooManyRows = 1 << 30

// eliminate hands the rules to the steps, last step first. Each step passes to
// the earlier ones lemmas: conditions without its own variable under which it
// will have a value to choose. The result is the rules and all the lemmas.
func (p *plan) eliminate(rules []*expr.Node) []*expr.Node {
	limit := len(rules) + maxLemmas
	for _, s := range slices.Backward(p.steps) {
		for _, rule := range rules {
			if p.last(rule.Vars()) == s {
				p.add(s, rule)
			}
		}
		for _, lemma := range p.lemmas(s) {
			if len(rules) < limit && p.eval(lemma).lo == 0 && !slices.ContainsFunc(rules, lemma.Equal) {
				rules = append(rules, lemma)
			}
		}
	}
	return rules
}

// limits returns what always bounds the variable of s, among the expressions
// that do not vary within a row of d.
func (p *plan) limits(s *step, d *expr.Dim) (lows, highs []*expr.Node) {
	if lo := p.of[s.v.ID].lo; lo != noLow {
		lows = append(lows, expr.Int(lo))
	}
	if hi := p.of[s.v.ID].hi; hi != noHigh {
		highs = append(highs, expr.Int(hi))
	}
	for _, b := range slices.Concat(s.outer, s.inner) {
		switch {
		case b.when != nil || b.limit.Op == expr.Const || b.limit.Uses(s.v) || !d.Within(b.limit.Dim):
		case b.upper:
			highs = append(highs, b.limit)
		default:
			lows = append(lows, b.limit)
		}
	}
	return lows, highs
}

func (p *plan) lemmas(s *step) []*expr.Node {
	self := expr.Value(s.v)
	lows, highs := p.limits(s, s.v.Dim)
	var lemmas []*expr.Node
	// A condition that gets no truer as the value grows must hold at its lowest.
	atBest := func(rule *expr.Node) bool {
		var best []*expr.Node
		switch p.slope(rule, s.v) {
		case falling:
			best = lows
		case rising:
			best = highs
		default:
			loose := func(n *expr.Node) bool { return !slices.ContainsFunc(highs, n.Equal) }
			best = slices.DeleteFunc(slices.Clone(lows), loose)
		}
		// The slope of a curve is known only within the variable's interval.
		curved := rule.Any(func(n *expr.Node) bool {
			return (n.Op == expr.Pow || (n.Op == expr.Mul || n.Op == expr.Div) && n.Args[1].Uses(s.v)) && n.Uses(s.v)
		})
		for _, value := range best {
			if rule.Dim != s.v.Dim && value.Any(isElem) {
				continue // where it is undefined, a sum would lose a term
			}
			if curved {
				value = p.clamped(value, p.of[s.v.ID])
			}
			if lemma := substitute(rule, self, value); !lemma.Uses(s.v) {
				lemmas = append(lemmas, p.unlessEmpty(lemma, rule.Dim))
			}
		}
		return len(best) > 0
	}
	for _, b := range slices.Concat(s.outer, s.inner) {
		atBest(b.on(self))
	}
	for _, rule := range slices.Concat(s.filters, s.runRules) {
		atBest(rule)
	}
	for _, t := range s.totals {
		for _, b := range t.bounds {
			term := p.eval(t.sum.Args[0])
			if b.upper {
				term.hi = term.lo
			}
			if rule := b.on(t.sum); !atBest(rule) && !infinite(term.hi) {
				lemmas = append(lemmas, p.unlessEmpty(substitute(rule, t.sum.Args[0], expr.Int(term.hi)), rule.Dim))
			}
		}
	}
	if d := s.v.Dim; d.Parent != nil && !d.Choice {
		for _, room := range p.room(s) {
			lemmas = append(lemmas, p.unlessEmpty(expr.AtMost(d.Len, room), d))
		}
	}
	return lemmas
}

func (p *plan) clamped(n *expr.Node, s interval) *expr.Node {
	if p.eval(n).lo < s.lo {
		n = expr.New(expr.Max, n, expr.Int(s.lo))
	}
	if p.eval(n).hi > s.hi {
		n = expr.New(expr.Min, n, expr.Int(s.hi))
	}
	return n
}

// unlessEmpty weakens a lemma drawn from the rows of d, which says nothing
// where there are none.
func (p *plan) unlessEmpty(lemma *expr.Node, d *expr.Dim) *expr.Node {
	for ; d != nil && d.Parent != nil && !lemma.Dim.Within(d); d = d.Parent {
		if p.eval(d.Len).lo < 1 {
			lemma = expr.New(expr.Or, expr.AtMost(d.Len, expr.Int(0)), lemma)
		}
	}
	return lemma
}

// room returns limits on the length of a run whose values cannot repeat freely.
func (p *plan) room(s *step) []*expr.Node {
	outer := s.v.Dim.Parent
	var rooms []*expr.Node
	lows, highs := p.limits(s, outer)
	for _, low := range lows {
		for _, high := range highs {
			width := expr.New(expr.Sub, high, low)
			if s.gap > 0 {
				rooms = append(rooms, expr.Plus(expr.New(expr.Div, width, expr.Int(s.gap)), 1))
			}
			if s.set != nil {
				width = expr.New(expr.Min, width, expr.Int(int64(len(s.set)-1)))
			}
			for _, b := range s.caps {
				if b.when == nil {
					rooms = append(rooms, expr.New(expr.Mul, p.capped(expr.Plus(width, 1)), p.capped(b.limit)))
				}
			}
		}
	}
	// By a group's first step, the bounds of all its members are known.
	if s.group != nil && s.group.steps[0] == s {
		for _, rule := range s.group.rules {
			rooms = append(rooms, p.groupRoom(rule, s.group)...)
		}
	}
	return rooms
}

// ordered reports whether the rule is u <= v or u < v for the given pair.
func ordered(rule *expr.Node, pair []*expr.Node) bool {
	if rule.Op != expr.LE {
		return false
	}
	low, c := rule.Args[0].Offset()
	i := slices.IndexFunc(pair[:2], low.Equal)
	return c >= 0 && i >= 0 && rule.Args[1].Equal(pair[1-i])
}

// capped keeps a count small enough to multiply, yet above any legal length.
func (p *plan) capped(count *expr.Node) *expr.Node {
	return p.clamped(count, interval{noLow, tooManyRows})
}

func (p *plan) groupRoom(rule *expr.Node, g *group) []*expr.Node {
	var los, his []*expr.Node
	count := func(lo, hi *expr.Node) *expr.Node { return expr.Plus(expr.New(expr.Sub, hi, lo), 1) }
	for _, v := range columns(rule) {
		lows, highs := p.limits(p.stepOf[v.ID], rule.Dim)
		if lows == nil || highs == nil {
			return nil
		}
		los, his = append(los, expr.Fold(expr.Max, lows)), append(his, expr.Fold(expr.Min, highs))
	}
	values := count(expr.Fold(expr.Min, los), expr.Fold(expr.Max, his))
	pairs := func(more int64) []*expr.Node { // n * (n + more) / 2
		n := p.capped(values)
		return []*expr.Node{expr.New(expr.Div, expr.New(expr.Mul, n, expr.Plus(n, more)), expr.Int(2))}
	}
	distinctPairs := rule.Has(expr.Distinct) && len(los) == 2
	switch {
	case distinctPairs && (rule.Has(expr.Undirected|expr.Loopless) || g.has(expr.Acyclic)):
		return pairs(-1)
	case rule.Has(expr.Acyclic):
		return []*expr.Node{expr.New(expr.Mul, expr.AtMost(expr.Int(2), values), expr.Int(tooManyRows))}
	case distinctPairs && slices.ContainsFunc(p.rules, func(n *expr.Node) bool { return ordered(n, rule.Args) }):
		return pairs(1)
	case rule.Has(expr.Distinct):
		tuples := expr.Int(1)
		for i := range los {
			tuples = p.capped(expr.New(expr.Mul, tuples, p.capped(count(los[i], his[i]))))
		}
		return []*expr.Node{tuples}
	}
	return nil
}
