// Package stress looks for an input on which a program fails, and makes it as
// small as it can. Start at [Hunt.Search] and [Hunt.Minimise].
//
// The cases form one sequence that follows from the seed. Workers take them in
// order and the earliest failure wins, so the result does not depend on the
// number of jobs. Only a slow reference bends the sequence, by lowering the
// sizes that it reaches. Runs start warm where they can, but a warm run only
// ever points at an input: whatever is reported has failed an ordinary run.
package stress

import (
	"context"
	"errors"
	"iter"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"grader/judge"
	"grader/judge/input/generate"
	"grader/judge/language"
	"grader/judge/problem"
)

// A Hunt is for an input on which Program fails Jury's problem.
type Hunt struct {
	Jury    *judge.Jury
	Program *language.Program

	// Generator makes and bounds the legal inputs. It may be nil where programs make them.
	Generator *generate.Generator
	// Programs also make cases, and make them all if OnlyPrograms is set.
	Programs     []problem.Generator
	OnlyPrograms bool

	Seed       uint64
	Cases      int           // 0 is no limit
	Time       time.Duration // for the search; 0 is no limit
	ShrinkTime time.Duration
	Progress   func(cases int) // may be nil; called concurrently

	cold atomic.Bool // a warm run has misled
}

// A Report is the outcome of a search.
type Report struct {
	Cases          int // that were judged
	Unanswered     int // skipped because the reference was too slow
	Counterexample *Counterexample
}

// slow is the CPU time past which a reference holds the search back.
const slow = 100 * time.Millisecond

// Search tries cases until one fails or a limit is reached, and minimises the one that does.
func (h *Hunt) Search(ctx context.Context) (Report, error) {
	s := &search{Hunt: h, ceiling: 1, quickest: time.Hour, first: math.MaxInt}
	var stop func()
	s.pull, stop = iter.Pull(s.schedule)
	defer stop()
	timed, cancel := ctx, func() {}
	if h.Time > 0 {
		timed, cancel = context.WithTimeout(ctx, h.Time)
	}
	defer cancel()
	h.Jury.Workers(ctx, math.MaxInt, func(ctx context.Context, r *judge.Runner) error {
		for t, ok := s.take(); ok && timed.Err() == nil; t, ok = s.take() {
			s.try(ctx, timed, r, t)
		}
		return nil
	})
	switch {
	case ctx.Err() != nil:
		return s.Report, ctx.Err()
	case s.err != nil:
		return s.Report, s.err
	case s.failing != nil:
		s.Report.Cases = s.first + 1 - s.skipped
		var err error
		s.Counterexample, err = h.minimise(ctx, *s.failing)
		return s.Report, err
	case s.Report.Cases == 0 && s.timeout != nil:
		return s.Report, s.timeout
	case s.Report.Cases == 0:
		return s.Report, h.Jury.Problem.Faultf("no case was judged").WithHint("allow more --time, or check that the validator accepts what is generated")
	}
	return s.Report, nil
}

type search struct {
	*Hunt

	mu sync.Mutex
	Report
	pull     func() (trial, bool)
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
	if s.taken > s.first || s.Hunt.Cases > 0 && (s.taken-s.skipped >= s.Hunt.Cases || s.skipped > 100*s.Hunt.Cases) {
		return trial{}, false
	}
	t, ok := s.pull()
	t.index = s.taken
	s.taken++
	return t, ok
}

// try judges one case. The time limit may cut the first run short, but not its confirmation.
func (s *search) try(ctx, timed context.Context, r *judge.Runner, t trial) {
	var found attempt
	err := s.Jury.Judge.OnCore(timed, func() error {
		in, err := t.input(timed, r)
		if err != nil || in == nil {
			return err
		}
		found, err = s.attempt(timed, r, in, !s.cold.Load())
		return err
	})
	if timed.Err() != nil && errors.Is(err, timed.Err()) {
		return
	}
	if found.Input != nil && !timedOut(err) && (err != nil || found.Verdict != judge.AC) {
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
	case found.Verdict != judge.AC:
		s.first, s.err, s.failing = t.index, nil, &found.Counterexample
	default:
		s.Report.Cases++
		if s.quickest = min(s.quickest, found.solving); found.solving > slow+3*s.quickest && !t.boundary {
			s.ceiling = min(s.ceiling, 0.97*t.size)
		}
		if s.Progress != nil {
			s.Progress(s.Report.Cases)
		}
	}
}

func timedOut(err error) bool {
	failure, ok := errors.AsType[*judge.JuryError](err)
	return ok && failure.TimedOut && failure.Role == "reference"
}

// An attempt is one input, judged.
type attempt struct {
	Counterexample
	warm    bool
	solving time.Duration
}

func (h *Hunt) attempt(ctx context.Context, r *judge.Runner, in []byte, warm bool) (a attempt, err error) {
	r.Warm, r.Patience = warm, max(time.Second, time.Duration(h.Jury.Problem.TimeLimit))
	a.Input, a.warm = in, warm
	if a.Answer, err = r.Solve(ctx, in); err == nil {
		a.solving = r.Solving
		a.Case, err = r.Run(ctx, h.Program, problem.Bytes(in), problem.Bytes(a.Answer))
	}
	return a, err
}

// confirm runs a suspect input in the ordinary way, and alone if time is at stake.
func (h *Hunt) confirm(ctx context.Context, r *judge.Runner, suspect attempt) (a attempt, err error) {
	onCores := h.Jury.Judge.OnCore
	if suspect.Verdict == judge.TLE {
		onCores = h.Jury.Judge.Alone
	}
	err = onCores(ctx, func() error {
		a, err = h.attempt(ctx, r, suspect.Input, false)
		return err
	})
	if err != nil || a.Verdict != judge.AC || suspect.Verdict == judge.TLE {
		return a, err
	}
	if suspect.warm || suspect.Verdict == 0 {
		h.cold.Store(true)
		return a, nil
	}
	suspect.Flaky = true
	return suspect, nil
}
