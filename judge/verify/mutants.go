package verify

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"grader/judge"
	"grader/judge/jury"
	"grader/judge/language"
	"grader/judge/stress"
	"grader/judge/text"
	"grader/judge/verdict"
	"grader/judge/verify/mutate"
)

// AllMutants, as [Options.Mutants], asks for every one.
const AllMutants = math.MaxInt

// The cases that each survivor is stressed with, in a sample of the mutants and when all are asked for.
const (
	sampleCases   = 300
	thoroughCases = 2000
)

// A Mutation is how the tests did against the mutants of one accepted solution.
type Mutation struct {
	File              string
	Tried             int // that compiled
	Killed            int // by the tests
	Indistinguishable int // survivors that stress did not tell from a right solution
	Refuted           []Mutant
}

// A Mutant is an accepted solution with one edit.
type Mutant struct {
	mutate.Edit
	Line, Column   int
	Code           string // the line, as edited
	Counterexample *stress.Counterexample

	verdict   verdict.Verdict        // on the tests
	inherited *stress.Counterexample // the solution's own failure on the same input
	err       error                  // the problem's fault, if it could not be judged
}

// checkMutants looks for a slightly wrong solution that passes the tests.
func (v *verification) checkMutants(ctx context.Context) error {
	if v.Mutants == 0 || !v.Sound() || !v.task.Problem.Stressable() {
		return nil
	}
	s, source, edits := v.chooseOriginal()
	if s == nil {
		return nil
	}
	mutants := make([]Mutant, min(len(edits), v.Mutants))
	group, judging := errgroup.WithContext(ctx)
	group.SetLimit(v.task.Jobs)
	for i := 0; i < len(mutants) && judging.Err() == nil; i++ {
		group.Go(func() error {
			v.Progress(fmt.Sprintf("judging mutant %d of %d", i+1, len(mutants)))
			m, mutated := &mutants[i], source
			m.Edit, mutated.Text = edits[i], edits[i].Apply(source.Text)
			m.Line, m.Column, m.Code = m.Locate(source.Text)
			m.err = v.judgeMutant(judging, m, mutated, s)
			_, failed := errors.AsType[*jury.Error](m.err)
			if _, fault := errors.AsType[*text.Fault](m.err); failed || fault {
				return nil
			}
			return m.err
		})
	}
	if err := group.Wait(); err != nil || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	slices.SortStableFunc(mutants, func(a, b Mutant) int { return a.Offset - b.Offset })
	v.noteMutants(s, mutants)
	return nil
}

// chooseOriginal returns the accepted solution to mutate, if any, with its edits.
// C and C++ come first, since they have every kind of edit and run quickly.
func (v *verification) chooseOriginal() (*Solution, language.Source, []mutate.Edit) {
	for _, extension := range []string{".c", ".cpp", ".py", ".java", ".go"} {
		for i, s := range v.Solutions {
			l, err := v.task.Languages.Of(s.source)
			right := slices.Equal(s.Verdicts, []verdict.Verdict{verdict.AC})
			if err != nil || !right || path.Ext(l.Source) != extension {
				continue
			}
			s.source.Text = text.Clean(s.source.Text)
			if edits := mutate.Edits(s.source.Text, extension, v.Seed); len(edits) > 0 {
				return &v.Solutions[i], s.source, edits
			}
		}
	}
	return nil, language.Source{}, nil
}

// mutantLimit is the time limit for a solution's mutants. One that is far slower is taken to be in an endless loop.
func mutantLimit(original verdict.Result) time.Duration {
	limit := 250 * time.Millisecond
	for _, c := range original.Cases {
		limit = max(limit, 5*c.CPU)
	}
	return min(limit, original.TimeLimit)
}

// judgeMutant runs a mutant on the tests, and stresses it if it survives them.
func (v *verification) judgeMutant(ctx context.Context, m *Mutant, source language.Source, original *Solution) error {
	submission := judge.Submission{Source: source, Depth: judge.UntilFailure, TimeLimit: mutantLimit(original.Result)}
	result, err := v.task.Grade(ctx, submission)
	if m.verdict = result.Verdict; err != nil || m.verdict != verdict.AC {
		return err
	}
	// The tests' own seed would spend cases on making them again.
	options := stress.Options{Seed: v.task.Seed + 1, Cases: sampleCases, ShrinkTime: v.StressTime}
	if v.Mutants == AllMutants {
		options.Cases = thoroughCases
	}
	report, err := stress.Search(ctx, v.task, source, options)
	// As a test, an input that fails only at times would not kill it.
	if err != nil || report.Counterexample == nil || report.Counterexample.Flaky {
		return err
	}
	m.Counterexample = report.Counterexample
	replay, err := stress.Replay(ctx, v.task, original.source, m.Counterexample.Input, stress.Options{})
	m.inherited = replay.Counterexample
	return err
}

// noteMutants counts the judged mutants of a solution, and warns of each refuted survivor.
func (v *verification) noteMutants(s *Solution, mutants []Mutant) {
	name, sum := path.Base(s.File), &Mutation{File: s.File}
	describe := func(m Mutant) string { return fmt.Sprintf("%s:%d with `%s` as `%s`", name, m.Line, m.From, m.To) }
	if i := slices.IndexFunc(mutants, func(m Mutant) bool { return m.err != nil }); i >= 0 {
		v.note("mutants", Warning, "%s could not be judged: %v", describe(mutants[i]), mutants[i].err)
	}
	for _, m := range mutants {
		switch {
		case m.err != nil || m.verdict == verdict.CE:
			continue
		case m.verdict != verdict.AC:
			sum.Killed++
		case m.Counterexample == nil:
			sum.Indistinguishable++
		case m.inherited != nil:
			s.Counterexample = m.inherited
			v.note("mutants", Warning, "%s passes the tests, but stress refutes it even with no edit", name)
			return
		default:
			sum.Refuted = append(sum.Refuted, m)
		}
		sum.Tried++
	}
	level := Passed
	if len(sum.Refuted) > 0 {
		level = Warning
	}
	v.note("mutants", level, "%d of %s tried: %d killed, %d not told apart, %d refuted by stress alone",
		sum.Tried, name, sum.Killed, sum.Indistinguishable, len(sum.Refuted))
	for _, m := range sum.Refuted {
		v.note("mutants", Warning, "%s is wrong, and passes the tests", describe(m))
	}
	v.Mutation = sum
}
