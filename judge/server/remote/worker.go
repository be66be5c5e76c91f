package remote

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nats.go/micro"

	"grader/judge/queue"
)

// A Worker judges for whichever servers use its NATS.
type Worker struct {
	Link    *Link
	Profile Profile
	Grace   time.Duration // for its jobs to finish, once it is told to stop

	// Judge judges a request. Its error is the machine's fault, not the submission's.
	Judge func(context.Context, *Request) (queue.Judgement, error)

	failed atomic.Bool // since it last asked for a job
}

// Run takes jobs until ctx ends, and returns once each is finished or handed back.
func (w *Worker) Run(ctx context.Context) error {
	ctx, refusal := w.Link.while(ctx)
	w.Profile.ID = rand.Text()
	profile, err := json.Marshal(w.Profile)
	if err != nil {
		return err
	}
	config := micro.Config{Name: service, Version: "1.0.0", Metadata: map[string]string{"profile": string(profile)}}
	listing, err := micro.AddService(w.Link.conn, config)
	if err != nil {
		return err
	}
	defer listing.Stop()

	working, abandon := context.WithCancel(w.Link.open)
	defer abandon()
	context.AfterFunc(ctx, func() { time.AfterFunc(w.Grace, abandon) })
	var jobs sync.WaitGroup
	slots := make(chan struct{}, w.Profile.Slots)
	for consumer := w.join(ctx); ctx.Err() == nil; {
		slots <- struct{}{}
		j := w.next(ctx, consumer)
		if j == nil {
			<-slots
			continue
		}
		judged := make(chan struct{})
		jobs.Go(func() { j.run(working, func() { <-slots; close(judged) }) })
		if j.Tries > 0 {
			<-judged // it may be what killed a worker, so it takes no more jobs with it
		}
	}
	jobs.Wait()
	return refusal()
}

// join waits until a server has made the queue of the worker's pool.
func (w *Worker) join(ctx context.Context) jetstream.Consumer {
	for tries := 1; ctx.Err() == nil; tries++ {
		consumer, err := w.Link.js.Consumer(ctx, jobStream, w.Profile.pool())
		if err == nil {
			w.Link.log.Info("taking work")
			return consumer
		} else if tries == 30 {
			w.Link.log.Warn("waiting for a server; work from any other version is refused",
				"version", w.Profile.Version)
		}
		time.Sleep(interval / 10)
	}
	return nil
}

// next waits an interval at most for a job. That wait is never cut short,
// since a job already on its way would count as lost.
func (w *Worker) next(ctx context.Context, consumer jetstream.Consumer) *job {
	if w.failed.Swap(false) {
		// A broken machine is always free, and would spend all of a job's tries before a sound one asked.
		select {
		case <-time.After(timeout):
		case <-ctx.Done():
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	msg, err := consumer.Next(jetstream.FetchMaxWait(interval))
	if err != nil {
		if !errors.Is(err, nats.ErrTimeout) {
			time.Sleep(interval / 4)
		}
		return nil
	}
	j := &job{Worker: w, msg: msg}
	delivery, err := msg.Metadata()
	if err = errors.Join(err, json.Unmarshal(msg.Data(), &j.Request)); err != nil || j.Language == nil {
		w.Link.log.Error("a job cannot be read", "error", err)
		msg.Term()
		return nil
	}
	j.Tries += int(delivery.NumDelivered) - 1
	return j
}

// A job is a request in a worker's hands.
type job struct {
	*Worker
	Request
	msg jetstream.Msg

	mu     sync.Mutex
	alive  time.Time // when the worker last saw itself run
	lapsed bool
}

// run calls judged as soon as the cores are free, before the reply is sent.
func (j *job) run(ctx context.Context, judged func()) {
	log := j.Link.log.With("id", j.ID, "attempt", j.Attempt)
	defer j.reportProgress()()
	judgement, err := queue.Unjudged(fmt.Errorf("%d workers were lost while they judged it", j.Tries)), error(nil)
	if j.Tries < maxTries {
		judgement, err = j.Judge(ctx, &j.Request)
	}
	if err != nil && ctx.Err() == nil {
		log.Warn("a submission could not be judged here", "error", err)
		j.failed.Store(true)
	}
	judged()
	r := reply{attempt: j.attempt, Worker: j.Profile.ID, Judgement: &judgement}
	switch {
	case j.wasSuspended():
		log.Warn("the worker was suspended, so its timings are void")
		r.Judgement = nil
	case err != nil && (ctx.Err() != nil || errors.Is(err, errUnfetched)):
		r.Judgement = nil
	case err != nil && j.Tries+1 < maxTries:
		j.msg.Nak()
		return
	case err != nil:
		judgement = queue.HeldUp(fmt.Errorf("on the worker %s: %w", j.Profile.Name, err))
	}
	if err := j.answer(ctx, r); err != nil {
		log.Warn("the server does not answer", "error", err)
	} else if r.Judgement == nil {
		log.Info("handed back")
	} else {
		log.Info("judged", "verdict", judgement.Outcome.Verdict)
	}
	// Even unanswered: a server that is still there will miss the job, and send it again.
	j.msg.Ack()
}

// reportProgress does so each interval, until the function that it returns is called.
func (j *job) reportProgress() (stop func()) {
	j.alive = time.Now().Round(0)
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		for queue.Pause(ctx); ctx.Err() == nil; queue.Pause(ctx) {
			j.wasSuspended()
			j.msg.InProgress()
		}
	}()
	return stop
}

// wasSuspended reports whether the process has ever stood still during the job. It
// reads the wall clock, which goes on while a laptop sleeps.
func (j *job) wasSuspended() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	now := time.Now().Round(0)
	j.alive, j.lapsed = now, j.lapsed || now.Sub(j.alive) > 3*interval
	return j.lapsed
}

// answer returns nil once the server has dealt with the reply.
func (j *job) answer(ctx context.Context, r reply) error {
	data, err := json.Marshal(r)
	if r.Judgement != nil && int64(len(data)) > j.Link.conn.MaxPayload() {
		r.Judgement.Report.Tests = nil // the time and memory of each of many thousands
		data, err = json.Marshal(r)
	}
	if err != nil {
		return err
	}
	for deadline := time.Now().Add(2 * timeout); ; time.Sleep(interval / 4) {
		_, err = j.Link.conn.Request(j.ReplyTo, data, 2*interval)
		if err == nil || ctx.Err() != nil || time.Now().After(deadline) {
			return err
		}
	}
}
