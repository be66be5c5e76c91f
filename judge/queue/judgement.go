package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"grader/judge"
	"grader/judge/jury"
	"grader/judge/text"
	"grader/judge/verdict"
)

// A Judgement is as much of a result as a contest keeps. It is stored
// and sent by its JSON keys, so those never change.
type Judgement struct {
	Outcome Outcome `json:"Outcome"`
	Report  Report  `json:"Report"`
	Retry   bool    `json:"Retry"` // it stands only until another attempt succeeds
}

// An Outcome is as much of a result as lists and standings need.
type Outcome struct {
	Verdict  verdict.Verdict `json:"Verdict"`
	Score    verdict.Score   `json:"Score"`
	Subtasks []verdict.Score `json:"Subtasks"`
	CPU      time.Duration   `json:"CPU"` // the most of any test
	Memory   text.Size       `json:"Memory"`
	Began    time.Time       `json:"Began"`
	Ended    time.Time       `json:"Ended"`
}

// A Report is the rest of a result.
type Report struct {
	Message  string                  `json:"Message"` // the compiler's, or why judging failed
	Subtasks []verdict.SubtaskResult `json:"Subtasks"`
	Tests    []Test                  `json:"Tests"`
	Failure  *verdict.Case           `json:"Failure"` // the first
	Sample   bool                    `json:"Sample"`  // that failure was on a sample
}

// A Test is one run of a submission.
type Test struct {
	Name    string          `json:"Name"`
	Verdict verdict.Verdict `json:"Verdict"`
	CPU     time.Duration   `json:"CPU"`
	Memory  text.Size       `json:"Memory"`
}

// Judge judges a submission, here or on a worker. An error is a failure of the
// machine's, such as a full disk, which may pass.
func Judge(ctx context.Context, task *judge.Task, s judge.Submission) (Judgement, error) {
	result, err := task.Grade(ctx, s)
	if failure, ok := errors.AsType[*jury.Error](err); ok && ctx.Err() == nil {
		return Unjudged(fmt.Errorf("%w\n%s", err, failure.Stderr)), nil
	} else if err != nil {
		return Judgement{}, err
	}
	return summarise(result), nil
}

func summarise(result verdict.Result) Judgement {
	o := Outcome{Verdict: result.Verdict, Score: result.Score}
	r := Report{Message: result.Message, Subtasks: result.Subtasks, Failure: result.Failure()}
	for _, subtask := range result.Subtasks {
		o.Subtasks = append(o.Subtasks, subtask.Score)
	}
	for _, c := range result.Cases {
		o.CPU, o.Memory = max(o.CPU, c.CPU), max(o.Memory, c.Memory)
		r.Tests = append(r.Tests, Test{Name: c.Name, Verdict: c.Verdict, CPU: c.CPU, Memory: c.Memory})
	}
	return Judgement{Outcome: o, Report: r}
}

// Unjudged is the judgement on a submission that could not be judged.
func Unjudged(why error) Judgement { return summarise(verdict.Unjudged(why)) }

// HeldUp is the judgement on a submission that a machine's trouble, which may pass, keeps from being judged.
func HeldUp(why error) Judgement {
	r := Unjudged(why)
	r.Retry = true
	return r
}
