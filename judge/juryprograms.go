package judge

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"grader/judge/cache"
	"grader/judge/input"
	"grader/judge/problem"
	"grader/judge/sandbox"
	"grader/judge/text"
)

// juryCall is a run of one of the problem's own programs, which may start
// processes and has far wider limits than a submission.
func (r *Runner) juryCall(ctx context.Context, role, file string) (invocation, error) {
	program, err := r.jury.program(ctx, role, file)
	p := r.jury.Problem
	limit := max(10*time.Second, 5*time.Duration(p.TimeLimit))
	return invocation{
		boxKey: boxKey{program: program, trusted: true},
		limits: sandbox.Limits{CPU: limit, Wall: limit, Memory: int64(max(2*text.GiB, 2*p.MemoryLimit)), Output: problem.MaxInput},
	}, err
}

// juryFailure describes a run that went wrong.
func juryFailure(role string, v invocation, f finished) *JuryError {
	c := assess(v, f, v.limits.CPU)
	return &JuryError{
		Role: role, Name: v.program.Name, Message: cmp.Or(c.Note, ending(f.Usage)),
		Stderr: v.program.Explain(f.Stderr).Stderr, TimedOut: c.Verdict == TLE,
	}
}

// crashed reports whether a program that may give any exit status failed all the same.
func crashed(v invocation, f finished) bool {
	return f.Signal != 0 || f.Exceeded != 0 || f.ExitCode != 0 && v.program.Explain(f.Stderr).Reason != ""
}

// Solve returns the reference's answer to a legal input. It is empty where
// there is no reference. With an interactor, it is what that writes for the
// checker, if there is one.
func (r *Runner) Solve(ctx context.Context, in []byte) (answer []byte, err error) {
	p := r.jury.Problem
	if p.Solver != nil {
		defer func() {
			if cause := recover(); cause != nil {
				err = &JuryError{Role: "reference", Name: p.Reference, Message: fmt.Sprint(cause), Input: excerpt(problem.Bytes(in))}
			}
		}()
		return p.Solver(in), nil
	}
	if p.Reference == "" || p.Interactor != nil && p.Checker == nil {
		return nil, nil
	}
	call, err := r.juryCall(ctx, "reference", p.Reference)
	if err != nil {
		return nil, err
	}
	if p.Interactor != nil {
		c, err := r.run(ctx, call.program, exercise{in: problem.Bytes(in), limit: call.limits.CPU, report: &answer})
		if err == nil && c.Verdict != AC {
			err = &JuryError{Role: "reference", Name: p.Reference, Message: c.Note, Stderr: c.Stderr, Input: c.Input}
		}
		return answer, err
	}
	if r.Patience > 0 {
		call.limits.CPU, call.limits.Wall = r.Patience, 2*r.Patience+time.Second
	}
	// It may use either the problem's files or the standard streams.
	v := r.solution(call.program, call.limits, problem.Bytes(in))
	v.stdin, v.trusted = problem.Bytes(in), !v.warm
	f, err := r.invoke(ctx, v)
	if err != nil {
		return nil, err
	}
	if r.Solving = f.CPU; !f.Succeeded() {
		failure := juryFailure("reference", v, f)
		failure.Input = excerpt(problem.Bytes(in))
		return nil, failure
	}
	if file := f.output(p.OutputFile); file.size() > 0 {
		return readAll(file, problem.MaxInput)
	}
	return readAll(f.output(""), problem.MaxInput)
}

// Generate returns the legal input that a generator program prints, also
// parsed if the input is described.
func (r *Runner) Generate(ctx context.Context, file string, args []string) ([]byte, *input.Case, error) {
	data, err := r.generate(ctx, file, args)
	if err != nil {
		return nil, nil, err
	}
	return r.vet(ctx, file, data)
}

func (r *Runner) generate(ctx context.Context, file string, args []string) ([]byte, error) {
	v, err := r.juryCall(ctx, "generator", file)
	if err != nil {
		return nil, err
	}
	v.args = args
	f, err := r.invoke(ctx, v)
	if err != nil {
		return nil, err
	}
	if !f.Succeeded() {
		failure := juryFailure("generator", v, f)
		failure.Message += ", with arguments " + strings.Join(args, " ")
		return nil, failure
	}
	data, err := readAll(f.output(""), problem.MaxInput)
	return text.Clean(data), err
}

// vet blames the generator for an input that is not legal.
func (r *Runner) vet(ctx context.Context, generator string, in []byte) ([]byte, *input.Case, error) {
	parsed, objection, err := r.Validate(ctx, in)
	if objection != "" {
		err = &JuryError{Role: "generator", Name: generator, Message: "its input is not legal: " + objection, Input: excerpt(problem.Bytes(in))}
	}
	return in, parsed, err
}

// Validate says why an input is not legal, by the description and then by the
// validator program. The input is parsed if it is described.
func (r *Runner) Validate(ctx context.Context, in []byte) (parsed *input.Case, objection string, err error) {
	if p := r.jury.Problem; p.Description != nil {
		if parsed, err = p.Read(in); err != nil {
			return nil, err.Error(), nil
		}
	}
	objection, err = r.Objection(ctx, in)
	return parsed, objection, err
}

// Objection is the validator program's, or "". Status 0 is testlib's word for a
// legal input and 42 is ICPC's. An uncaught exception is a usual way to object.
func (r *Runner) Objection(ctx context.Context, in []byte) (string, error) {
	if r.jury.Problem.Validator == "" {
		return "", nil
	}
	return r.ObjectionOf(ctx, problem.Validation{Program: r.jury.Problem.Validator}, in)
}

// ObjectionOf is [Runner.Objection] for any of the problem's validators.
func (r *Runner) ObjectionOf(ctx context.Context, validator problem.Validation, in []byte) (string, error) {
	v, err := r.juryCall(ctx, "validator", validator.Program)
	if err != nil {
		return "", err
	}
	v.stdin, v.args = problem.Bytes(text.Clean(in)), validator.Args
	f, err := r.invoke(ctx, v)
	switch {
	case err != nil:
		return "", err
	case f.Exceeded != 0:
		return "", juryFailure("validator", v, f)
	case f.Signal == 0 && (f.ExitCode == 0 || f.ExitCode == 42):
		return "", nil
	}
	return cmp.Or(v.program.Explain(f.Stderr).Reason, firstLine(f.Stderr), ending(f.Usage)), nil
}

func firstLine(message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return line[:min(len(line), 500)]
}

// remembered keeps on disk what one of the problem's programs gave for key.
func (r *Runner) remembered(ctx context.Context, role, file string, key []string, compute func() ([]byte, error)) ([]byte, error) {
	program, err := r.jury.program(ctx, role, file)
	if err != nil {
		return nil, err
	}
	name := cache.Key(append([]string{role, program.Key}, key...)...)
	entry, err := r.jury.Judge.Builder.Cache.Derive(ctx, name, func(dir string) ([]string, error) {
		r.opened = map[string]bool{}
		defer func() { r.opened = nil }()
		data, err := compute()
		if err != nil {
			return nil, err
		}
		return slices.Collect(maps.Keys(r.opened)), os.WriteFile(filepath.Join(dir, "output"), data, 0o600)
	})
	if err != nil {
		return nil, err
	}
	defer entry.Close()
	return os.ReadFile(filepath.Join(entry.Dir, "output"))
}
