package stress

import (
	"context"
	"iter"
	"math"

	"grader/judge/input"
	"grader/judge/input/generate"
	"grader/judge/run"
)

// A trial is a case yet to be made.
type trial struct {
	index    int
	size     float64
	boundary bool // one of the default test set, whose size is not known
	// input returns nil for a case that the validator program rules out.
	input func(context.Context, *run.Runner) ([]byte, error)
}

// schedule yields the cases in rounds that double in length. Each round climbs
// from the tiniest inputs towards the full bounds and spends most of its cases
// low, where they are cheap and most bugs show. From the second round on, the
// boundary tests are mixed in, so that even a slow program meets them.
func (s *search) schedule(yield func(trial) bool) {
	if s.generator == nil || s.Generator != "" {
		for i := 0; yield(s.fromProgram(i)); i++ {
		}
		return
	}
	const exhaustive, longest = 20_000, 1024
	tiniest, stop := iter.Pull(s.generator.Smallest(exhaustive))
	defer stop()
	var boundaries []generate.Test
	index, top := 0, 0.0
	for round, length := 0, 16; ; round, length = round+1, min(2*length, longest) {
		if round == 1 {
			boundaries, top = s.generator.Suite(s.Seed), s.shareAtTop()
		}
		for range length / 4 {
			if c, ok := tiniest(); ok && !yield(s.described(0, func() (*input.Case, error) { return c, nil })) {
				return
			}
		}
		for i := range length {
			index++
			height, number := min(1, float64(i+1)/float64(length)/(1-top)), uint64(index)
			size := s.ceiling * min(1, 0.25*float64(round+1)) * (0.3*height + 0.7*math.Pow(height, 6))
			t := s.described(size, func() (*input.Case, error) { return s.generator.Case(s.Seed, number, size) })
			if len(s.programs) > 0 && index%4 == 0 {
				t = s.fromProgram(index / 4)
			}
			if !yield(t) {
				return
			}
			if index%2 == 0 && len(boundaries) > 0 && s.ceiling == 1 {
				t := s.described(1, boundaries[0].Make)
				t.boundary, boundaries = true, boundaries[1:]
				if !yield(t) {
					return
				}
			}
		}
	}
}

// shareAtTop is the part of a round to spend at the full bounds: much where such
// a case is only a few values, and next to none where it is huge.
func (s *search) shareAtTop() float64 {
	const most, affordable = 0.4, 100 // values for each case of a round
	largest := 1
	for index := range uint64(4) {
		if c, err := s.generator.Case(s.Seed, index, 1); err == nil {
			largest = max(largest, c.Size())
		}
		if largest > 100*affordable {
			return 0
		}
	}
	return min(most, affordable/float64(largest))
}

func (s *search) described(size float64, create func() (*input.Case, error)) trial {
	return trial{size: size, input: func(ctx context.Context, r *run.Runner) ([]byte, error) {
		c, err := create()
		if err != nil {
			return nil, s.task.Problem.Faultf("%v", err)
		}
		in := c.Append([]byte{})
		if objection, err := s.task.Objection(ctx, r, in); objection != "" || err != nil {
			return nil, err
		}
		return in, nil
	}}
}

func (s *search) fromProgram(i int) trial {
	g := s.programs[i%len(s.programs)]
	return trial{size: 1, boundary: true, input: func(ctx context.Context, r *run.Runner) ([]byte, error) {
		in, _, err := s.task.Generate(ctx, r, g.Program, g.Command(s.Seed, uint64(i)))
		return in, err
	}}
}
