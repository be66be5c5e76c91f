package queue

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"grader/judge"
)

// A Source hands out jobs. Whoever takes one must end it by just one of the other methods.
type Source interface {
	// Take waits for the next job whose task and language the caller can judge.
	Take(ctx context.Context, can func(task *judge.Task, language string) bool) (Job, error)
	// Record keeps the judgements, and ends the jobs whether or not that succeeds.
	Record(...Finished) error
	// Release lets a job be taken again at once.
	Release(Job)
	// Postpone lets a job that met the machine's trouble be taken again after a while.
	Postpone(Job)
}

// A Job is one attempt at judging a submission.
type Job struct {
	ID, Attempt int
	Problem     string      // its ID
	Task        *judge.Task // held open until the job ends
	Samples     int         // how many of the task's first tests are samples
	Submission  judge.Submission
	Taken       time.Time
	Postponed   int // how often so far
}

// A Finished job has its judgement.
type Finished struct {
	Job
	Judgement
}

// JudgeAll judges a source's jobs on this machine until ctx ends. Those in the
// absent languages are left to the workers.
func JudgeAll(ctx context.Context, jobs Source, cores int, absent []string, log *slog.Logger) {
	can := func(_ *judge.Task, language string) bool { return !slices.Contains(absent, language) }
	var group sync.WaitGroup
	// Submissions share the cores test by test. With one more of them than
	// cores, a slow one holds nobody up and no core idles while a result is saved.
	for range cores + 1 {
		group.Go(func() {
			for ctx.Err() == nil {
				job, err := jobs.Take(ctx, can)
				if err == nil {
					err = job.run(ctx, jobs, log)
				}
				if err != nil && ctx.Err() == nil {
					log.Error("judging is held up", "error", err)
					Pause(ctx)
				}
			}
		})
	}
	group.Wait()
}

// quietTries may fail, over half a minute, before a submission shows as JE and so tells the organiser why.
const quietTries = 5

func (job Job) run(ctx context.Context, jobs Source, log *slog.Logger) error {
	judgement, err := Judge(ctx, job.Task, job.Submission)
	switch {
	case ctx.Err() != nil:
		jobs.Release(job)
		return ctx.Err()
	case err != nil && job.Postponed < quietTries:
		jobs.Postpone(job)
		log.Warn("a submission will be tried again", "error", err)
		return nil
	case err != nil:
		judgement = HeldUp(err)
	}
	return jobs.Record(Finished{job, judgement})
}

// Pause waits a second, or until ctx ends, before something that failed is tried again.
func Pause(ctx context.Context) {
	select {
	case <-time.After(time.Second):
	case <-ctx.Done():
	}
}
