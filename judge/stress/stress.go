// Package stress looks for an input on which a program fails, and makes it as
// small as it can. Start at [Hunt.Search] and [Hunt.Minimise].
//
// The cases form one sequence that follows from the seed. Workers take them in
// order and the earliest failure wins, so the result does not depend on the
// number of jobs. Only a slow reference bends the sequence, by lowering the
// sizes that it reaches.
//
// Runs start warm where they can, but are never simply believed. Each failure,
// the first cases and a sample of the rest are run in the ordinary way too. If
// the two ways differ, the search begins again with no warm runs.
package stress

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"math"
	"sync"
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

	cold bool // a warm run has misled
}

// A Report is the outcome of a search.
type Report struct {
	Cases          int // that were judged
	Distinct       int // inputs among them; an estimate past [ExactlyCounted]
	Unanswered     int // skipped because the reference was too slow
	Counterexample *Counterexample
}

// slow is the CPU time past which a reference holds the search back.
const slow = 100 * time.Millisecond

// Search tries cases until one fails or a limit is reached, and minimises the one that does.
func (h *Hunt) Search(ctx context.Context) (Report, error) {
	timed, cancel := h.timed(ctx)
	defer cancel()
	s := h.search(ctx, timed)
	if s.err == errMisled {
		h.cold = true
		timed, cancel := h.timed(ctx)
		defer cancel()
		s = h.search(ctx, timed)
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
		s.Counterexample, err = h.minimise(ctx, *s.failing)
		return s.Report, err
	case s.Report.Cases == 0 && s.timeout != nil:
		return s.Report, s.timeout
	case s.Report.Cases == 0:
		return s.Report, h.Jury.Problem.Faultf("no case was judged").WithHint("allow more --time, or check that the validator accepts what is generated")
	}
	return s.Report, s.checkVariety()
}

func (h *Hunt) timed(ctx context.Context) (context.Context, func()) {
	if h.Time == 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, h.Time)
}

// errMisled ends a search in which a warm run and an ordinary one have differed.
var errMisled = errors.New("a warm run has misled")

func (h *Hunt) search(ctx, timed context.Context) *search {
	s := &search{Hunt: h, ceiling: 1, quickest: time.Hour, first: math.MaxInt}
	var stop func()
	s.pull, stop = iter.Pull(s.schedule)
	defer stop()
	h.Jury.Workers(ctx, math.MaxInt, func(ctx context.Context, r *judge.Runner) error {
		for t, ok := s.take(); ok && timed.Err() == nil; t, ok = s.take() {
			s.try(ctx, timed, r, t)
		}
		return nil
	})
	return s
}

type search struct {
	*Hunt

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
		found, err = s.attempt(timed, r, in, !s.cold)
		return err
	})
	if timed.Err() != nil && errors.Is(err, timed.Err()) {
		return
	}
	failed := err != nil || found.Verdict != judge.AC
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
	case found.Verdict != judge.AC:
		s.first, s.err, s.failing = t.index, nil, &found.Counterexample
	default:
		s.Report.Cases++
		s.inputs.add(found.Input)
		if s.quickest = min(s.quickest, found.solving); found.solving > slow+3*s.quickest && !t.boundary {
			s.ceiling = min(s.ceiling, 0.97*t.size)
		}
		if s.Progress != nil {
			s.Progress(s.Report.Cases)
		}
	}
}

// sampled reports whether a warm pass of the case at an index is confirmed. The
// period is prime, so that the sample meets every place in the schedule's rounds.
func sampled(index int) bool { return index < 4 || index&(index-1) == 0 || index%251 == 0 }

func timedOut(err error) bool {
	failure, ok := errors.AsType[*judge.JuryError](err)
	return ok && failure.TimedOut && failure.Role == "reference"
}

// An attempt is one input, judged.
type attempt struct {
	Counterexample
	warm    bool // the program or the reference ran as a copy
	solving time.Duration
}

func (h *Hunt) attempt(ctx context.Context, r *judge.Runner, in []byte, warm bool) (a attempt, err error) {
	r.Warm, r.Patience = warm, max(time.Second, time.Duration(h.Jury.Problem.TimeLimit))
	a.Input = in
	copies := r.Copies
	if a.Answer, err = r.Solve(ctx, in); err == nil {
		a.solving = r.Solving
		a.Case, err = r.Run(ctx, h.Program, problem.Bytes(in), problem.Bytes(a.Answer))
	}
	a.warm = r.Copies > copies
	return a, err
}

// confirm runs an input again in the ordinary way, and alone if time is at stake.
func (h *Hunt) confirm(ctx context.Context, r *judge.Runner, first attempt) (a attempt, err error) {
	onCores := h.Jury.Judge.OnCore
	if first.Verdict == judge.TLE {
		onCores = h.Jury.Judge.Alone
	}
	err = onCores(ctx, func() error {
		a, err = h.attempt(ctx, r, first.Input, false)
		return err
	})
	switch {
	case err != nil || a.Verdict != judge.AC || first.Verdict == judge.TLE:
		return a, err
	case first.warm && (first.Verdict != judge.AC || !bytes.Equal(first.Answer, a.Answer)):
		return a, errMisled
	case first.Verdict == 0 || first.Verdict == judge.AC:
		return a, nil
	}
	first.Flaky = true
	return first, nil
}
