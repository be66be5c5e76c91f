// Package exchange does the part of working with other systems' packages that
// has to run programs. [TimeLimit] completes a package that has been opened,
// and [Export] writes one.
package exchange

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"

	"grader/judge"
	"grader/judge/cache"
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
		slowest, err := slowestRun(ctx, j, pkg, progress)
		if err != nil {
			return err
		}
		steps := max(1, math.Ceil(float64(slowest)*timing.Factor/float64(timing.Step)))
		return os.WriteFile(filepath.Join(dir, "limit"), []byte((time.Duration(steps) * timing.Step).String()), 0o600)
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

// slowestRun is in the terms of a language whose time factor is 1.
func slowestRun(ctx context.Context, j *judge.Judge, pkg *foreign.Package, progress func(string)) (time.Duration, error) {
	jury := j.Jury(pkg.Problem, 0)
	defer jury.Close()
	if _, err := jury.Tests(ctx); err != nil {
		return 0, err
	}
	slowest, passed := time.Duration(0), false
	for _, file := range pkg.Timing.Solutions {
		source, err := jury.Solution(ctx, file)
		if _, unusable := errors.AsType[*text.Fault](err); unusable {
			continue
		} else if err != nil {
			return 0, err
		}
		progress(file)
		result, err := jury.Grade(ctx, judge.Submission{Source: source, Depth: judge.Everything})
		if err != nil {
			return 0, err
		}
		passed = passed || result.Verdict == judge.AC
		for _, c := range result.Cases {
			if c.Verdict != judge.TLE {
				slowest = max(slowest, time.Duration(float64(c.CPU)*float64(pkg.TimeLimit)/float64(result.TimeLimit)))
			}
		}
	}
	if !passed {
		return 0, pkg.Faultf("it gives no time limit, and has no accepted solution that passes here to derive one from").WithHint("give one, as in --time-limit 2s")
	}
	return slowest, nil
}
