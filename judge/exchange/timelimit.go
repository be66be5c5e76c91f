// Package exchange does the part of working with other systems' packages that
// has to run programs. [TimeLimit] completes a package that has been opened,
// and [Export] writes one.
package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"grader/judge"
	"grader/judge/cache"
	"grader/judge/language"
	"grader/judge/problem/foreign"
	"grader/judge/text"
)

// TimeLimit derives the limit of a package that has a [foreign.Timing], from
// those of its solutions that can be run here. It times them once, and then
// remembers the result. Progress is told of each solution.
func TimeLimit(ctx context.Context, j *judge.Judge, pkg *foreign.Package, progress func(file string)) (limit text.Duration, err error) {
	timing := pkg.Timing
	key := cache.Key(append([]string{"time limit", fmt.Sprint(timing.Factor, timing.Step), timing.Fingerprint}, timing.Solutions...)...)
	entry, err := j.Builder.Cache.Get(ctx, key, func(dir string) error {
		jury := j.Jury(pkg.Problem, 0)
		defer jury.Close()
		derived, err := derive(ctx, jury, timing, progress)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, "limit"), []byte(derived.String()), 0o600)
	})
	if err != nil {
		return 0, err
	}
	defer entry.Close()
	written, err := os.ReadFile(filepath.Join(entry.Dir, "limit"))
	if err == nil {
		err = limit.UnmarshalText(written)
	}
	return limit, err
}

// A run is one solution's time on one test.
type run struct {
	source  language.Source
	test    *judge.Test
	cpu     time.Duration
	factor  float64 // its language's
	retimed bool
}

// derive times the runs that decide the limit a second time, alone, so that a busy moment does not set it.
func derive(ctx context.Context, jury *judge.Jury, timing *foreign.Timing, progress func(string)) (time.Duration, error) {
	runs, err := timeSolutions(ctx, jury, timing.Solutions, progress)
	if err != nil {
		return 0, err
	}
	steps := func(r *run) float64 {
		return max(1, math.Ceil(float64(r.cpu)/r.factor*timing.Factor/float64(timing.Step)))
	}
	for {
		slowest := slices.MaxFunc(runs, func(a, b *run) int { return cmp.Compare(steps(a), steps(b)) })
		if slowest.retimed || steps(slowest) == 1 {
			return time.Duration(steps(slowest)) * timing.Step, nil
		} else if err := slowest.retime(ctx, jury); err != nil {
			return 0, err
		}
	}
}

func timeSolutions(ctx context.Context, jury *judge.Jury, files []string, progress func(string)) (runs []*run, err error) {
	tests, err := jury.Tests(ctx)
	if err != nil {
		return nil, err
	}
	passed := false
	for _, file := range files {
		source, err := jury.Solution(ctx, file)
		if _, unusable := errors.AsType[*text.Fault](err); unusable {
			continue
		} else if err != nil {
			return nil, err
		}
		progress(file)
		result, err := jury.Grade(ctx, judge.Submission{Source: source, Depth: judge.Everything})
		if err != nil {
			return nil, err
		}
		passed = passed || result.Verdict == judge.AC
		for i, c := range result.Cases {
			if c.Verdict != judge.TLE {
				runs = append(runs, &run{source: source, test: tests[i], cpu: c.CPU, factor: float64(result.TimeLimit) / float64(jury.Problem.TimeLimit)})
			}
		}
	}
	if !passed {
		return nil, jury.Problem.Faultf("it gives no time limit, and has no accepted solution that passes here to derive one from").WithHint("give one, as in --time-limit 2s")
	}
	return runs, nil
}

func (r *run) retime(ctx context.Context, jury *judge.Jury) error {
	program, err := jury.Build(ctx, r.source)
	if err != nil {
		return err
	}
	defer program.Close()
	runner := jury.Runner()
	defer runner.Close()
	return jury.Judge.Alone(ctx, func() error {
		in, answer, err := runner.Load(ctx, r.test)
		if err != nil {
			return err
		}
		c, err := runner.Run(ctx, program, in, answer)
		r.cpu, r.retimed = min(r.cpu, c.CPU), true
		return err
	})
}
