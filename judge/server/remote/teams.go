package remote

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"grader/judge/contest"
)

// A team is the workers that share a queue. Its counts are guarded by the dispatcher's lock.
type team struct {
	name      string
	languages []string
	changed   chan struct{}
	stop      context.CancelFunc // of its supply; nil while it has none

	slots, out, sending int
}

func (t *team) wake() {
	select {
	case t.changed <- struct{}{}:
	default:
	}
}

// awaitRoom reports false if ctx ends first. Each slot has a job waiting, so that none idles during a write.
func (d *Dispatcher) awaitRoom(ctx context.Context, t *team) bool {
	for ctx.Err() == nil {
		d.mu.Lock()
		room := max(t.out, t.sending) < 2*t.slots
		d.mu.Unlock()
		if room {
			return true
		}
		select {
		case <-t.changed:
		case <-ctx.Done():
		}
	}
	return false
}

// watch polls the workers and looks after their teams, until ctx ends.
func (d *Dispatcher) watch(ctx context.Context, group *sync.WaitGroup) error {
	poll, stop, err := d.listen()
	if err != nil {
		return err
	}
	defer stop()
	group.Go(func() {
		for ; ctx.Err() == nil; contest.Pause(ctx) {
			poll()
		}
	})
	for shown := (Fleet{}); ctx.Err() == nil; {
		for _, t := range d.muster() {
			d.tend(ctx, t, group)
		}
		if now := d.Fleet(nil); now.Connected != shown.Connected || !slices.EqualFunc(now.Machines, shown.Machines, func(a, b Status) bool { return a.ID == b.ID }) {
			shown = now
			d.contest.Refresh()
		}
		select {
		case <-d.joined:
		case <-time.After(beat):
		case <-ctx.Done():
		}
	}
	return nil
}

// tend supplies a team while it has both workers and a queue, and takes back its jobs that are lost.
func (d *Dispatcher) tend(ctx context.Context, t *team, group *sync.WaitGroup) {
	stream, queue, err := d.link.queue(ctx, t.name)
	switch working := err == nil && t.slots > 0; {
	case working && t.stop == nil:
		var supplying context.Context
		supplying, t.stop = context.WithCancel(ctx)
		group.Go(func() { d.supply(supplying, t, group) })
	case !working && t.stop != nil:
		t.stop()
		t.stop = nil
	}
	if err != nil && ctx.Err() == nil {
		d.link.log.Warn("the workers' queue cannot be reached", "error", err)
	}
	for _, f := range d.unseen(t) {
		failure, tries := err, 0
		if err == nil && t.slots == 0 {
			if f.sequence <= queue.Delivered.Stream {
				tries = 1
			}
			stream.Purge(ctx, jetstream.WithPurgeSubject(f.subject))
			failure = jetstream.ErrMsgNotFound
		} else if err == nil {
			if _, failure = stream.GetLastMsgForSubject(ctx, f.subject); !errors.Is(failure, jetstream.ErrMsgNotFound) {
				err = failure // and the rest are not waited for in turn
			}
		}
		if failure == nil {
			f.seen = time.Now()
		} else if errors.Is(failure, jetstream.ErrMsgNotFound) || time.Since(f.seen) > patience {
			d.takeBack(f, tries)
		}
	}
}

// unseen lists a team's jobs that have not been seen in the stream for a while.
func (d *Dispatcher) unseen(t *team) (flights []*flight) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, f := range d.out {
		if f.team == t && f.sequence != 0 && time.Since(f.seen) > 2*beat {
			flights = append(flights, f)
		}
	}
	return flights
}

// queue returns the stream and a team's consumer of it, and makes whichever is missing.
func (l *Link) queue(ctx context.Context, team string) (jetstream.Stream, *jetstream.ConsumerInfo, error) {
	stream, err := l.js.Stream(ctx, jobStream)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = l.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: jobStream, Subjects: []string{jobSubjects + ">"}, Retention: jetstream.WorkQueuePolicy, MaxAge: keep, Replicas: l.replicas(),
		})
	}
	if err != nil {
		return nil, nil, err
	}
	queue, err := stream.Consumer(ctx, team)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		queue, err = stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: team, FilterSubject: jobSubjects + team + ".*", AckPolicy: jetstream.AckExplicitPolicy, AckWait: patience,
			MaxAckPending: -1, MaxWaiting: 1 << 16, InactiveThreshold: keep,
		})
	}
	if err != nil {
		return nil, nil, err
	}
	return stream, queue.CachedInfo(), nil
}
