package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/language"
	"grader/judge/stress"
	"grader/judge/text"
	"grader/judge/verdict"
)

type check struct {
	*app
	all, verbose, watch bool
}

func (a *app) checkCommand() *cobra.Command {
	c := &check{app: a}
	cmd := &cobra.Command{
		Use:               "check PROBLEM FILE...",
		Short:             "Judge solutions",
		Example:           "  grader check tortoise dp.cpp\n  grader check P1541 dp.cpp --watch",
		Args:              arguments(2, -1),
		ValidArgsFunction: completeProblem,
		RunE: func(cmd *cobra.Command, args []string) error {
			once := func(ctx context.Context) error {
				return a.withTask(ctx, args[0], func(task *judge.Task) error { return c.run(ctx, task, args[1:]) })
			}
			if c.watch {
				return a.watch(cmd.Context(), args[1:], once)
			}
			return once(cmd.Context())
		},
	}
	a.problemFlags(cmd)
	a.sourceFlags(cmd)
	a.runFlags(cmd)
	a.jsonFlag(cmd)
	cmd.Flags().BoolVar(&c.all, "all", false, "go on after a failure")
	cmd.Flags().BoolVarP(&c.verbose, "verbose", "v", false, "list every test")
	cmd.Flags().BoolVar(&c.watch, "watch", false, "judge again whenever a FILE is saved")
	return cmd
}

func (c *check) run(ctx context.Context, task *judge.Task, files []string) (err error) {
	sources := make([]language.Source, len(files))
	for i, file := range files {
		if sources[i], err = c.solution(ctx, task, file); err != nil {
			return err
		}
	}
	var worst exitStatus
	for i, source := range sources {
		if i > 0 && !c.json {
			c.out.printf("\n")
		}
		status := c.complain(c.grade(ctx, task, source))
		worst = max(worst, status)
		if status == wrongUsage || status == interrupted {
			return status
		}
	}
	return worst
}

func (c *check) grade(ctx context.Context, task *judge.Task, source language.Source) error {
	s := judge.Submission{Source: source, Progress: func(done, total int) { c.err.bar(source.Name, done, total) }}
	if c.all {
		s.Depth = judge.Everything
	}
	c.err.status("%s  compiling", source.Name)
	result, err := task.Grade(ctx, s)
	c.err.clearProgress()
	if _, fault := errors.AsType[*text.Fault](err); fault || ctx.Err() != nil {
		return err
	} else if err != nil {
		result = verdict.Unjudged(err)
	}
	if c.json {
		err = errors.Join(err, printJSON(c.out, newResultJSON(source.Name, result)))
	} else {
		c.out.result(task.Problem, source.Name, result, c.verbose)
		if result.Failure() != nil {
			err = c.explain(ctx, task, source, result)
		}
	}
	if err == nil && result.Verdict != verdict.AC {
		return rejected
	}
	return err
}

// explain shows a failure, on the smallest input that a moment's search can find.
func (c *check) explain(ctx context.Context, task *judge.Task, source language.Source, result verdict.Result) error {
	failure := *result.Failure()
	c.out.printf("\n")
	if task.Problem.Description == nil || failure.Verdict != verdict.WA && failure.Verdict != verdict.RE {
		c.out.failure("input of test "+printable(failure.Name), failure)
		return nil
	}
	c.err.status("%s  shrinking test %s", source.Name, failure.Name)
	found, err := stress.Shrink(ctx, task, source, result, time.Second)
	if err != nil {
		return err
	}
	c.counterexample(found, source.Name, "test "+printable(failure.Name))
	return nil
}
