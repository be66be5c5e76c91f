// Package verify shows that a problem is sound and that its tests are strong.
// Start at [Run].
package verify

import (
	"context"
	"fmt"
	"slices"
	"time"

	"grader/judge"
	"grader/judge/testset"
)

// A Level says how much a finding matters.
type Level string

// The levels. Only Failed makes a problem unsound.
const (
	Passed  Level = "ok"
	Warning Level = "warning"
	Failed  Level = "error"
)

// A Finding is what one named check has to say.
type Finding struct {
	Check   string `json:"check"`
	Level   Level  `json:"level"`
	Message string `json:"message"`
}

// A Report is all that was found.
type Report struct {
	Tests     []string
	Solutions []Solution
	Findings  []Finding
	Mutation  *Mutation // nil if the tests were not measured
}

// Sound reports whether no check failed.
func (r *Report) Sound() bool {
	return !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Level == Failed })
}

func (r *Report) note(check string, level Level, format string, args ...any) {
	r.Findings = append(r.Findings, Finding{check, level, fmt.Sprintf(format, args...)})
}

// Options say how hard to look.
type Options struct {
	Depth      judge.Depth
	Seed       uint64
	StressTime time.Duration     // for each wrong solution that passes the tests
	Untimed    bool              // leave out the check of the time limit, which depends on the machine
	Mutants    int               // the most to try
	Progress   func(step string) // called concurrently
}

type verification struct {
	Report
	Options
	task  *judge.Task
	tests []*testset.Test
}

// Run makes every check. The error is what kept it from doing so.
func Run(ctx context.Context, task *judge.Task, o Options) (*Report, error) {
	v := &verification{Options: o, task: task}
	v.Progress("preparing the tests")
	err := task.BuildPrograms(ctx, task.Problem.Generators)
	if err != nil {
		return nil, err
	}
	if v.tests, err = task.Tests(ctx); err != nil {
		return nil, err
	}
	for _, t := range v.tests {
		v.Tests = append(v.Tests, t.Name)
	}
	checks := []func(context.Context) error{
		v.checkTests, v.checkChecker, v.checkSolutions, v.checkMargin, v.checkMutants,
	}
	for _, check := range checks {
		if err := check(ctx); err != nil {
			return nil, err
		}
	}
	return &v.Report, nil
}
