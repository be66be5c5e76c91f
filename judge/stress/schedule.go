package stress

import (
	"iter"
	"math/rand/v2"
	"sync"

	"grader/judge/input"
	"grader/judge/input/generate"
)

// A trial is a case yet to be made.
type trial struct {
	index   int
	class   class
	scope   generate.Scope
	create  func() (*input.Case, error) // unless a program makes it
	number  int                         // among those that programs make
	outcome chan<- specimen             // if set, the corpus waits for it
}

// schedule yields the cases, taking the strategies in turn.
func (s *search) schedule(yield func(trial) bool) {
	if s.generator == nil || s.Generator != "" {
		for i := 0; yield(trial{number: i}); i++ {
		}
		return
	}
	const exhaustive = 20_000
	tiniest, stop := iter.Pull(s.generator.Smallest(exhaustive))
	defer stop()
	g, random := s.generator, rand.New(rand.NewPCG(s.Seed, 0))
	known, slowest := newCorpus(s.dictionary), sync.OnceValue(func() []generate.Test { return g.Slowest(s.Seed) })
	for i, fullSize := uint64(0), 0; ; i++ {
		t := trial{scope: drawScope(random, i)}
		mutations := 1 + random.IntN(4)
		parent, bred := known.pick(random)
		switch turn := i % 16; {
		case turn%4 == 0 && (i < 512 || turn == 0):
			if c, ok := tiniest(); ok {
				t.scope, t.create = generate.Scope{}, func() (*input.Case, error) { return c, nil }
			}
		case i%32 == 31 && i >= 64 && (fullSize < len(slowest()) || i%512 == 31):
			if !s.affords(fullSizeClass) {
				continue
			}
			t.scope, t.create = generate.Scope{Reach: input.MaxValues, Wide: true}, nil
			if fullSize < len(slowest()) {
				t.create = slowest()[fullSize].Make
			}
			fullSize++
		case turn%4 == 3 && len(s.programs) > 0:
			t = trial{number: int(i / 4), class: programClass}
			if s.affords(t.class) && !yield(t) {
				return
			}
			continue
		case turn%4 == 2 && bred:
			t.scope = generate.Scope{Reach: parent.scope.Reach, Wide: parent.scope.Wide || random.IntN(8) == 0}
			t.create = func() (*input.Case, error) {
				return g.Mutate(parent.Case, s.Seed, i, t.scope, (mutations+1)/2, s.dictionary), nil
			}
		case turn == 1 || turn == 9:
			mutations = 0
		}
		if t.create == nil {
			t.create = func() (*input.Case, error) { return g.Varied(s.Seed, i, t.scope, mutations, s.dictionary), nil }
		}
		if t.class = classOf(t.scope); !s.affords(t.class) {
			continue
		}
		if t.scope.Reach <= maxBred {
			t.outcome = known.expect()
		}
		if !yield(t) {
			return
		}
	}
}

// drawScope favours small cases, which are cheap and show most bugs. It widens
// with the number of cases so far, so that a brute force meets its limit gently.
func drawScope(random *rand.Rand, sofar uint64) generate.Scope {
	// Each entry is as likely as any other, and is a bound on the bits of the reach.
	bounds := [...]int{2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6, 7, 9, 12}
	bits := min(bounds[random.IntN(len(bounds))], 2+int(sofar/4))
	reach := uint64(1) << bits
	return generate.Scope{Reach: reach - random.Uint64N(reach/2), Wide: random.IntN(3) == 0 && sofar >= 8}
}
