package expr

import "slices"

func (s *syntax) isComparison() bool { return s.is("<", "<=", ">", ">=", "==", "!=", "in") }

// chain expands 1 <= l, r <= n into the comparison of every neighbouring pair.
func (p *parser) chain() *syntax {
	var links, pairs, before []*syntax
	lefts := p.list(nil, nil)
	for p.tokens[0].isComparison() {
		link := p.next()
		before = append(before, lefts...)
		rights := p.list(before, link)
		for _, a := range lefts {
			for _, b := range rights {
				pairs = append(pairs, compare(link.text, a, b))
			}
		}
		lefts, links = rights, append(links, link)
	}
	// Pair by pair, 1 <= u != v <= n would bound each at one end only, and a != b != c would allow a == c.
	for i, link := range links {
		if link.is("!=") && i > 0 && (i+1 < len(links) || links[i-1].is("!=")) {
			link.fail("write each inequality by itself: 1 <= u, v <= n && u != v", "!= is ambiguous inside a chain")
		}
	}
	if pairs == nil && len(lefts) > 1 {
		lefts[1].fail("", "a list of names needs a comparison")
	} else if pairs == nil {
		return lefts[0]
	}
	for _, pair := range pairs[1:] {
		pairs[0] = join("&&", pairs[0], pair)
	}
	return pairs[0]
}

// compare joins two operands, and spells x in 1..n as two bounds.
func compare(op string, a, b *syntax) *syntax {
	if op == "in" && b.is("..") {
		return join("&&", join("<=", b.args[0], a), join("<=", a, b.args[1]))
	}
	return join(op, a, b)
}

// list reads one operand, or several with commas between them, after the chain's
// earlier operands and the comparison if there are any. Within brackets a comma
// separates arguments instead.
func (p *parser) list(before []*syntax, link *syntax) []*syntax {
	items := []*syntax{p.interval()}
	var commas [][]*syntax // the tokens from each comma on
	for p.depth == 0 && items[0].varies() && p.tokens[0].is(",") && !p.tokens[1].is("!") {
		comma := p.tokens
		p.next()
		item := p.interval()
		if !item.varies() {
			p.tokens = comma
			break
		}
		items, commas = append(items, item), append(commas, comma)
	}
	if len(items) == 1 || link == nil || !p.tokens[0].isComparison() {
		return items
	}

	// With a comparison on both sides, the comma could also end one constraint and start another.
	bound, first, last := before[len(before)-1], items[0], items[len(items)-1]
	// No list repeats a value of its chain, so k <= n, n <= 9 is two constraints.
	if len(items) == 2 && (last.equal(first) || slices.ContainsFunc(before, last.occursIn)) {
		p.tokens = commas[0]
		return items[:1]
	}
	between := link.text[0] == p.tokens[0].text[0] && link.is("<", "<=", ">", ">=")
	fixed := !bound.varies() || bound.is("-") && !bound.args[0].varies() // as in -n <= x, y <= n
	alike := !slices.ContainsFunc(items, func(s *syntax) bool { return !s.like(first) })
	if between && alike && (fixed || p.sideBySide(bound, items)) {
		return items
	}
	formula := slices.IndexFunc(items, func(s *syntax) bool { return s.form != name })
	if formula < 0 || between && (alike || fixed && !first.occursIn(last)) {
		commas[0][0].fail("write && in its place to start another constraint, or give each value its bounds by itself",
			"this comma could make a list or start another constraint")
	}
	kept := max(formula, 1)
	p.tokens = commas[kept-1]
	return items[:kept]
}

// sideBySide reports whether the format has the items one after another, and
// does not suggest that the bound is rather paired with the first of them.
func (p *parser) sideBySide(bound *syntax, items []*syntax) bool {
	var first *Var
	for i, item := range items {
		vars := p.schema.Named(item.text)
		if len(vars) == 0 || i > 0 && vars[0].ID != first.ID+i {
			return false
		} else if i == 0 {
			first = vars[0]
		}
	}
	return !bound.has(func(s *syntax) bool {
		return slices.ContainsFunc(p.schema.Named(s.text), func(v *Var) bool {
			return v.Dim.Depth > first.Dim.Depth || v.Dim == first.Dim && v.ID+1 == first.ID
		})
	})
}

// varies reports whether s is a value that depends on the input, and not a constant, a range or a condition.
func (s *syntax) varies() bool {
	condition := s.isComparison() || s.is("!", "&&", "||", "->") || s.form == call && isPredicate(s.text)
	return !condition && !s.is("..", "{") && s.has(func(t *syntax) bool { return t.form == name })
}

// like reports whether both are names, or the same function or operator.
func (s *syntax) like(t *syntax) bool {
	return s.form == t.form && (s.form == name || s.text == t.text)
}

func (s *syntax) equal(t *syntax) bool {
	return s.form == t.form && s.text == t.text && slices.EqualFunc(s.args, t.args, (*syntax).equal)
}

func (s *syntax) occursIn(t *syntax) bool { return t.has(s.equal) }

func (s *syntax) has(match func(*syntax) bool) bool {
	return match(s) || slices.ContainsFunc(s.args, func(arg *syntax) bool { return arg.has(match) })
}
