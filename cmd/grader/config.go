package main

import (
	"github.com/spf13/cobra"

	"grader/judge/workspace"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "init [PROBLEM...]",
		Short:             "Write a judge.toml for a contest",
		Example:           "  grader init tortoise minesweeper && grader serve",
		ValidArgsFunction: completeProblem,
		RunE: func(cmd *cobra.Command, names []string) error {
			err := workspace.Init(cmd.Context(), a.Options, names)
			if err == nil {
				a.out.printf("wrote %s; edit it, then run `grader serve`\n", printable(a.Path()))
			}
			return err
		},
	}
}

func (a *app) trustCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "trust",
		Short: "Let this folder's judge.toml, as it is now, choose tools and what programs may read",
		Args:  arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := workspace.Trust(cmd.Context(), a.Path())
			if err == nil {
				a.out.printf("%s is trusted until it changes\n", printable(a.Path()))
			}
			return err
		},
	}
}
