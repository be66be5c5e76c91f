package remote

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"grader/judge"
	"grader/judge/queue"
)

// A Dispatcher hands a contest's jobs to workers, and records their judgements.
type Dispatcher struct {
	link    *Link
	jobs    queue.Source
	changed func()
	own     Profile
	run     string // sets this process's jobs and replies apart from an earlier one's

	joined  chan struct{} // signals a new worker
	bundles sync.Map      // of *bundle by *judge.Task

	mu      queue.Monitor
	workers map[string]*Machine // by ID
	pools   map[string]*pool
	out     map[attempt]*assignment
	lost    map[attempt]int // tries, for the jobs that were taken back
}

// An assignment is a job that has been given to a pool.
type assignment struct {
	queue.Job
	key      attempt
	pool     *pool
	subject  string
	sequence uint64    // in the stream; 0 until it is there
	seen     time.Time // when it was last known to be there
}

// NewDispatcher returns the dispatcher of a server, whose profile has slots if
// it judges too. It calls changed when machines come or go.
func NewDispatcher(link *Link, jobs queue.Source, own Profile, changed func()) *Dispatcher {
	link.log.Info("dispatching", "version", own.Version)
	return &Dispatcher{
		link: link, jobs: jobs, own: own, changed: changed, run: rand.Text(), joined: make(chan struct{}, 1),
		workers: map[string]*Machine{}, pools: map[string]*pool{},
		out: map[attempt]*assignment{}, lost: map[attempt]int{},
	}
}

// Run dispatches until ctx ends. It outlasts any failure of NATS.
func (d *Dispatcher) Run(ctx context.Context) error {
	ctx, refusal := d.link.while(ctx)
	var group sync.WaitGroup
	replies := make(chan *nats.Msg, 1<<16)
	answers, err := d.link.conn.ChanSubscribe(d.inbox("judgements"), replies)
	if err == nil {
		defer answers.Unsubscribe()
		group.Go(func() { d.record(ctx, replies) })
		err = d.watch(ctx, &group)
	}
	err = errors.Join(err, refusal())
	group.Wait()
	for _, a := range d.out {
		d.takeBack(a, 0)
	}
	d.closeBundles(true)
	return err
}

func (d *Dispatcher) inbox(name string) string { return "grader." + name + "." + d.run }

// supply gives a pool jobs while it has room for them.
func (d *Dispatcher) supply(ctx context.Context, p *pool, group *sync.WaitGroup) {
	can := func(task *judge.Task, language string) bool { return d.fits(p.languages, task, language) }
	for d.mu.Await(ctx, p.hasRoom) == nil {
		job, err := d.jobs.Take(ctx, can)
		if err != nil {
			d.complain(ctx, err)
			continue
		}
		a := &assignment{Job: job, key: attempt{job.ID, job.Attempt}, pool: p}
		a.subject = fmt.Sprintf("%s%s.%s-%d-%d", jobSubjects, p.name, d.run, job.ID, job.Attempt)
		d.mu.Lock()
		d.out[a.key] = a
		p.out++
		p.sending++
		tries := d.lost[a.key]
		d.mu.Unlock()
		group.Go(func() {
			sequence, err := d.publish(ctx, a, tries)
			if err != nil {
				d.takeBack(a, 0)
				d.complain(ctx, err)
			}
			d.mu.Lock()
			defer d.mu.Unlock()
			a.sequence, a.seen = sequence, time.Now()
			p.sending--
			d.mu.Wake()
		})
	}
}

func (d *Dispatcher) complain(ctx context.Context, err error) {
	if ctx.Err() == nil {
		d.link.log.Warn("dispatching is held up", "error", err)
		queue.Pause(ctx)
	}
}

// fits reports whether those languages are enough for a submission and for its problem's own programs.
func (d *Dispatcher) fits(languages []string, task *judge.Task, id string) bool {
	table := task.Languages
	lacks := func(need string) bool { return !slices.Contains(languages, need) }
	return table[id] != nil && !lacks(table.Base(table[id]).ID) && !slices.ContainsFunc(d.bundle(task).needs, lacks)
}

func (d *Dispatcher) publish(ctx context.Context, a *assignment, tries int) (sequence uint64, err error) {
	hash, err := d.bundle(a.Task).send(ctx, d.link)
	if err != nil {
		return 0, fmt.Errorf("sending %s: %w", a.Problem, err)
	}
	table, s := a.Task.Languages, a.Submission
	data, err := json.Marshal(Request{
		attempt: a.key, ReplyTo: d.inbox("judgements"), Tries: tries,
		Problem: a.Task.Problem.Name, Hash: hash, Seed: a.Task.Seed,
		Language: table[s.Language], Base: table.Base(table[s.Language]).ID,
		File: s.Name, Source: s.Text, Depth: s.Depth,
	})
	if err != nil {
		return 0, err
	}
	ack, err := d.link.js.Publish(ctx, a.subject, data)
	if err != nil {
		return 0, err
	}
	return ack.Sequence, nil
}

// unassign reports whether an assignment was still out. The lock must be held.
func (d *Dispatcher) unassign(a *assignment) bool {
	if a == nil || d.out[a.key] != a {
		return false
	}
	delete(d.out, a.key)
	a.pool.out--
	d.mu.Wake()
	return true
}

// takeBack returns a job to the contest, and counts the tries that it lost.
func (d *Dispatcher) takeBack(a *assignment, tries int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.unassign(a) {
		if tries > 0 {
			d.lost[a.key] += tries
		}
		d.jobs.Release(a.Job)
	}
}

// record saves all the replies that have come during one write with the next.
func (d *Dispatcher) record(ctx context.Context, replies chan *nats.Msg) {
	for {
		var batch []*nats.Msg
		select {
		case <-ctx.Done():
			return
		case msg := <-replies:
			for batch = append(batch, msg); len(replies) > 0; {
				batch = append(batch, <-replies)
			}
		}
		var finished []queue.Finished
		for _, msg := range batch {
			if job, ok := d.receive(msg); ok {
				finished = append(finished, job)
			}
		}
		if len(finished) > 0 {
			if err := d.jobs.Record(finished...); err != nil {
				d.complain(ctx, err)
			}
		}
		for _, msg := range batch {
			msg.Respond(nil)
		}
	}
}

// receive returns the job that a reply finishes. There is none for a late or
// repeated reply, or for one that hands its job back.
func (d *Dispatcher) receive(msg *nats.Msg) (_ queue.Finished, ok bool) {
	var r reply
	if err := json.Unmarshal(msg.Data, &r); err != nil {
		r.Judgement = new(queue.Unjudged(fmt.Errorf("the worker's reply cannot be read: %w", err)))
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	a := d.out[r.attempt]
	if !d.unassign(a) {
		return queue.Finished{}, false
	} else if r.Judgement == nil {
		d.jobs.Release(a.Job)
		return queue.Finished{}, false
	}
	delete(d.lost, r.attempt)
	if w := d.workers[r.Worker]; w != nil {
		w.Judged++
	}
	return queue.Finished{Job: a.Job, Judgement: *r.Judgement}, true
}
