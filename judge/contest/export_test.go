package contest

import (
	"errors"
	"strings"
	"testing"
	"time"

	"grader/judge/contest/standings"
	"grader/judge/queue"
	"grader/judge/verdict"
)

func TestExportedStandingsSayWhatIsPending(t *testing.T) {
	judgements := map[string]queue.Judgement{
		"AC": {Outcome: queue.Outcome{Verdict: verdict.AC, Score: verdict.Points(100)}},
		"WA": {Outcome: queue.Outcome{Verdict: verdict.WA, Score: verdict.Points(30)}},
		"JE": queue.Unjudged(errors.New("the checker failed")),
	}
	for _, test := range []struct {
		rules     standings.Kind
		log, want string
	}{
		{standings.OI, "AC waiting", "pending,pending,0"},
		{standings.OI, "JE WA", "30,30,0"},
		{standings.IOI, "JE", "pending,pending,0"},
		{standings.IOI, "WA waiting", "30 (pending),30 (pending),0"},
		{standings.IOI, "WA rejudge", "30 (pending),30 (pending),0"},
		{standings.IOI, "JE AC waiting", "100,100,0"},
		{standings.ICPC, "WA waiting", "pending,pending,1,pending,0,"},
		{standings.ICPC, "WA JE AC", "1 (pending),30 (pending),2,10 (pending),0,"},
		{standings.ICPC, "AC waiting", "1,10,1,10,0,"},
	} {
		f := newFixture(t, func(s *Settings) { s.Rules, s.Start = test.rules, ago(10*time.Minute) })
		for step := range strings.FieldsSeq(test.log) {
			if step == "rejudge" {
				f.must(f.organiser().RejudgeProblem(t.Context(), "a"))
			} else if f.submit(); step != "waiting" {
				f.record(judgements[step])
			}
		}
		v := f.organiser()
		got := strings.Join(v.StandingsTable()[1][4:], ",")
		if got != test.want || v.Provisional() != strings.Contains(got, "pending") {
			t.Errorf("%s, %s: got %s, want %s", test.rules, test.log, got, test.want)
		}
	}
}
