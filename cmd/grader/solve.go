package main

import (
	"context"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/run"
)

func (a *app) solveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "solve PROBLEM",
		Short:   "Print the reference answer for the input on standard input",
		Example: "  grader gen tortoise | grader solve tortoise",
		Args:    arguments(1, 1),
	}
	a.runFlags(cmd)
	return a.onProblem(cmd, func(ctx context.Context, task *judge.Task, _ []string) error {
		if p := task.Problem; p.Interactor != nil {
			return p.Faultf("an interactive problem has no fixed answer")
		} else if p.Reference == "" {
			return p.Faultf("the problem has no reference").
				WithHint(`add, for example, reference = "_solutions/AC__dp.cpp"`)
		}
		in, err := a.legalInput(ctx, task, "-")
		if err != nil {
			return err
		}
		r := run.NewRunner()
		defer r.Close()
		answer, err := task.Solve(ctx, r, in)
		if err == nil {
			_, err = a.out.file.Write(answer)
		}
		return err
	})
}
