// Package judge builds a submission, runs it on a problem's tests and decides
// its verdict and score. Start at [New], [Judge.Task] and [Task.Grade].
//
// A verdict is a value. An error means that nothing could be judged: it is a
// *text.Fault if the user can mend it, and a *jury.Error if one of the
// problem's own programs failed.
package judge

import (
	"cmp"
	"runtime"

	"grader/judge/cache"
	"grader/judge/language"
	"grader/judge/run"
	"grader/judge/sandbox"
	"grader/judge/testset"
	"grader/judge/text"
)

// Options are the choices that no file can make.
type Options struct {
	NoSandbox bool                     // let programs see the user's files
	Hidden    []string                 // paths that no program may see, wherever they are
	Preparing func(*language.Language) // if set, is called before the slow step that a language needs once
}

// A Judge is this machine's cores, languages, sandbox and cache. It is safe for concurrent use.
type Judge struct {
	*run.Pool
	Languages language.Table
	Cache     cache.Cache

	builder *language.Builder
	shared  *testset.Resources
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
		return nil, text.Faultf("[sandbox] turns off both Landlock and namespaces").
			WithHint("leave one on, or pass --no-sandbox for your own code")
	} else if o.NoSandbox {
		layers = sandbox.Layers{}
	}
	store, err := s.Cache()
	if err != nil {
		return nil, err
	}
	pool := run.NewPool(min(cmp.Or(s.Jobs, runtime.GOMAXPROCS(0)), runtime.NumCPU()))
	confined := sandbox.New(layers, append(o.Hidden, store.Dir)...)
	return &Judge{
		Pool: pool, Languages: languages, Cache: store, shared: &testset.Resources{Pool: pool, Cache: store},
		builder: &language.Builder{Languages: languages, Cache: store, Sandbox: confined, Preparing: o.Preparing},
	}, nil
}
