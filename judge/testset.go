package judge

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"grader/judge/input"
	"grader/judge/problem"
	"grader/judge/text"
)

// A Test is a member of a jury's test set. [Runner.Load] gives its data.
type Test struct {
	problem.Test
	Subtasks []int // from 0
	Given    bool  // its answer is the author's, not the reference's

	worth   float64 // its points in its first subtask
	digest  [sha256.Size]byte
	dropped bool
	blank   bool       // a generator program printed nothing, and no description says that it may
	mu      sync.Mutex // guards Answer
}

// Tests returns the test set in the order of judging.
func (j *Jury) Tests(ctx context.Context) ([]*Test, error) {
	return j.set.get(func() ([]*Test, error) {
		listed, err := j.Problem.Tests(j.Seed)
		if err != nil {
			return nil, err
		}
		tests, err := j.admitAll(ctx, listed)
		if err == nil {
			tests, err = j.makeEnough(ctx, tests)
		}
		if err != nil {
			j.shelf.clear()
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
		j.payOnce(tests)
		return tests, j.weigh(tests)
	})
}

func (j *Jury) admitAll(ctx context.Context, listed []problem.Test) ([]*Test, error) {
	tests := make([]*Test, len(listed))
	return tests, j.Each(ctx, len(tests), func(ctx context.Context, r *Runner, i int) error {
		tests[i] = &Test{Test: listed[i], Given: listed[i].Answer.Exists()}
		return tests[i].blame(r.admit(ctx, tests[i]))
	})
}

// Each calls do for every i below n, each on a free core with a runner that no
// other call is using, and stops at the first error.
func (j *Jury) Each(ctx context.Context, n int, do func(ctx context.Context, r *Runner, i int) error) error {
	var next atomic.Int64
	return j.Workers(ctx, n, func(ctx context.Context, r *Runner) error {
		for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			if err := j.Judge.OnCore(ctx, func() error { return do(ctx, r, i) }); err != nil {
				return err
			}
		}
		return nil
	})
}

// Workers runs work concurrently, once for each job but at most n times, each with its own runner.
func (j *Jury) Workers(ctx context.Context, n int, work func(context.Context, *Runner) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for i := range min(n, j.Judge.Jobs) {
		group.Go(func() error {
			r := j.Runner()
			defer r.Close()
			r.lane = i + 1
			return work(ctx, r)
		})
	}
	return group.Wait()
}

// admit makes a generated test's input and finds the subtasks of any test.
func (r *Runner) admit(ctx context.Context, t *Test) (err error) {
	p := r.jury.Problem
	var parsed *input.Case
	if t.File == "" {
		var data []byte
		if data, parsed, err = r.makeInput(ctx, t); err != nil {
			return err
		}
		if t.Make != nil {
			// The validator knows rules that the description does not.
			objection, err := r.Objection(ctx, data)
			if t.dropped = objection != ""; t.dropped || err != nil {
				return err
			}
		}
		t.digest, t.blank = sha256.Sum256(data), parsed == nil && len(bytes.TrimSpace(data)) == 0
		t.Input = r.jury.shelf.keep(data)
	} else if p.HasConstrainedSubtasks() {
		data, err := t.wholeInput()
		if err != nil {
			return err
		}
		if parsed, err = p.Read(data); err != nil {
			return text.Faultf("%s: %s is not a legal input: %v", p.Name, t.File, err).WithHint("mend the test, or [input] in %s", problem.SettingsFile)
		}
	}
	t.Subtasks = p.SubtasksOf(t.Test, parsed)
	return nil
}

func (r *Runner) makeInput(ctx context.Context, t *Test) ([]byte, *input.Case, error) {
	if t.Make != nil {
		parsed, err := t.Make()
		if err != nil {
			return nil, nil, r.jury.Problem.Faultf("test %s: %v", t.Name, err)
		}
		return parsed.Append(nil), parsed, nil
	}
	data, err := r.remembered(ctx, "generator", t.Generator, t.Args, func() ([]byte, error) { return r.generate(ctx, t.Generator, t.Args) })
	if err != nil {
		return nil, nil, err
	}
	return r.vet(ctx, t.Generator, data)
}

// weigh gives each test its worth. A subtask with no tests would be free points.
func (j *Jury) weigh(tests []*Test) error {
	counts := j.count(tests)
	if i := slices.Index(counts, 0); i >= 0 {
		return j.Problem.Faultf("subtasks[%d] has no tests", i).WithHint("check its tests and constraints; `grader gen --out DIR` shows the tests' names")
	}
	for _, t := range tests {
		if len(t.Subtasks) > 0 {
			s := j.Problem.Subtasks[t.Subtasks[0]]
			if t.worth = s.Score; s.Scoring == problem.Each {
				t.worth /= float64(counts[t.Subtasks[0]])
			}
		}
	}
	return nil
}

// count gives the number of tests in each subtask.
func (j *Jury) count(tests []*Test) []int {
	counts := make([]int, len(j.Problem.Subtasks))
	for _, t := range tests {
		for _, s := range t.Subtasks {
			counts[s]++
		}
	}
	return counts
}

// Input returns a test's input.
func (r *Runner) Input(ctx context.Context, t *Test) ([]byte, error) {
	if t.Input.Exists() {
		return t.wholeInput()
	}
	data, _, err := r.makeInput(ctx, t)
	return data, t.blame(err)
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
func (r *Runner) Load(ctx context.Context, t *Test) (in, answer problem.Data, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.Input.Exists() && t.Answer.Exists() {
		return t.Input, t.Answer, nil
	}
	data, err := r.Input(ctx, t)
	if in = problem.Bytes(data); err != nil || t.Answer.Exists() {
		return in, t.Answer, err
	}
	solve := func() ([]byte, error) { return r.Solve(ctx, data) }
	var solved []byte
	if p := r.jury.Problem; p.Solver != nil || p.Reference == "" || p.Interactor != nil {
		solved, err = solve()
	} else {
		solved, err = r.remembered(ctx, "reference", p.Reference, []string{p.InputFile, p.OutputFile, string(data)}, solve)
	}
	if answer = problem.Bytes(solved); err == nil {
		t.Answer = r.jury.shelf.keep(solved)
	}
	return in, answer, t.blame(err)
}

// A Sample is a test as a statement shows it.
type Sample struct {
	Input  string `json:"input"`
	Answer string `json:"answer"`
}

// Samples returns the problem's samples, each cut to 64 KiB.
func (j *Jury) Samples(ctx context.Context) ([]Sample, error) {
	tests, err := j.Problem.Samples()
	if err != nil {
		return nil, err
	}
	samples := make([]Sample, len(tests))
	return samples, j.Each(ctx, len(tests), func(ctx context.Context, r *Runner, i int) error {
		in, answer, err := r.Read(ctx, &Test{Test: tests[i]}, 64<<10)
		samples[i] = Sample{string(in), string(answer)}
		return err
	})
}

// Read is [Runner.Load] for up to limit bytes of each.
func (r *Runner) Read(ctx context.Context, t *Test, limit int64) (in, answer []byte, err error) {
	inData, answerData, err := r.Load(ctx, t)
	if err != nil {
		return nil, nil, err
	}
	in, errIn := inData.Read(limit)
	answer, errAnswer := answerData.Read(limit)
	return in, answer, errors.Join(errIn, errAnswer)
}

// blame names the test in a jury's error.
func (t *Test) blame(err error) error {
	if failure, ok := errors.AsType[*JuryError](err); ok {
		failure.Test = t.Name
	}
	return err
}
