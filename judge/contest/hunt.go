package contest

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"grader/judge/contest/store"
	"grader/judge/jury"
	"grader/judge/run"
	"grader/judge/stress"
	"grader/judge/text"
	"grader/judge/verdict"
)

// The budget of one hunt.
const (
	searchTime = 5 * time.Second
	shrinkTime = 3 * time.Second
)

// teaches reports whether a submission comes with a counterexample.
func (v View) teaches(s store.Submission) bool {
	p := v.problem(s.Problem)
	return (v.Settings.Practice || v.Ended) && !v.Sealed && !s.Waiting() && (s.Verdict == verdict.WA || s.Verdict == verdict.RE) &&
		p.Stressable()
}

// A huntList holds the submissions that want a counterexample. One that drops
// off it, or is forgotten in a restart, is asked for again when its page is opened.
type huntList struct {
	mu    sync.Mutex
	ids   []int
	asked chan struct{} // nil while nobody hunts
}

// ask reports whether there is anyone to hunt.
func (h *huntList) ask(id int) bool {
	const most = 200
	h.mu.Lock()
	defer h.mu.Unlock()
	if !slices.Contains(h.ids, id) {
		h.ids = append(h.ids[max(0, len(h.ids)-most):], id)
	}
	select {
	case h.asked <- struct{}{}:
	default:
	}
	return h.asked != nil
}

// next waits for a submission, which stays listed until it is dropped. It returns 0 when ctx ends.
func (h *huntList) next(ctx context.Context) int {
	for ctx.Err() == nil {
		h.mu.Lock()
		if h.asked == nil {
			h.asked = make(chan struct{}, 1)
		}
		ids, asked := slices.Clone(h.ids), h.asked
		h.mu.Unlock()
		if len(ids) > 0 {
			return ids[0]
		}
		select {
		case <-asked:
		case <-ctx.Done():
		}
	}
	return 0
}

func (h *huntList) drop(id int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.ids = slices.DeleteFunc(h.ids, func(listed int) bool { return listed == id })
}

// hunt works only while nothing waits to be judged. A hunt that is cut short starts again later.
func (c *Contest) hunt(ctx context.Context) {
	for id := c.hunts.next(ctx); id != 0; id = c.hunts.next(ctx) {
		idle, stop := c.queue.whileIdle(ctx)
		job, err := c.job(id)
		var found store.Hunt
		if err == nil {
			found, err = search(idle, job)
		}
		interrupted := idle.Err() != nil
		if stop(); err != nil && interrupted {
			continue
		} else if err != nil {
			c.log.Warn("the hunt for a counterexample failed", "id", id, "error", err)
		}
		if err != nil && !isProblemsFault(err) {
			c.hunts.drop(id) // the trouble may have passed when it is next asked for
			continue
		}
		if err := c.change(func(s *state) error {
			s.touch(s.submissions[id-1].Account)
			return c.store.RecordHunt(id, job.Attempt, found)
		}); err != nil {
			c.log.Error("a counterexample could not be saved", "id", id, "error", err)
		}
		c.hunts.drop(id)
	}
}

func isProblemsFault(err error) bool {
	return errors.As(err, new(*jury.Error)) || errors.As(err, new(*text.Fault))
}

// search draws its cases from a seed of its own, so that they are not the contest's tests.
func search(ctx context.Context, job Job) (_ store.Hunt, err error) {
	p := job.Problem
	options := stress.Options{Seed: rand.Uint64(), Time: searchTime, ShrinkTime: shrinkTime}
	report, err := stress.Search(ctx, p.Task, job.Submission.Source, options)
	found := report.Counterexample
	if err != nil || found == nil {
		return store.Hunt{Cases: report.Cases}, err
	}
	if hidden, err := isHiddenTest(ctx, p, found); hidden || err != nil {
		return store.Hunt{}, err
	}
	found.Case.Output = found.Case.Output[:min(len(found.Case.Output), verdict.ExcerptSize)]
	return store.Hunt{Cases: report.Cases, Found: &found.Case}, nil
}

// isHiddenTest catches a generator that ignores its seed. A tiny input is no
// secret, even if some test is the same.
func isHiddenTest(ctx context.Context, p *Problem, found *stress.Counterexample) (bool, error) {
	const tiny = 32
	if len(found.Input) <= tiny || p.Description != nil && found.Tokens < found.TokensFound {
		return false, nil
	}
	tests, err := p.Task.Tests(ctx)
	if err != nil {
		return false, err
	}
	same := make([]bool, len(tests))
	err = p.Task.Each(ctx, len(tests), func(ctx context.Context, r *run.Runner, i int) error {
		in, _, err := p.Task.Read(ctx, r, tests[i], int64(len(found.Input)+1))
		same[i] = !tests[i].Sample && bytes.Equal(in, found.Input)
		return err
	})
	return slices.Contains(same, true), err
}
