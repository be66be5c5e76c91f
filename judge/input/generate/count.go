package generate

import (
	"cmp"
	"fmt"

	"grader/judge/input"
)

// Count returns the number of legal inputs. If exact is false, there are more
// than limit or it could not be proved that there are not, and n means nothing.
func (g *Generator) Count(limit int) (n int, exact bool) {
	cases := g.all(g.base, limit)
	return len(cases), cases != nil
}

// all returns every case of a plan, or nil unless it can prove with bounded work that
// there are at most limit. A recipe's hidden values can lead to one case in many ways.
func (g *Generator) all(p *plan, limit int) []*input.Case {
	var cases []*input.Case
	seen := map[string]bool{}
	e := newEnumerator(g.description, p, 1<<20+4*g.sources[0].known.Size(), func(c *input.Case) bool {
		if text := c.String(); !seen[text] {
			seen[text], cases = true, append(cases, c)
		}
		return len(cases) <= limit
	})
	e.exhaustive = true
	if !e.enter(0) {
		return nil
	}
	return cases
}

// More returns further tests, for when those of [Generator.Suite] turn out to
// hold too few distinct inputs. They come from the named recipe, or for "" from
// the whole description. If all is true, they are every input that it has.
func (g *Generator) More(seed uint64, recipe string) (tests []Test, all bool) {
	const mostListed, draws = 500, 40
	p, first, stride := g.base, 0, 1 // of the indices that Case gives to the source
	for index, src := range g.sources {
		if recipe != "" && src.recipe == recipe {
			p, first, stride = src.plan, index, len(g.sources)
		}
	}
	cases := g.all(p, mostListed)
	for i := range cmp.Or(len(cases), draws) {
		make := func() (*input.Case, error) { return g.Case(seed, uint64(first+i*stride), float64(i+1)/draws) }
		if cases != nil {
			make = ready(cases[i])
		}
		tests = append(tests, Test{slug(fmt.Sprintf("%.25s extra %03d", recipe, i+1)), recipe, make})
	}
	return tests, cases != nil
}
