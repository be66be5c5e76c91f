// Package jury builds a problem's own programs: its reference, generators,
// validators, checker and interactor. Start at [Programs.Invocation]. The
// failure of one of them is an [*Error], and never the contestant's fault.
package jury

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/sandbox"
	"grader/judge/text"
)

// Programs builds each of a problem's programs when it is first needed, and then keeps it.
// It is safe for concurrent use.
type Programs struct {
	problem *problem.Problem
	builder *language.Builder

	mu    sync.Mutex
	files map[string]*program
}

type program struct {
	mu     sync.Mutex
	source *language.Source // in place of the problem's file
	built  *language.Program
}

// NewPrograms returns a problem's programs, which must be closed.
func NewPrograms(p *problem.Problem, builder *language.Builder) *Programs {
	return &Programs{problem: p, builder: builder, files: map[string]*program{}}
}

// Close releases what was built.
func (ps *Programs) Close() {
	for _, p := range ps.files {
		if p.built != nil {
			p.built.Close()
		}
	}
}

func (ps *Programs) file(name string) *program {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if ps.files[name] == nil {
		ps.files[name] = &program{}
	}
	return ps.files[name]
}

// Use has a source stand for the file of its name. It must come before any build.
func (ps *Programs) Use(s language.Source) { ps.file(s.Name).source = &s }

// Build returns one of the programs. A failure is not kept, since it may be
// only that one caller's context ended.
func (ps *Programs) Build(ctx context.Context, role problem.Role, file string) (_ *language.Program, err error) {
	p := ps.file(file)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.built != nil {
		return p.built, nil
	}
	var s language.Source
	if p.source != nil {
		s = *p.source
	} else if s, err = ps.problem.Source(file); err != nil {
		return nil, err
	}
	if role == problem.Solving {
		p.built, err = ps.BuildSolution(ctx, s)
	} else {
		p.built, err = ps.builder.Build(ctx, s, ps.problem.Dir)
	}
	if refusal, ok := errors.AsType[*language.CompileError](err); ok {
		err = &Error{Role: role, Name: file, Message: "it does not compile", Stderr: refusal.Message}
	}
	return p.built, err
}

// BuildSolution builds anybody's solution, with the language and the included
// files that the problem has for it, and out of sight of its other files.
func (ps *Programs) BuildSolution(ctx context.Context, s language.Source) (*language.Program, error) {
	l, err := ps.builder.Languages.Of(s)
	if err != nil {
		return nil, err
	}
	if s.Language == "" && s.Defined == nil {
		s.Language = ps.LanguageFor(ctx, l).ID
	}
	own := s.Beside
	s.Beside = map[string][]byte{}
	maps.Copy(s.Beside, own)
	maps.Copy(s.Beside, ps.problem.Included(l))
	return ps.builder.Build(ctx, s, ps.problem.Dir)
}

// LanguageFor returns the language in which the problem runs a source of language l.
func (ps *Programs) LanguageFor(ctx context.Context, l *language.Language) *language.Language {
	if pypy := ps.builder.Languages["pypy"]; ps.problem.PyPy && l.ID == "python" {
		if _, err := ps.builder.Toolchain(ctx, pypy); err == nil {
			return pypy
		}
	}
	return l
}

// Invocation returns a run of one of the programs. It may start processes, and
// has far wider limits than a submission.
func (ps *Programs) Invocation(ctx context.Context, role problem.Role, file string) (run.Invocation, error) {
	program, err := ps.Build(ctx, role, file)
	limit := max(10*time.Second, 5*time.Duration(ps.problem.TimeLimit))
	memory := max(2*text.GiB, 2*ps.problem.MemoryLimit)
	limits := sandbox.Limits{CPU: limit, Wall: limit, Memory: int64(memory), Output: problem.MaxInput}
	return run.Invocation{Program: program, Limits: limits, Trusted: true}, err
}
