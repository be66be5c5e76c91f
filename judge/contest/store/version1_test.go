package store

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"grader/judge/verdict"

	"github.com/google/go-cmp/cmp"

	"grader/judge/queue"
)

// version1 is a contest as the first release left it. It must never be made again.
const version1 = "testdata/version1.db"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func copyFile(t *testing.T, from, to string) {
	t.Helper()
	data, err := os.ReadFile(from)
	must(t, err)
	must(t, os.WriteFile(to, data, 0o600))
}

// describe writes out every value that version 1 stores.
func describe(t *testing.T, s *Store) string {
	var b strings.Builder
	say := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	at := func(moment time.Time) string {
		if moment.IsZero() {
			return "never"
		}
		return moment.UTC().Format(time.RFC3339Nano)
	}
	sayCase := func(c *verdict.Case) {
		if c != nil {
			say("    %q %v, credit %v, %d ns, %d ns, %d B", c.Name, c.Verdict, c.Credit, c.CPU, c.Wall, c.Memory)
			say("    %q: %q %q %q %q", c.Reason, c.Input, c.Expected, c.Output, c.Stderr)
		}
	}
	c, err := s.Load()
	must(t, err)
	say("seed %d\nroster %s", c.Seed, c.Roster)
	say("started %s, frozen %s", at(c.Timing.Started), at(c.Timing.Frozen))
	say("thawed %s, extra %d, cut short %v", at(c.Timing.Thawed), c.Timing.Extra, c.Timing.CutShort)
	for _, a := range c.Accounts {
		say("account %d %s %q %q, organiser %v\n  %q", a.ID, a.Name, a.Display, a.Group, a.Organiser, a.Hash)
	}
	for _, q := range c.Clarifications {
		say("clarification %d by %d on %q: %q %q, public %v", q.ID, q.Asker, q.Problem, q.Question, q.Answer, q.Public)
		say("  asked %s, answered %s", at(q.Asked), at(q.Answered))
	}
	for _, u := range c.Submissions {
		source, err := s.Source(u.ID)
		must(t, err)
		report, search, err := s.Report(u.ID)
		must(t, err)
		say("submission %d by %d on %s: %s %s at %s", u.ID, u.Account, u.Problem, u.Language, u.File, at(u.Time))
		say("  %q\n  counts %v, attempt %d, judged %d", source, u.Counts, u.Attempt, u.Judged)
		say("  %q %v %v, %d ns, %d B", u.Verdict, u.Score, u.Subtasks, u.CPU, u.Memory)
		say("  from %s to %s\n  message %q", at(u.Began), at(u.Ended), report.Message)
		for _, part := range report.Subtasks {
			say("  subtask %v %v/%v, passed %d/%d", part.Verdict, part.Score, part.Max, part.Passed, part.Tests)
		}
		for _, test := range report.Tests {
			say("  test %s %v, %d ns, %d B", test.Name, test.Verdict, test.CPU, test.Memory)
		}
		say("  failed on a sample %v", report.Sample)
		sayCase(report.Failure)
		if search != nil {
			say("  counterexample after %d cases", search.Cases)
			sayCase(search.Found)
		}
	}
	return b.String()
}

func TestAVersion1ContestOpensWhole(t *testing.T) {
	data := t.TempDir()
	copyFile(t, version1, filepath.Join(data, File))
	want, err := os.ReadFile("testdata/version1.txt")
	must(t, err)
	for _, when := range []string{"on migration", "after it"} {
		s, err := Open(data, "old")
		must(t, err)
		if diff := cmp.Diff(string(want), describe(t, s)); diff != "" {
			t.Errorf("%s:\n%s", when, diff)
		}
		must(t, s.Close())
	}
}

// This also guards the fields whose stored values are all zero.
func TestEveryKeyOfVersion1HasAField(t *testing.T) {
	path := filepath.Join(t.TempDir(), File)
	copyFile(t, version1, path)
	s, err := Open(path, "old")
	must(t, err)
	defer s.Close()
	for query, value := range map[string]any{
		"SELECT timing FROM contest": new(Timing), "SELECT outcome FROM submissions": new(queue.Outcome),
		"SELECT report FROM reports": new(queue.Report), "SELECT hunt FROM reports": new(Search),
	} {
		documents, err := all(s, query, func(document *[]byte, rows *sql.Rows) error { return rows.Scan(document) })
		must(t, err)
		for _, document := range documents {
			decoder := json.NewDecoder(bytes.NewReader(document))
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(value); err != nil {
				t.Errorf("%s: %v", query, err)
			}
		}
	}
}
