// Package judge builds a submission, runs it on a problem's tests and decides
// its verdict and score. Start at [New], [Judge.Jury] and [Jury.Grade].
//
// A verdict is a value. An error means that nothing could be judged: it is a
// *text.Fault if the user can mend it, and a [*JuryError] if one of the
// problem's own programs failed.
package judge

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"grader/judge/cache"
	"grader/judge/language"
	"grader/judge/sandbox"
	"grader/judge/text"
)

// Settings are the parts of judge.toml that concern judging.
type Settings struct {
	Jobs       int            `toml:"jobs"` // runs at once; 0 is one for each core, which is also the most
	CacheDir   string         `toml:"cache_dir"`
	CacheLimit text.Size      `toml:"cache_limit"`
	Sandbox    Layers         `toml:"sandbox"`
	Languages  language.Table `toml:"languages"`
}

// Privileged returns a key that is set and takes effect outside the sandbox, or
// "" if there is none. With no sandbox, all that a language says does.
func (s Settings) Privileged(noSandbox bool) string {
	for _, id := range s.Languages.IDs() {
		switch l := s.Languages[id]; {
		case noSandbox:
			return "languages." + id
		case l.Tools != nil:
			return "languages." + id + ".tools"
		case l.Locate != nil || l.Located != "":
			return "languages." + id + ".locate"
		case l.Reads != nil:
			return "languages." + id + ".reads"
		}
	}
	switch {
	case s.CacheDir != "":
		return "cache_dir"
	case s.Sandbox != Layers{}:
		return "sandbox"
	}
	return ""
}

// Layers turns a layer of the sandbox off. Each is on unless set to false.
type Layers struct {
	Landlock   *bool `toml:"landlock"`
	Namespaces *bool `toml:"namespaces"`
}

// Options are the choices that no file can make.
type Options struct {
	NoSandbox bool     // let programs see the user's files
	Hidden    []string // paths that no program may see, wherever they are
}

// A Judge shares this machine's cores among all that it builds and runs. It is
// safe for concurrent use.
type Judge struct {
	Builder *language.Builder
	Jobs    int

	slots *semaphore.Weighted
	held  atomic.Int64 // bytes of tests in memory
}

// New returns a judge. It starts nothing.
func New(s Settings, o Options) (*Judge, error) {
	languages, err := language.NewTable(s.Languages)
	if err != nil {
		return nil, err
	}
	if s.Jobs < 0 {
		return nil, text.Faultf("jobs is %d", s.Jobs).WithHint("give a positive number, or 0 for one job a core")
	}
	on := func(setting *bool) bool { return setting == nil || *setting }
	layers := sandbox.Layers{Landlock: on(s.Sandbox.Landlock), Namespaces: on(s.Sandbox.Namespaces)}
	if layers == (sandbox.Layers{}) {
		return nil, text.Faultf("[sandbox] turns off both Landlock and namespaces").WithHint("leave one on, or pass --no-sandbox for your own code")
	} else if o.NoSandbox {
		layers = sandbox.Layers{}
	}
	store, err := s.Cache()
	if err != nil {
		return nil, err
	}
	jobs := min(cmp.Or(s.Jobs, runtime.GOMAXPROCS(0)), runtime.NumCPU())
	return &Judge{
		Builder: &language.Builder{Languages: languages, Cache: store, Sandbox: sandbox.New(layers, append(o.Hidden, store.Dir)...)},
		Jobs:    jobs,
		slots:   semaphore.NewWeighted(int64(jobs)),
	}, nil
}

// Cache returns the cache: the folder grader in CacheDir, or else in the user's cache.
func (s Settings) Cache() (cache.Cache, error) {
	dir, err := filepath.Abs(s.CacheDir)
	if s.CacheDir == "" {
		dir, err = os.UserCacheDir()
	}
	if err != nil {
		return cache.Cache{}, text.Faultf("there is no folder for the cache: %v", err).WithHint("set XDG_CACHE_HOME")
	}
	return cache.Cache{Dir: filepath.Join(dir, "grader"), Limit: int64(cmp.Or(s.CacheLimit, 2*text.GiB))}, nil
}

// OnCore does heavy work once a core is free, so that it never slows a timed run.
func (j *Judge) OnCore(ctx context.Context, work func() error) error { return j.onCores(ctx, 1, work) }

// Alone does work once nothing else is running.
func (j *Judge) Alone(ctx context.Context, work func() error) error {
	return j.onCores(ctx, j.Jobs, work)
}

func (j *Judge) onCores(ctx context.Context, cores int, work func() error) error {
	if err := j.slots.Acquire(ctx, int64(cores)); err != nil {
		return err
	}
	defer j.slots.Release(int64(cores))
	return work()
}
