package stress

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"grader/judge"
	"grader/judge/input"
	"grader/judge/input/expr"
	"grader/judge/input/generate"
	"grader/judge/input/shrink"
	"grader/judge/problem"
	"grader/judge/text"
)

// A Counterexample is an input on which an ordinary run has failed.
type Counterexample struct {
	judge.Case
	Input, Answer []byte

	Tokens, TokensFound int  // now, and before shrinking
	Flaky               bool // other runs on this input end differently
}

const (
	shrinkRuns = 20_000
	repeats    = 5 // that must agree for a failure to count as steady
	keptOutput = int64(16 * text.MiB)
)

// Minimise shrinks the first test that the program failed in a result of the jury's.
func (h *Hunt) Minimise(ctx context.Context, result judge.Result) (*Counterexample, error) {
	tests, err := h.Jury.Tests(ctx)
	if err != nil {
		return nil, err
	}
	r := h.Jury.Runner()
	defer r.Close()
	// No test before the first failure is skipped. Names may repeat.
	i := slices.IndexFunc(result.Cases, func(c judge.Case) bool { return c.Verdict != judge.AC })
	in, answer, err := r.Read(ctx, tests[i], problem.MaxInput)
	if err != nil {
		return nil, err
	}
	return h.minimise(ctx, Counterexample{Case: result.Cases[i], Input: in, Answer: answer})
}

// Replay judges one input. The counterexample is nil if the program passes.
func (h *Hunt) Replay(ctx context.Context, in []byte) (*Counterexample, error) {
	r := h.Jury.Runner()
	defer r.Close()
	r.Keep = keptOutput
	a, err := h.attempt(ctx, r, in, false)
	if err != nil || a.Verdict == judge.AC {
		return nil, err
	}
	a.Tokens = tokens(in)
	a.TokensFound = a.Tokens
	return &a.Counterexample, nil
}

func (h *Hunt) minimise(ctx context.Context, found Counterexample) (*Counterexample, error) {
	r := h.Jury.Runner()
	defer r.Close()
	best := found
	err := h.Jury.Judge.OnCore(ctx, func() error {
		if found.Flaky || found.Verdict != judge.WA && found.Verdict != judge.RE {
			return nil
		}
		// Where warm runs mislead the shrinker, it starts again cold.
		for _, warm := range []bool{!h.cold, false} {
			small, err := h.shrink(ctx, r, found, warm)
			if err != nil {
				return err
			}
			failed, err := h.repeat(ctx, r, small, found.Verdict)
			if timedOut(err) {
				return nil
			} else if err != nil {
				return err
			}
			if len(failed) > 0 {
				best = failed[0]
			}
			if best.Flaky = len(failed) < repeats; len(failed) > 0 || !warm {
				break
			}
		}
		return nil
	})
	best.Tokens, best.TokensFound = tokens(best.Input), tokens(found.Input)
	return &best, err
}

// repeat returns those of several ordinary runs that fail with the verdict.
// One is enough where runs are slow.
func (h *Hunt) repeat(ctx context.Context, r *judge.Runner, in []byte, verdict judge.Verdict) (failed []Counterexample, err error) {
	r.Keep = keptOutput
	a, err := h.attempt(ctx, r, in, false)
	for i := 0; i < repeats && err == nil; i++ {
		if i > 0 && a.CPU < 2*slow {
			a.Case, err = r.Run(ctx, h.Program, problem.Bytes(in), problem.Bytes(a.Answer))
		}
		if a.Verdict == verdict {
			failed = append(failed, a.Counterexample)
		}
	}
	return failed, err
}

// shrink returns the smallest legal input found that fails in the same way.
func (h *Hunt) shrink(ctx context.Context, r *judge.Runner, found Counterexample, warm bool) ([]byte, error) {
	p, g := h.Jury.Problem, h.Generator
	if p.Description == nil || p.Reference == "" && p.NeedsAnswers() {
		return found.Input, nil
	}
	c, err := p.Description.Read(found.Input)
	if err == nil && g == nil {
		g, err = boundedBy(p.Description, c)
	}
	if err != nil {
		return found.Input, nil // the description does not cover this input
	}
	timed, cancel := context.WithTimeout(ctx, h.ShrinkTime)
	defer cancel()
	r.Keep = 1
	c, err = shrink.Shrink(timed, g, c, shrinkRuns, func(in []byte) (bool, error) {
		objection, err := r.Objection(timed, in)
		var a attempt
		if err == nil && objection == "" {
			a, err = h.attempt(timed, r, in, warm)
		}
		// A failure of the jury's on some other input takes nothing from this counterexample.
		if _, jury := errors.AsType[*judge.JuryError](err); jury || timed.Err() != nil {
			return false, ctx.Err()
		}
		return a.Verdict == found.Verdict, err
	})
	if err != nil {
		return nil, err
	}
	return c.Append([]byte{}), nil
}

// boundedBy gives a description that lacks bounds those of one case: each integer
// may fall to 1, or as low as the case has it.
func boundedBy(d *input.Description, c *input.Case) (*generate.Generator, error) {
	var bounds []string
	for _, v := range d.Schema().Vars {
		if values := c.Table().Columns[v.ID]; v.Kind == expr.Integer && len(values) > 0 && len(d.Schema().Named(v.Name)) == 1 {
			bounds = append(bounds, fmt.Sprintf("%d <= %s <= %d", min(1, slices.Min(values)), v.Name, slices.Max(values)))
		}
	}
	d, err := d.With(bounds...)
	if err != nil {
		return nil, err
	}
	return generate.New(d, nil)
}

func tokens(in []byte) (n int) {
	for range bytes.FieldsSeq(in) {
		n++
	}
	return n
}
