package main

import (
	"embed"
	"io/fs"

	"grader/judge/problem"

	"github.com/spf13/cobra"
)

//go:embed all:starter
var starter embed.FS

func (a *app) newCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "new DIR",
		Short: "Start a problem",
		Args:  arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			files, _ := fs.Sub(starter, "starter") // the name is valid
			err := problem.WriteFolder(args[0], files)
			if err == nil {
				a.out.printf("Wrote a small problem to %s. Edit its problem.toml, then run\n", printable(args[0]))
				a.out.command("grader", "verify", args[0])
			}
			return err
		},
	}
}
