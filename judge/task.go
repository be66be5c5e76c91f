package judge

import (
	"context"
	"path"
	"sync"

	"grader/judge/evaluate"
	"grader/judge/jury"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/testset"
	"grader/judge/text"
)

// A Task is a problem made ready for a judge: its tests for one seed, and the
// means to mark a run on them. It is safe for concurrent use.
type Task struct {
	*Judge
	*testset.Set
	*evaluate.Evaluator
	Problem *problem.Problem
	Seed    uint64

	programs *jury.Programs
	mu       sync.Mutex
	users    int
}

// Task returns a task for a problem. It prepares nothing until that is needed, and must be closed.
func (j *Judge) Task(p *problem.Problem, seed uint64) *Task {
	programs := jury.NewPrograms(p, j.builder)
	evaluator := evaluate.New(p, programs)
	set := testset.New(p, seed, programs, evaluator, j.shared)
	return &Task{Judge: j, Set: set, Evaluator: evaluator, Problem: p, Seed: seed, programs: programs, users: 1}
}

// Hold keeps the task open until one more call of Close. It reports false if it is closed already.
func (t *Task) Hold() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.users > 0 {
		t.users++
	}
	return t.users > 0
}

// Close releases the task's programs and tests, unless it is still held.
func (t *Task) Close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.users--
	if t.users == 0 {
		t.Set.Close()
		t.programs.Close()
	}
}

// Build compiles a solution. The error is a *language.CompileError if the source is at fault.
func (t *Task) Build(ctx context.Context, s language.Source) (program *language.Program, err error) {
	err = t.OnCore(ctx, func() error {
		program, err = t.programs.BuildSolution(ctx, s)
		return err
	})
	return program, err
}

// BuildPrograms builds the problem's programs and the given generators now,
// rather than at their first use. Each of own stands for the file of its name.
func (t *Task) BuildPrograms(ctx context.Context, generators []problem.Generator, own ...language.Source) error {
	for _, s := range own {
		t.programs.Use(s)
	}
	programs := t.Problem.Programs(generators)
	return t.Each(ctx, len(programs), func(ctx context.Context, _ *run.Runner, i int) error {
		_, err := t.programs.Build(ctx, programs[i].Role, programs[i].File)
		return err
	})
}

// LanguageFor returns the language in which the problem runs a source of language l.
func (t *Task) LanguageFor(ctx context.Context, l *language.Language) *language.Language {
	return t.programs.LanguageFor(ctx, l)
}

// Solution reads one of the problem's own solutions. The error is a *text.Fault
// if it cannot be run on this machine.
func (t *Task) Solution(ctx context.Context, file string) (language.Source, error) {
	s, err := t.Problem.Source(file)
	if err != nil {
		return s, err
	}
	l, err := t.Language(ctx, s)
	// Its #! line names an interpreter that the sandbox may well not have.
	extension := path.Ext(s.Name)
	if err == nil && l.ID == language.Executable && extension != "" && extension != ".sh" && s.Text[0] == '#' {
		err = text.Faultf("no language has the extension %s", extension).WithHint("add one to judge.toml")
	}
	return s, err
}
