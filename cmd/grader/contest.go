package main

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"grader/judge/text"
)

func (a *app) contestCommands() []*cobra.Command {
	return []*cobra.Command{a.initCommand(), a.serveCommand(), a.submitCommand(), a.gradeCommand()}
}

//go:embed contest.toml
var firstContest string

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "init [PROBLEM...]",
		Short:             "Write a judge.toml for a contest",
		Example:           "  grader init tortoise minesweeper && grader serve",
		ValidArgsFunction: completeProblem,
		RunE:              func(_ *cobra.Command, names []string) error { return a.writeContest(names) },
	}
}

func (a *app) writeContest(names []string) error {
	if len(names) == 0 {
		names = []string{"tortoise", "minesweeper"}
	}
	file, unconfigured := a.configPath(), app{out: a.out, err: a.err}
	var quoted []string
	for _, name := range names {
		if _, err := unconfigured.openProblem(name, problemFlags{}); err != nil {
			return err
		}
		if _, err := os.Stat(name); err == nil && filepath.Dir(file) != "." {
			name, _ = filepath.Abs(name)
		}
		quoted = append(quoted, strconv.Quote(filepath.ToSlash(name)))
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return text.Faultf("%s already exists", file).WithHint("edit it, or name another file with --config")
	} else if err != nil {
		return text.Faultf("%v", err)
	}
	_, err = f.WriteString(strings.Replace(firstContest, "$PROBLEMS", strings.Join(quoted, ", "), 1))
	if err = errors.Join(err, f.Close()); err == nil {
		a.out.printf("wrote %s; edit it, then run `grader serve`\n", printable(file))
	}
	return err
}

// besideConfig resolves a path that judge.toml gives.
func (a *app) besideConfig(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(a.configPath()), path)
}

// contestProblem resolves one of contest.problems, which is a built-in name unless there is such a file.
func (a *app) contestProblem(name string) string {
	place, _, _ := strings.Cut(name, ":") // of one problem among several
	for _, file := range []string{name, place} {
		if _, err := os.Stat(a.besideConfig(file)); err == nil {
			return a.besideConfig(name)
		}
	}
	return name
}
