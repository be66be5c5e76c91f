package remote

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nats.go/micro"

	"grader/judge/queue"
)

// A pool is the workers that share a queue. Its counts are guarded by the dispatcher's lock.
type pool struct {
	name      string
	languages []string
	stop      context.CancelFunc // of its supply; nil while it has none

	slots, out, sending int
}

// hasRoom allows each slot a job that waits, so that none idles during a write.
func (p *pool) hasRoom() bool { return max(p.out, p.sending) < 2*p.slots }

// watch polls the workers and looks after their pools, until ctx ends.
func (d *Dispatcher) watch(ctx context.Context, group *sync.WaitGroup) error {
	ping, _ := micro.ControlSubject(micro.PingVerb, service, "") // which fails only for another verb
	answers, err := d.link.conn.Subscribe(d.inbox("workers"), d.receiveProfile)
	if err != nil {
		return err
	}
	defer answers.Unsubscribe()
	group.Go(func() {
		for ; ctx.Err() == nil; queue.Pause(ctx) {
			d.link.conn.PublishRequest(ping, d.inbox("workers"), nil)
		}
	})
	same := func(a, b Machine) bool { return a.ID == b.ID }
	for shown := (Overview{}); ctx.Err() == nil; {
		d.closeBundles(false)
		for _, p := range d.countSlots() {
			d.maintain(ctx, p, group)
		}
		now := d.Overview(nil, nil)
		if now.Connected != shown.Connected || !slices.EqualFunc(now.Machines, shown.Machines, same) {
			shown = now
			d.changed()
		}
		select {
		case <-d.joined:
		case <-time.After(interval):
		case <-ctx.Done():
		}
	}
	return nil
}

// maintain supplies a pool while it has both workers and a queue, and takes back its jobs that are lost.
func (d *Dispatcher) maintain(ctx context.Context, p *pool, group *sync.WaitGroup) {
	stream, consumer, err := d.link.consumer(ctx, p.name)
	switch working := err == nil && p.slots > 0; {
	case working && p.stop == nil:
		var supplying context.Context
		supplying, p.stop = context.WithCancel(ctx)
		group.Go(func() { d.supply(supplying, p, group) })
	case !working && p.stop != nil:
		p.stop()
		p.stop = nil
	}
	if err != nil && ctx.Err() == nil {
		d.link.log.Warn("the workers' queue cannot be reached", "error", err)
	}
	for _, a := range d.unseen(p) {
		failure, tries := err, 0
		if err == nil && p.slots == 0 {
			if a.sequence <= consumer.Delivered.Stream {
				tries = 1
			}
			stream.Purge(ctx, jetstream.WithPurgeSubject(a.subject))
			failure = jetstream.ErrMsgNotFound
		} else if err == nil {
			_, failure = stream.GetLastMsgForSubject(ctx, a.subject)
			if !errors.Is(failure, jetstream.ErrMsgNotFound) {
				err = failure // and the rest are not waited for in turn
			}
		}
		if failure == nil {
			a.seen = time.Now()
		} else if errors.Is(failure, jetstream.ErrMsgNotFound) || time.Since(a.seen) > timeout {
			d.takeBack(a, tries)
		}
	}
}

// unseen lists a pool's jobs that have not been seen in the stream for a while.
func (d *Dispatcher) unseen(p *pool) (assignments []*assignment) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, a := range d.out {
		if a.pool == p && a.sequence != 0 && time.Since(a.seen) > 2*interval {
			assignments = append(assignments, a)
		}
	}
	return assignments
}

// consumer returns the stream and a pool's consumer of it, and makes whichever is missing.
func (l *Link) consumer(ctx context.Context, pool string) (jetstream.Stream, *jetstream.ConsumerInfo, error) {
	stream, err := l.js.Stream(ctx, jobStream)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = l.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: jobStream, Subjects: []string{jobSubjects + ">"}, Retention: jetstream.WorkQueuePolicy,
			MaxAge: retention, Replicas: l.replicas(),
		})
	}
	if err != nil {
		return nil, nil, err
	}
	consumer, err := stream.Consumer(ctx, pool)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		consumer, err = stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: pool, FilterSubject: jobSubjects + pool + ".*",
			AckPolicy: jetstream.AckExplicitPolicy, AckWait: timeout,
			MaxAckPending: -1, MaxWaiting: 1 << 16, InactiveThreshold: retention,
		})
	}
	if err != nil {
		return nil, nil, err
	}
	return stream, consumer.CachedInfo(), nil
}
