package contest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"grader/judge"
	"grader/judge/contest/standings"
	"grader/judge/contest/store"
	"grader/judge/language"
)

// A Job is one attempt at judging a submission. Whoever takes it must
// [Contest.Record] or [Contest.Release] it.
type Job struct {
	ID, Attempt int
	Problem     *Problem
	Submission  judge.Submission
	Taken       time.Time
}

// Take waits for the next job.
func (c *Contest) Take(ctx context.Context) (Job, error) {
	for {
		id, err := c.queue.take(ctx)
		if err != nil {
			return Job{}, err
		}
		job, err := c.job(id)
		if err != nil {
			c.Release(job)
			return Job{}, err
		}
		if held := c.current.Load().submissions[id-1]; !held.Waiting() {
			c.queue.finish(held.Submission)
			continue
		}
		return job, nil
	}
}

func (c *Contest) job(id int) (job Job, err error) {
	s := c.current.Load()
	held := s.submissions[id-1]
	job = Job{ID: id, Attempt: held.Attempt, Problem: s.problem(held.Problem), Taken: time.Now().Round(0)}
	job.Submission.Source = language.Source{Name: held.File, Language: held.Language}
	if c.Settings.Rules == standings.ICPC {
		job.Submission.Depth = judge.UntilFailure
	}
	job.Submission.Text, err = c.store.Source(id)
	return job, err
}

// Release hands a job back, to be taken again.
func (c *Contest) Release(job Job) {
	held := c.current.Load().submissions[job.ID-1]
	if held.Waiting() {
		c.queue.add(held.Submission)
	}
	c.queue.finish(held.Submission)
}

var errStale = errors.New("the attempt is not current")

// Record keeps a job's result if its attempt is current and has none yet. A job
// whose result cannot be saved is released.
func (c *Contest) Record(job Job, result judge.Result) (kept bool, err error) {
	defer c.Release(job)
	outcome, report := summarise(job, result)
	err = c.change(func(s *state) error {
		if kept, err = c.store.Record(job.ID, job.Attempt, outcome, report); !kept {
			return cmp.Or(err, errStale)
		}
		judged := *s.submissions[job.ID-1]
		judged.Judged, judged.Outcome, judged.Changed = job.Attempt, outcome, s.revision
		s.submissions = slices.Clone(s.submissions)
		s.submissions[job.ID-1] = &judged
		if judged.Counts {
			s.rerank(!s.Sealed && !s.freezes(&judged))
		}
		if !s.Sealed {
			s.touch(judged.Account)
		}
		return nil
	})
	if errors.Is(err, errStale) {
		return false, nil
	}
	if v := c.View(0); kept && job.Attempt == 1 && !report.Sample && v.teaches(v.submissions[job.ID-1].Submission) {
		c.hunts.ask(job.ID)
	}
	return kept, err
}

func summarise(job Job, result judge.Result) (store.Outcome, store.Report) {
	o := store.Outcome{Verdict: result.Verdict, Score: result.Score, Began: job.Taken, Ended: time.Now().Round(0)}
	r := store.Report{Message: result.Message, Subtasks: result.Subtasks, Failure: result.Failure()}
	r.Sample = r.Failure != nil && slices.Contains(job.Problem.samples, r.Failure.Name)
	for _, subtask := range result.Subtasks {
		o.Subtasks = append(o.Subtasks, subtask.Score)
	}
	for _, c := range result.Cases {
		o.CPU, o.Memory = max(o.CPU, c.CPU), max(o.Memory, c.Memory)
		r.Tests = append(r.Tests, store.Test{Name: c.Name, Verdict: c.Verdict, CPU: c.CPU, Memory: c.Memory})
	}
	return o, r
}

// Judge judges on this machine, and hunts for counterexamples when there is
// nothing to judge, until ctx ends.
func (c *Contest) Judge(ctx context.Context) {
	var group sync.WaitGroup
	// Submissions share the cores test by test. With one more of them than
	// cores, a slow one holds nobody up and no core idles while a result is saved.
	for range c.judge.Jobs + 1 {
		group.Go(func() {
			for ctx.Err() == nil {
				if err := c.judgeNext(ctx); err != nil && ctx.Err() == nil {
					c.log.Error("judging is held up", "error", err)
					pause(ctx)
				}
			}
		})
	}
	c.hunt(ctx)
	group.Wait()
}

func (c *Contest) judgeNext(ctx context.Context) error {
	job, err := c.Take(ctx)
	if err != nil {
		return err
	}
	result, err := job.Problem.Jury.Grade(ctx, job.Submission)
	// A failure of the machine's, such as a full disk, may pass.
	for tries := 1; err != nil && !isJuryError(err) && tries < 3; tries++ {
		pause(ctx)
		result, err = job.Problem.Jury.Grade(ctx, job.Submission)
	}
	if ctx.Err() != nil {
		c.Release(job)
		return ctx.Err()
	} else if err != nil {
		c.log.Error("a submission could not be judged", "id", job.ID, "error", err)
		result = judge.Result{Verdict: judge.JE, Message: err.Error()}
		if failure, ok := errors.AsType[*judge.JuryError](err); ok {
			result.Message += "\n" + failure.Stderr
		}
	}
	_, err = c.Record(job, result)
	return err
}

func isJuryError(err error) bool {
	_, ok := errors.AsType[*judge.JuryError](err)
	return ok
}

func pause(ctx context.Context) {
	select {
	case <-time.After(time.Second):
	case <-ctx.Done():
	}
}
