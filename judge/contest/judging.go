package contest

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"grader/judge"
	"grader/judge/contest/standings"
	"grader/judge/contest/store"
	"grader/judge/jury"
	"grader/judge/language"
	"grader/judge/verdict"
)

// A Job is one attempt at judging a submission. Whoever takes it must
// [Contest.Record] or [Contest.Release] it.
type Job struct {
	ID, Attempt int
	Problem     *Problem
	Submission  judge.Submission
	Taken       time.Time
}

// Take waits for the next job whose problem and language the caller can judge.
func (c *Contest) Take(ctx context.Context, can func(p *Problem, language string) bool) (Job, error) {
	for {
		id, err := c.queue.take(ctx, func(t ticket) bool { return can(c.current.Load().problem(t.problem), t.language) })
		if err != nil {
			return Job{}, err
		}
		job, err := c.job(id)
		if err == nil && c.current.Load().submissions[id-1].Waiting() {
			return job, nil
		}
		if c.Release(id); err != nil {
			return Job{}, err
		}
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

// Release ends a submission's job. If it still has no result, it can be taken again.
func (c *Contest) Release(id int) {
	held := c.current.Load().submissions[id-1]
	if held.Waiting() {
		c.queue.add(held.Submission)
	}
	c.queue.finish(held.Submission)
}

// postpone is Release for a job that met the machine's trouble: it waits a while before it can be taken.
func (c *Contest) postpone(id int) { c.queue.postpone(c.current.Load().submissions[id-1].Submission) }

// A Ruling is as much of a result as a contest keeps.
type Ruling struct {
	Outcome store.Outcome `json:"Outcome"`
	Report  store.Report  `json:"Report"`
	Retry   bool          `json:"Retry"` // it stands only until another attempt succeeds
}

// Rule judges a submission, here or on a worker. An error is a failure of the
// machine's, such as a full disk, which may pass.
func Rule(ctx context.Context, task *judge.Task, s judge.Submission) (Ruling, error) {
	result, err := task.Grade(ctx, s)
	if failure, ok := errors.AsType[*jury.Error](err); ok && ctx.Err() == nil {
		return Unjudged(err.Error() + "\n" + failure.Stderr), nil
	} else if err != nil {
		return Ruling{}, err
	}
	o := store.Outcome{Verdict: result.Verdict, Score: result.Score}
	r := store.Report{Message: result.Message, Subtasks: result.Subtasks, Failure: result.Failure()}
	for _, subtask := range result.Subtasks {
		o.Subtasks = append(o.Subtasks, subtask.Score)
	}
	for _, c := range result.Cases {
		o.CPU, o.Memory = max(o.CPU, c.CPU), max(o.Memory, c.Memory)
		r.Tests = append(r.Tests, store.Test{Name: c.Name, Verdict: c.Verdict, CPU: c.CPU, Memory: c.Memory})
	}
	return Ruling{Outcome: o, Report: r}, nil
}

// Unjudged is the ruling on a submission that could not be judged.
func Unjudged(why string) Ruling {
	return Ruling{Outcome: store.Outcome{Verdict: verdict.JE}, Report: store.Report{Message: why}}
}

// HeldUp is the ruling on a submission that a machine's trouble, which may pass, keeps from being judged.
func HeldUp(why string) Ruling {
	r := Unjudged(why)
	r.Retry = true
	return r
}

// A Finished job has its ruling.
type Finished struct {
	Job
	Ruling
}

// Record keeps each ruling whose attempt is current and has none yet, in one
// write, and releases the jobs whether or not that succeeds.
func (c *Contest) Record(jobs ...Finished) error {
	var kept []store.Result
	err := c.change(func(s *state) error {
		s.submissions = slices.Clone(s.submissions)
		for _, job := range jobs {
			judged := *s.submissions[job.ID-1]
			if judged.Attempt != job.Attempt || !judged.Waiting() {
				continue
			}
			job.Outcome.Began, job.Outcome.Ended = job.Taken, time.Now().Round(0)
			// Samples run first. They are told by their place, since a hidden test may have the same name.
			samples := job.Report.Tests[:min(len(job.Report.Tests), len(job.Problem.Examples))]
			job.Report.Sample = slices.ContainsFunc(samples, func(t store.Test) bool { return t.Verdict != verdict.AC })
			if job.Retry {
				judged.Attempt++
			}
			kept = append(kept, store.Result{
				ID: job.ID, Attempt: job.Attempt, Next: judged.Attempt, Outcome: job.Outcome, Report: job.Report,
			})
			judged.Judged, judged.Outcome, judged.Changed = job.Attempt, job.Outcome, s.revision
			s.submissions[job.ID-1] = &judged
			if judged.Counts {
				s.rerank(!s.Sealed && !s.freezes(&judged))
			}
			if !s.Sealed {
				s.touch(judged.Account)
			}
		}
		return c.store.Record(kept)
	})
	for _, job := range jobs {
		if job.Retry {
			c.postpone(job.ID)
		} else {
			c.Release(job.ID)
		}
	}
	if err != nil {
		return err
	}
	v := c.View(0)
	for _, r := range kept {
		if r.Outcome.Verdict == verdict.JE {
			c.log.Error("a submission could not be judged", "id", v.submissions[r.ID-1].Number, "error", r.Report.Message)
		} else if r.Attempt == 1 && !r.Report.Sample && v.teaches(v.submissions[r.ID-1].Submission) {
			c.hunts.ask(r.ID)
		}
	}
	return nil
}

// Judge judges on this machine, and hunts for counterexamples when there is
// nothing to judge, until ctx ends.
func (c *Contest) Judge(ctx context.Context) {
	absent := map[string]bool{} // these are left to the workers
	for _, l := range c.Languages {
		_, err := c.judge.Tool(ctx, l)
		absent[l.ID] = err != nil
	}
	var group sync.WaitGroup
	// Submissions share the cores test by test. With one more of them than
	// cores, a slow one holds nobody up and no core idles while a result is saved.
	for range c.judge.Jobs + 1 {
		group.Go(func() {
			for ctx.Err() == nil {
				if err := c.judgeNext(ctx, absent); err != nil && ctx.Err() == nil {
					c.log.Error("judging is held up", "error", err)
					Pause(ctx)
				}
			}
		})
	}
	c.hunt(ctx)
	group.Wait()
}

// quietTries may fail, over half a minute, before a submission shows as JE and so tells the organiser why.
const quietTries = 5

func (c *Contest) judgeNext(ctx context.Context, absent map[string]bool) error {
	job, err := c.Take(ctx, func(_ *Problem, id string) bool { return !absent[id] })
	if err != nil {
		return err
	}
	ruling, err := Rule(ctx, job.Problem.Task, job.Submission)
	if ctx.Err() != nil {
		c.Release(job.ID)
		return ctx.Err()
	} else if err != nil && c.queue.postponements(job.ID) < quietTries {
		c.postpone(job.ID)
		c.log.Warn("a submission will be tried again", "error", err)
		return nil
	} else if err != nil {
		ruling = HeldUp(err.Error())
	}
	return c.Record(Finished{job, ruling})
}

// Pause waits a second, or until ctx ends, before something that failed is tried again.
func Pause(ctx context.Context) {
	select {
	case <-time.After(time.Second):
	case <-ctx.Done():
	}
}
