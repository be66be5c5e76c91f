package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"grader/judge"
	"grader/judge/cache"
	"grader/judge/evaluate"
	"grader/judge/language"
	"grader/judge/problem/importer"
	"grader/judge/run"
	"grader/judge/testset"
	"grader/judge/text"
	"grader/judge/verdict"
)

// timeLimit derives the limit of a package that has an [importer.Timing], from those of its
// solutions that can be run here. It times them once, and then remembers the result.
func (w *Workspace) timeLimit(ctx context.Context, pkg *importer.Package) (limit text.Duration, err error) {
	j, err := w.Judge()
	if err != nil {
		return 0, err
	}
	defer w.Status("")
	progress := func(file string) {
		w.Status(fmt.Sprintf("%s  timing %s for the time limit; this happens only once", pkg.Name, path.Base(file)))
	}
	timing := pkg.Timing
	languages, _ := json.Marshal(j.Languages) // it is plain data
	key := cache.Key("time limit", fmt.Sprint(*timing), string(languages))
	entry, err := j.Cache.Get(ctx, key, func(dir string) error {
		task := j.Task(pkg.Problem, 0)
		defer task.Close()
		derived, err := derive(ctx, task, timing, progress)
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

// A timedRun is one solution's time on one test.
type timedRun struct {
	source  language.Source
	test    *testset.Test
	cpu     time.Duration
	factor  float64 // its language's
	retimed bool
}

// derive times the runs that decide the limit a second time, alone, so that a busy moment does not set it.
func derive(
	ctx context.Context, task *judge.Task, timing *importer.Timing, progress func(string),
) (time.Duration, error) {
	runs, err := timeSolutions(ctx, task, timing.Solutions, progress)
	if err != nil {
		return 0, err
	}
	steps := func(r *timedRun) float64 {
		return max(1, math.Ceil(float64(r.cpu)/r.factor*timing.Factor/float64(timing.Step)))
	}
	for {
		slowest := slices.MaxFunc(runs, func(a, b *timedRun) int { return cmp.Compare(steps(a), steps(b)) })
		if slowest.retimed || steps(slowest) == 1 {
			return time.Duration(steps(slowest)) * timing.Step, nil
		} else if err := slowest.retime(ctx, task); err != nil {
			return 0, err
		}
	}
}

func timeSolutions(
	ctx context.Context, task *judge.Task, files []string, progress func(string),
) (runs []*timedRun, err error) {
	tests, err := task.Tests(ctx)
	if err != nil {
		return nil, err
	}
	passed := false
	for _, file := range files {
		source, err := task.Solution(ctx, file)
		if _, unusable := errors.AsType[*text.Fault](err); unusable {
			continue
		} else if err != nil {
			return nil, err
		}
		progress(file)
		result, err := task.Grade(ctx, judge.Submission{Source: source, Depth: judge.Everything})
		if err != nil {
			return nil, err
		}
		passed = passed || result.Verdict == verdict.AC
		factor := float64(result.TimeLimit) / float64(task.Problem.TimeLimit)
		for i, c := range result.Cases {
			if c.Verdict != verdict.TLE {
				runs = append(runs, &timedRun{source: source, test: tests[i], cpu: c.CPU, factor: factor})
			}
		}
	}
	if !passed {
		const why = "it gives no time limit, and has no accepted solution that passes here to derive one from"
		return nil, task.Problem.Faultf(why).WithHint("give one, as in --time-limit 2s")
	}
	return runs, nil
}

func (r *timedRun) retime(ctx context.Context, task *judge.Task) error {
	program, err := task.Build(ctx, r.source)
	if err != nil {
		return err
	}
	defer program.Close()
	runner := run.NewRunner()
	defer runner.Close()
	return task.Alone(ctx, func() error {
		in, answer, err := task.Load(ctx, runner, r.test)
		if err != nil {
			return err
		}
		c, err := task.Run(ctx, runner, program, evaluate.Test{Input: in, Answer: answer})
		r.cpu, r.retimed = min(r.cpu, c.CPU), true
		return err
	})
}
