// Package local judges a contest on the server's own machine, and searches for
// counterexamples when there is nothing to judge. Start at [Judge].
package local

import (
	"bytes"
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"grader/judge"
	"grader/judge/contest"
	"grader/judge/contest/store"
	"grader/judge/evaluate"
	"grader/judge/problem"
	"grader/judge/queue"
	"grader/judge/run"
	"grader/judge/stress"
)

// Judge works until ctx ends.
func Judge(ctx context.Context, c *contest.Contest) {
	// Only the contest's languages are looked for, since the others' tools would delay the first verdict.
	absent := slices.DeleteFunc(c.LanguageIDs(), func(id string) bool {
		_, err := c.Judge.Tool(ctx, c.Judge.Languages[id])
		return err == nil
	})
	var group sync.WaitGroup
	group.Go(func() { c.SearchWhileIdle(ctx, search) })
	queue.JudgeAll(ctx, c, c.Judge.Jobs, absent, c.Log)
	group.Wait()
}

// search draws its cases from a seed of its own, so that they are not the contest's tests.
func search(ctx context.Context, job queue.Job) (store.Search, error) {
	options := stress.Options{Seed: rand.Uint64(), Time: 5 * time.Second, ShrinkTime: 3 * time.Second}
	report, err := stress.Search(ctx, job.Task, job.Submission.Source, options)
	found := report.Counterexample
	if err != nil || found == nil {
		return store.Search{Cases: report.Cases}, err
	}
	if hidden, err := isHiddenTest(ctx, job.Task, found); hidden || err != nil {
		return store.Search{}, err
	}
	found.Case.Output = evaluate.Excerpt(problem.Bytes([]byte(found.Output)), found.Reason)
	found.Expected = evaluate.Excerpt(problem.Bytes(found.Answer), found.Reason)
	return store.Search{Cases: report.Cases, Found: &found.Case}, nil
}

// isHiddenTest catches a generator that ignores its seed. A tiny input is no
// secret, even if some test is the same.
func isHiddenTest(ctx context.Context, task *judge.Task, found *stress.Counterexample) (bool, error) {
	const tiny = 32
	if len(found.Input) <= tiny || task.Problem.Description != nil && found.Tokens < found.TokensFound {
		return false, nil
	}
	tests, err := task.Tests(ctx)
	if err != nil {
		return false, err
	}
	same := make([]bool, len(tests))
	err = task.Each(ctx, len(tests), func(ctx context.Context, r *run.Runner, i int) error {
		in, _, err := task.Read(ctx, r, tests[i], int64(len(found.Input)+1))
		same[i] = !tests[i].Sample && bytes.Equal(in, found.Input)
		return err
	})
	return slices.Contains(same, true), err
}
