// Package workspace is what a command works with: judge.toml, the judge that
// follows from it, and problems as the user names them. Start at [Open].
package workspace

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"grader/judge"
	"grader/judge/contest"
	"grader/judge/language"
	"grader/judge/text"
)

// format is the newest version of judge.toml that this program reads.
const format = 1

// Options are the user's choices that no file can make, and how to tell the user things.
type Options struct {
	File      string // the configuration that the user named, if any
	Jobs      int    // in place of the file's
	NoSandbox bool

	Status func(step string)          // something slow is under way, or for "" no longer
	Note   func(subject, note string) // something was assumed
}

// Path is that of the configuration, which need not exist unless the user named it.
func (o Options) Path() string { return cmp.Or(o.File, "judge.toml") }

// A Config is the contents of judge.toml.
type Config struct {
	Format int `toml:"format"`
	judge.Settings
	Contest *contest.Settings `toml:"contest"`
}

// A Workspace is a configuration in use.
type Workspace struct {
	Options
	Config Config
}

// Open reads the configuration. It refuses one that only lies in the working
// directory and reaches outside the sandbox, unless the user has trusted it.
func Open(ctx context.Context, o Options) (*Workspace, error) {
	w, c := &Workspace{Options: o}, new(Config)
	if _, err := os.Stat(o.Path()); o.File == "" && errors.Is(err, fs.ErrNotExist) {
		return w, nil
	}
	data, err := text.ReadFile(ctx, o.Path(), text.MaxSettings)
	if err == nil {
		err = text.DecodeTOML(o.Path(), data, c)
	}
	switch key := c.Privileged(o.NoSandbox); {
	case c.Format > format:
		err = text.Faultf("%s: format %d is newer than this grader's %d", o.Path(), c.Format, format).
			WithHint("upgrade grader")
	case err == nil && key != "" && o.File == "" && !trusted(o.Path(), data):
		err = text.Faultf("%s sets %s, which reaches outside the sandbox, and you have not trusted it as it is now",
			o.Path(), key).WithHint("read it, and then run `grader trust`; or name it with --config")
	}
	w.Config = *c
	return w, err
}

// Judge returns a judge whose programs cannot see the configuration or the hidden paths.
func (w *Workspace) Judge(hidden ...string) (*judge.Judge, error) {
	settings := w.Config.Settings
	settings.Jobs = cmp.Or(w.Jobs, settings.Jobs, cores())
	j, err := judge.New(settings, judge.Options{
		NoSandbox: w.NoSandbox, Hidden: append(hidden, w.Path()),
		Preparing: func(l *language.Language) { w.Status("preparing " + l.Name + "; this happens only once") },
	})
	if err == nil {
		// With a processor to spare, the runtime leaves alone the threads that wait for a run.
		runtime.GOMAXPROCS(max(cores(), j.Jobs) + 1)
	}
	return j, err
}

// cores is how many processors the runtime chose to use, before any judge added one.
var cores = sync.OnceValue(func() int { return runtime.GOMAXPROCS(0) })

// Beside resolves a path that the configuration gives.
func (w *Workspace) Beside(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(w.Path()), path)
}

// ContestProblems resolves all of contest.problems, if there are any.
func (w *Workspace) ContestProblems() (names []string) {
	for _, name := range cmp.Or(w.Config.Contest, &contest.Settings{}).Problems {
		names = append(names, w.ContestProblem(name))
	}
	return names
}

// ContestProblem resolves one of contest.problems, which is a built-in name unless there is such a file.
func (w *Workspace) ContestProblem(name string) string {
	place, _, _ := strings.Cut(name, ":") // of one problem among several
	for _, file := range []string{name, place} {
		if _, err := os.Stat(w.Beside(file)); err == nil {
			return w.Beside(name)
		}
	}
	return name
}
