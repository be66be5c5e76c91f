package contest

import (
	"context"
	"slices"
	"time"

	"grader/judge"
	"grader/judge/contest/standings"
	"grader/judge/contest/store"
	"grader/judge/language"
	"grader/judge/queue"
	"grader/judge/verdict"
)

func ticket(s store.Submission) queue.Ticket {
	t := queue.Ticket{ID: s.ID, Account: s.Account, Problem: s.Problem, Language: s.Language}
	if s.Judged > 0 {
		t.Priority = queue.Rejudged
	} else if !s.Counts {
		t.Priority = queue.OffTheBoard
	}
	return t
}

// submission returns one as it now stands.
func (c *Contest) submission(id int) *store.Submission {
	return &c.current.Load().submissions[id-1].Submission
}

// Take is that of [queue.Source].
func (c *Contest) Take(ctx context.Context, can func(*judge.Task, string) bool) (queue.Job, error) {
	fits := func(t queue.Ticket) bool { return can(c.current.Load().problem(t.Problem).Task, t.Language) }
	for {
		t, err := c.queue.Take(ctx, fits)
		if err != nil {
			return queue.Job{}, err
		}
		job, err := c.job(t.ID)
		if err != nil {
			c.endTurn(t.ID)
			return queue.Job{}, err
		} else if c.submission(t.ID).Waiting() {
			return job, nil
		}
		c.Release(job)
	}
}

// job returns a submission's current attempt, whose task the caller must close.
func (c *Contest) job(id int) (queue.Job, error) {
	code, err := c.store.Source(id)
	if err != nil {
		return queue.Job{}, err
	}
	s := c.current.Load()
	held := s.submissions[id-1]
	p := s.problem(held.Problem)
	if !p.Task.Hold() {
		return c.job(id) // a rejudge has just replaced it; a closed contest would have had no source
	}
	job := queue.Job{
		ID: id, Attempt: held.Attempt, Problem: p.ID, Task: p.Task, Samples: len(p.Examples),
		Taken: time.Now().Round(0), Postponed: c.queue.Postponements(id),
	}
	job.Submission.Source = language.Source{Name: held.File, Language: held.Language, Text: code}
	if c.Settings.Rules == standings.ICPC {
		job.Submission.Depth = judge.UntilFailure
	}
	return job, nil
}

// Release is that of [queue.Source].
func (c *Contest) Release(job queue.Job) {
	c.endTurn(job.ID)
	job.Task.Close()
}

// endTurn queues a submission again if it still has no result.
func (c *Contest) endTurn(id int) {
	s := c.submission(id)
	if s.Waiting() {
		c.queue.Add(ticket(*s))
	}
	c.queue.Finish(ticket(*s), !s.Waiting())
}

// Postpone is that of [queue.Source].
func (c *Contest) Postpone(job queue.Job) {
	c.queue.Postpone(ticket(*c.submission(job.ID)))
	job.Task.Close()
}

// Record keeps each judgement whose attempt is current and has none yet, in one
// write, and releases the jobs whether or not that succeeds.
func (c *Contest) Record(jobs ...queue.Finished) error {
	failed := func(t queue.Test) bool { return t.Verdict != verdict.AC }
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
			samples := job.Report.Tests[:min(len(job.Report.Tests), job.Samples)]
			job.Report.Sample = slices.ContainsFunc(samples, failed)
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
			c.Postpone(job.Job)
		} else {
			c.Release(job.Job)
		}
	}
	if err != nil {
		return err
	}
	v := c.View(0)
	for _, r := range kept {
		s := v.submissions[r.ID-1].Submission
		if r.Outcome.Verdict == verdict.JE {
			c.Log.Error("a submission could not be judged", "id", s.Number, "error", r.Report.Message)
		} else if r.Attempt == 1 && !r.Report.Sample && v.showsCounterexample(s) {
			c.searches.ask(r.ID)
		}
	}
	return nil
}

// Judging reports to the organiser whether a submission has been handed out.
func (v View) Judging(s Submission) bool {
	return v.Organiser() && v.contest.queue.Judging(s.Account) == s.ID
}
