package contest

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"grader/judge"
	"grader/judge/contest/standings"
	"grader/judge/contest/store"
	"grader/judge/judgetest"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/queue"
	"grader/judge/text"
)

// A fixture is a contest that can be restarted. Account 1 is the organiser's, and 2 is ann's.
type fixture struct {
	*Contest
	t       *testing.T
	next    Settings // for the next start
	options Options
	title   string // of every problem
}

// newFixture opens a contest of one hour, with the settings as edit leaves them.
func newFixture(t *testing.T, edit func(*Settings)) *fixture {
	t.Helper()
	f := &fixture{t: t, title: "Title"}
	f.next = Settings{Duration: text.Duration(time.Hour), Problems: []string{"a", "b"}, Languages: []string{"c"}}
	if edit != nil {
		edit(&f.next)
	}
	f.options = Options{
		Data: t.TempDir(), Home: t.TempDir(), Judge: judgetest.Judge(t, judge.Settings{}),
		Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
		Open: func(string) (*problem.Problem, error) {
			return judgetest.Problem(t, map[string]string{
				problem.SettingsFile: "time_limit = '1s'\nmemory_limit = '64MiB'\ntitle = '" + f.title + "'",
				"tests/1.in":         "", "tests/1.ans": "",
			}), nil
		},
	}
	t.Cleanup(f.stop)
	f.must(f.restart())
	_, err := f.OrganiserPassword(false)
	f.must(err)
	f.must(f.add("name\nann"))
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) stop() {
	if f.Contest != nil {
		f.must(f.Close())
		f.Contest = nil
	}
}

func (f *fixture) restart() (err error) {
	f.stop()
	f.Contest, err = Open(f.t.Context(), f.next, f.options)
	return err
}

// useVersion1 has the next start open the contest that the first release stored.
func (f *fixture) useVersion1() {
	old, err := os.ReadFile("store/testdata/version1.db")
	f.must(err)
	f.options.Data = f.t.TempDir()
	f.must(os.WriteFile(filepath.Join(f.options.Data, store.File), old, 0o600))
	f.next.ID, f.next.Rules, f.next.Duration = "old", standings.IOI, text.Duration(3*time.Hour)
	f.next.Problems = []string{"sum"}
}

func (f *fixture) organiser() View { return f.View(1) }

// add imports accounts on the Accounts page.
func (f *fixture) add(roster string) error {
	_, err := f.organiser().Import("a.csv", []byte(roster), false)
	return err
}

// submit sends ann's program for the problem a.
func (f *fixture) submit() Submission {
	f.t.Helper()
	s, err := f.View(2).Submit("a", language.Source{Language: "c", Text: []byte("int main() {}")})
	f.must(err)
	return s
}

// record gives the next job a judgement.
func (f *fixture) record(r queue.Judgement) {
	f.t.Helper()
	job, err := f.Take(f.t.Context(), func(*judge.Task, string) bool { return true })
	f.must(err)
	f.must(f.Record(queue.Finished{Job: job, Judgement: r}))
}

func ago(d time.Duration) Moment { return Moment{time.Now().Add(-d).Round(0)} }
