package judge

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/text"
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
// submission is a Result; the error is non-nil only if it could not be judged.
// Neither depends on the number of jobs.
func (j *Jury) Grade(ctx context.Context, s Submission) (Result, error) {
	l, err := j.Judge.Builder.Languages.Of(s.Source)
	if err != nil {
		return Result{}, err
	}
	program, tests, err := j.prepare(ctx, s.Source)
	if program != nil {
		defer program.Close()
	}
	if refusal, ok := errors.AsType[*language.CompileError](err); ok {
		return Result{Verdict: CE, Message: refusal.Message, Language: l.ID}, nil
	} else if err != nil {
		return Result{}, err
	}

	limit, memory := j.Limits(program)
	limit = cmp.Or(s.TimeLimit, limit)
	running, finish := context.WithCancel(ctx)
	defer finish()
	g := &grading{
		Submission: s, tests: tests, outcomes: make([]*outcome, len(tests)), finish: finish,
		hoped: j.newTally(tests, s.Depth), settled: j.newTally(tests, s.Depth),
	}
	err = j.Workers(running, len(tests), func(ctx context.Context, r *Runner) error {
		for i := g.take(); i < len(tests) && ctx.Err() == nil; i = g.take() {
			c, err := r.test(ctx, program, tests[i], limit)
			g.record(i, &outcome{c, err})
		}
		return nil
	})
	if err := errors.Join(err, ctx.Err()); err != nil {
		return Result{}, err
	} else if g.err != nil {
		return Result{}, g.err
	}
	result := g.settled.result()
	result.Language, result.Tests = program.Language.ID, len(tests)
	result.TimeLimit, result.MemoryLimit = limit, memory
	return result, nil
}

// prepare builds the submission, and meanwhile makes the tests, the referees
// and as many answers as there is time for.
func (j *Jury) prepare(ctx context.Context, s language.Source) (program *language.Program, tests []*Test, err error) {
	group, ctx := errgroup.WithContext(ctx)
	built := make(chan struct{})
	group.Go(func() (err error) {
		defer close(built)
		program, err = j.Build(ctx, s)
		return err
	})
	group.Go(func() (err error) {
		if tests, err = j.Tests(ctx); err != nil {
			return err
		}
		// An error from here on only ends the head start. It is met again if its test is reached.
		for role, referee := range map[string]*problem.Referee{"checker": j.Problem.Checker, "interactor": j.Problem.Interactor} {
			if referee != nil {
				j.Judge.OnCore(ctx, func() error { _, err := j.program(ctx, role, referee.Program); return err })
			}
		}
		if j.Problem.Reference == "" {
			return nil
		}
		j.Each(ctx, len(tests), func(ctx context.Context, r *Runner, i int) error {
			select {
			case <-built:
				return context.Canceled
			default:
				_, _, err := r.Load(ctx, tests[i])
				return err
			}
		})
		return nil
	})
	err = group.Wait()
	return program, tests, err
}

// test runs one test of the set, and again with the machine to itself if it was only just too slow.
func (r *Runner) test(ctx context.Context, program *language.Program, t *Test, limit time.Duration) (c Case, err error) {
	p := r.jury.Problem
	own, memory := p.LimitsOf(t.Name)
	if own != p.TimeLimit {
		limit = time.Duration(float64(limit) * float64(own) / float64(p.TimeLimit))
	}
	memory = program.Language.Exam.MemoryLimit(memory)
	if static, err := program.StaticMemory(); err != nil || static > memory {
		c = Case{Name: t.Name, Memory: static}
		c.fail(MLE, "its static data, used or not, takes %d MiB of the %v allowed", static/text.MiB, memory)
		return c, err
	}
	run := func() error {
		in, answer, err := r.Load(ctx, t)
		if err == nil {
			c, err = r.run(ctx, program, exercise{in: in, answer: answer, worth: t.worth, limit: limit, memory: memory})
		}
		return err
	}
	j := r.jury.Judge
	if err = j.OnCore(ctx, run); err == nil && c.marginal {
		err = j.Alone(ctx, run)
	}
	c.Name = t.Name
	return c, t.blame(err)
}

type outcome struct {
	Case
	err error
}

// A grading hands out tests in order, and settles their outcomes in order, as
// if there were one job. Whatever ran ahead of a failure that makes it
// pointless is left out.
type grading struct {
	Submission
	tests  []*Test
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
	if g.outcomes[i] = o; o.err == nil && o.Verdict != AC {
		g.hoped.add(g.tests[i], o.Case)
	}
	for ; g.done < len(g.tests) && g.err == nil; g.done++ {
		t, o := g.tests[g.done], g.outcomes[g.done]
		if g.settled.skips(t) {
			continue
		} else if o == nil {
			break
		}
		if g.err = o.err; o.err == nil {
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
