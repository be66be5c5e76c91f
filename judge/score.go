package judge

import (
	"cmp"
	"slices"

	"grader/judge/problem"
	"grader/judge/testset"
	"grader/judge/verdict"
)

// A tally adds up cases into subtask scores.
type tally struct {
	depth    Depth
	lenient  bool // a partly right test meets a need
	subtasks []subtaskTally
	cases    []verdict.Case
	failure  verdict.Verdict
}

type subtaskTally struct {
	problem.Subtask
	tests, run, passed int
	least              float64 // of the credits
	sum                verdict.Score
	failure            verdict.Verdict // its own first
	blocked            verdict.Verdict // the failure of a subtask that it needs
}

func (task *Task) newTally(tests []*testset.Test, depth Depth) *tally {
	t := &tally{depth: depth, lenient: task.Problem.LenientNeeds}
	for i, count := range task.Count(tests) {
		t.subtasks = append(t.subtasks, subtaskTally{Subtask: task.Problem.Subtasks[i], tests: count, least: 1})
	}
	return t
}

func (t *tally) add(test *testset.Test, c verdict.Case) {
	t.cases = append(t.cases, c)
	for _, i := range test.Subtasks {
		s := &t.subtasks[i]
		s.run, s.least, s.sum = s.run+1, min(s.least, c.Credit), s.sum.Add(verdict.ScoreOf(c.Credit))
		if c.Verdict == verdict.AC {
			s.passed++
		} else {
			s.failure = cmp.Or(s.failure, c.Verdict)
		}
	}
	if c.Verdict == verdict.AC {
		return
	}
	t.failure = cmp.Or(t.failure, c.Verdict)
	for i := range t.subtasks {
		s := &t.subtasks[i]
		for _, number := range s.Needs {
			needed := t.subtasks[number-1]
			if !t.lenient || needed.least == 0 {
				s.blocked = cmp.Or(s.blocked, needed.failure)
			}
			s.blocked = cmp.Or(s.blocked, needed.blocked)
		}
	}
}

// lost reports whether the subtask scores nothing, whatever else is run.
func (s subtaskTally) lost() bool { return s.blocked != 0 || s.least == 0 && s.Scoring != problem.Each }

// skips reports whether there is no call to run the test. A test that scores
// nothing is run until something has failed.
func (t *tally) skips(test *testset.Test) bool {
	if t.failure == 0 || t.depth == Everything {
		return false
	}
	return t.depth == UntilFailure || !slices.ContainsFunc(test.Subtasks, func(i int) bool {
		return !t.subtasks[i].lost()
	})
}

func (t *tally) result() verdict.Result {
	r := verdict.Result{Verdict: cmp.Or(t.failure, verdict.AC), Cases: t.cases}
	for _, s := range t.subtasks {
		var share verdict.Score
		if s.blocked == 0 && s.Scoring == problem.Each {
			share = s.sum.Div(s.tests)
		} else if s.blocked == 0 && s.run == s.tests {
			share = verdict.ScoreOf(s.least)
		}
		outcome := cmp.Or(s.failure, s.blocked)
		if s.passed == s.tests {
			outcome = cmp.Or(outcome, verdict.AC)
		}
		full := verdict.ScoreOf(s.Score)
		score := full.Mul(share)
		r.Subtasks = append(r.Subtasks, verdict.SubtaskResult{
			Verdict: outcome, Score: score, Max: full, Passed: s.passed, Tests: s.tests,
		})
		r.Score = r.Score.Add(score)
	}
	return r
}
