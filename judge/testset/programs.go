package testset

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"grader/judge/cache"
	"grader/judge/evaluate"
	"grader/judge/input"
	"grader/judge/jury"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/text"
	"grader/judge/verdict"
)

// Solve returns the reference's answer to a legal input. It is empty where
// there is no reference. With an interactor, it is what that writes for the
// checker, if there is one.
func (s *Set) Solve(ctx context.Context, r *run.Runner, in []byte) ([]byte, error) {
	answer, _, err := s.SolveWithin(ctx, r, in, 0)
	return answer, err
}

// SolveWithin is [Set.Solve] with a time limit for a reference program, unless
// that is 0. It also returns the CPU time that the program took.
func (s *Set) SolveWithin(
	ctx context.Context, r *run.Runner, in []byte, limit time.Duration,
) (answer []byte, cpu time.Duration, err error) {
	p, input := s.problem, problem.Bytes(in)
	failure := func(message, stderr string) error {
		return &jury.Error{
			Role: problem.Solving, Name: p.Reference, Message: message, Stderr: stderr, Input: run.Excerpt(input),
		}
	}
	if p.Solver != nil {
		defer func() {
			if cause := recover(); cause != nil {
				err = failure(fmt.Sprint(cause), "")
			}
		}()
		return p.Solver(in), 0, nil
	}
	if p.Reference == "" || p.Interactor != nil && p.Checker == nil {
		return nil, 0, nil
	}
	v, err := s.programs.Invocation(ctx, problem.Solving, p.Reference)
	if err != nil {
		return nil, 0, err
	}
	if p.Interactor != nil {
		t := evaluate.Test{Input: input, TimeLimit: v.Limits.CPU, Transcript: &answer}
		c, err := s.evaluator.Run(ctx, r, v.Program, t)
		if err == nil && c.Verdict != verdict.AC {
			err = failure(c.Reason.String(), c.Stderr)
		}
		return answer, 0, err
	}
	if limit > 0 {
		v.Limits.CPU, v.Limits.Wall = limit, 2*limit+time.Second
	}
	// It may use either the problem's files or the standard streams.
	v = s.evaluator.Invocation(v.Program, v.Limits, input)
	v.Stdin, v.Trusted = input, true
	f, err := r.Invoke(ctx, v)
	if err != nil {
		return nil, 0, err
	}
	if !f.Succeeded() {
		failure := jury.Failure(problem.Solving, f)
		failure.Input = run.Excerpt(input)
		return nil, f.CPU, failure
	}
	output := f.Output(p.OutputFile)
	if output.Size() == 0 {
		output = f.Output("")
	}
	answer, err = run.Read(output, problem.MaxInput)
	return answer, f.CPU, err
}

// Generate returns the legal input that a generator program prints, also
// parsed if the input is described.
func (s *Set) Generate(ctx context.Context, r *run.Runner, file string, args []string) ([]byte, *input.Case, error) {
	data, err := s.generate(ctx, r, file, args)
	if err != nil {
		return nil, nil, err
	}
	return s.checkGenerated(ctx, r, file, data)
}

func (s *Set) generate(ctx context.Context, r *run.Runner, file string, args []string) ([]byte, error) {
	v, err := s.programs.Invocation(ctx, problem.Generating, file)
	if err != nil {
		return nil, err
	}
	v.Args = args
	f, err := r.Invoke(ctx, v)
	if err != nil {
		return nil, err
	}
	if !f.Succeeded() {
		failure := jury.Failure(problem.Generating, f)
		failure.Message += ", with arguments " + strings.Join(args, " ")
		return nil, failure
	}
	data, err := run.Read(f.Output(""), problem.MaxInput)
	return text.Clean(data), err
}

// checkGenerated blames the generator for an input that is not legal.
func (s *Set) checkGenerated(
	ctx context.Context, r *run.Runner, generator string, in []byte,
) ([]byte, *input.Case, error) {
	parsed, objection, err := s.Validate(ctx, r, in)
	if objection != "" {
		message, input := "its input is not legal: "+objection, run.Excerpt(problem.Bytes(in))
		err = &jury.Error{Role: problem.Generating, Name: generator, Message: message, Input: input}
	}
	return in, parsed, err
}

// Validate says why an input is not legal, by the description and then by the
// validator program. The input is parsed if it is described.
func (s *Set) Validate(
	ctx context.Context, r *run.Runner, in []byte,
) (parsed *input.Case, objection string, err error) {
	if p := s.problem; p.Description != nil {
		if parsed, err = p.Read(in); err != nil {
			return nil, err.Error(), nil
		}
	}
	objection, err = s.Objection(ctx, r, in)
	return parsed, objection, err
}

// Objection is the validator program's, or "". Status 0 is testlib's word for a
// legal input and 42 is ICPC's. An uncaught exception is a usual way to object.
func (s *Set) Objection(ctx context.Context, r *run.Runner, in []byte) (string, error) {
	if s.problem.Validator == "" {
		return "", nil
	}
	return s.ObjectionOf(ctx, r, problem.Validation{Program: s.problem.Validator}, in)
}

// ObjectionOf is [Set.Objection] for any of the problem's validators.
func (s *Set) ObjectionOf(ctx context.Context, r *run.Runner, validator problem.Validation, in []byte) (string, error) {
	v, err := s.programs.Invocation(ctx, problem.Validating, validator.Program)
	if err != nil {
		return "", err
	}
	v.Stdin, v.Args = problem.Bytes(text.Clean(in)), validator.Args
	f, err := r.Invoke(ctx, v)
	switch {
	case err != nil:
		return "", err
	case f.Exceeded != 0:
		return "", jury.Failure(problem.Validating, f)
	case f.Signal == 0 && (f.ExitCode == 0 || f.ExitCode == 42):
		return "", nil
	}
	return cmp.Or(f.Crash().Reason, text.FirstLine(f.Stderr), f.Exit().String()), nil
}

// cached keeps on disk what one of the problem's programs gave for key.
func (s *Set) cached(
	ctx context.Context, r *run.Runner, role problem.Role, file string, key []string, compute func() ([]byte, error),
) ([]byte, error) {
	program, err := s.programs.Build(ctx, role, file)
	if err != nil {
		return nil, err
	}
	name := cache.Key(append([]string{string(role), program.Key}, key...)...)
	entry, err := s.storage.shared.Cache.Derive(ctx, name, func(dir string) ([]string, error) {
		return r.Record(func() error {
			data, err := compute()
			return cmp.Or(err, os.WriteFile(filepath.Join(dir, "output"), data, 0o600))
		})
	})
	if err != nil {
		return nil, err
	}
	defer entry.Close()
	return os.ReadFile(filepath.Join(entry.Dir, "output"))
}
