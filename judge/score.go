package judge

import (
	"cmp"
	"slices"

	"grader/judge/problem"
	"grader/judge/verdict"
)

// A tally adds up cases into subtask scores.
type tally struct {
	depth    Depth
	lenient  bool // a partly right test meets a need
	subtasks []subtaskTally
	cases    []Case
	failure  Verdict
}

type subtaskTally struct {
	problem.Subtask
	tests, run, passed int
	least              float64 // of the credits
	sum                verdict.Score
	failure            Verdict // its own first
	blocked            Verdict // the failure of a subtask that it needs
}

func (j *Jury) newTally(tests []*Test, depth Depth) *tally {
	t := &tally{depth: depth, lenient: j.Problem.LenientNeeds}
	for i, count := range j.count(tests) {
		t.subtasks = append(t.subtasks, subtaskTally{Subtask: j.Problem.Subtasks[i], tests: count, least: 1})
	}
	return t
}

func (t *tally) add(test *Test, c Case) {
	t.cases = append(t.cases, c)
	for _, i := range test.Subtasks {
		s := &t.subtasks[i]
		s.run, s.least, s.sum = s.run+1, min(s.least, c.Credit), s.sum.Add(verdict.ScoreOf(c.Credit))
		if c.Verdict == AC {
			s.passed++
		} else {
			s.failure = cmp.Or(s.failure, c.Verdict)
		}
	}
	if c.Verdict == AC {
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
func (t *tally) skips(test *Test) bool {
	if t.failure == 0 || t.depth == Everything {
		return false
	}
	return t.depth == UntilFailure || !slices.ContainsFunc(test.Subtasks, func(i int) bool { return !t.subtasks[i].lost() })
}

func (t *tally) result() Result {
	r := Result{Verdict: cmp.Or(t.failure, AC), Cases: t.cases}
	for _, s := range t.subtasks {
		var share verdict.Score
		if s.blocked == 0 && s.Scoring == problem.Each {
			share = s.sum.Div(s.tests)
		} else if s.blocked == 0 && s.run == s.tests {
			share = verdict.ScoreOf(s.least)
		}
		outcome := cmp.Or(s.failure, s.blocked)
		if s.passed == s.tests {
			outcome = cmp.Or(outcome, AC)
		}
		full := verdict.ScoreOf(s.Score)
		score := full.Mul(share)
		r.Subtasks = append(r.Subtasks, SubtaskResult{outcome, score, full, s.passed, s.tests})
		r.Score = r.Score.Add(score)
	}
	return r
}
