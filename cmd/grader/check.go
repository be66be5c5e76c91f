package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/language"
	"grader/judge/stress"
	"grader/judge/text"
)

// sourceFlags say how to build the user's program.
type sourceFlags struct {
	language string
	sanitize bool
}

func (f *sourceFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.language, "lang", "", "the language's `ID`, where the extension does not show it")
	cmd.Flags().BoolVar(&f.sanitize, "sanitize", false, "build with run-time checks, to catch overruns and undefined behaviour")
}

// installedSource reads a source whose language is known and installed.
func (a *app) installedSource(ctx context.Context, j *judge.Judge, file string, f sourceFlags) (language.Source, error) {
	s, err := a.readSource(file)
	if err != nil {
		return s, err
	}
	s.Language, s.Sanitize = f.language, f.sanitize
	l, err := j.Builder.Languages.Of(s)
	if err != nil {
		return s, err
	}
	if f.sanitize && l.Sanitize == "" {
		a.err.clearProgress()
		a.err.printf("%s --sanitize has no checks to add to %s\n", a.err.warn("note:"), printable(file))
	}
	_, err = j.Builder.Toolchain(ctx, l)
	return s, err
}

type check struct {
	*app
	problemFlags
	sourceFlags
	all, verbose, watch bool
}

func (a *app) checkCommand() *cobra.Command {
	c := &check{app: a}
	cmd := &cobra.Command{
		Use:               "check PROBLEM FILE...",
		Short:             "Judge solutions",
		Example:           "  grader check tortoise dp.cpp\n  grader check P1541 dp.cpp --watch",
		Args:              arguments(2, -1),
		ValidArgsFunction: completeProblem,
		RunE: func(cmd *cobra.Command, args []string) error {
			once := func(ctx context.Context) error { return c.run(ctx, args[0], args[1:]) }
			if c.watch {
				return a.watch(cmd.Context(), args[1:], once)
			}
			return once(cmd.Context())
		},
	}
	c.problemFlags.add(cmd)
	c.sourceFlags.add(cmd)
	a.runFlags(cmd)
	a.jsonFlag(cmd)
	cmd.Flags().BoolVar(&c.all, "all", false, "go on after a failure")
	cmd.Flags().BoolVarP(&c.verbose, "verbose", "v", false, "list every test")
	cmd.Flags().BoolVar(&c.watch, "watch", false, "judge again whenever a FILE is saved")
	return cmd
}

func (c *check) run(ctx context.Context, name string, files []string) error {
	jury, err := c.jury(name, c.problemFlags)
	if err != nil {
		return err
	}
	defer jury.Close()
	sources := make([]language.Source, len(files))
	for i, file := range files {
		if sources[i], err = c.installedSource(ctx, jury.Judge, file, c.sourceFlags); err != nil {
			return err
		}
	}
	var worst exitStatus
	for i, source := range sources {
		if i > 0 && !c.json {
			c.out.printf("\n")
		}
		status := c.complain(c.grade(ctx, jury, source))
		if worst = max(worst, status); status == wrongUsage || status == interrupted {
			return status
		}
	}
	return worst
}

func (c *check) grade(ctx context.Context, jury *judge.Jury, source language.Source) error {
	s := judge.Submission{Source: source, Progress: func(done, total int) { c.err.bar(source.Name, done, total) }}
	if c.all {
		s.Depth = judge.Everything
	}
	c.err.status("%s  compiling", source.Name)
	result, err := jury.Grade(ctx, s)
	c.err.clearProgress()
	if _, fault := errors.AsType[*text.Fault](err); fault || ctx.Err() != nil {
		return err
	} else if err != nil {
		result = judge.Result{Verdict: judge.JE, Message: err.Error()}
	}
	if c.json {
		err = errors.Join(err, printJSON(c.out, newResultJSON(source.Name, result)))
	} else {
		c.out.result(jury.Problem, source.Name, result, c.verbose)
		if result.Failure() != nil {
			err = c.explain(ctx, jury, source, result)
		}
	}
	if err == nil && result.Verdict != judge.AC {
		return rejected
	}
	return err
}

// explain shows a failure, on the smallest input that a moment's search can find.
func (c *check) explain(ctx context.Context, jury *judge.Jury, source language.Source, result judge.Result) error {
	failure := *result.Failure()
	c.out.printf("\n")
	if jury.Problem.Description == nil || failure.Verdict != judge.WA && failure.Verdict != judge.RE {
		c.out.failure("input of test "+printable(failure.Name), failure)
		return nil
	}
	c.err.status("%s  shrinking test %s", source.Name, failure.Name)
	hunt := stress.Hunt{Jury: jury, ShrinkTime: time.Second}
	hunt.Generator, _ = jury.Problem.Generator() // with none, the failing case gives the bounds
	var err error
	if hunt.Program, err = jury.Build(ctx, source); err != nil {
		return err
	}
	defer hunt.Program.Close()
	found, err := hunt.Minimise(ctx, result)
	if err != nil {
		return err
	}
	c.counterexample(found, source.Name, "test "+printable(failure.Name))
	return nil
}
