package contest

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"grader/judge/contest/store"
	"grader/judge/jury"
	"grader/judge/queue"
	"grader/judge/text"
	"grader/judge/verdict"
)

// showsCounterexample reports whether a submission comes with one.
func (v View) showsCounterexample(s store.Submission) bool {
	wrong := !s.Waiting() && (s.Verdict == verdict.WA || s.Verdict == verdict.RE)
	return wrong && (v.Settings.Practice || v.Ended) && !v.Sealed && v.problem(s.Problem).Stressable()
}

// A searchList holds the submissions that want a counterexample. One that drops
// off it, or is forgotten in a restart, is asked for again when its page is opened.
type searchList struct {
	mu     queue.Monitor
	ids    []int
	served bool // somebody searches
}

// ask reports whether there is anyone to search.
func (l *searchList) ask(id int) bool {
	const most = 200
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.Contains(l.ids, id) {
		l.ids = append(l.ids[max(0, len(l.ids)-most):], id)
	}
	l.mu.Wake()
	return l.served
}

// next waits for a submission, which stays listed until it is dropped. It returns 0 when ctx ends.
func (l *searchList) next(ctx context.Context) (id int) {
	l.mu.Await(ctx, func() bool {
		l.served, id = true, cmp.Or(l.ids...)
		return id != 0
	})
	return id
}

func (l *searchList) drop(id int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ids = slices.DeleteFunc(l.ids, func(listed int) bool { return listed == id })
}

// A SearchFunc looks for an input on which a job's submission fails.
type SearchFunc func(context.Context, queue.Job) (store.Search, error)

// SearchWhileIdle finds the counterexamples that are wanted, until ctx ends. It
// works only while nothing waits to be judged, and starts again what that cuts short.
func (c *Contest) SearchWhileIdle(ctx context.Context, search SearchFunc) {
	for id := c.searches.next(ctx); id != 0; id = c.searches.next(ctx) {
		idle, stop := c.queue.WhileIdle(ctx)
		err := c.searchFor(idle, id, search)
		// Any other trouble may have passed when it is next asked for.
		if err == nil || idle.Err() == nil {
			c.searches.drop(id)
		}
		stop()
	}
}

// searchFor keeps what a search finds. Where the problem is at fault, that is nothing.
func (c *Contest) searchFor(ctx context.Context, id int, search SearchFunc) error {
	var found store.Search
	job, err := c.job(id)
	if err == nil {
		defer job.Task.Close()
		found, err = search(ctx, job)
	}
	if err != nil && ctx.Err() != nil {
		return err
	} else if err != nil {
		c.Log.Warn("the search for a counterexample failed", "id", id, "error", err)
		if !errors.As(err, new(*jury.Error)) && !errors.As(err, new(*text.Fault)) {
			return err
		}
	}
	err = c.change(func(s *state) error {
		s.touch(s.submissions[id-1].Account)
		return c.store.RecordSearch(id, job.Attempt, found)
	})
	if err != nil {
		c.Log.Error("a counterexample could not be saved", "id", id, "error", err)
	}
	return nil
}
