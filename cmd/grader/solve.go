package main

import "github.com/spf13/cobra"

func (a *app) solveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "solve PROBLEM",
		Short:             "Print the reference answer for the input on standard input",
		Example:           "  grader gen tortoise | grader solve tortoise",
		Args:              arguments(1, 1),
		ValidArgsFunction: completeProblem,
		RunE: func(cmd *cobra.Command, args []string) error {
			jury, err := a.jury(args[0], problemFlags{})
			if err != nil {
				return err
			}
			defer jury.Close()
			if p := jury.Problem; p.Interactor != nil {
				return p.Faultf("an interactive problem has no fixed answer")
			} else if p.Reference == "" {
				return p.Faultf("the problem has no reference").WithHint(`add, for example, reference = "_solutions/AC__dp.cpp"`)
			}
			in, err := a.legalInput(cmd.Context(), jury, "-")
			if err != nil {
				return err
			}
			r := jury.Runner()
			defer r.Close()
			answer, err := r.Solve(cmd.Context(), in)
			if err == nil {
				_, err = a.out.file.Write(answer)
			}
			return err
		},
	}
	a.runFlags(cmd)
	return cmd
}
