// Package shrink makes a failing case as small as it can while it stays legal
// and still fails. Start at [Shrink].
//
// # Theory of operation
//
// The shrinker edits parsed values, not text and not random draws. A pass takes
// a copy of the best case and makes one bold edit with no regard for the
// constraints: it removes items from everything that shares their count, merges
// vertices or neighbours (items.go, passes.go), or lowers values (values.go),
// also several that hang together (linked.go).
// The generator's Repair then recomputes derived values, moves others back
// inside their bounds, and refuses what it cannot make legal.
//
// Every candidate goes through one gate, which drops it unless it is simpler
// than the best case and new, and only then spends a run on it. "Simpler" is a
// well-founded order, so the passes end. They try large edits before small ones,
// and so need about log n runs to dispose of n values that do not matter.
//
// Local edits get stuck where values hang together in a way that the
// description does not state, as planted solutions do. So the shrinker also
// looks further afield (search.go). If large deletions leave a large case, it
// tries generated cases from the smallest up, recipes included. When no pass
// helps any more, it tries cases just smaller than the best, some generated and
// some the best one with a part gone and fresh values, and goes on from any
// that fails.
package shrink

import (
	"cmp"
	"context"
	"crypto/sha256"
	"math/rand/v2"
	"slices"

	"grader/judge/input"
	"grader/judge/input/expr"
	"grader/judge/input/generate"
)

// maxWork bounds the values handled in all candidates. Those that are illegal
// or repeats cost no run, so the budget alone would not bound the time.
const maxWork = 60_000_000

// Shrink returns the simplest case it finds that fails, given that c does.
//
// It calls fails at most budget times, one call at a time, only on legal cases
// and never twice on the same text; text is valid only during the call. The
// result depends only on the arguments and the answers. When ctx ends or the
// budget is spent it returns the best case so far. An error from fails is
// returned along with that case.
func Shrink(ctx context.Context, g *generate.Generator, c *input.Case, budget int,
	fails func(text []byte) (bool, error)) (*input.Case, error) {
	if err := g.Description().Check(c); err != nil {
		return c, err
	}
	s := &shrinker{ctx: ctx, generator: g, model: newModel(g.Description()), best: c, budget: budget,
		fails: fails, coarse: true, seen: map[[sha256.Size]byte]bool{}}
	for s.improves(s.contractEdges, s.removeItems) || s.improves(s.raiseAndShorten) {
	}
	s.coarse = false
	if s.best.Size() > small {
		s.searchUpwards()
	}
	for s.improves(s.contractEdges, s.removeItems) || s.improves(s.raiseAndShorten) ||
		s.improves(s.clearValues, s.mergeNeighbours, s.scaleValues, s.lowerValues) || s.improves(s.lowerPairs) ||
		s.improves(s.removePairs, s.relabel, s.sortRows) || s.improves(s.searchNearby) {
	}
	return s.best, s.err
}

type shrinker struct {
	*model
	ctx       context.Context
	generator *generate.Generator
	best      *input.Case
	fails     func([]byte) (bool, error)
	err       error

	coarse bool // try only the largest chunks
	budget int
	work   int
	seen   map[[sha256.Size]byte]bool
	text   []byte
	drawn  uint64 // generated cases so far
	random rand.PCG
}

func (s *shrinker) done() bool {
	return s.budget <= 0 || s.work > maxWork || s.err != nil || s.ctx.Err() != nil
}

// improves runs the passes and reports whether any of them found a simpler case.
func (s *shrinker) improves(passes ...func()) bool {
	before := s.best
	for _, pass := range passes {
		if !s.done() {
			pass()
		}
	}
	return s.best != before
}

// offer is the gate. It reports whether c has become the best case.
func (s *shrinker) offer(c *input.Case) bool {
	if c == nil || s.done() || compare(c, s.best) >= 0 {
		return false
	}
	s.text = c.Append(s.text[:0])
	key := sha256.Sum256(s.text)
	if s.seen[key] {
		return false
	}
	s.seen[key] = true
	s.budget--
	failed, err := s.fails(s.text)
	if err != nil {
		if s.ctx.Err() == nil { // else the run was only cut short
			s.err = err
		}
		return false
	}
	if failed {
		s.best = c
	}
	return failed
}

// compare orders cases by size, and then by how near zero their first differing value is.
func compare(a, b *input.Case) int {
	if order := cmp.Compare(a.Size(), b.Size()); order != 0 {
		return order
	}
	return slices.CompareFunc(a.Table().Columns, b.Table().Columns, func(x, y []int64) int {
		return slices.CompareFunc(x, y, compareValues)
	})
}

func compareValues(x, y int64) int {
	return cmp.Or(cmp.Compare(expr.Magnitude(x), expr.Magnitude(y)), cmp.Compare(y, x))
}

// edit returns a copy of the best case to work on.
func (s *shrinker) edit() candidate { return candidate{s.best.Table().Clone(), s.model} }

// try repairs a candidate and offers the result, unless it has more than most values.
// Where the edit has shortened an array indirectly, as playing one card fewer
// shortens the board, there is a choice of which elements go.
func (s *shrinker) try(d candidate, most int) bool {
	size := s.best.Size()
	repaired := func(keep int) *input.Case {
		if s.work += size + 50; s.done() {
			return nil
		}
		return s.generator.Repair(d.Table, keep)
	}
	first := repaired(size)
	if first == nil || first.Size() > most {
		return false
	}
	found, shortened := s.offer(first), first.Size() < s.schema.Size(d.Table)
	for keep := 0; !found && shortened && (keep < 2 || keep < size && size <= 30); keep++ {
		found = s.offer(repaired(keep))
	}
	return found
}
