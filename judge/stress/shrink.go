package stress

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"grader/judge/input"
	"grader/judge/input/expr"
	"grader/judge/input/generate"
	"grader/judge/input/shrink"
	"grader/judge/jury"
	"grader/judge/run"
	"grader/judge/text"
	"grader/judge/verdict"
)

// A Counterexample is an input on which an ordinary run has failed.
type Counterexample struct {
	verdict.Case
	Input, Answer []byte

	Tokens, TokensFound int  // now, and before shrinking
	Unanswered          bool // the input is beyond the reference, so there is no answer
	Flaky               bool // other runs on this input end differently
}

const (
	shrinkRuns = 20_000
	repeats    = 5 // that must agree for a failure to count as steady
	keptOutput = int64(16 * text.MiB)
)

func (t *tester) minimise(ctx context.Context, found Counterexample) (*Counterexample, error) {
	r := run.NewRunner()
	defer r.Close()
	best := found
	err := t.task.OnCore(ctx, func() error {
		if found.Flaky || found.Verdict != verdict.WA && found.Verdict != verdict.RE {
			return nil
		}
		// Where warm runs mislead the shrinker, it starts again cold.
		for _, warm := range []bool{!t.cold, false} {
			small, err := t.shrink(ctx, r, found, warm)
			if err != nil {
				return err
			}
			failed, err := t.repeat(ctx, r, small, found)
			if err != nil {
				return err
			}
			if len(failed) > 0 {
				best = failed[0]
			}
			best.Flaky = len(failed) < repeats
			if len(failed) > 0 || !warm {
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
func (t *tester) repeat(
	ctx context.Context, r *run.Runner, in []byte, like Counterexample,
) (failed []Counterexample, err error) {
	r.Warm = false
	a, err := t.attempt(ctx, r, in, t.patienceFor(like), keptOutput)
	for i := 0; i < repeats && err == nil; i++ {
		if i > 0 && a.CPU < slow {
			a.Case, err = t.run(ctx, r, a.Counterexample, keptOutput)
		}
		if a.Verdict == like.Verdict {
			failed = append(failed, a.Counterexample)
		}
	}
	return failed, err
}

// shrink returns the smallest legal input found that fails in the same way.
func (t *tester) shrink(ctx context.Context, r *run.Runner, found Counterexample, warm bool) ([]byte, error) {
	p, g := t.task.Problem, t.generator
	if p.Description == nil || !p.HasOracle() {
		return found.Input, nil
	}
	c, err := p.Description.Read(found.Input)
	if err == nil && g == nil {
		g, err = boundedBy(p.Description, c)
	}
	if err != nil {
		return found.Input, nil // the description does not cover this input
	}
	timed, cancel := context.WithTimeout(ctx, t.ShrinkTime)
	defer cancel()
	r.Warm = warm
	c, err = shrink.Shrink(timed, g, c, shrinkRuns, func(in []byte) (bool, error) {
		objection, err := t.task.Objection(timed, r, in)
		var a attempt
		if err == nil && objection == "" {
			a, err = t.attempt(timed, r, in, t.patienceFor(found), 1)
		}
		// A failure of the jury's on some other input takes nothing from this counterexample.
		if _, failed := errors.AsType[*jury.Error](err); failed || timed.Err() != nil {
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
		values := c.Table().Columns[v.ID]
		if v.Kind == expr.Integer && len(values) > 0 && len(d.Schema().Named(v.Name)) == 1 {
			bounds = append(bounds, fmt.Sprintf("%d <= %s <= %d", min(1, slices.Min(values)), v.Name,
				slices.Max(values)))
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
