package main

import (
	"encoding"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"grader/judge/problem"
	"grader/judge/workspace"
)

// jsonFlag is for each command that reports.
func (a *app) jsonFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON alone on standard output")
}

func (a *app) jobsFlag(cmd *cobra.Command) {
	cmd.Flags().IntVarP(&a.Jobs, "jobs", "j", 0, "run `N` programs at once (default and most: one for each core)")
}

// runFlags are for each command that runs the user's own programs.
func (a *app) runFlags(cmd *cobra.Command) {
	a.jobsFlag(cmd)
	cmd.Flags().BoolVar(&a.NoSandbox, "no-sandbox", false,
		"let programs see your files: only for your own code, where no sandbox works")
}

// problemFlags change a problem for one command.
func (a *app) problemFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Uint64Var(&a.seed, "seed", problem.DefaultSeed, "generate the cases from seed `N`")
	flags.Func("time-limit", "use this `TIME` limit, such as 2s", into(&a.overrides.TimeLimit))
	flags.Func("memory-limit", "use this `SIZE` of memory, such as 256MiB", into(&a.overrides.MemoryLimit))
	flags.StringVar(&a.overrides.FileIO, "file-io", "",
		"the solution reads `NAME`.in and writes NAME.out, as in NOIP; write --file-io=NAME, with the sign")
	flags.Lookup("file-io").NoOptDefVal = workspace.OwnName
}

// sourceFlags say how to build the user's program.
func (a *app) sourceFlags(cmd *cobra.Command) {
	a.languageFlag(cmd)
	cmd.Flags().BoolVar(&a.sanitize, "sanitize", false,
		"build with run-time checks, to catch overruns and undefined behaviour")
}

func (a *app) languageFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.language, "lang", "", "the language's `ID`, where the extension does not show it")
}

// into returns the parser of a flag.
func into(value encoding.TextUnmarshaler) func(string) error {
	return func(s string) error { return value.UnmarshalText([]byte(s)) }
}

// listed drops the spaces and the empty items of a flag's list.
func listed(items []string) (names []string) {
	for _, item := range items {
		if name := strings.TrimSpace(item); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// arguments demands from least to most arguments; a negative most is no limit.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("the usage is `grader %s`", cmd.Use)
		}
		return nil
	}
}

// completeProblem offers the built-in problems for the first argument, and files after it.
func completeProblem(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		for _, entry := range problem.Catalogue() {
			names = append(names, entry.Name+"\t"+entry.Title)
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}
