package stress

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"time"

	"grader/judge/evaluate"
	"grader/judge/jury"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/verdict"
)

// An attempt is one input, judged.
type attempt struct {
	Counterexample
	warm    bool // the program or the reference ran as a copy
	solving time.Duration
	defeat  *jury.Error // the reference's failure, where the input's size explains it
}

// An extent says how large an input is, in the two ways that can defeat a brute force.
type extent struct {
	values  int    // counting each character of a word
	largest uint64 // in magnitude, of its integers
}

func extentOf(in []byte) (e extent) {
	for word := range bytes.FieldsSeq(in) {
		whole, _, _ := bytes.Cut(bytes.TrimPrefix(word, []byte("-")), []byte("."))
		if x, err := strconv.ParseUint(string(whole), 10, 64); err == nil {
			e.values, e.largest = e.values+1, max(e.largest, x)
		} else {
			e.values += len(word)
		}
	}
	return e
}

// large reports whether a brute force may be forgiven for failing. 13! is the first factorial to overflow 32 bits.
func (e extent) large() bool { return e.values >= 12 || e.largest >= 13 }

func (e extent) beyond(other extent) bool {
	return e.values >= other.values && e.largest >= other.largest
}

func (t *tester) fullPatience() time.Duration {
	return max(time.Second, time.Duration(t.task.Problem.TimeLimit))
}

// patienceFor is the time that the reference gets when an input is run again.
func (t *tester) patienceFor(c Counterexample) time.Duration {
	if c.Unanswered {
		return 0
	}
	return t.fullPatience()
}

// attempt judges an input, and keeps some bytes of a wrong output. Where the reference
// gets no time, or is defeated, the program is still held to the limits.
func (t *tester) attempt(
	ctx context.Context, r *run.Runner, in []byte, patience time.Duration, keep int64,
) (a attempt, err error) {
	copies := r.Copies
	a.Input, a.Unanswered = in, patience == 0
	if patience > 0 {
		a.Answer, a.solving, err = t.task.SolveWithin(ctx, r, in, patience)
	}
	// A brute force may well be too slow, too deep or too narrow for a large input. On a small one it is wrong.
	failure, failed := errors.AsType[*jury.Error](err)
	if failed && failure.Role == problem.Solving && failure.Ran && (failure.Exhausted || extentOf(in).large()) {
		a.defeat, a.Unanswered, err = failure, true, nil
	}
	if err == nil {
		a.Case, err = t.run(ctx, r, a.Counterexample, keep)
	}
	a.warm = r.Copies > copies
	return a, err
}

func (t *tester) run(ctx context.Context, r *run.Runner, c Counterexample, keep int64) (verdict.Case, error) {
	test := evaluate.Test{Input: problem.Bytes(c.Input), Answer: problem.Bytes(c.Answer), Keep: keep}
	test.LimitsOnly = c.Unanswered
	return t.task.Run(ctx, r, t.program, test)
}

// distrustsReference reports whether a reference program overflows or overruns
// on a counterexample, under the sanitizers. They then watch it from here on.
func (t *tester) distrustsReference(ctx context.Context, found *Counterexample) bool {
	if t.sanitized != nil || t.reference == nil || found.Verdict != verdict.WA || !extentOf(found.Input).large() {
		return false
	}
	source := *t.reference
	if l, err := t.task.Languages.Of(source); err != nil || l.Sanitize == "" {
		return false
	}
	source.Sanitize, t.sanitized = true, t.task.Task(t.task.Problem, t.task.Seed)
	if t.sanitized.BuildPrograms(ctx, t.programs, append(t.Own, source)...) != nil {
		return false // there are no sanitizers here
	}
	r := run.NewRunner()
	defer r.Close()
	_, err := t.sanitized.Solve(ctx, r, found.Input)
	failure, failed := errors.AsType[*jury.Error](err)
	if failed && !failure.Exhausted {
		t.task = t.sanitized
	}
	return t.task == t.sanitized
}
