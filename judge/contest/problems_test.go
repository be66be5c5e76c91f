package contest

import (
	"log/slog"
	"runtime"
	"testing"
	"time"
	"weak"

	"grader/judge"
	"grader/judge/judgetest"
	"grader/judge/problem"
	"grader/judge/text"
)

func TestARejudgeLetsGoOfTheOldTests(t *testing.T) {
	settings := Settings{Duration: text.Duration(time.Hour), Problems: []string{"one"}, Languages: []string{"c"}}
	c, err := Open(t.Context(), settings, Options{
		Data: t.TempDir(), Judge: judgetest.Judge(t, judge.Settings{}), Log: slog.New(slog.DiscardHandler),
		Open: func(string) (*problem.Problem, error) {
			return judgetest.Problem(t, map[string]string{problem.SettingsFile: "time_limit = '1s'\nmemory_limit = '64MiB'", "tests/1.in": "", "tests/1.ans": ""}), nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	if _, err := c.OrganiserPassword(false); err != nil {
		t.Fatal(err)
	}
	old := weak.Make(c.View(1).Problems()[0].Task)
	if err := c.View(1).RejudgeProblem(t.Context(), "one"); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(10 * time.Second); old.Value() != nil; runtime.GC() {
		if time.Sleep(10 * time.Millisecond); time.Now().After(deadline) {
			t.Fatal("the old task is still held")
		}
	}
}
