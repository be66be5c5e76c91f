// Package testset makes a problem's tests and their answers, and keeps them.
// Start at [Set.Tests] and [Set.Load].
package testset

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"grader/judge/cache"
	"grader/judge/evaluate"
	"grader/judge/input"
	"grader/judge/jury"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/text"
)

// A Set is a problem's tests for one seed, each made when it is first needed.
// It is safe for concurrent use.
type Set struct {
	problem   *problem.Problem
	seed      uint64
	pool      *run.Pool
	programs  *jury.Programs
	evaluator *evaluate.Evaluator
	storage   storage

	mu    sync.Mutex
	tests []*Test
}

// Resources are what all the sets of one process share.
type Resources struct {
	Pool  *run.Pool
	Cache cache.Cache
	held  atomic.Int64 // bytes of tests in memory
}

// New returns a set, which must be closed.
func New(p *problem.Problem, seed uint64, programs *jury.Programs, e *evaluate.Evaluator, shared *Resources) *Set {
	return &Set{
		problem: p, seed: seed, pool: shared.Pool, programs: programs, evaluator: e, storage: storage{shared: shared},
	}
}

// Close releases the tests.
func (s *Set) Close() { s.storage.clear() }

// A Test is a member of a set. [Set.Load] gives its data.
type Test struct {
	problem.Test
	Subtasks []int   // from 0
	Given    bool    // its answer is the author's, not the reference's
	Worth    float64 // its points in its first subtask

	digest  [sha256.Size]byte
	dropped bool
	blank   bool       // a generator program printed nothing, and no description says that it may
	mu      sync.Mutex // guards Answer
}

// Tests returns the tests in the order of judging.
func (s *Set) Tests(ctx context.Context) ([]*Test, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tests != nil {
		return s.tests, nil
	}
	listed, err := s.problem.Tests(s.seed)
	if err != nil {
		return nil, err
	}
	tests, err := s.prepareAll(ctx, listed)
	if err == nil {
		tests, err = s.makeEnough(ctx, tests)
	}
	if err != nil {
		s.storage.clear()
		return nil, err
	}
	seen := map[[sha256.Size]byte]bool{}
	tests = slices.DeleteFunc(tests, func(t *Test) bool {
		if t.File != "" || t.Scripted || t.dropped {
			return t.dropped
		}
		repeated := seen[t.digest]
		seen[t.digest] = true
		return repeated
	})
	s.payOnce(tests)
	if err := s.weigh(tests); err != nil {
		return nil, err
	}
	s.tests = tests
	return tests, nil
}

func (s *Set) prepareAll(ctx context.Context, listed []problem.Test) ([]*Test, error) {
	tests := make([]*Test, len(listed))
	return tests, s.pool.Each(ctx, len(tests), func(ctx context.Context, r *run.Runner, i int) error {
		tests[i] = &Test{Test: listed[i], Given: listed[i].Answer.Exists()}
		return tests[i].Blame(s.prepare(ctx, r, tests[i]))
	})
}

// prepare makes a generated test's input and finds the subtasks of any test.
func (s *Set) prepare(ctx context.Context, r *run.Runner, t *Test) (err error) {
	p := s.problem
	var parsed *input.Case
	if t.File == "" {
		var data []byte
		if data, parsed, err = s.makeInput(ctx, r, t); err != nil {
			return err
		}
		if t.Make != nil {
			// The validator knows rules that the description does not.
			objection, err := s.Objection(ctx, r, data)
			if t.dropped = objection != ""; t.dropped || err != nil {
				return err
			}
		}
		t.digest, t.blank = sha256.Sum256(data), parsed == nil && len(bytes.TrimSpace(data)) == 0
		t.Input = s.storage.keep(data)
	} else if p.HasConstrainedSubtasks() {
		data, err := t.wholeInput()
		if err != nil {
			return err
		}
		if parsed, err = p.Read(data); err != nil {
			return text.Faultf("%s: %s is not a legal input: %v", p.Name, t.File, err).
				WithHint("mend the test, or [input] in %s", problem.SettingsFile)
		}
	}
	t.Subtasks = p.SubtasksOf(t.Test, parsed)
	return nil
}

func (s *Set) makeInput(ctx context.Context, r *run.Runner, t *Test) ([]byte, *input.Case, error) {
	if t.Make != nil {
		parsed, err := t.Make()
		if err != nil {
			return nil, nil, s.problem.Faultf("test %s: %v", t.Name, err)
		}
		return parsed.Append(nil), parsed, nil
	}
	generate := func() ([]byte, error) { return s.generate(ctx, r, t.Generator, t.Args) }
	data, err := s.cached(ctx, r, problem.Generating, t.Generator, t.Args, generate)
	if err != nil {
		return nil, nil, err
	}
	return s.checkGenerated(ctx, r, t.Generator, data)
}

// weigh gives each test its worth. A subtask with no tests would be free points.
func (s *Set) weigh(tests []*Test) error {
	counts := s.Count(tests)
	if i := slices.Index(counts, 0); i >= 0 {
		return s.problem.Faultf("subtasks[%d] has no tests", i).
			WithHint("check its tests and constraints; `grader gen --out DIR` shows the tests' names")
	}
	for _, t := range tests {
		if len(t.Subtasks) > 0 {
			first := s.problem.Subtasks[t.Subtasks[0]]
			t.Worth = first.Score
			if first.Scoring == problem.Each {
				t.Worth /= float64(counts[t.Subtasks[0]])
			}
		}
	}
	return nil
}

// Count gives the number of tests in each subtask.
func (s *Set) Count(tests []*Test) []int {
	counts := make([]int, len(s.problem.Subtasks))
	for _, t := range tests {
		for _, i := range t.Subtasks {
			counts[i]++
		}
	}
	return counts
}

// Input returns a test's input.
func (s *Set) Input(ctx context.Context, r *run.Runner, t *Test) ([]byte, error) {
	if t.Input.Exists() {
		return t.wholeInput()
	}
	data, _, err := s.makeInput(ctx, r, t)
	return data, t.Blame(err)
}

// wholeInput refuses an input that is too large, since a part of it would have another answer.
func (t *Test) wholeInput() ([]byte, error) {
	data, err := t.Input.Read(problem.MaxInput + 1)
	if int64(len(data)) > problem.MaxInput {
		return nil, text.Faultf("test %s is larger than %v", t.Name, text.Size(problem.MaxInput))
	}
	return data, err
}

// Load returns a test's input and answer.
func (s *Set) Load(ctx context.Context, r *run.Runner, t *Test) (in, answer problem.Data, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.Input.Exists() && t.Answer.Exists() {
		return t.Input, t.Answer, nil
	}
	data, err := s.Input(ctx, r, t)
	in = problem.Bytes(data)
	if err != nil || t.Answer.Exists() {
		return in, t.Answer, err
	}
	solve := func() ([]byte, error) { return s.Solve(ctx, r, data) }
	var solved []byte
	if p := s.problem; p.Solver != nil || p.Reference == "" || p.Interactor != nil {
		solved, err = solve()
	} else {
		key := []string{p.InputFile, p.OutputFile, string(data)}
		solved, err = s.cached(ctx, r, problem.Solving, p.Reference, key, solve)
	}
	answer = problem.Bytes(solved)
	if err == nil {
		t.Answer = s.storage.keep(solved)
	}
	return in, answer, t.Blame(err)
}

// A Sample is a test as a statement shows it.
type Sample struct {
	Input  string `json:"input"`
	Answer string `json:"answer"`
}

// Samples returns the problem's samples, each cut to 64 KiB.
func (s *Set) Samples(ctx context.Context) ([]Sample, error) {
	tests, err := s.problem.Samples()
	if err != nil {
		return nil, err
	}
	samples := make([]Sample, len(tests))
	return samples, s.pool.Each(ctx, len(tests), func(ctx context.Context, r *run.Runner, i int) error {
		in, answer, err := s.Read(ctx, r, &Test{Test: tests[i]}, 64<<10)
		samples[i] = Sample{string(in), string(answer)}
		return err
	})
}

// Read is [Set.Load] for up to limit bytes of each.
func (s *Set) Read(ctx context.Context, r *run.Runner, t *Test, limit int64) (in, answer []byte, err error) {
	inData, answerData, err := s.Load(ctx, r, t)
	if err != nil {
		return nil, nil, err
	}
	in, errIn := inData.Read(limit)
	answer, errAnswer := answerData.Read(limit)
	return in, answer, errors.Join(errIn, errAnswer)
}

// Blame names the test in a jury's error.
func (t *Test) Blame(err error) error {
	if failure, ok := errors.AsType[*jury.Error](err); ok {
		failure.Test = t.Name
	}
	return err
}
