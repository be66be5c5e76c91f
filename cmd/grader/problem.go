package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"path"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/exchange"
	"grader/judge/problem"
	"grader/judge/problem/foreign"
	"grader/judge/text"
)

// problemFlags change a problem for one command.
type problemFlags struct {
	seed        uint64
	timeLimit   text.Duration
	memoryLimit text.Size
	fileIO      string
}

// defaultSeed gives the test set that everybody gets.
const defaultSeed = 1

// problemName stands for the problem's own name in --file-io.
const problemName = "PROBLEM"

func (f *problemFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Uint64Var(&f.seed, "seed", defaultSeed, "generate the cases from seed `N`")
	flags.Func("time-limit", "use this `TIME` limit, such as 2s", func(s string) error { return f.timeLimit.UnmarshalText([]byte(s)) })
	flags.Func("memory-limit", "use this `SIZE` of memory, such as 256MiB", func(s string) error { return f.memoryLimit.UnmarshalText([]byte(s)) })
	flags.StringVar(&f.fileIO, "file-io", "", "the solution reads `NAME`.in and writes NAME.out, as in NOIP; write --file-io=NAME, with the sign")
	flags.Lookup("file-io").NoOptDefVal = problemName
}

func (f *problemFlags) changes() bool {
	return f.timeLimit != 0 || f.memoryLimit != 0 || f.fileIO != ""
}

// apply returns the problem as the flags and then edit change it.
func (f *problemFlags) apply(p *problem.Problem, edit func(*problem.Settings)) (*problem.Problem, error) {
	if !f.changes() && edit == nil {
		return p, nil
	}
	return p.With(func(s *problem.Settings) {
		s.TimeLimit, s.MemoryLimit = cmp.Or(f.timeLimit, s.TimeLimit), cmp.Or(f.memoryLimit, s.MemoryLimit)
		s.Limits = slices.Clone(s.Limits)
		for i, own := range s.Limits {
			s.Limits[i].TimeLimit, s.Limits[i].MemoryLimit = cmp.Or(f.timeLimit, own.TimeLimit), cmp.Or(f.memoryLimit, own.MemoryLimit)
		}
		if stem := f.fileIO; stem != "" {
			if stem == problemName {
				stem = p.Name
			}
			s.InputFile, s.OutputFile = stem+".in", stem+".out"
		}
		if edit != nil {
			edit(s)
		}
	})
}

// openProblem is how every command opens a PROBLEM.
func (a *app) openProblem(name string, f problemFlags) (*problem.Problem, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	c, err := a.config()
	if err != nil {
		return nil, err
	}
	store, err := c.Cache()
	if err != nil {
		return nil, err
	}
	pkg, err := foreign.Open(ctx, name, store)
	if err != nil {
		return nil, err
	}
	if entries, _ := os.ReadDir(name); pkg.Dir == "" && len(entries) > 0 {
		pkg.Notes = append(pkg.Notes, fmt.Sprintf("this is the built-in problem; for the tests in your folder, write ./%s", name))
	}
	if pkg.Timing != nil && f.timeLimit == 0 {
		if f.timeLimit, err = a.deriveTimeLimit(ctx, pkg); err != nil {
			return nil, err
		}
	}
	if pkg.AssumedTime && f.timeLimit == 0 {
		pkg.Notes = append(pkg.Notes, fmt.Sprintf("it gives no time limit, so that is %v; see --time-limit", pkg.TimeLimit))
	}
	if pkg.AssumedMemory && f.memoryLimit == 0 {
		pkg.Notes = append(pkg.Notes, fmt.Sprintf("it gives no memory limit, so that is %v; see --memory-limit", pkg.MemoryLimit))
	}
	a.notes(pkg.Name, pkg.Notes)
	return f.apply(pkg.Problem, nil)
}

func (a *app) notes(subject string, notes []string) {
	for _, note := range notes {
		a.err.printf("%s %s: %s\n", a.err.bold("note:"), printable(subject), printable(note))
	}
}

func (a *app) deriveTimeLimit(ctx context.Context, pkg *foreign.Package) (text.Duration, error) {
	j, err := a.judge()
	if err != nil {
		return 0, err
	}
	defer a.err.clearProgress()
	return exchange.TimeLimit(ctx, j, pkg, func(file string) {
		a.err.status("%s  timing %s for the time limit; this happens only once", pkg.Name, path.Base(file))
	})
}

// jury opens a problem for judging. It must be closed.
func (a *app) jury(name string, f problemFlags) (*judge.Jury, error) {
	p, err := a.openProblem(name, f)
	if err != nil {
		return nil, err
	}
	j, err := a.judge()
	if err != nil {
		return nil, err
	}
	return j.Jury(p, f.seed), nil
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
