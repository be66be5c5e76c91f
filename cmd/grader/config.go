package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/contest"
	"grader/judge/language"
	"grader/judge/text"
)

// configFormat is the newest version of judge.toml that this program reads.
const configFormat = 1

// config is the contents of judge.toml.
type config struct {
	Format int `toml:"format"`
	judge.Settings
	Contest *contest.Settings `toml:"contest"`
}

func (a *app) configPath() string { return cmp.Or(a.configFile, "judge.toml") }

func (a *app) config() (c config, err error) {
	if _, err := os.Stat(a.configPath()); a.configFile == "" && errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	data, err := a.readFile(a.configPath(), text.MaxSettings)
	if err != nil {
		return c, err
	}
	if err = text.DecodeTOML(a.configPath(), data, &c); c.Format > configFormat {
		err = text.Faultf("%s: format %d is newer than this grader's %d", a.configPath(), c.Format, configFormat).WithHint("upgrade grader")
	}
	if key := c.Privileged(a.noSandbox); err == nil && key != "" && a.configFile == "" && !trusted(a.configPath(), data) {
		err = text.Faultf("%s sets %s, which reaches outside the sandbox, and you have not trusted it as it is now",
			a.configPath(), key).WithHint("read it, and then run `grader trust`; or name it with --config")
	}
	return c, err
}

// judge returns a judge whose programs cannot see the configuration or the hidden paths.
func (a *app) judge(hidden ...string) (*judge.Judge, error) {
	c, err := a.config()
	if err != nil {
		return nil, err
	}
	c.Jobs = cmp.Or(a.jobs, c.Jobs, a.cores)
	j, err := judge.New(c.Settings, judge.Options{NoSandbox: a.noSandbox, Hidden: append(hidden, a.configPath())})
	if err != nil {
		return nil, err
	}
	// With a processor to spare, the runtime leaves alone the threads that wait for a run.
	runtime.GOMAXPROCS(max(a.cores, j.Jobs) + 1)
	j.Builder.Preparing = func(l *language.Language) { a.err.status("preparing %s; this happens only once", l.Name) }
	return j, nil
}

// jsonFlag is for each command that reports.
func (a *app) jsonFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON alone on standard output")
}

// runFlags are for each command that runs the user's own programs.
func (a *app) runFlags(cmd *cobra.Command) {
	cmd.Flags().IntVarP(&a.jobs, "jobs", "j", 0, "run `N` programs at once (default and most: one for each core)")
	cmd.Flags().BoolVar(&a.noSandbox, "no-sandbox", false, "let programs see your files: only for your own code, where no sandbox works")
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
