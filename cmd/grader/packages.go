package main

import (
	"context"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/export"
	"grader/judge/workspace"
)

func (a *app) importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "import PACKAGE DIR",
		Short:   "Make a problem folder of another system's package",
		Example: "  grader import polygon.zip maze\n  grader import tests/ maze --time-limit 2s",
		Args:    arguments(2, 2),
	}
	a.problemFlags(cmd)
	a.runFlags(cmd)
	return a.onProblem(cmd, func(_ context.Context, task *judge.Task, args []string) error {
		err := task.Problem.Save(args[0], a.overrides != workspace.Overrides{})
		if err == nil {
			a.out.printf("Wrote %s to %s. To prove it sound, run\n", printable(task.Problem.Title), printable(args[0]))
			a.out.command("grader", "verify", args[0])
		}
		return err
	})
}

func (a *app) exportCommand() *cobra.Command {
	format := export.ICPC
	cmd := &cobra.Command{
		Use:     "export PROBLEM DIR|FILE.zip",
		Short:   "Write a problem as an ICPC package, or as data for Hydro or Luogu",
		Example: "  grader export tortoise tortoise.zip\n  grader export tortoise data.zip --format luogu",
		Args:    arguments(2, 2),
	}
	cmd.Flags().Func("format", "write for `SYSTEM`: icpc (the default), icpc-legacy, hydro or luogu", into(&format))
	a.problemFlags(cmd)
	a.runFlags(cmd)
	return a.onProblem(cmd, func(ctx context.Context, task *judge.Task, args []string) error {
		a.err.status("%s  writing the tests", task.Problem.Name)
		notes, err := export.Save(ctx, task, format, args[0])
		if err != nil {
			return err
		}
		a.err.clearProgress()
		a.out.printf("Wrote %s to %s\n", printable(task.Problem.Title), printable(args[0]))
		for _, note := range notes {
			a.Note(task.Problem.Name, note)
		}
		return nil
	})
}
