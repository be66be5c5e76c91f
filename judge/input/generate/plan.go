package generate

import (
	"cmp"
	"slices"

	"grader/judge/input/expr"
)

// A plan is a set of rules arranged for generating. It is immutable once made.
type plan struct {
	ranges
	schema *expr.Schema
	rules  []*expr.Node // what a finished table is checked against
	steps  []*step      // in the order of generation
	stepOf []*step      // by variable ID
	// opens[i] are the dimensions whose lengths are known once i steps are done.
	opens  [][]*expr.Dim
	opened []int // the inverse of opens, by dimension ID
}

// A step fills one variable's column. It holds the rules in which that
// variable is the last to be generated, sorted by how they can be met.
type step struct {
	v        *expr.Var
	index    int
	interval interval

	size           bool // some length depends on it, or it counts a graph's vertices
	scalar         bool // it occurs once, or is a bound for values inside its block
	fewBlocks      bool // it counts blocks that share a limit on their total size
	derived        bool // it equals an expression of earlier values
	boundByEarlier bool // its upper bound is an earlier value
	chained        bool // its rules look at other elements of the same column
	running        bool // they have a running sum, which is slow to evaluate out of order

	set          []int64
	outer, inner []bound      // the same for a whole run of elements, or not
	filters      []*expr.Node // other conditions on one element
	order        slope        // whether the elements rise or fall,
	gap          int64        // and by how much at least
	caps         []bound      // on how often a value occurs
	totals       []total
	runRules     []*expr.Node // other conditions on a run
	choices      []*expr.Node // disjunctions on elements at fixed places
	excluded     []*expr.Node // the members of earlier arrays, which it must avoid
	words        *expr.Dim    // within a row of which no two runs may be equal
	parents      *expr.Node
	group        *group
}

// A total is a sum over the column, with its bounds.
type total struct {
	sum    *expr.Node
	bounds []bound
}

// A group is neighbouring steps that are filled together, row by row, because
// they form the edges of a graph or tuples that must differ.
type group struct {
	steps []*step
	rules []*expr.Node
}

// has reports whether one of the group's structures has the trait.
func (g *group) has(trait expr.Trait) bool {
	return slices.ContainsFunc(g.rules, func(n *expr.Node) bool { return n.Has(trait) })
}

// newPlan returns nil if it can prove that the rules cannot hold together.
func newPlan(schema *expr.Schema, rules []*expr.Node) *plan {
	p := &plan{ranges: newRanges(schema), schema: schema, rules: rules, stepOf: make([]*step, len(schema.Vars))}
	known, ok := p.narrow(slices.Clone(rules))
	if !ok {
		return nil
	}
	p.arrange()
	if _, ok = p.narrow(p.eliminate(known)); !ok {
		return nil
	}
	for _, s := range p.steps {
		s.interval = p.of[s.v.ID]
		idle := func(b bound) bool { return p.eval(b.on(expr.Value(s.v))).lo != 0 }
		s.outer, s.inner = slices.DeleteFunc(s.outer, idle), pairUp(slices.DeleteFunc(s.inner, idle))
		for _, t := range s.totals {
			for _, v := range t.sum.Over.Len.Vars() {
				p.stepOf[v.ID].fewBlocks = p.stepOf[v.ID].fewBlocks || s.size || s.scalar
			}
		}
	}
	return p
}

// arrange orders the variables: each after its lengths and after whatever it
// is derived from, and otherwise outermost first.
func (p *plan) arrange() {
	vars := p.schema.Vars
	needs := make([][]*expr.Var, len(vars))
	for _, v := range vars {
		p.stepOf[v.ID], needs[v.ID] = &step{v: v, scalar: v.Dim.Depth == 0}, lengths(v.Dim)
	}
	for _, d := range p.schema.Dims[1:] {
		for _, v := range d.Len.Vars() {
			p.stepOf[v.ID].size = p.stepOf[v.ID].size || !d.Choice
		}
	}
	for _, rule := range p.rules {
		for _, v := range rule.Vars() {
			s := p.stepOf[v.ID]
			s.size = s.size || rule.Has(expr.Graph) && v.Dim != rule.Over
			bounds := rule.Op == expr.LE && v.Dim.Depth < rule.Dim.Depth && !rule.Dim.Choice
			s.scalar = s.scalar || bounds && !rule.Any(isElem)
		}
		for i := 0; rule.Op == expr.EQ && i < 2; i++ {
			target, _ := rule.Args[i].Offset()
			from := rule.Args[1-i].Vars()
			if target.Op == expr.Ref && target.Dim == rule.Dim && from != nil && !reaches(needs, from, target.Var) {
				needs[target.Var.ID] = append(needs[target.Var.ID], from...)
				p.stepOf[target.Var.ID].derived = true
				break
			}
		}
	}
	// Hidden arrays are there for printed ones to be made from; hidden scalars
	// must fit the printed sizes.
	rank := func(v *expr.Var) int {
		if p.stepOf[v.ID].size && !v.Hidden {
			return 0
		} else if v.Hidden == (v.Dim.Depth > 0) {
			return 1
		}
		return 2
	}
	waiting := slices.SortedStableFunc(slices.Values(vars), func(a, b *expr.Var) int {
		return cmp.Or(a.Dim.Depth-b.Dim.Depth, rank(a)-rank(b))
	})
	pending := func(v *expr.Var) bool { return slices.Contains(waiting, v) }
	for len(waiting) > 0 {
		i := slices.IndexFunc(waiting, func(v *expr.Var) bool { return !slices.ContainsFunc(needs[v.ID], pending) })
		s := p.stepOf[waiting[i].ID]
		s.index, p.steps, waiting = len(p.steps), append(p.steps, s), slices.Delete(waiting, i, i+1)
	}
	p.opens, p.opened = make([][]*expr.Dim, len(vars)+1), make([]int, len(p.schema.Dims))
	for _, d := range p.schema.Dims[1:] {
		after := 0
		if last := p.last(lengths(d)); last != nil {
			after = last.index + 1
		}
		p.opens[after], p.opened[d.ID] = append(p.opens[after], d), after
	}
}

// lengths returns the variables that the layout of d depends on.
func lengths(d *expr.Dim) []*expr.Var {
	var vars []*expr.Var
	for ; d.Parent != nil; d = d.Parent {
		vars = append(vars, d.Len.Vars()...)
	}
	return vars
}

func reaches(needs [][]*expr.Var, from []*expr.Var, target *expr.Var) bool {
	seen := make([]bool, len(needs))
	for from = slices.Clone(from); len(from) > 0; from = from[1:] {
		if v := from[0]; !seen[v.ID] {
			seen[v.ID], from = true, append(from, needs[v.ID]...)
		}
	}
	return seen[target.ID]
}

// last returns the step that comes last among those of vars, or nil.
func (p *plan) last(vars []*expr.Var) *step {
	var last *step
	for _, v := range vars {
		if s := p.stepOf[v.ID]; last == nil || s.index > last.index {
			last = s
		}
	}
	return last
}

// add files a rule under s. One that fits nowhere is left to the final check.
func (p *plan) add(s *step, rule *expr.Node) {
	rule = oneSum(rule, s.v)
	whole := rule.Find(func(n *expr.Node) bool { return (n.Aggregate() || n.Op == expr.Compare) && n.Uses(s.v) })
	switch {
	case !s.v.Dim.Within(rule.Dim):
	case rule.Any(func(n *expr.Node) bool { return n.Aggregate() && p.opened[n.Over.ID] > s.index }):
		// A sum of indices has no variable to make it wait for its rows.
	case whole == nil:
		if s.isChoice(rule) {
			s.choices = append(s.choices, rule)
		}
		for _, n := range anchor(rule, s.v) {
			s.addElementRule(n)
		}
	case whole == rule && rule.Structure != nil:
		p.addStructure(s, rule)
	case rule.Dim != s.v.Dim:
		bounds, rest := solve(rule, whole, nil)
		for _, b := range bounds {
			if b.limit.Uses(s.v) || b.when != nil && b.when.Uses(s.v) || !p.addAggregateBound(s, whole, b) {
				rest = append(rest, b.on(whole))
			}
		}
		for _, n := range rest {
			if n.Dim == s.v.Dim.Outer() {
				s.runRules = append(s.runRules, n)
			}
		}
	}
}

// steady reports whether n is the same for a whole run of elements.
func (s *step) steady(n *expr.Node) bool { return s.v.Dim.Outer().Within(n.Dim) && !n.Uses(s.v) }

func (s *step) addElementRule(rule *expr.Node) {
	self := expr.Value(s.v)
	if rule.Op == expr.In && rule.Args[0].Equal(self) && s.set == nil {
		s.set = rule.Set
		return
	}
	if rule.Op == expr.Not && rule.Args[0].Op == expr.Among {
		s.excluded = append(s.excluded, rule.Args[0].Args[1])
	}
	s.running = s.running || rule.Any(func(n *expr.Node) bool { return n.Op == expr.Earlier })
	s.chained = s.chained || rule.Any(s.isElement)
	bounds, rest := solve(rule, self, nil)
	s.filters = append(s.filters, rest...)
	for _, b := range bounds {
		s.boundByEarlier = s.boundByEarlier || b.upper && b.when == nil && b.limit.Op != expr.Const
		if s.steady(b.limit) && (b.when == nil || s.steady(b.when)) {
			s.outer = append(s.outer, b)
			continue
		}
		s.inner = append(s.inner, b)
		base, c := b.limit.Offset()
		if b.when == nil && base.Equal(expr.Element(s.v, expr.Plus(expr.Position(s.v.Dim), -1))) {
			if b.upper && c <= 0 {
				s.order, s.gap = falling, max(s.gap, -c)
			} else if !b.upper && c >= 0 {
				s.order, s.gap = rising, max(s.gap, c)
			}
		}
	}
}

func (p *plan) addAggregateBound(s *step, whole *expr.Node, b bound) bool {
	term := whole.Args[0]
	switch whole.Op {
	case expr.Least, expr.Greatest:
		each := bound{limit: b.limit, upper: b.upper}.on(term)
		if b.upper != (whole.Op == expr.Greatest) { // one element is enough
			each = expr.AtMost(expr.Int(1), expr.Reduce(expr.Sum, whole.Over, each))
			if p.mayBeUndefined(whole) && !whole.Over.Choice {
				b.when = both(b.when, expr.AtMost(expr.Int(1), whole.Over.Len))
			}
		}
		p.add(s, implies(b.when, each))
		return true
	case expr.MaxCount:
		if term.Op == expr.Ref && b.upper {
			s.caps = append(s.caps, b)
			return true
		}
	case expr.Sum:
		indirect := func(n *expr.Node) bool { return n.Op != expr.Ref && n.Var == s.v || n.Aggregate() && n.Uses(s.v) }
		if whole.Over != s.v.Dim || term.Any(indirect) {
			return false
		}
		i := slices.IndexFunc(s.totals, func(t total) bool { return t.sum.Equal(whole) })
		if i < 0 {
			i, s.totals = len(s.totals), append(s.totals, total{sum: whole})
		}
		s.totals[i].bounds = append(s.totals[i].bounds, b)
		return true
	}
	return false
}

func (p *plan) addStructure(s *step, rule *expr.Node) {
	columns, first := columns(rule), rule.Args[0]
	switch {
	case rule.Has(expr.Parents) && first.Var == s.v:
		s.parents = rule
	case rule.Has(expr.Distinct) && len(rule.Args) == 1 && first.Op == expr.Text:
		s.words = rule.Dim
	case !slices.Contains(columns, s.v), !rule.Has(expr.Distinct) && !rule.Has(expr.Graph):
		if rule.Dim == s.v.Dim.Outer() && rule.Dim != s.v.Dim {
			s.runRules = append(s.runRules, rule)
		}
	case len(columns) == 1:
		s.caps = append(s.caps, bound{limit: expr.Int(1), upper: true})
	default:
		p.join(s, columns, rule)
	}
}

// columns returns the variables that a structural predicate is about, or nil if
// it is about expressions.
func columns(rule *expr.Node) []*expr.Var {
	var vars []*expr.Var
	for _, arg := range rule.Arrays() {
		if arg.Op != expr.Ref || arg.Dim != rule.Over {
			return nil
		}
		vars = append(vars, arg.Var)
	}
	return vars
}

// join makes a group of the steps from the first of vars to last.
func (p *plan) join(last *step, vars []*expr.Var, rule *expr.Node) {
	from, to, g := last.index, last.index, &group{rules: []*expr.Node{rule}}
	for _, v := range vars {
		from = min(from, p.stepOf[v.ID].index)
	}
	// Steps are planned backwards, so any group that overlaps this one has last.
	if old := last.group; old != nil {
		from, to = min(from, old.steps[0].index), old.steps[len(old.steps)-1].index
		g.rules = append(g.rules, old.rules...)
	}
	g.steps = p.steps[from : to+1]
	if !slices.ContainsFunc(g.steps, func(s *step) bool { return s.v.Dim != last.v.Dim }) {
		for _, s := range g.steps {
			s.group = g
		}
	}
}
