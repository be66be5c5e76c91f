package contest

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"grader/judge/contest/store"
)

// A queue gives each account a line and serves the lines in turn, one
// submission of each at a time, so that nobody can starve the others. It holds
// nothing that the database does not.
type queue struct {
	mu      sync.Mutex
	lines   map[int]*line // by account; only those with work
	served  map[int]int   // kept for the accounts that have no line
	delays  map[int]int   // how often each submission has been postponed
	turn    int
	changed chan struct{} // closed at the next change
}

type line struct {
	waiting []ticket
	judging int // the submission that is out, or 0
	served  int // the turn that its account last had
}

type ticket struct {
	urgency           urgency
	id                int
	problem, language string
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
	t := ticket{id: s.ID, problem: s.Problem, language: s.Language}
	if s.Judged > 0 {
		t.urgency = rejudged
	} else if !s.Counts {
		t.urgency = offTheBoard
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.lines == nil {
		q.lines, q.served, q.delays = map[int]*line{}, map[int]int{}, map[int]int{}
	}
	l := cmp.Or(q.lines[s.Account], &line{served: q.served[s.Account]})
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

// take waits for a submission that fits. Its account gets no other turn until finish.
func (q *queue) take(ctx context.Context, fits func(ticket) bool) (id int, err error) {
	err = q.await(ctx, func() bool {
		var best *line
		var place int
		for _, l := range q.lines {
			for i, t := range l.waiting {
				if l.judging != 0 || best != nil &&
					cmp.Or(int(t.urgency-best.waiting[place].urgency), l.served-best.served, t.id-best.waiting[place].id) > 0 {
					break
				} else if fits(t) {
					best, place = l, i
					break
				}
			}
		}
		if best != nil {
			q.turn++
			id, best.served = best.waiting[place].id, q.turn
			best.judging, best.waiting = id, slices.Delete(best.waiting, place, place+1)
		}
		return best != nil
	})
	return id, err
}

// postpone finishes a submission and adds it again later: after a second, and
// then after twice as long each time, up to about four minutes. Others go ahead meanwhile.
func (q *queue) postpone(s store.Submission) {
	q.finish(s)
	q.mu.Lock()
	defer q.mu.Unlock()
	time.AfterFunc(time.Second<<min(q.delays[s.ID], 8), func() { q.add(s) })
	q.delays[s.ID]++
}

func (q *queue) postponements(id int) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.delays[id]
}

func (q *queue) finish(s store.Submission) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !s.Waiting() {
		delete(q.delays, s.ID)
	}
	if l := q.lines[s.Account]; l != nil && l.judging == s.ID {
		if l.judging = 0; len(l.waiting) == 0 {
			q.served[s.Account] = l.served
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
