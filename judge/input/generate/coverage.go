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

// Unreached returns the bounds that no case has reached, whether or not one could.
func (c *Coverage) Unreached() []string { return c.list(func(*expr.Node) bool { return true }) }

// Missed returns the bounds that no case has reached, although the generator
// can find a case that does.
func (c *Coverage) Missed() []string {
	return c.list(func(goal *expr.Node) bool {
		return slices.ContainsFunc([]*expr.Node{goal, somewhere(goal)}, func(rule *expr.Node) bool {
			p := c.source.aim(rule)
			// A rule on rows holds when there are none, so the case is looked at too.
			return p != nil && slices.ContainsFunc([]style{{reach: 2, top: true}, largest(anyShape), largest(constant)}, func(st style) bool {
				f := &filler{plan: p}
				f.seed(0, 0)
				return f.search(st, caseAttempts) && f.Broken(expr.New(expr.Not, goal)) >= 0
			})
		})
	})
}

func (c *Coverage) list(keep func(goal *expr.Node) bool) []string {
	var texts []string
	for _, rule := range c.open {
		if !slices.Contains(texts, rule.Text) && keep(rule.Node) {
			texts = append(texts, rule.Text)
		}
	}
	return texts
}
