package stress

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"math"
	"sync"
	"time"

	"grader/judge/jury"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/verdict"
)

// slow is the CPU time past which a reference holds the search back.
const slow = 100 * time.Millisecond

func (t *tester) find(ctx context.Context) (Report, error) {
	s := t.search(ctx)
	if s.err == errMisled {
		t.cold = true
		s = t.search(ctx)
	}
	s.Distinct = min(s.inputs.count(), s.Report.Cases)
	switch {
	case ctx.Err() != nil:
		return s.Report, ctx.Err()
	case s.err != nil:
		return s.Report, s.err
	case s.failing != nil:
		s.Report.Cases = s.first + 1 - s.skipped
		s.Distinct = min(s.Distinct+1, s.Report.Cases)
		var err error
		s.Counterexample, err = t.minimise(ctx, *s.failing)
		return s.Report, err
	case s.Report.Cases == 0 && s.timeout != nil:
		return s.Report, s.timeout
	case s.Report.Cases == 0:
		return s.Report, t.task.Problem.Faultf("no case was judged").
			WithHint("allow more --time, or check that the validator accepts what is generated")
	}
	return s.Report, s.checkVariety()
}

// errMisled ends a search in which a warm run and an ordinary one have differed.
var errMisled = errors.New("a warm run has misled")

func (t *tester) search(ctx context.Context) *search {
	timed := ctx
	if t.Time > 0 {
		var cancel func()
		timed, cancel = context.WithTimeout(ctx, t.Time)
		defer cancel()
	}
	s := &search{tester: t, ceiling: 1, quickest: time.Hour, first: math.MaxInt}
	var stop func()
	s.pull, stop = iter.Pull(s.schedule)
	defer stop()
	t.task.Workers(ctx, math.MaxInt, func(ctx context.Context, r *run.Runner) error {
		for t, ok := s.take(); ok && timed.Err() == nil; t, ok = s.take() {
			s.try(ctx, timed, r, t)
		}
		return nil
	})
	return s
}

type search struct {
	*tester

	mu sync.Mutex
	Report
	pull     func() (trial, bool)
	inputs   distinct // of the cases that passed
	taken    int
	skipped  int
	ceiling  float64       // the largest size that the reference can answer
	timeout  error         // its latest
	quickest time.Duration // of its runs, which is mostly start-up

	first   int // the earliest case to end the search, by one of:
	failing *Counterexample
	err     error
}

func (s *search) take() (trial, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	most := s.Options.Cases
	if s.taken > s.first || most > 0 && (s.taken-s.skipped >= most || s.skipped > 100*most) {
		return trial{}, false
	}
	t, ok := s.pull()
	t.index = s.taken
	s.taken++
	return t, ok
}

// try judges one case. The time limit may cut the first run short, but not its confirmation.
func (s *search) try(ctx, timed context.Context, r *run.Runner, t trial) {
	var found attempt
	err := s.task.OnCore(timed, func() error {
		in, err := t.input(timed, r)
		if err != nil || in == nil {
			return err
		}
		r.Warm = !s.cold
		found, err = s.attempt(timed, r, in, 0)
		return err
	})
	if timed.Err() != nil && errors.Is(err, timed.Err()) {
		return
	}
	failed := err != nil || found.Verdict != verdict.AC
	if found.Input != nil && !timedOut(err) && (failed || found.warm && sampled(t.index)) {
		found, err = s.confirm(ctx, r, found)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case t.index > s.first:
	case timedOut(err):
		s.skipped, s.Unanswered, s.timeout = s.skipped+1, s.Unanswered+1, err
		s.ceiling = min(s.ceiling, 0.9*t.size)
	case err != nil:
		s.first, s.err, s.failing = t.index, err, nil
	case found.Input == nil:
		s.skipped++
	case found.Verdict != verdict.AC:
		s.first, s.err, s.failing = t.index, nil, &found.Counterexample
	default:
		s.Report.Cases++
		s.inputs.add(found.Input)
		s.quickest = min(s.quickest, found.solving)
		if found.solving > slow+3*s.quickest && !t.boundary {
			s.ceiling = min(s.ceiling, 0.97*t.size)
		}
		if s.Progress != nil {
			s.Progress(s.Report.Cases, time.Since(s.start))
		}
	}
}

// sampled reports whether a warm pass of the case at an index is confirmed. The
// period is prime, so that the sample meets every place in the schedule's rounds.
func sampled(index int) bool { return index < 4 || index&(index-1) == 0 || index%251 == 0 }

func timedOut(err error) bool {
	failure, ok := errors.AsType[*jury.Error](err)
	return ok && failure.TimedOut && failure.Role == problem.Solving
}

// confirm runs an input again in the ordinary way, and alone if time is at stake.
func (t *tester) confirm(ctx context.Context, r *run.Runner, first attempt) (a attempt, err error) {
	onCores := t.task.OnCore
	if first.Verdict == verdict.TLE {
		onCores = t.task.Alone
	}
	err = onCores(ctx, func() error {
		r.Warm = false
		a, err = t.attempt(ctx, r, first.Input, 0)
		return err
	})
	switch {
	case err != nil || a.Verdict != verdict.AC || first.Verdict == verdict.TLE:
		return a, err
	case first.warm && (first.Verdict != verdict.AC || !bytes.Equal(first.Answer, a.Answer)):
		return a, errMisled
	case first.Verdict == 0 || first.Verdict == verdict.AC:
		return a, nil
	}
	first.Flaky = true
	return first, nil
}
