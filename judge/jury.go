package judge

import (
	"context"
	"errors"
	"sync"

	"grader/judge/language"
	"grader/judge/problem"
)

// A Jury is a problem made ready for judging: its programs and its tests for
// one seed, each prepared when first needed and then kept. It is safe for
// concurrent use.
type Jury struct {
	Judge   *Judge
	Problem *problem.Problem
	Seed    uint64

	programs sync.Map // of *lazy[*language.Program] by file
	set      lazy[[]*Test]
	shelf    shelf
}

// Jury returns a jury for a problem. It must be closed.
func (j *Judge) Jury(p *problem.Problem, seed uint64) *Jury {
	return &Jury{Judge: j, Problem: p, Seed: seed, shelf: shelf{judge: j}}
}

// Close releases the jury's programs and tests.
func (j *Jury) Close() {
	j.shelf.clear()
	for _, program := range j.programs.Range {
		if built := program.(*lazy[*language.Program]); built.done {
			built.value.Close()
		}
	}
}

// Build compiles a submission, out of sight of the problem's files. The error
// is a *language.CompileError if the source is at fault.
func (j *Jury) Build(ctx context.Context, s language.Source) (program *language.Program, err error) {
	if s, err = j.adapt(ctx, s); err != nil {
		return nil, err
	}
	err = j.Judge.OnCore(ctx, func() error {
		program, err = j.build(ctx, s)
		return err
	})
	return program, err
}

func (j *Jury) build(ctx context.Context, s language.Source) (*language.Program, error) {
	if j.Problem.Dir == "" {
		return j.Judge.Builder.Build(ctx, s)
	}
	return j.Judge.Builder.Build(ctx, s, j.Problem.Dir)
}

// BuildPrograms builds the problem's programs and the given generators now,
// rather than at their first use. A source in own stands for the file of its name.
func (j *Jury) BuildPrograms(ctx context.Context, own map[string]language.Source, generators []problem.Generator) error {
	read := func(file string) (language.Source, error) {
		if s, ok := own[file]; ok {
			return s, nil
		}
		return j.Problem.Source(file)
	}
	programs := j.Problem.Programs(generators)
	return j.Each(ctx, len(programs), func(ctx context.Context, _ *Runner, i int) error {
		_, err := j.programFrom(ctx, programs[i].Role, programs[i].File, read)
		return err
	})
}

func (j *Jury) program(ctx context.Context, role, file string) (*language.Program, error) {
	return j.programFrom(ctx, role, file, j.Problem.Source)
}

func (j *Jury) programFrom(ctx context.Context, role, file string, read func(string) (language.Source, error)) (*language.Program, error) {
	slot, ok := j.programs.Load(file)
	if !ok {
		slot, _ = j.programs.LoadOrStore(file, new(lazy[*language.Program]))
	}
	return slot.(*lazy[*language.Program]).get(func() (*language.Program, error) {
		s, err := read(file)
		if err == nil && role == "reference" {
			s, err = j.adapt(ctx, s)
		}
		if err != nil {
			return nil, err
		}
		program, err := j.build(ctx, s)
		if refusal, ok := errors.AsType[*language.CompileError](err); ok {
			err = &JuryError{Role: role, Name: file, Message: "it does not compile", Stderr: refusal.Message}
		}
		return program, err
	})
}

// A lazy value is made once. A failure is not kept, since it may be only that
// one caller's context ended.
type lazy[T any] struct {
	mu    sync.Mutex
	done  bool
	value T
}

func (l *lazy[T]) get(create func() (T, error)) (_ T, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.done {
		l.value, err = create()
		l.done = err == nil
	}
	return l.value, err
}
