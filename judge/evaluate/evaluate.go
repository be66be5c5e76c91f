// Package evaluate marks one run of a solution: by comparison, by a checker or
// by an interactor. Start at [Evaluator.Run].
package evaluate

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"
	"time"

	"grader/judge/compare"
	"grader/judge/jury"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/sandbox"
	"grader/judge/text"
	"grader/judge/verdict"
)

// An Evaluator marks runs as one problem says. It is safe for concurrent use.
type Evaluator struct {
	problem   *problem.Problem
	programs  *jury.Programs
	comparers sync.Pool // for their buffers
}

// New returns a problem's evaluator.
func New(p *problem.Problem, programs *jury.Programs) *Evaluator {
	e := &Evaluator{problem: p, programs: programs}
	e.comparers.New = func() any { return &compare.Comparer{Rule: p.Rule()} }
	return e
}

// A Test is what one run is judged on.
type Test struct {
	Input, Answer problem.Data
	Worth         float64       // in points, if known
	TimeLimit     time.Duration // if not the problem's
	MemoryLimit   text.Size     // likewise
	LimitsOnly    bool          // there is no answer, so any output will do
	Keep          int64         // bytes to keep from the start of a wrong output, in place of an [Excerpt]
	Transcript    *[]byte       // if set, gets what the interactor wrote, in place of the checker
}

// Limits returns the time and memory that a program may use. A sanitized one
// gets more, for its checks.
func (e *Evaluator) Limits(program *language.Program) (time.Duration, text.Size) {
	limit := time.Duration(float64(e.problem.TimeLimit) * program.Language.TimeFactor)
	if program.Sanitized {
		return 10 * limit, 4*e.problem.MemoryLimit + 256*text.MiB
	}
	return limit, e.problem.MemoryLimit
}

// Invocation is how the problem has a solution run on an input.
func (e *Evaluator) Invocation(program *language.Program, limits sandbox.Limits, in problem.Data) run.Invocation {
	p := e.problem
	limits.Reserved = program.Language.Exam.Reserved
	v := run.Invocation{Program: program, Limits: limits, Files: map[string]run.Opener{}}
	for name, data := range p.Included(program.Language) {
		v.Files[name] = problem.Bytes(data)
	}
	if p.InputFile != "" {
		v.Files[p.InputFile] = in
	} else {
		v.Stdin, v.MayWarm = in, p.Interactor == nil && p.Include == ""
	}
	return v
}

// Run judges one run of a solution.
func (e *Evaluator) Run(ctx context.Context, r *run.Runner, program *language.Program, t Test) (verdict.Case, error) {
	limit, memory := e.Limits(program)
	t.TimeLimit = cmp.Or(t.TimeLimit, limit)
	if !program.Sanitized {
		memory = cmp.Or(t.MemoryLimit, memory)
	}
	v := e.Invocation(program, sandbox.Limits{
		CPU:  t.TimeLimit * 13 / 10, // past the limit, to show whether it is near enough to try again
		Wall: 2*t.TimeLimit + time.Second, Memory: int64(memory), Output: int64(e.problem.OutputLimit),
	}, t.Input)
	c, err := fitHeap(program.Heap(v.Limits.Memory), memory, func(heap int64) (verdict.Case, error) {
		v.Heap = heap
		if e.problem.Interactor != nil {
			return e.interact(ctx, r, v, t)
		}
		return e.batch(ctx, r, v, t)
	})
	if failure, ok := errors.AsType[*jury.Error](err); ok {
		failure.Input = run.Excerpt(t.Input)
	} else if err == nil && c.Verdict != verdict.AC {
		c.Input, c.Expected = run.Excerpt(t.Input), run.Excerpt(t.Answer)
		if t.Keep == 0 {
			c.Expected = Excerpt(t.Answer, c.Reason)
		}
	}
	return c, err
}

// Check judges an output that no program made.
func (e *Evaluator) Check(ctx context.Context, r *run.Runner, t Test, output problem.Data) (verdict.Case, error) {
	c := verdict.Case{Verdict: verdict.AC, Credit: 1}
	err := e.mark(ctx, r, &c, t, output)
	return c, err
}

func (e *Evaluator) mark(ctx context.Context, r *run.Runner, c *verdict.Case, t Test, output run.Opener) error {
	if e.problem.Checker != nil {
		return e.check(ctx, r, c, t, output)
	}
	return e.compare(c, t.Answer, output)
}

func (e *Evaluator) batch(ctx context.Context, r *run.Runner, v run.Invocation, t Test) (verdict.Case, error) {
	f, err := r.Invoke(ctx, v)
	if err != nil {
		return verdict.Case{}, err
	}
	c, output := f.Assess(t.TimeLimit), f.Output(e.problem.OutputFile)
	if c.Verdict == verdict.AC && output.Size() > v.Limits.Output {
		c.Fail(verdict.OLE, verdict.Reason{Code: verdict.TooMuchOutput, Limit: e.problem.OutputLimit})
	} else if c.Verdict == verdict.AC && !t.LimitsOnly {
		err = e.mark(ctx, r, &c, t, output)
	}
	if err != nil || c.Verdict == verdict.AC {
		return c, err
	}
	start, err := run.Read(output, t.Keep)
	c.Output, c.Stderr = string(start), f.Crash().Stderr
	if t.Keep == 0 {
		c.Output = Excerpt(output, c.Reason)
	}
	if err == nil && c.Verdict == verdict.WA && c.Output == "" && e.problem.Include == "" {
		err = e.explainSilence(f, &c.Reason)
	}
	return c, err
}

// explainSilence says where the output went, if not where it should have.
func (e *Evaluator) explainSilence(f run.Finished, why *verdict.Reason) error {
	p := e.problem
	names, err := f.Clear()
	var strays []string
	for _, name := range names {
		if name != p.InputFile && name != p.OutputFile {
			strays = append(strays, strconv.Quote(name))
		}
	}
	wrote := strings.Join(strays[:min(3, len(strays))], ", ")
	switch {
	case p.OutputFile != "" && wrote != "":
		*why = verdict.Reason{Code: verdict.WrongFile, Text: wrote, File: p.OutputFile}
	case p.OutputFile != "" && f.Stdout.Size() > 0:
		*why = verdict.Reason{Code: verdict.NotToFile, File: p.OutputFile}
	case wrote != "":
		*why = verdict.Reason{Code: verdict.StrayFile, Text: wrote}
	}
	return err
}
