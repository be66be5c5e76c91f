package generate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"grader/judge/input"
	"grader/judge/input/expr"
)

// A Test is one case of the default test set, not yet made.
type Test struct {
	Name   string // unique, and safe as a file name
	Recipe string // empty for a test of the description as a whole
	// Make returns the same case every time, and is safe for concurrent use.
	Make func() (*input.Case, error)
}

// Suite returns the default test set, smallest first. A test named for a bound
// comes as near to it as the other constraints allow. Where there are few legal
// inputs, several tests may be the same case.
func (g *Generator) Suite(seed uint64) []Test {
	b := &suite{Generator: g, seed: seed, source: g.sources[0], taken: map[string]bool{}}
	recipes := slices.DeleteFunc(slices.Clone(g.sources), func(s *source) bool { return s.recipe == "" })
	b.tiny()
	for i, reach := range []uint64{2, 2, 3, 3, 4, 5, 6, 8, 11, 16} {
		b.add(fmt.Sprintf("small-%02d", i+1), style{reach: reach, top: i%2 == 1, wide: i%3 != 0, arrays: shape(i % 2)})
	}
	b.each(recipes, "small-1", style{reach: 4, arrays: uniform})
	b.each(recipes, "small-2", style{reach: 9, top: true, wide: true, arrays: uniform})
	// Sizes that multiply towards a joint limit reach it at half the level.
	square, full := b.square(), fullLevel
	if square != nil || len(b.steps(func(s *step) bool { return s.fewBlocks })) > 0 {
		full /= 2
	}
	for i := range 5 {
		st := style{level: full * (5 + i) / 10, top: i < 3, wide: i%2 == 0, fewBlocks: i%2 == 1, arrays: shape(i % 2)}
		b.add(fmt.Sprintf("medium-%02d", i+1), st)
	}
	b.each(recipes, "medium", style{level: full * 2 / 3, top: true, wide: true, arrays: uniform})
	b.add("large", style{level: fullLevel, wide: true, scalars: uniform, arrays: uniform})
	b.bounds()
	b.shapes(square)
	b.each(recipes, "max", largest(uniform))
	b.each(recipes, "max-extremes", largest(highest))
	b.allInputs()
	return b.tests
}

func ready(c *input.Case) func() (*input.Case, error) {
	return func() (*input.Case, error) { return c, nil }
}

type suite struct {
	*Generator
	seed   uint64
	source *source
	recipe string
	tests  []Test
	taken  map[string]bool
}

// largest is the style of a full-size test.
func largest(arrays shape) style {
	return style{level: fullLevel, top: true, fewBlocks: true, wide: true, scalars: highest, arrays: arrays}
}

// with returns the style with a shape of its own for one variable.
func (st style) with(v *expr.Var, sh shape) style { st.focus, st.focusShape = v, sh; return st }

// withGoal returns the source's plan with one more rule, or nil if that is impossible.
func (s *source) withGoal(goal *expr.Node) *plan {
	return newPlan(s.plan.schema, append(slices.Clip(s.plan.rules), goal))
}

// add adds a test that uses the first of the plans to give a case, or else the
// source's own.
func (b *suite) add(name string, st style, plans ...*plan) {
	// Names that differ only in case would be one file on some systems.
	for base, n := name, 2; b.taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	b.taken[strings.ToLower(name)] = true
	// A stream that depends on the name leaves a test the same when others come and go.
	g, src, seed, stream := b.Generator, b.source, b.seed, uint64(expr.Word(name))
	b.tests = append(b.tests, Test{name, b.recipe, func() (*input.Case, error) {
		for _, p := range plans {
			if f := newFiller(p, seed, stream); p != nil && f.search(st, caseAttempts) {
				return g.description.NewCase(f.Table), nil
			}
		}
		return g.make(newFiller(src.plan, seed, stream), src, st), nil
	}})
}

// reach adds a test for a goal, unless the goal is plainly out of reach.
func (b *suite) reach(name string, st style, goals ...*expr.Node) {
	var plans []*plan
	for _, goal := range goals {
		plans = append(plans, b.source.withGoal(goal))
	}
	if slices.ContainsFunc(plans, func(p *plan) bool { return p != nil }) {
		b.add(name, st, plans...)
	}
}

func (b *suite) each(recipes []*source, size string, st style) {
	base := b.source
	for _, b.source = range recipes {
		b.recipe = b.source.recipe
		b.add(slug(b.recipe)+"-"+size, st)
	}
	b.source, b.recipe = base, ""
}

func (b *suite) tiny() {
	flat := func(reach uint64, sh shape) style {
		return style{reach: reach, top: true, wide: true, scalars: sh, arrays: sh}
	}
	b.add("min", flat(0, lowest))
	b.add("min-all-second", flat(0, secondLowest))
	b.add("min-all-max", flat(0, highest))
	b.add("tiny-all-min", flat(1, lowest))
	b.add("tiny-all-max", flat(1, highest))
}

// allInputs adds all the legal inputs, if they are a few numbers with few
// combinations. A solution can be a table of those, wrong in any one entry.
func (b *suite) allInputs() {
	const most = 500
	combinations := uint64(1)
	for _, s := range b.base.steps {
		if s.interval.width() >= scalarChoices || combinations > 10*most {
			return
		}
		combinations *= s.interval.width() + 1
	}
	if len(b.base.schema.Dims) > 1 || combinations > 10*most {
		return
	}
	if cases := slices.Collect(b.Smallest(most + 1)); len(cases) <= most {
		for i, c := range cases {
			b.tests = append(b.tests, Test{fmt.Sprintf("every-%03d", i+1), "", ready(c)})
		}
	}
}

// somewhere returns the condition that n holds at one row at least.
func somewhere(n *expr.Node) *expr.Node {
	if n.Dim == nil || n.Dim.Depth == 0 || n.Dim.Choice && n.Dim.Depth == 1 {
		return n
	}
	for d := n.Dim; d.Parent != nil; d = d.Outer() {
		n = expr.Reduce(expr.Sum, d, n)
	}
	return expr.AtMost(expr.Int(1), n)
}

// bounds adds the tests that take sizes, scalars, totals and counts to their limits.
func (b *suite) bounds() {
	p, full := b.source.plan, largest(uniform)
	many, short := full, full
	many.fewBlocks, short.short, short.scalars = false, 1, nearTop
	b.add("near-max", short)
	b.add("max", many)

	scalars := b.steps(func(s *step) bool { return s.size || s.scalar })
	for i := 0; i < min(len(scalars), 6) && len(scalars) > 1; i++ {
		s := scalars[i]
		st, name := full, "max-"+slug(s.v.Name)
		st.fewBlocks, st.scalars = !s.fewBlocks, uniform
		top := s.v.Equals(s.interval.hi)
		b.reach(name, st, top, somewhere(top))
		another := func(other *step) bool { return other != s && (other.size || !s.size) && !other.derived }
		if !s.derived && !s.fewBlocks && slices.ContainsFunc(scalars, another) {
			b.add("max-but-"+slug(s.v.Name)+"-min", full.with(s.v, lowest))
		}
	}

	tight := 0
	for _, rule := range b.description.Rules() {
		if !rule.Bound || tight == 8 {
			continue
		}
		// Bounds that are plain limits of a value are reached by the shapes.
		s := p.last(rule.Vars())
		total := rule.Any(func(n *expr.Node) bool { return n.Aggregate() && n.Op != expr.MaxCount })
		if total || s != nil && s.group == nil && rule.Dim == s.v.Dim && !rule.Any(isElem) && len(rule.Vars()) > 1 &&
			(s.size || !slices.ContainsFunc(rule.Vars(), func(v *expr.Var) bool { return v.Dim != rule.Dim })) {
			tight++
			st, equal := many, expr.New(expr.EQ, rule.Args...)
			st.scalars = uniform
			b.reach("max-"+slug(rule.Text)+"-tight", st, equal, somewhere(equal))
		}
	}

	for _, s := range b.steps(func(s *step) bool { return len(s.caps) > 0 }) {
		byLimit := func(x, y bound) int { return cmp.Compare(p.eval(x.limit).hi, p.eval(y.limit).hi) }
		limit := slices.MinFunc(s.caps, byLimit).limit
		values := []int64{s.interval.lo, s.interval.hi}
		if members := s.interval.members(s.set); s.set != nil && len(members) <= 8 {
			values = members
		} else if s.interval.width() < 8 {
			values = sequence(s.interval)
		}
		for _, x := range values {
			if !limit.Is(1) {
				// Values away from zero elsewhere make every one of the copies matter.
				count := expr.Reduce(expr.Sum, s.v.Dim, s.v.Equals(x))
				st := largest(upperHalf).with(s.v, uniform)
				b.reach(fmt.Sprintf("max-count-of-%s-%d", slug(s.v.Name), x), st, expr.New(expr.EQ, count, limit))
			}
		}
	}
}

// steps returns the matching steps whose variable is printed and has a choice
// of values, in the order of the format.
func (b *suite) steps(match func(*step) bool) []*step {
	return slices.DeleteFunc(slices.Clone(b.source.plan.stepOf), func(s *step) bool {
		return s.v.Hidden || s.interval.lo == s.interval.hi || !match(s)
	})
}

// square returns a plan in which two sizes with a limit on their product are
// equal, or nil. Without it the first would take all the room.
func (b *suite) square() *plan {
	p := b.source.plan
	isSize := func(n *expr.Node) bool { return n.Op == expr.Ref && p.stepOf[n.Var.ID].size }
	for _, rule := range p.rules {
		product := rule.Find(func(n *expr.Node) bool {
			return n.Op == expr.Mul && isSize(n.Args[0]) && isSize(n.Args[1]) && n.Args[0].Var != n.Args[1].Var
		})
		if product != nil {
			return b.source.withGoal(expr.New(expr.EQ, product.Args...))
		}
	}
	return nil
}

// shapes adds full-size tests with the arrays and graphs in each nasty shape.
func (b *suite) shapes(square *plan) {
	if square != nil {
		b.add("max-square", largest(uniform), square)
	}
	isGraph := func(s *step) bool {
		isEnd := func(n *expr.Node) bool { return n.Has(expr.Graph) && n.Uses(s.v) && !s.size }
		return s.parents != nil || s.group != nil && slices.ContainsFunc(s.group.rules, isEnd)
	}
	if len(b.steps(isGraph)) > 0 {
		for t := path; t < treeShapeCount; t++ {
			st := largest(uniform)
			st.tree = t
			b.add("max-"+t.String(), st, square)
		}
	}
	arrays := b.steps(func(s *step) bool { return !s.size && !s.scalar && !isGraph(s) })
	// An answer is often greatest where costs are least and gains are greatest.
	for _, s := range arrays {
		if len(arrays) == 2 || len(arrays) == 3 {
			b.add("max-but-"+slug(s.v.Name)+"-min", largest(highest).with(s.v, lowest), square)
		}
	}
	// One or two arrays take each shape by themselves; more take most of them together.
	for sh := lowest; sh <= periodic && len(arrays) > 0; sh++ {
		st := largest(sh)
		if sh > highest && sh%2 == 0 {
			st.scalars = uniform
		}
		alone := len(arrays) == 1 || len(arrays) == 2 && sh <= nearTop || sh <= highest
		if len(arrays) > 1 && (sh <= highest || !alone) {
			b.add("max-all-"+sh.String(), st, square)
		}
		for _, s := range arrays[:min(len(arrays), 5)] {
			if alone {
				st.arrays = uniform
				b.add("max-"+slug(s.v.Name)+"-"+sh.String(), st.with(s.v, sh), square)
			}
		}
	}
}
