package main

import (
	"embed"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"grader/judge/text"
)

//go:embed all:starter
var starter embed.FS

func (a *app) newCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "new DIR",
		Short: "Start a problem",
		Args:  arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			files, err := fs.Sub(starter, "starter")
			if err != nil {
				return err
			}
			if err := writeFolder(args[0], files); err != nil {
				return err
			}
			a.out.printf("Wrote a small problem to %s. Edit its problem.toml, then run\n    %s\n", printable(args[0]), printable(shellWords([]string{"grader", "verify", args[0]})))
			return nil
		},
	}
}

// writeFolder copies files to a folder that is new or empty.
func writeFolder(dir string, files fs.FS) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return text.Faultf("%s is not empty", dir).WithHint("name a new folder")
	}
	if err := os.CopyFS(dir, files); err != nil {
		return text.Faultf("%v", err).WithHint("choose a folder that you can write to")
	}
	return nil
}
