package judge

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"grader/judge/evaluate"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/testset"
	"grader/judge/verdict"
)

// A Submission is a source and how to judge it.
type Submission struct {
	language.Source
	Depth     Depth
	TimeLimit time.Duration         // if set, replaces the problem's
	Progress  func(done, total int) // may be nil; called one call at a time
}

// Depth says how far judging goes after a failure.
type Depth int

// The depths.
const (
	UntilScored  Depth = iota // skip the tests that can no longer change the score
	UntilFailure              // stop at the first failure; the score is then a lower bound
	Everything
)

// Grade builds the submission and runs it on the problem's tests. A rejected
// submission is a verdict.Result; the error is non-nil only if it could not be judged.
// Neither depends on the number of jobs.
func (t *Task) Grade(ctx context.Context, s Submission) (verdict.Result, error) {
	if _, err := t.Languages.Of(s.Source); err != nil {
		return verdict.Result{}, err
	}
	program, tests, err := t.prepare(ctx, s.Source)
	if program != nil {
		defer program.Close()
	}
	if refusal, ok := errors.AsType[*language.CompileError](err); ok {
		return verdict.Result{Verdict: verdict.CE, Message: refusal.Message}, nil
	} else if err != nil {
		return verdict.Result{}, err
	}

	limit, memory := t.Limits(program)
	limit = cmp.Or(s.TimeLimit, limit)
	running, finish := context.WithCancel(ctx)
	defer finish()
	g := &grading{
		Submission: s, tests: tests, outcomes: make([]*outcome, len(tests)), finish: finish,
		hoped: t.newTally(tests, s.Depth), settled: t.newTally(tests, s.Depth),
	}
	err = t.Workers(running, len(tests), func(ctx context.Context, r *run.Runner) error {
		for i := g.take(); i < len(tests) && ctx.Err() == nil; i = g.take() {
			c, err := t.test(ctx, r, program, tests[i], limit)
			g.record(i, &outcome{c, err})
		}
		return nil
	})
	if err := errors.Join(err, ctx.Err()); err != nil {
		return verdict.Result{}, err
	} else if g.err != nil {
		return verdict.Result{}, g.err
	}
	result := g.settled.result()
	result.Tests, result.TimeLimit, result.MemoryLimit = len(tests), limit, memory
	return result, nil
}

// prepare builds the submission, and meanwhile makes the tests, the checker
// and as many answers as there is time for.
func (t *Task) prepare(
	ctx context.Context, s language.Source,
) (program *language.Program, tests []*testset.Test, err error) {
	group, ctx := errgroup.WithContext(ctx)
	built := make(chan struct{})
	group.Go(func() (err error) {
		defer close(built)
		program, err = t.Build(ctx, s)
		return err
	})
	group.Go(func() (err error) {
		if tests, err = t.Tests(ctx); err != nil {
			return err
		}
		// An error from here on only ends the head start. It is met again if its test is reached.
		for _, p := range t.Problem.Programs(nil) {
			if p.Role == problem.Checking || p.Role == problem.Interacting {
				t.OnCore(ctx, func() error { _, err := t.programs.Build(ctx, p.Role, p.File); return err })
			}
		}
		if t.Problem.Reference == "" {
			return nil
		}
		t.Each(ctx, len(tests), func(ctx context.Context, r *run.Runner, i int) error {
			select {
			case <-built:
				return context.Canceled
			default:
				_, _, err := t.Load(ctx, r, tests[i])
				return err
			}
		})
		return nil
	})
	err = group.Wait()
	return program, tests, err
}

// test runs one test of the set, and again with the machine to itself if it was only just too slow.
func (t *Task) test(
	ctx context.Context, r *run.Runner, program *language.Program, test *testset.Test, limit time.Duration,
) (c verdict.Case, err error) {
	own, memory := t.Problem.LimitsOf(test.Name)
	if own != t.Problem.TimeLimit {
		limit = time.Duration(float64(limit) * float64(own) / float64(t.Problem.TimeLimit))
	}
	memory = program.Language.Exam.MemoryLimit(memory)
	if static, err := program.StaticMemory(); err != nil || static > memory {
		c = verdict.Case{Name: test.Name, Memory: static}
		c.Fail(verdict.MLE, verdict.Reason{Code: verdict.TooMuchStatic, Size: static, Limit: memory})
		return c, err
	}
	once := func() (err error) {
		e := evaluate.Test{Worth: test.Worth, TimeLimit: limit, MemoryLimit: memory}
		if e.Input, e.Answer, err = t.Load(ctx, r, test); err == nil {
			c, err = t.Run(ctx, r, program, e)
		}
		return err
	}
	if err = t.OnCore(ctx, once); err == nil && c.Marginal {
		err = t.Alone(ctx, once)
	}
	c.Name = test.Name
	return c, test.Blame(err)
}

type outcome struct {
	verdict.Case
	err error
}

// A grading hands out tests in order, and settles their outcomes in order, as
// if there were one job. Whatever ran ahead of a failure that makes it
// pointless is left out.
type grading struct {
	Submission
	tests  []*testset.Test
	finish func()

	mu       sync.Mutex
	outcomes []*outcome
	next     int    // to hand out
	hoped    *tally // of all that has finished, to skip tests early
	done     int    // tests that are settled or skipped
	settled  *tally
	err      error
}

func (g *grading) take() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	for g.next < len(g.tests) && g.hoped.skips(g.tests[g.next]) {
		g.next++
	}
	g.next++
	return g.next - 1
}

func (g *grading) record(i int, o *outcome) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.outcomes[i] = o
	if o.err == nil && o.Verdict != verdict.AC {
		g.hoped.add(g.tests[i], o.Case)
	}
	for ; g.done < len(g.tests) && g.err == nil; g.done++ {
		t, o := g.tests[g.done], g.outcomes[g.done]
		if g.settled.skips(t) {
			continue
		} else if o == nil {
			break
		}
		g.err = o.err
		if o.err == nil {
			g.settled.add(t, o.Case)
		}
	}
	if g.Progress != nil {
		g.Progress(g.done, len(g.tests))
	}
	if g.done == len(g.tests) || g.err != nil {
		g.finish()
	}
}
