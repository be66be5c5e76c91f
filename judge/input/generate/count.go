package generate

import "grader/judge/input"

// Count returns the number of legal inputs. If exact is false, there are more
// than limit or it could not be proved that there are not, and n means nothing.
func (g *Generator) Count(limit int) (n int, exact bool) {
	cases := g.All(limit)
	return len(cases), cases != nil
}

// All returns every legal input, or nil unless it can prove with bounded work
// that there are at most limit.
func (g *Generator) All(limit int) []*input.Case { return g.all(g.base, limit) }

// all is All for the plan of a recipe too, whose hidden values can lead to one case in many ways.
func (g *Generator) all(p *plan, limit int) []*input.Case {
	var cases []*input.Case
	seen := map[string]bool{}
	e := newEnumerator(g.description, p, 1<<20+4*g.sources[0].witness.Size(), func(c *input.Case) bool {
		if text := c.String(); !seen[text] {
			seen[text], cases = true, append(cases, c)
		}
		return len(cases) <= limit
	})
	if e.exhaustive = true; !e.enter(0) {
		return nil
	}
	return cases
}
