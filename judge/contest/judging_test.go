package contest

import (
	"errors"
	"testing"

	"grader/judge/queue"
	"grader/judge/verdict"
)

func TestOnlyTheMachinesTroubleIsRetried(t *testing.T) {
	f := newFixture(t, func(s *Settings) { s.Start = ago(0) })
	expect := func(id int, verdict verdict.Verdict, waiting bool) {
		t.Helper()
		if s := f.organiser().submissions[id-1]; s.Verdict != verdict || s.Waiting() != waiting {
			t.Errorf("submission %d is %v, and waiting is %v", id, s.Verdict, s.Waiting())
		}
	}
	f.submit()
	f.record(queue.Unjudged(errors.New("the checker failed")))
	f.submit()
	f.record(queue.HeldUp(errors.New("too many open files")))
	f.record(queue.HeldUp(errors.New("too many open files")))
	f.must(f.restart())
	expect(2, verdict.JE, true)
	f.record(queue.Judgement{Outcome: queue.Outcome{Verdict: verdict.AC}})
	expect(1, verdict.JE, false)
	expect(2, verdict.AC, false)
}
