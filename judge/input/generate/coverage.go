package generate

import (
	"slices"

	"grader/judge/input"
	"grader/judge/input/expr"
)

// Coverage finds the stated bounds that a set of cases never reaches. A bound
// is one comparison such as "n <= 350" or "l < r", and is reached where it
// would be broken by one more. It is not safe for concurrent use.
type Coverage struct {
	source *source
	open   []expr.Rule // each turned into the condition that it is reached
}

// Coverage returns the coverage of no cases.
func (g *Generator) Coverage() *Coverage {
	c := &Coverage{source: g.sources[0]}
	for _, rule := range g.description.Rules() {
		if rule.Bound {
			rule.Node = expr.New(expr.EQ, rule.Args...)
			c.open = append(c.open, rule)
		}
	}
	return c
}

// Add records a case of the generator's format.
func (c *Coverage) Add(added *input.Case) {
	env := expr.NewEnv(added.Table())
	c.open = slices.DeleteFunc(c.open, func(rule expr.Rule) bool {
		return env.Broken(expr.New(expr.Not, rule.Node)) >= 0 && env.Fault == ""
	})
}

// Missed returns the bounds that no case has reached, although the generator
// can find a case that does.
func (c *Coverage) Missed() (texts []string) {
	for _, rule := range c.open {
		goal := rule.Node
		if !slices.Contains(texts, rule.Text) && (c.finds(goal, goal) || c.finds(somewhere(goal), goal)) {
			texts = append(texts, rule.Text)
		}
	}
	return texts
}

// finds reports whether generating under one more rule gives a case that meets
// the goal. A rule on rows holds when there are none, so the case is looked at.
func (c *Coverage) finds(rule, goal *expr.Node) bool {
	p, styles := c.source.withGoal(rule), []style{{reach: 2, top: true}, largest(anyShape), largest(constant)}
	return p != nil && slices.ContainsFunc(styles, func(st style) bool {
		f := newFiller(p, 0, 0)
		return f.search(st, caseAttempts) && f.Broken(expr.New(expr.Not, goal)) >= 0
	})
}
