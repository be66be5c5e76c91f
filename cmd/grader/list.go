package main

import (
	"strings"

	"github.com/spf13/cobra"

	"grader/judge/problem"
)

func (a *app) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the built-in problems",
		Args:  arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			entries := problem.Catalogue()
			if a.json {
				return printJSON(a.out, entries)
			}
			var rows [][]cell
			for _, e := range entries {
				rows = append(rows, []cell{
					{text: e.Name, paint: a.out.bold}, left(e.Title), left(strings.Join(e.Aliases, ", ")),
				})
			}
			a.out.table("", rows)
			return nil
		},
	}
	a.jsonFlag(cmd)
	return cmd
}
