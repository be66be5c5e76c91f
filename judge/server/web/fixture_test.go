package web

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"grader/judge"
	"grader/judge/account"
	"grader/judge/contest"
	"grader/judge/judgetest"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/server/local"
	"grader/judge/text"
)

// patience is for a busy machine; nothing should take a tenth of it.
const patience = 2 * time.Minute

// The visitors. The two teams are named in every fixture's roster.
const (
	public    = ""
	team      = "team"
	rival     = "rival"
	organiser = account.OrganiserName
)

// Programs for the problem "double". The one that tells copies its input wherever it can.
const (
	right   = "print(2 * int(input()))"
	telling = "import sys\nn = input()\nprint(n, file=sys.stderr)\nprint(2 if n == '1' else n)"
)

// double is a problem with a word of its own in each part that may be hidden.
func double() map[string]string {
	return map[string]string{
		"problem.toml":         "title = 'TITLE'\ntime_limit = '10s'\nmemory_limit = '256MiB'",
		"statement.md":         "STATEMENT: print $2n$. ![](figure.svg)",
		"editorial.md":         "EDITORIAL ![](idea.svg)",
		"figure.svg":           "<svg xmlns='http://www.w3.org/2000/svg' width='7' height='7'/>",
		"idea.svg":             "IDEA",
		"ure.svg":              "UNUSED",
		"attachments/tool.txt": "TOOL",
		"samples/1.in":         "1\n",
		"samples/1.ans":        "2\n",
		"tests/UNSEEN.in":      "1234567890123456789012\n",
		"tests/UNSEEN.ans":     "2469135780246913578024\n",
	}
}

// A fixture is a contest of one problem, "double", that judges only when told to.
type fixture struct {
	*contest.Contest
	http.Handler
	t         *testing.T
	folder    string // the problem's
	passwords map[string]string
	sessions  map[string]string
}

func newFixture(t *testing.T, settings contest.Settings, files map[string]string) *fixture {
	t.Helper()
	f := &fixture{t: t, folder: t.TempDir(), passwords: map[string]string{}, sessions: map[string]string{}}
	for name, text := range files {
		f.write(name, text)
	}
	settings.ID, settings.Problems, settings.Languages = "c", []string{"double"}, []string{"python"}
	settings.Duration = text.Duration(time.Hour)
	f.open(settings, t.TempDir())
	var err error
	f.passwords[organiser], err = f.OrganiserPassword(false)
	f.must(err)
	f.enrol("name,group\nteam,one\nrival,two")
	return f
}

func (f *fixture) open(settings contest.Settings, data string) {
	f.t.Helper()
	judgetest.Need(f.t, "python")
	c, err := contest.Open(f.t.Context(), settings, contest.Options{
		Data: data, Judge: judgetest.Judge(f.t, judge.Settings{}),
		Log: slog.New(slog.NewTextHandler(f.t.Output(), nil)),
		Open: func(name string) (*problem.Problem, error) {
			return problem.Load(name, problem.SettingsFile, os.DirFS(f.folder))
		},
	})
	f.must(err)
	f.t.Cleanup(func() { c.Close() })
	f.Contest, f.Handler = c, New(c, "", nil)
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) write(name, text string) {
	f.t.Helper()
	name = filepath.Join(f.folder, name)
	f.must(errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)))
}

// enrol adds accounts, and signs in all who are not yet.
func (f *fixture) enrol(roster string) {
	f.t.Helper()
	slips, err := f.as(organiser).Import("roster", []byte(roster), true)
	f.must(err)
	for _, slip := range slips {
		f.passwords[slip.Name] = slip.Password
	}
	for name := range f.passwords {
		if f.sessions[name] == "" {
			f.sessions[name], err = f.as(name).OpenSession()
			f.must(err)
		}
	}
}

func (f *fixture) as(name string) contest.View {
	f.t.Helper()
	v, err := f.SignIn(f.t.Context(), account.Credential{Name: name, Password: f.passwords[name]})
	f.must(err)
	return v
}

func (f *fixture) submit(name, source string) {
	f.t.Helper()
	_, err := f.as(name).Submit("double", language.Source{Language: "python", Text: []byte(source)})
	f.must(err)
}

// judging judges until stop is called.
func (f *fixture) judging() (stop func()) {
	ctx, cancel := context.WithCancel(f.t.Context())
	var group sync.WaitGroup
	group.Go(func() { local.Judge(ctx, f.Contest) })
	return func() { cancel(); group.Wait() }
}

// judge empties the queue.
func (f *fixture) judge() {
	f.t.Helper()
	defer f.judging()()
	eventually(f.t, "an empty queue", func() bool {
		return !slices.ContainsFunc(f.log(), func(s contest.Submission) bool { return s.Waiting() })
	})
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// A reply hangs up on a stream once it has said all that is current.
type reply struct{ *httptest.ResponseRecorder }

func (reply) FlushError() error { return http.ErrAbortHandler }

func (r reply) has(text string) bool { return bytes.Contains(r.Body.Bytes(), []byte(text)) }

// ask sends a request such as "POST /signin name=a" as a visitor, with headers in pairs.
func (f *fixture) ask(name, request string, headers ...string) reply {
	parts := append(strings.SplitN(request, " ", 3), "")
	r := httptest.NewRequest(parts[0], parts[1], strings.NewReader(parts[2]))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for pair := range slices.Chunk(headers, 2) {
		r.Header.Set(pair[0], pair[1])
	}
	if name != public {
		r.AddCookie(&http.Cookie{Name: "grader-c", Value: f.sessions[name]})
		r.SetBasicAuth(name, f.passwords[name])
	}
	w := reply{httptest.NewRecorder()}
	f.ServeHTTP(w, r)
	return w
}

// follow sends a form, and returns the page that it leads to.
func (f *fixture) follow(name, request string) reply {
	f.t.Helper()
	r := f.ask(name, request)
	f.expect(r, http.StatusSeeOther)
	return f.ask(name, "GET "+r.Header().Get("Location"))
}

// expect checks a reply's status, and that it holds each of the texts.
func (f *fixture) expect(r reply, status int, texts ...string) {
	f.t.Helper()
	if r.Code != status || slices.ContainsFunc(texts, func(text string) bool { return !r.has(text) }) {
		f.t.Errorf("want %d with %q, got %d:\n%.5000s", status, texts, r.Code, r.Body)
	}
}
