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
	"grader/judge/contest"
	"grader/judge/text"
)

// A Dispatcher hands a contest's jobs to workers, and records their rulings.
type Dispatcher struct {
	link    *Link
	contest *contest.Contest
	judge   *judge.Judge
	own     Profile
	run     string // sets this process's jobs and replies apart from an earlier one's

	joined chan struct{} // signals a new worker

	packing sync.Mutex
	parcels map[int]*parcel // by the problem's index

	mu      sync.Mutex
	workers map[string]*Status // by ID
	teams   map[string]*team
	out     map[attempt]*flight
	lost    map[attempt]int // tries, for the jobs that were taken back
}

// A flight is a job that has been given to a team.
type flight struct {
	contest.Job
	team     *team
	subject  string
	sequence uint64    // in the stream; 0 until it is there
	seen     time.Time // when it was last known to be there
}

// NewDispatcher returns the dispatcher of a server. Its profile has a calibration if it judges too.
func NewDispatcher(link *Link, c *contest.Contest, j *judge.Judge, own Profile) (*Dispatcher, error) {
	// A source travels as base64, beside its language's definition.
	if most := text.Size(link.conn.MaxPayload()*3/4) - 32*text.KiB; c.Settings.SourceLimit > most {
		return nil, text.Faultf("contest.source_limit is above the %v that this NATS can carry", most).WithHint("lower it, or raise max_payload in NATS")
	}
	link.log.Info("dispatching", "version", own.Version)
	return &Dispatcher{
		link: link, contest: c, judge: j, own: own, run: rand.Text(), joined: make(chan struct{}, 1), parcels: map[int]*parcel{},
		workers: map[string]*Status{}, teams: map[string]*team{}, out: map[attempt]*flight{}, lost: map[attempt]int{},
	}, nil
}

// Run dispatches until ctx ends. It outlasts any failure of NATS.
func (d *Dispatcher) Run(ctx context.Context) error {
	ctx, refusal := d.link.while(ctx)
	var group sync.WaitGroup
	replies := make(chan *nats.Msg, 1<<16)
	answers, err := d.link.conn.ChanSubscribe(d.inbox("rulings"), replies)
	if err == nil {
		defer answers.Unsubscribe()
		group.Go(func() { d.record(ctx, replies) })
		err = d.watch(ctx, &group)
	}
	err = errors.Join(err, refusal())
	group.Wait()
	return err
}

func (d *Dispatcher) inbox(name string) string { return "grader." + name + "." + d.run }

// supply gives a team jobs while it has room for them.
func (d *Dispatcher) supply(ctx context.Context, t *team, group *sync.WaitGroup) {
	can := func(p *contest.Problem, language string) bool { return d.fits(t.languages, p, language) }
	for d.awaitRoom(ctx, t) {
		job, err := d.contest.Take(ctx, can)
		if err != nil {
			d.complain(ctx, err)
			continue
		}
		key := attempt{job.ID, job.Attempt}
		f := &flight{Job: job, team: t, subject: fmt.Sprintf("%s%s.%s-%d-%d", jobSubjects, t.name, d.run, job.ID, job.Attempt)}
		d.mu.Lock()
		d.out[key] = f
		t.out++
		t.sending++
		tries := d.lost[key]
		d.mu.Unlock()
		group.Go(func() {
			sequence, err := d.publish(ctx, f, tries)
			if err != nil {
				d.takeBack(f, 0)
				d.complain(ctx, err)
			}
			d.mu.Lock()
			defer d.mu.Unlock()
			f.sequence, f.seen = sequence, time.Now()
			t.sending--
			t.wake()
		})
	}
}

func (d *Dispatcher) complain(ctx context.Context, err error) {
	if ctx.Err() == nil {
		d.link.log.Warn("dispatching is held up", "error", err)
		contest.Pause(ctx)
	}
}

// fits reports whether those languages are enough for a submission and for its problem's own programs.
func (d *Dispatcher) fits(languages []string, p *contest.Problem, id string) bool {
	table := d.judge.Languages
	return table[id] != nil && slices.Contains(languages, table.Base(table[id]).ID) &&
		!slices.ContainsFunc(d.parcel(p).needs, func(need string) bool { return !slices.Contains(languages, need) })
}

func (d *Dispatcher) publish(ctx context.Context, f *flight, tries int) (sequence uint64, err error) {
	hash, err := d.parcel(f.Problem).send(ctx, d.link)
	if err != nil {
		return 0, fmt.Errorf("sending %s: %w", f.Problem.ID, err)
	}
	table, s := d.judge.Languages, f.Submission
	data, err := json.Marshal(Order{
		attempt: attempt{f.ID, f.Attempt}, ReplyTo: d.inbox("rulings"), Tries: tries,
		Problem: f.Problem.Name, Hash: hash, Seed: f.Problem.Task.Seed,
		Language: table[s.Language], Base: table.Base(table[s.Language]).ID, File: s.Name, Source: s.Text, Depth: s.Depth,
	})
	if err != nil {
		return 0, err
	}
	ack, err := d.link.js.Publish(ctx, f.subject, data)
	if err != nil {
		return 0, err
	}
	return ack.Sequence, nil
}

// land reports whether a flight was still out. The lock must be held.
func (d *Dispatcher) land(f *flight) bool {
	if f == nil || d.out[attempt{f.ID, f.Attempt}] != f {
		return false
	}
	delete(d.out, attempt{f.ID, f.Attempt})
	f.team.out--
	f.team.wake()
	return true
}

// takeBack returns a job to the contest, and counts the tries that it lost.
func (d *Dispatcher) takeBack(f *flight, tries int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.land(f) {
		if tries > 0 {
			d.lost[attempt{f.ID, f.Attempt}] += tries
		}
		d.contest.Release(f.ID)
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
		var finished []contest.Finished
		for _, msg := range batch {
			if f, ruling := d.receive(msg); f != nil && ruling != nil {
				finished = append(finished, contest.Finished{Job: f.Job, Ruling: *ruling})
			} else if f != nil {
				d.contest.Release(f.ID)
			}
		}
		if len(finished) > 0 {
			if err := d.contest.Record(finished...); err != nil {
				d.complain(ctx, err)
			}
		}
		for _, msg := range batch {
			msg.Respond(nil)
		}
	}
}

// receive lands the flight that a reply is for. There is none for a late or repeated one.
func (d *Dispatcher) receive(msg *nats.Msg) (*flight, *contest.Ruling) {
	var r reply
	if err := json.Unmarshal(msg.Data, &r); err != nil {
		r.Ruling = new(contest.Unjudged("the worker's reply cannot be read: " + err.Error()))
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	f := d.out[r.attempt]
	if !d.land(f) {
		return nil, nil
	}
	if r.Ruling != nil {
		delete(d.lost, r.attempt)
		if w := d.workers[r.Worker]; w != nil {
			w.Judged++
		}
	}
	return f, r.Ruling
}
