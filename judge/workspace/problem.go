package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"grader/judge"
	"grader/judge/problem"
	"grader/judge/problem/importer"
	"grader/judge/text"
)

// Overrides change a problem for one command. The zero value changes nothing.
type Overrides struct {
	TimeLimit   text.Duration
	MemoryLimit text.Size
	FileIO      string // the stem of the files' names, or [OwnName]
	Tolerance   float64
	Reference   string // the name of a program that the caller supplies
	Format      string // of the input
}

// OwnName stands for the problem's own name in [Overrides.FileIO].
const OwnName = "PROBLEM"

func (o Overrides) apply(p *problem.Problem) (_ *problem.Problem, err error) {
	if o == (Overrides{}) {
		return p, nil
	}
	p, err = p.With(func(s *problem.Settings) {
		s.TimeLimit, s.MemoryLimit = cmp.Or(o.TimeLimit, s.TimeLimit), cmp.Or(o.MemoryLimit, s.MemoryLimit)
		s.Tolerance, s.Limits = cmp.Or(o.Tolerance, s.Tolerance), slices.Clone(s.Limits)
		for i := range s.Limits {
			own := &s.Limits[i]
			own.TimeLimit, own.MemoryLimit = cmp.Or(o.TimeLimit, own.TimeLimit), cmp.Or(o.MemoryLimit, own.MemoryLimit)
		}
		if stem := o.FileIO; stem != "" {
			if stem == OwnName {
				stem = p.Name
			}
			s.InputFile, s.OutputFile = stem+".in", stem+".out"
		}
	})
	if err == nil && o.Reference != "" {
		p.Reference, p.Solver = o.Reference, nil
	}
	if err == nil && o.Format != "" {
		err = p.Describe(o.Format)
	}
	return p, err
}

// Problem is how every command opens a problem: a built-in one, a folder or another system's package.
func (w *Workspace) Problem(ctx context.Context, name string, o Overrides) (*problem.Problem, error) {
	store, err := w.Config.Cache()
	if err != nil {
		return nil, err
	}
	pkg, err := importer.Open(ctx, name, store)
	if err != nil {
		return nil, err
	}
	if pkg.Timing != nil && o.TimeLimit == 0 {
		if o.TimeLimit, err = w.timeLimit(ctx, pkg); err != nil {
			return nil, err
		}
	}
	for _, note := range pkg.Notes {
		w.Note(pkg.Name, note)
	}
	if entries, _ := os.ReadDir(name); pkg.Dir == "" && len(entries) > 0 {
		w.Note(pkg.Name, "this is the built-in problem; for the tests in your folder, write ./"+name)
	}
	if pkg.AssumedTime && o.TimeLimit == 0 {
		w.Note(pkg.Name, fmt.Sprintf("it gives no time limit, so that is %v; see --time-limit", pkg.TimeLimit))
	}
	if pkg.AssumedMemory && o.MemoryLimit == 0 {
		w.Note(pkg.Name, fmt.Sprintf("it gives no memory limit, so that is %v; see --memory-limit", pkg.MemoryLimit))
	}
	return o.apply(pkg.Problem)
}

// Task opens a problem for judging. With no name, the problem is only the usual limits and the overrides.
func (w *Workspace) Task(ctx context.Context, name string, o Overrides, seed uint64) (_ *judge.Task, err error) {
	var p *problem.Problem
	if name != "" {
		p, err = w.Problem(ctx, name, o)
	} else {
		usual := problem.Settings{TimeLimit: text.Duration(2 * time.Second), MemoryLimit: 256 * text.MiB}
		if p, err = problem.New("", "stress", usual, nil); err == nil {
			p, err = o.apply(p)
		}
	}
	if err != nil {
		return nil, err
	}
	j, err := w.Judge()
	if err != nil {
		return nil, err
	}
	return j.Task(p, seed), nil
}
