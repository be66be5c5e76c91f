// Package queue decides what is judged next, and says what a judge must do.
// Start at [Queue] for the order, and at [Source], from which local and remote
// judges alike take a [Job] and to which they give its [Judgement].
package queue

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// A Queue gives each account a line and serves the lines in turn, one
// submission of each at a time, so that nobody can starve the others. It is
// safe for concurrent use.
type Queue struct {
	mu     Monitor
	lines  map[int]*line // by account; only those with work
	served map[int]int   // the turn that each account last had
	delays map[int]int   // how often each submission has been postponed
	turn   int
}

type line struct {
	waiting []Ticket
	judging int // the submission that is out, or 0
}

// A Ticket is a submission's place in the queue.
type Ticket struct {
	ID, Account       int
	Problem, Language string
	Priority          Priority
}

// A Priority comes before any account's turn.
type Priority int

// The priorities, from the highest.
const (
	Fresh Priority = iota
	OffTheBoard
	Rejudged
)

// New returns an empty queue.
func New() *Queue {
	return &Queue{lines: map[int]*line{}, served: map[int]int{}, delays: map[int]int{}}
}

// compare orders tickets by priority, then by whose turn it is, then by age.
func (q *Queue) compare(a, b Ticket) int {
	return cmp.Or(int(a.Priority-b.Priority), q.served[a.Account]-q.served[b.Account], a.ID-b.ID)
}

// Add puts a ticket in its account's line, unless it is there.
func (q *Queue) Add(t Ticket) {
	q.mu.Lock()
	defer q.mu.Unlock()
	l := cmp.Or(q.lines[t.Account], new(line))
	if i, found := slices.BinarySearchFunc(l.waiting, t, q.compare); !found {
		l.waiting = slices.Insert(l.waiting, i, t)
	}
	q.lines[t.Account] = l
	q.mu.Wake()
}

// Take waits for a ticket that fits. Its account gets no other turn until [Queue.Finish].
func (q *Queue) Take(ctx context.Context, fits func(Ticket) bool) (taken Ticket, err error) {
	err = q.mu.Await(ctx, func() bool {
		var best *line
		var place int
		for _, l := range q.lines {
			for i, t := range l.waiting {
				if l.judging != 0 || best != nil && q.compare(t, taken) > 0 {
					break
				} else if fits(t) {
					best, place, taken = l, i, t
					break
				}
			}
		}
		if best != nil {
			q.turn++
			q.served[taken.Account] = q.turn
			best.judging, best.waiting = taken.ID, slices.Delete(best.waiting, place, place+1)
		}
		return best != nil
	})
	return taken, err
}

// Finish ends a ticket's turn. Once it is judged, its postponements are forgotten.
func (q *Queue) Finish(t Ticket, judged bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if judged {
		delete(q.delays, t.ID)
	}
	if l := q.lines[t.Account]; l != nil && l.judging == t.ID {
		l.judging = 0
		if len(l.waiting) == 0 {
			delete(q.lines, t.Account)
		}
		q.mu.Wake()
	}
}

// Postpone finishes a ticket and adds it again later: after a second, and then
// after twice as long each time, up to about four minutes. Others go ahead meanwhile.
func (q *Queue) Postpone(t Ticket) {
	q.Finish(t, false)
	q.mu.Lock()
	defer q.mu.Unlock()
	time.AfterFunc(time.Second<<min(q.delays[t.ID], 8), func() { q.Add(t) })
	q.delays[t.ID]++
}

// Postponements counts those of a submission.
func (q *Queue) Postponements(id int) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.delays[id]
}

// Judging returns the ID of the account's submission that is out, or 0.
func (q *Queue) Judging(account int) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return cmp.Or(q.lines[account], new(line)).judging
}

// WhileIdle waits until there is no work, and returns a context that ends as soon as there is some.
func (q *Queue) WhileIdle(ctx context.Context) (context.Context, context.CancelFunc) {
	q.mu.Await(ctx, func() bool { return len(q.lines) == 0 })
	idle, cancel := context.WithCancel(ctx)
	go func() {
		q.mu.Await(idle, func() bool { return len(q.lines) > 0 })
		cancel()
	}()
	return idle, cancel
}
