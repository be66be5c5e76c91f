package main

import (
	"context"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/export"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/text"
)

func (a *app) genCommand() *cobra.Command {
	var (
		size  float64
		where []string
		out   string
	)
	cmd := &cobra.Command{
		Use:     "gen PROBLEM",
		Short:   "Print one case, or write the whole test set",
		Example: "  grader gen tortoise --seed 7 --where 'm <= 6'\n  grader gen tortoise --out tests",
		Args:    arguments(1, 1),
	}
	cmd.Flags().Uint64Var(&a.seed, "seed", problem.DefaultSeed, "generate from seed `N`")
	cmd.Flags().Float64Var(&size, "size", 0, "how large a case, from 0 to 1 (default: chosen by the seed)")
	cmd.Flags().StringArrayVar(&where, "where", nil, "add a `CONSTRAINT` on the case; may be repeated")
	cmd.Flags().StringVar(&out, "out", "", "write the test set to `DIR` as NAME.in and NAME.ans")
	cmd.MarkFlagsMutuallyExclusive("out", "where")
	cmd.MarkFlagsMutuallyExclusive("out", "size")
	a.runFlags(cmd)
	return a.onProblem(cmd, func(ctx context.Context, task *judge.Task, _ []string) error {
		if out != "" {
			n, err := export.SaveTests(ctx, task, out, func(done, total int) { a.err.bar("writing", done, total) })
			a.err.clearProgress()
			if err == nil {
				a.err.printf("wrote %s to %s\n", plural(n, "test"), printable(out))
			}
			return err
		}
		if !cmd.Flags().Changed("size") {
			size = rand.New(rand.NewPCG(a.seed, 0)).Float64()
		} else if !(0 <= size && size <= 1) {
			return text.Faultf("--size is %v", size).
				WithHint("give a number from 0, the tiniest, to 1, the full bounds")
		}
		r := run.NewRunner()
		defer r.Close()
		in, err := task.Case(ctx, r, size, where)
		if err == nil {
			_, err = a.out.file.Write(in)
		}
		return err
	})
}
