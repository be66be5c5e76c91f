package stress

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"slices"
	"sync"
	"time"

	"grader/judge/input"
	"grader/judge/run"
	"grader/judge/verdict"
)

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
		s.Report.Cases = s.first + 1 - s.skippedBefore()
		s.Distinct = min(s.Distinct+1, s.Report.Cases)
		var err error
		if s.Counterexample, err = t.minimise(ctx, *s.failing); err != nil ||
			!t.distrustsReference(ctx, s.Counterexample) {
			return s.Report, err
		}
		return t.find(ctx)
	case s.Report.Cases == 0 && s.ReferenceFailure != nil:
		return s.Report, s.ReferenceFailure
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
	s := &search{tester: t, quickest: time.Hour, first: math.MaxInt}
	s.budget = budget{cheapest: time.Hour, running: map[int]running{}}
	var stop func()
	s.pull, stop = iter.Pull(s.schedule)
	defer stop()
	t.task.Workers(ctx, math.MaxInt, func(ctx context.Context, r *run.Runner) error {
		for timed.Err() == nil {
			next, ok := s.take()
			if !ok {
				break
			}
			s.try(ctx, timed, r, next)
		}
		return nil
	})
	return s
}

type search struct {
	*tester

	taking sync.Mutex // guards the schedule, which may wait for cases that are running
	pull   func() (trial, bool)

	mu sync.Mutex
	Report
	budget   budget
	inputs   distinct // of the cases that passed
	taken    int
	skipped  []int         // the indices of the cases that got no answer, or were not legal
	defeats  []extent      // of the inputs that the reference could not answer
	quickest time.Duration // of its runs, which is mostly start-up

	first   int // the earliest case to end the search, by one of:
	failing *Counterexample
	err     error
}

func (s *search) skippedBefore() int {
	return len(slices.DeleteFunc(s.skipped, func(index int) bool { return index >= s.first }))
}

// affords reports whether there is time for a case of a class. With no time limit there is.
func (s *search) affords(c class) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Time == 0 || s.budget.affords(c)
}

func (s *search) take() (trial, bool) {
	s.taking.Lock()
	defer s.taking.Unlock()
	s.mu.Lock()
	most, skipped := s.Options.Cases, len(s.skipped)
	over := s.taken > s.first || most > 0 && (s.taken-skipped >= most || skipped > 100*most)
	s.mu.Unlock()
	if over {
		return trial{}, false
	}
	t, ok := s.pull()
	s.mu.Lock()
	defer s.mu.Unlock()
	t.index = s.taken
	s.taken++
	s.budget.begin(t)
	return t, ok
}

// input makes a trial's case. It is nil if the validator program rules it out.
func (s *search) input(ctx context.Context, r *run.Runner, t trial) ([]byte, *input.Case, error) {
	if t.create == nil {
		g := s.programs[t.number%len(s.programs)]
		return s.task.Generate(ctx, r, g.Program, g.Command(s.Seed, uint64(t.number)))
	}
	c, err := t.create()
	if err != nil {
		return nil, nil, s.task.Problem.Faultf("%v", err)
	}
	in := c.Append([]byte{})
	if objection, err := s.task.Objection(ctx, r, in); objection != "" || err != nil {
		return nil, nil, err
	}
	return in, c, nil
}

// patience is how long the reference gets for an input. It is 0 for one that is beyond it.
func (s *search) patience(e extent, t trial) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case t.create != nil && slices.ContainsFunc(s.defeats, e.beyond):
		return 0
	case s.Report.Cases == 0:
		return s.fullPatience()
	case t.class == fullSizeClass || t.create == nil:
		return min(s.fullPatience(), 2*time.Second+3*s.quickest)
	}
	return min(s.fullPatience(), time.Second/2+3*s.quickest)
}

// try judges one case. The time limit may cut the first run short, but not its confirmation.
func (s *search) try(ctx, timed context.Context, r *run.Runner, t trial) {
	var found attempt
	var parsed *input.Case
	var size extent
	err := s.task.OnCore(timed, func() (err error) {
		var in []byte
		if in, parsed, err = s.input(timed, r, t); err != nil || in == nil {
			return err
		}
		size, r.Warm = extentOf(in), !s.cold
		found, err = s.attempt(timed, r, in, s.patience(size, t), 0)
		return err
	})
	cutShort := timed.Err() != nil && errors.Is(err, timed.Err())
	failed := err != nil || found.Verdict != verdict.AC
	if t.outcome != nil && (failed || found.Unanswered) {
		t.outcome <- specimen{}
	} else if t.outcome != nil {
		t.outcome <- specimen{parsed, t.scope, found.Answer}
	}
	if cutShort {
		return
	} else if found.Input != nil && (failed || found.warm && sampled(t.index) &&
		(t.index < 4 || found.CPU+found.solving < slow)) {
		found, err = s.confirm(ctx, r, found)
	}
	s.note(t, size, found, err)
}

// slow is the CPU time past which a run is not repeated without need.
const slow = 200 * time.Millisecond

// note adds a trial's outcome to the search.
func (s *search) note(t trial, size extent, found attempt, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.budget.end(t, found.Input != nil && !found.Unanswered)
	if found.defeat != nil {
		limit := size
		if found.defeat.Exhausted {
			limit = extent{size.values - size.values/8, size.largest / 16} // each further try would cost as much
		}
		s.defeats, s.ReferenceFailure = append(s.defeats, limit), found.defeat
	}
	if found.CPU > s.Slowest {
		s.Slowest, s.SlowestSize = found.CPU, size.values
	}
	switch {
	case t.index > s.first:
	case err != nil:
		s.first, s.err, s.failing = t.index, err, nil
	case found.Input == nil:
		s.skipped = append(s.skipped, t.index)
	case found.Verdict != verdict.AC:
		s.first, s.err, s.failing = t.index, nil, &found.Counterexample
	case found.Unanswered:
		s.skipped, s.Unanswered = append(s.skipped, t.index), s.Unanswered+1
	default:
		s.Report.Cases++
		s.inputs.add(found.Input)
		s.quickest, s.Compared = min(s.quickest, found.solving), max(s.Compared, size.values)
		if s.Progress != nil {
			s.Progress(s.Report.Cases, time.Since(s.start))
		}
	}
}

// sampled reports whether a warm pass of the case at an index is confirmed. The
// period is prime, so that the sample meets every place in the schedule's rounds.
func sampled(index int) bool { return index < 4 || index&(index-1) == 0 || index%251 == 0 }

// confirm runs an input again in the ordinary way, and alone if time is at stake.
func (t *tester) confirm(ctx context.Context, r *run.Runner, first attempt) (a attempt, err error) {
	onCores := t.task.OnCore
	if first.Verdict == verdict.TLE {
		onCores = t.task.Alone
	}
	err = onCores(ctx, func() error {
		r.Warm = false
		a, err = t.attempt(ctx, r, first.Input, t.patienceFor(first.Counterexample), 0)
		a.defeat = cmp.Or(a.defeat, first.defeat)
		return err
	})
	switch {
	case err != nil || a.Verdict != verdict.AC || first.Verdict == verdict.TLE || a.Unanswered != first.Unanswered:
		return a, err
	case first.warm && (first.Verdict != verdict.AC || !bytes.Equal(first.Answer, a.Answer)):
		return a, errMisled
	case first.Verdict == 0 || first.Verdict == verdict.AC:
		return a, nil
	}
	first.Flaky = true
	return first, nil
}
