package verify

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"grader/judge/evaluate"
	"grader/judge/input/generate"
	"grader/judge/jury"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/verdict"
)

// checkTests looks at each test once, for four checks.
func (v *verification) checkTests(ctx context.Context) error {
	v.Progress("examining the tests")
	p := v.task.Problem
	var coverage *generate.Coverage
	if p.Description != nil {
		g, err := p.Generator()
		if err != nil {
			return err
		}
		coverage = g.Coverage()
	}
	var mu sync.Mutex
	illegal, wrong := make([]string, len(v.tests)), make([]string, len(v.tests)) // why, for each test
	answers := make([][sha256.Size]byte, len(v.tests))
	err := v.task.Each(ctx, len(v.tests), func(ctx context.Context, r *run.Runner, i int) error {
		t := v.tests[i]
		in, err := v.task.Input(ctx, r, t)
		if err != nil {
			return err
		}
		parsed, objection, err := v.task.Validate(ctx, r, in)
		for _, validator := range p.Validators {
			if err == nil && objection == "" && validator.Tests.Match(t.Name) {
				objection, err = v.task.ObjectionOf(ctx, r, validator, in)
			}
		}
		illegal[i] = objection
		if err != nil || objection != "" {
			return err
		}
		if parsed != nil {
			mu.Lock()
			coverage.Add(parsed)
			mu.Unlock()
		}
		_, answer, err := v.task.Read(ctx, r, t, problem.MaxInput)
		answers[i] = sha256.Sum256(bytes.TrimSpace(answer))
		if err != nil || !t.Given || p.Reference == "" || p.Interactor != nil {
			return err
		}
		solved, err := v.task.Solve(ctx, r, in)
		if err != nil {
			return err
		}
		c, err := v.task.Check(ctx, r, test(in, answer), problem.Bytes(solved))
		if c.Verdict != verdict.AC {
			wrong[i] = "the reference disagrees: " + c.Reason.String()
		}
		return err
	})
	if err != nil {
		return err
	}

	if p.Description == nil && p.Validator == "" && len(p.Validators) == 0 {
		v.note("inputs", Warning, "nothing says which inputs are legal; add [input] or a validator")
	} else if v.noteFailures("inputs", illegal) {
		v.note("inputs", Passed, "all %d are legal", len(v.tests))
	}
	if v.noteFailures("answers", wrong) && p.NeedsAnswers() {
		v.checkVariety(answers)
	}
	if coverage == nil {
		return nil
	} else if missed := coverage.Missed(); len(missed) > 0 {
		v.note("bounds", Warning, "no test reaches %s", strings.Join(missed, "; "))
	} else {
		v.note("bounds", Passed, "every bound is reached")
	}
	return nil
}

// noteFailures reports the tests that have a complaint, and whether there were none.
func (v *verification) noteFailures(check string, complaints []string) bool {
	const listed = 5
	count := 0
	for i, complaint := range complaints {
		if complaint == "" {
			continue
		}
		if count++; count <= listed {
			v.note(check, Failed, "test %s: %s", v.tests[i].Name, complaint)
		}
	}
	if count > listed {
		v.note(check, Failed, "and %d more tests", count-listed)
	}
	return count == 0
}

func (v *verification) checkVariety(answers [][sha256.Size]byte) {
	counts, most, total := map[[sha256.Size]byte]int{}, 0, 0
	for i, answer := range answers {
		if !v.tests[i].Sweep { // tiny inputs often share an answer
			counts[answer]++
			most, total = max(most, counts[answer]), total+1
		}
	}
	if most >= 5 && 10*most >= 8*total {
		v.note("answers", Warning, "%d of the %d tests have the same answer; a recipe or a generator can plant others",
			most, total)
	} else {
		v.note("answers", Passed, "%d different ones", len(counts))
	}
}

// checkChecker feeds the checker outputs that cannot be right, on a few tests.
func (v *verification) checkChecker(ctx context.Context) error {
	if p := v.task.Problem; p.Checker == nil || p.Interactor != nil || !v.Sound() {
		return nil
	}
	v.Progress("trying the checker")
	r := run.NewRunner()
	defer r.Close()
	before := len(v.Findings)
	complained := map[string]bool{}
	for _, i := range slices.Compact([]int{0, len(v.tests) / 2, len(v.tests) - 1}) {
		in, answer, err := v.task.Read(ctx, r, v.tests[i], problem.MaxInput)
		if err != nil {
			return err
		}
		for _, junk := range []struct {
			name, text string
			level      Level
		}{
			{"nonsense", "#?! \x01\xff &*\n", Failed},
			{"an empty output", "", Warning},
			{"nan for every token", strings.Repeat("nan\n", min(1+len(bytes.Fields(answer)), 1000)-1), Warning},
			{"the answer followed by more", string(answer) + "\n7 7 7 extra\n", Warning},
		} {
			if complained[junk.name] || junk.text == "" && len(bytes.TrimSpace(answer)) == 0 {
				continue
			}
			c, err := v.task.Check(ctx, r, test(in, answer), problem.Bytes([]byte(junk.text)))
			where := fmt.Sprintf("%s on test %s", junk.name, v.tests[i].Name)
			if failure, ok := errors.AsType[*jury.Error](err); ok {
				v.note("checker", Failed, "it fails, where it should reject, given %s: %s", where, failure.Message)
			} else if err != nil {
				return err
			} else if c.Verdict == verdict.AC {
				v.note("checker", junk.level, "it accepts %s", where)
			} else {
				continue
			}
			complained[junk.name] = true
		}
	}
	if len(v.Findings) == before {
		v.note("checker", Passed, "it rejects junk")
	}
	return nil
}

func test(in, answer []byte) evaluate.Test {
	return evaluate.Test{Input: problem.Bytes(in), Answer: problem.Bytes(answer)}
}
