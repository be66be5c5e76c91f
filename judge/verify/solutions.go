package verify

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"grader/judge"
	"grader/judge/cache"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/stress"
	"grader/judge/text"
	"grader/judge/verdict"
)

// A Solution is one of the jury's, judged.
type Solution struct {
	File string
	problem.Label
	Result         verdict.Result
	Counterexample *stress.Counterexample // found by stress, if it wrongly passed the tests

	source language.Source
}

// list finds the solutions that can be judged here.
func (v *verification) list(ctx context.Context) error {
	p := v.task.Problem
	skip := func(name, why string) { v.note("solutions", Warning, "%s was not judged: %s", name, why) }
	entries, _ := fs.ReadDir(p.Files, problem.SolutionsDir)
	for _, entry := range entries {
		file := path.Join(problem.SolutionsDir, entry.Name())
		label, labelled := problem.ParseLabel(file)
		if !labelled {
			if _, err := v.task.Languages.Of(language.Source{Name: file}); err == nil && file != p.Reference {
				skip(entry.Name(), "its name does not begin like AC__ or WA__")
			}
			continue
		}
		source, err := v.task.Solution(ctx, file)
		if _, fault := errors.AsType[*text.Fault](err); fault {
			skip(entry.Name(), err.Error())
		} else if err != nil {
			return err
		} else {
			v.Solutions = append(v.Solutions, Solution{File: file, Label: label, source: source})
		}
	}
	return nil
}

func (v *verification) checkSolutions(ctx context.Context) error {
	if !v.Sound() {
		return nil // the tests themselves are wrong
	}
	if err := v.list(ctx); err != nil {
		return err
	}
	group, grading := errgroup.WithContext(ctx)
	group.SetLimit(v.task.Jobs)
	for i := range v.Solutions {
		group.Go(func() (err error) {
			s := &v.Solutions[i]
			v.Progress("judging " + path.Base(s.File))
			s.Result, err = v.task.Grade(grading, judge.Submission{Source: s.source, Depth: v.Depth})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i := range v.Solutions {
		if s := &v.Solutions[i]; !s.Met(s.Result) {
			why, err := v.diagnose(ctx, s)
			if err != nil {
				return err
			}
			v.note("solutions", Failed, "%s got %v with score %v, not %v%s",
				path.Base(s.File), s.Result.Verdict, s.Result.Score, s.Label, why)
		}
	}
	if !slices.ContainsFunc(v.Solutions, func(s Solution) bool { return slices.Contains(s.Verdicts, verdict.AC) }) {
		v.note("solutions", Warning, "no right solution was judged; add one as %s/AC__NAME.cpp", problem.SolutionsDir)
	} else if v.Sound() {
		v.note("solutions", Passed, "all %d get what their names say", len(v.Solutions))
	}
	return nil
}

// diagnose says why a solution missed its label. One that wrongly passed is stressed.
func (v *verification) diagnose(ctx context.Context, s *Solution) (string, error) {
	if failure := s.Result.Failure(); failure != nil {
		return fmt.Sprintf(": on test %s, %s", failure.Name, failure.Reason), nil
	} else if s.Result.Verdict == verdict.CE {
		return ":\n" + s.Result.Message, nil
	} else if !v.task.Problem.Stressable() {
		return "", nil
	}
	v.Progress("stressing " + path.Base(s.File))
	options := stress.Options{Seed: v.Seed, Time: v.StressTime, ShrinkTime: v.StressTime}
	report, err := stress.Search(ctx, v.task, s.source, options)
	if s.Counterexample = report.Counterexample; s.Counterexample != nil {
		return "; stress found an input that it fails", err
	}
	return fmt.Sprintf("; it also passed %d more cases", report.Cases), err
}

// checkMargin sees how far the time limit is from the solutions on either side.
// Times are divided by their language's factor.
func (v *verification) checkMargin(ctx context.Context) error {
	if v.Untimed {
		return nil
	}
	limit := time.Duration(v.task.Problem.TimeLimit)
	scaled := func(r verdict.Result, allowed time.Duration) (most time.Duration) {
		for _, c := range r.Cases {
			if c.Verdict == verdict.TLE {
				return 2 * limit
			}
			most = max(most, time.Duration(float64(c.CPU)*float64(limit)/float64(allowed)))
		}
		return most
	}
	accepted, tooSlow := time.Duration(-1), time.Duration(-1)
	for _, s := range v.Solutions {
		if s.Result.Verdict == verdict.AC && s.Met(s.Result) {
			accepted = max(accepted, scaled(s.Result, s.Result.TimeLimit))
		} else if s.Result.Verdict == verdict.TLE && s.Met(s.Result) {
			v.Progress("timing " + path.Base(s.File))
			longer := judge.Submission{Source: s.source, Depth: judge.UntilFailure, TimeLimit: 2 * s.Result.TimeLimit}
			again, err := v.task.Grade(ctx, longer)
			if err != nil {
				return err
			}
			if took := scaled(again, s.Result.TimeLimit); tooSlow < 0 || took < tooSlow {
				tooSlow = took
			}
		}
	}
	if accepted < 0 {
		return nil
	}
	const step = 500 * time.Millisecond
	suggested := (2*accepted/step + 1) * step
	level := Passed
	message := fmt.Sprintf("the slowest accepted solution takes %v of %v", accepted.Round(time.Millisecond), limit)
	if tooSlow >= 2*limit {
		message += fmt.Sprintf(", and the too slow ones more than %v", tooSlow)
	} else if tooSlow >= 0 {
		message += fmt.Sprintf(", and the fastest too slow one %v", tooSlow.Round(time.Millisecond))
	}
	if 2*accepted > limit || tooSlow >= 0 && 2*tooSlow < 3*limit {
		level = Warning
	} else {
		suggested = limit
	}
	if tooSlow >= 0 && tooSlow < 2*limit && 3*suggested > 2*tooSlow {
		suggested = ((accepted + tooSlow) / 2).Round(50 * time.Millisecond)
	}
	v.note("time limit", level, "%s; suggested limit %v", message, suggested)
	return nil
}

// AddTest makes a counterexample's input one of the problem's tests, and returns its file.
func AddTest(p *problem.Problem, in []byte) (file string, err error) {
	// The name follows from the input, so that no other test is ever overwritten.
	file = filepath.Join(p.Dir, "tests", "found-"+cache.Key(string(in))[:8]+".in")
	return file, problem.Bytes(in).Save(file)
}
