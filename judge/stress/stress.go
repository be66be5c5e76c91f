// Package stress looks for an input on which a program fails, and makes it as
// small as it can. Start at [Search], [Shrink] and [Replay].
//
// The cases form one sequence that follows from the seed. Workers take them in
// order and the earliest failure wins, so the result does not depend on the
// number of jobs. Only a slow reference bends the sequence, by lowering the
// sizes that it reaches.
//
// Runs start warm where they can, but are never simply believed. Each failure,
// the first cases and a sample of the rest are run in the ordinary way too. If
// the two ways differ, the search begins again with no warm runs.
package stress

import (
	"cmp"
	"context"
	"slices"
	"time"

	"grader/judge"
	"grader/judge/input/generate"
	"grader/judge/jury"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/text"
	"grader/judge/verdict"
)

// Options say which cases to try, and for how long.
type Options struct {
	Seed       uint64
	Cases      int           // 0 is no limit
	Time       time.Duration // for the search; 0 is no limit
	ShrinkTime time.Duration
	Where      []string                               // more constraints
	Generator  string                                 // a program that makes all the cases
	Own        []language.Source                      // each stands for the problem's file of its name
	Progress   func(cases int, elapsed time.Duration) // may be nil; called concurrently
}

// A Report is the outcome of a search.
type Report struct {
	Cases            int           // that were judged
	Distinct         int           // inputs among them; an estimate past [ExactlyCounted]
	Compared         int           // values in the largest of them
	Unanswered       int           // cases that were beyond the reference, and were only held to the limits
	ReferenceFailure *jury.Error   // its latest on such a case
	Slowest          time.Duration // of the program's runs
	SlowestSize      int           // values in that case
	Elapsed          time.Duration // without compiling
	Counterexample   *Counterexample
}

// Search tries cases until one fails or a limit is reached, and shrinks the one
// that does. The error is a *language.CompileError if the source is at fault.
func Search(ctx context.Context, task *judge.Task, source language.Source, o Options) (Report, error) {
	t := &tester{Options: o, task: task}
	if err := cmp.Or(needOracle(task.Problem), t.chooseCases()); err != nil {
		return Report{}, err
	}
	t.learn(source)
	defer func() {
		if t.sanitized != nil {
			t.sanitized.Close()
		}
	}()
	return t.with(ctx, source, t.find)
}

// Replay judges one input.
func Replay(ctx context.Context, task *judge.Task, source language.Source, in []byte, o Options) (Report, error) {
	if err := needOracle(task.Problem); err != nil {
		return Report{}, err
	}
	t := &tester{Options: o, task: task}
	return t.with(ctx, source, func(ctx context.Context) (Report, error) {
		r := run.NewRunner()
		defer r.Close()
		a, err := t.attempt(ctx, r, in, t.fullPatience(), keptOutput)
		report := Report{Cases: 1, Distinct: 1}
		if a.defeat != nil && a.Verdict == verdict.AC {
			return report, a.defeat
		}
		if err == nil && a.Verdict != verdict.AC {
			a.Tokens, a.TokensFound, report.Counterexample = tokens(in), tokens(in), &a.Counterexample
		}
		return report, err
	})
}

// Shrink makes smaller, for up to a time limit, the first test that a source failed in a result of the task's.
func Shrink(
	ctx context.Context, task *judge.Task, source language.Source, result verdict.Result, limit time.Duration,
) (*Counterexample, error) {
	t := &tester{Options: Options{ShrinkTime: limit}, task: task}
	t.generator, _ = task.Problem.Generator() // with none, the failing case gives the bounds
	report, err := t.with(ctx, source, func(ctx context.Context) (report Report, err error) {
		tests, err := task.Tests(ctx)
		if err != nil {
			return report, err
		}
		r := run.NewRunner()
		defer r.Close()
		// No test before the first failure is skipped.
		i := slices.IndexFunc(result.Cases, func(c verdict.Case) bool { return c.Verdict != verdict.AC })
		found := Counterexample{Case: result.Cases[i]}
		if found.Input, found.Answer, err = task.Read(ctx, r, tests[i], problem.MaxInput); err == nil {
			report.Counterexample, err = t.minimise(ctx, found)
		}
		return report, err
	})
	return report.Counterexample, err
}

func needOracle(p *problem.Problem) error {
	if p.HasOracle() {
		return nil
	}
	return text.Faultf("there is no reference to give the right answers").
		WithHint("name a PROBLEM that has one, or add --ref brute.py")
}

// A tester is one program under a stress test.
type tester struct {
	Options
	task    *judge.Task
	program *language.Program
	start   time.Time

	generator  *generate.Generator // makes and bounds the legal inputs; it may be nil where programs make them
	programs   []problem.Generator // also make cases
	dictionary generate.Dictionary
	reference  *language.Source // unless it is built in
	sanitized  *judge.Task      // the same, with the reference under the sanitizers; nil until that is needed
	cold       bool             // a warm run has misled
}

// learn finds the reference's source, and takes the constants of both programs.
func (t *tester) learn(source language.Source) {
	p, texts := t.task.Problem, [][]byte{source.Text}
	if i := slices.IndexFunc(t.Own, func(s language.Source) bool { return s.Name == p.Reference }); i >= 0 {
		t.reference = &t.Own[i]
	} else if p.Solver == nil && p.Reference != "" {
		own, _ := p.Source(p.Reference) // building it reports any fault
		t.reference = &own
	}
	if t.reference != nil {
		texts = append(texts, t.reference.Text)
	}
	t.dictionary = generate.NewDictionary(texts...)
}

func (t *tester) chooseCases() (err error) {
	p := t.task.Problem
	if t.Generator != "" {
		t.programs = []problem.Generator{{Program: t.Generator}}
	} else if len(t.Where) == 0 {
		t.programs = p.Generators
	}
	switch {
	case p.Description != nil && t.Generator != "":
		if p.Description, err = p.Description.With(t.Where...); err != nil {
			return problem.DescriptionFault("--where", err)
		}
		// The user's generator needs no bounds. Without them, a failing case supplies its own.
		t.generator, _ = p.Generator()
	case p.Description != nil:
		t.generator, err = p.Generator(t.Where...)
	case len(t.Where) > 0 || len(t.programs) == 0:
		err = text.Faultf("the input is not described").
			WithHint("add, for example, --input 'n; a[n]' --where '1 <= n <= 8' --where '1 <= a <= 10'; or --gen FILE")
	}
	return err
}

// with builds the source and the problem's programs side by side, and then times some work on them.
func (t *tester) with(
	ctx context.Context, source language.Source, work func(context.Context) (Report, error),
) (_ Report, err error) {
	built := make(chan error)
	go func() { built <- t.task.BuildPrograms(ctx, t.programs, t.Own...) }()
	if t.program, err = t.task.Build(ctx, source); err == nil {
		defer t.program.Close()
	}
	if err = cmp.Or(<-built, err); err != nil {
		return Report{}, err
	}
	t.start = time.Now()
	report, err := work(ctx)
	report.Elapsed = time.Since(t.start)
	return report, err
}
