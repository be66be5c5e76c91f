package contest

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"grader/judge/contest/store"
)

// A queue gives each account a line and serves the lines in turn, one
// submission of each at a time, so that nobody can starve the others. It holds
// nothing that the database does not.
type queue struct {
	mu      sync.Mutex
	lines   map[int]*line // by account; only those with work
	served  map[int]int   // by account, the turn that it last had
	turn    int
	changed chan struct{} // closed at the next change
}

type line struct {
	waiting []ticket
	judging int // the submission that is out, or 0
}

type ticket struct {
	urgency urgency
	id      int
}

type urgency int

const (
	fresh urgency = iota
	offTheBoard
	rejudged
)

func (t ticket) compare(other ticket) int {
	return cmp.Or(cmp.Compare(t.urgency, other.urgency), t.id-other.id)
}

func (q *queue) add(s store.Submission) {
	t := ticket{id: s.ID}
	if s.Judged > 0 {
		t.urgency = rejudged
	} else if !s.Counts {
		t.urgency = offTheBoard
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.lines == nil {
		q.lines, q.served = map[int]*line{}, map[int]int{}
	}
	l := cmp.Or(q.lines[s.Account], &line{})
	if i, found := slices.BinarySearchFunc(l.waiting, t, ticket.compare); !found {
		l.waiting = slices.Insert(l.waiting, i, t)
	}
	q.lines[s.Account] = l
	q.wake()
}

func (q *queue) wake() {
	if q.changed != nil {
		close(q.changed)
		q.changed = nil
	}
}

// await returns once ready, which is called with the lock held, is true.
func (q *queue) await(ctx context.Context, ready func() bool) error {
	for ctx.Err() == nil {
		q.mu.Lock()
		done := ready()
		if q.changed == nil {
			q.changed = make(chan struct{})
		}
		changed := q.changed
		q.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// take waits for a submission. Its account gets no other turn until finish.
func (q *queue) take(ctx context.Context) (id int, err error) {
	err = q.await(ctx, func() bool {
		var best *line
		var bestAccount int
		for account, l := range q.lines {
			if l.judging == 0 && (best == nil || cmp.Or(
				cmp.Compare(l.waiting[0].urgency, best.waiting[0].urgency),
				q.served[account]-q.served[bestAccount],
				l.waiting[0].id-best.waiting[0].id) < 0) {
				best, bestAccount = l, account
			}
		}
		if best != nil {
			q.turn++
			id, q.served[bestAccount] = best.waiting[0].id, q.turn
			best.judging, best.waiting = id, best.waiting[1:]
		}
		return best != nil
	})
	return id, err
}

func (q *queue) finish(s store.Submission) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if l := q.lines[s.Account]; l != nil && l.judging == s.ID {
		if l.judging = 0; len(l.waiting) == 0 {
			delete(q.lines, s.Account)
		}
		q.wake()
	}
}

// whileIdle waits until there is no work, and returns a context that ends as soon as there is some.
func (q *queue) whileIdle(ctx context.Context) (context.Context, context.CancelFunc) {
	q.await(ctx, func() bool { return len(q.lines) == 0 })
	idle, cancel := context.WithCancel(ctx)
	go func() {
		q.await(idle, func() bool { return len(q.lines) > 0 })
		cancel()
	}()
	return idle, cancel
}

// Judging reports to the organiser whether a submission has been handed out.
func (v View) Judging(s Submission) bool {
	q := &v.contest.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	return v.Organiser() && q.lines[s.Account] != nil && q.lines[s.Account].judging == s.ID
}
