package clics

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"grader/judge"
	"grader/judge/account"
	"grader/judge/contest"
	"grader/judge/contest/standings"
	"grader/judge/judgetest"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/queue"
	"grader/judge/server/transport"
	"grader/judge/text"
	"grader/judge/verdict"
)

// A stage is a contest that has not started, with the problems sum and echo,
// and the teams ann (1), bob (2) and cat (3). The test gives the verdicts.
type stage struct {
	*testing.T
	*contest.Contest
	url       string
	passwords map[string]string
}

const (
	base      = "/api/contests/test/"
	organiser = account.OrganiserName
	public    = ""
)

func newStage(t *testing.T, rules standings.Kind) stage {
	settings := contest.Settings{ID: "test", Rules: rules, Duration: text.Duration(time.Hour),
		Problems: []string{"sum", "echo"}, Languages: []string{"c", "java", "python"}, SourceLimit: text.KiB}
	c, err := contest.Open(t.Context(), settings, contest.Options{
		Data: t.TempDir(), Judge: judgetest.Judge(t, judge.Settings{}),
		Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
		Open: func(string) (*problem.Problem, error) {
			return judgetest.Problem(t, map[string]string{
				problem.SettingsFile: "time_limit = '1s'\nmemory_limit = '64MiB'",
				"tests/1.in":         "1\n", "tests/1.ans": "1\n",
			}), nil
		},
	})
	s := stage{t, c, "", map[string]string{}}
	s.must(err)
	t.Cleanup(func() { c.Close() })
	s.must(c.LoadRoster("accounts.csv", []byte("name,display name,group\nann,安,一班\nbob,,blue\ncat,,\n")))
	s.passwords[organiser], err = c.OrganiserPassword(false)
	s.must(err)
	slips, err := s.organiser().NewPasswords(func(*contest.Account) bool { return true })
	s.must(err)
	for _, slip := range slips {
		s.passwords[slip.Name] = slip.Password
	}
	mux := http.NewServeMux()
	for pattern, h := range New(c).Routes() {
		mux.Handle(pattern, h)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s stage) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s stage) organiser() contest.View { return s.View(4) }

func (s stage) client(name string) Client { return Client{s.url, name, s.passwords[name]} }

// open sends a request, which is a POST if there is a body. The name may have ":PASSWORD" after it.
func (s stage) open(name, path, kind, body string) *http.Response {
	s.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	if !strings.HasPrefix(path, "/") {
		path = base + path
	}
	request, err := http.NewRequestWithContext(s.Context(), method, s.url+path, strings.NewReader(body))
	s.must(err)
	if name, password, _ := strings.Cut(name, ":"); name != public {
		request.SetBasicAuth(name, cmp.Or(password, s.passwords[name]))
	}
	request.Header.Set("Content-Type", kind)
	reply, err := (&http.Client{Timeout: time.Minute}).Do(request)
	s.must(err)
	return reply
}

func (s stage) send(name, path, body string, status int) []byte {
	s.Helper()
	reply := s.open(name, path, "application/json", body)
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	if err != nil || reply.StatusCode != status {
		s.Fatalf("%s as %q: got %s, want %d; %v\n%s", path, name, reply.Status, status, err, data)
	}
	return data
}

func (s stage) get(name, path string) []byte {
	s.Helper()
	return s.send(name, path, "", http.StatusOK)
}

type object = map[string]any

func decode[T any](s stage, data []byte) (value T) {
	s.Helper()
	s.must(json.Unmarshal(data, &value))
	return value
}

// want compares one property of each object in a list, with spaces between.
func (s stage) want(name, path, property, want string) {
	s.Helper()
	var got []string
	for _, o := range decode[[]object](s, s.get(name, path)) {
		got = append(got, fmt.Sprint(o[property]))
	}
	if strings.Join(got, " ") != want {
		s.Errorf("%s as %q: the %s are %q, want %q", path, name, property, got, want)
	}
}

// submit leaves the submission waiting if the verdict is 0. Only a WA has part of the score.
func (s stage) submit(name, problem, file string, outcome verdict.Verdict) Receipt {
	s.Helper()
	receipt, err := s.client(name).Submit(s.Context(), problem, language.Source{Name: file, Text: []byte("by " + name)})
	s.must(err)
	if outcome != 0 {
		s.judge(outcome)
	}
	return receipt
}

func (s stage) judge(outcome verdict.Verdict) {
	job, err := s.Take(s.Context(), func(*judge.Task, string) bool { return true })
	s.must(err)
	score := map[verdict.Verdict]verdict.Score{verdict.AC: verdict.Points(100),
		verdict.WA: verdict.Points(100).Div(3)}[outcome]
	judged := queue.Judgement{Outcome: queue.Outcome{Verdict: outcome, Score: score, CPU: 7123 * time.Microsecond}}
	s.must(s.Record(queue.Finished{Job: job, Judgement: judged}))
}

// post sends a clarification, and returns its ID.
func (s stage) post(name, body string) string {
	s.Helper()
	return decode[struct{ ID string }](s, s.send(name, "clarifications", body, http.StatusCreated)).ID
}

// play takes a contest through every phase, and calls look in each.
func (s stage) play(look func()) {
	s.send(organiser, "clarifications", `{"text": "Welcome"}`, http.StatusCreated)
	s.send(organiser, "clarifications", `{"text": "n is small", "problem_id": "sum"}`, http.StatusCreated)
	look()
	s.must(s.organiser().StartNow())
	for kind := verdict.JE; kind >= verdict.AC; kind-- {
		s.submit("ann", "sum", "a.c", kind)
	}
	s.submit("bob", "echo", "Main.java", verdict.WA)
	why, how := s.post("ann", `{"text": "Why?", "problem_id": "sum"}`), s.post("bob", `{"text": "How?"}`)
	look()
	s.post(organiser, `{"text": "Because.", "reply_to_id": "`+why+`", "to_team_ids": ["1"]}`)
	s.post(organiser, `{"text": "So.", "reply_to_id": "`+how+`"}`)
	if s.Settings.Rules != standings.OI {
		s.must(s.organiser().FreezeNow())
	}
	s.submit("bob", "sum", "b.py", verdict.AC)
	s.submit("cat", "sum", "c.py", 0)
	look()
	s.must(s.organiser().EndNow())
	look()
	s.judge(verdict.TLE)
	first := slices.Collect(s.organiser().Log())[0]
	s.must(s.organiser().RejudgeSubmission(s.Context(), first.Number))
	s.judge(verdict.RE)
	s.submit("cat", "echo", "late.c", verdict.AC)
	look()
	if s.Settings.Rules != standings.OI {
		s.must(s.organiser().Thaw())
		look()
	}
}

func underEachRules(t *testing.T, test func(stage)) {
	for _, rules := range []standings.Kind{standings.ICPC, standings.IOI, standings.OI} {
		t.Run(string(rules), func(t *testing.T) { test(newStage(t, rules)) })
	}
}

func TestAFreezeHidesOthersResults(t *testing.T) {
	s := newStage(t, standings.ICPC)
	s.want("ann", "problems", "id", "")
	s.want(organiser, "problems", "id", "sum echo")
	s.must(s.organiser().StartNow())
	s.want(public, "problems", "label", "A B")
	s.submit("ann", "A", "a.c", verdict.RE)
	s.must(s.organiser().FreezeNow())
	s.submit("bob", "sum", "b.c", verdict.AC)
	leader := func(name string) string {
		row := decode[struct{ Rows []object }](s, s.get(name, "scoreboard")).Rows[0]
		return fmt.Sprintf("%v %v %v", row["team_id"], row["score"].(object)["num_solved"],
			row["problems"].([]any)[0].(object)["num_pending"])
	}
	s.want("ann", "submissions", "team_id", "1 2")
	s.want("ann", "judgements", "judgement_type_id", "RTE")
	s.send("ann", "judgements/2", "", http.StatusNotFound)
	s.want("ann", "judgements?submission_id=2", "id", "")
	s.want("bob", "judgements", "judgement_type_id", "RTE AC")
	if got := leader("bob") + ", " + leader(organiser); got != "2 0 1, 2 1 0" {
		t.Errorf("team, solved and pending of the first row are %s", got)
	}
	s.must(s.organiser().Thaw())
	s.want(public, "judgements", "judgement_type_id", "RTE AC")
	if got := leader(public); got != "2 1 0" {
		t.Errorf("after the thaw they are %s", got)
	}
}

func TestOIRulesHideAllResultsUntilTheEnd(t *testing.T) {
	s := newStage(t, standings.OI)
	s.must(s.organiser().StartNow())
	receipt := s.submit("ann", "sum", "a.c", verdict.AC)
	s.want("ann", "judgements", "id", "")
	s.want("bob", "submissions", "id", "")
	s.must(s.organiser().EndNow())
	s.want("bob", "judgements", "score", "100")
	late := s.submit("ann", "sum", "a.c", verdict.AC)
	if !receipt.Sealed || late.Sealed {
		t.Errorf("got %+v during the contest and %+v after it", receipt, late)
	}
	s.want("ann", "submissions", "id", receipt.ID+" "+late.ID)
	s.want(organiser, "submissions", "id", receipt.ID)
}

func TestFiltersAndSingleObjects(t *testing.T) {
	s := newStage(t, standings.IOI)
	s.play(func() {})
	s.want(public, "submissions?team_id=2", "id", "9 10")
	s.want(public, "judgements?team_id=2&problem_id=sum", "id", "10")
	s.want(public, "judgements?submission_id=9", "judgement_type_id", "WA")
	for _, id := range []string{"0", "99", "-1", "09", "x"} {
		s.want(public, "judgements?submission_id="+id, "id", "")
		s.send(public, "submissions/"+id, "", http.StatusNotFound)
	}
	s.want(organiser, "clarifications", "id", "a1 a2 q3 a3 q4 a4")
	s.want("ann", "clarifications", "id", "a1 a2 q3 a3 a4")
	s.want("cat", "clarifications", "text", "Welcome n is small > How?\n\nSo.")
	for _, c := range New(s.Contest).collections() {
		for _, o := range decode[[]json.RawMessage](s, s.get("ann", c.Type)) {
			one := s.get("ann", c.Type+"/"+decode[object](s, o)["id"].(string))
			if !bytes.Equal(bytes.TrimSpace(one), o) {
				t.Errorf("%s lists %s, but alone it is %s", c.Type, o, one)
			}
		}
	}
	rows := decode[struct{ Rows []object }](s, s.get(public, "scoreboard?group_id="+contest.Identifier("一班"))).Rows
	if len(rows) != 1 || rows[0]["team_id"] != "1" || rows[0]["rank"] != 1.0 {
		t.Errorf("the group's rows are %v", rows)
	}
}

func zipOf(name, text string) string {
	data, _ := json.Marshal([]zipped{{pack(name, []byte(text))}})
	return `"files": ` + string(data)
}

func TestRefusals(t *testing.T) {
	s := newStage(t, standings.ICPC)
	good := `{"problem_id": "sum", ` + zipOf("a.c", "x") + "}"
	s.send("ann", "submissions", good, http.StatusForbidden)
	s.must(s.organiser().StartNow())
	s.send("ann", "submissions", good, http.StatusCreated)
	for _, c := range []struct {
		name, path, body string
		status           int
		message          string
	}{
		{"ann:wrong", "state", "", 401, "password"},
		{"nobody", "state", "", 401, "password"},
		{public, "submissions", good, 401, "Sign in"},
		{public, "clarifications", `{"text": "x"}`, 401, "Sign in"},
		{organiser, "submissions", good, 403, "not a team"},
		{"ann", "submissions", `{"team_id": "2", ` + good[1:], 403, "itself"},
		{"ann", "submissions", `{"language_id": "rust", ` + good[1:], 400, "c, java, python"},
		{"ann", "submissions", strings.Replace(good, "sum", "dp", 1), 400, "no problem"},
		{"ann", "submissions", good[:30], 400, "malformed"},
		{"ann", "submissions", `{"problem_id": "sum"}`, 400, "one zip"},
		{"ann", "submissions", `{"problem_id": "sum", "files": [{"data": "eA=="}]}`, 400, "zip"},
		{"ann", "submissions", `{"problem_id": "sum", ` + zipOf("a.c", " ") + "}", 400, "empty"},
		{"ann", "submissions", `{"problem_id": "sum", ` + zipOf("a.c", strings.Repeat("x", 10<<20)) + "}",
			413, "1 KiB"},
		{"ann", "submissions", strings.Repeat(" ", 100<<10), 413, "larger"},
		{"ann", "clarifications", `{"text": "psst", "to_team_ids": ["2"]}`, 400, "private"},
		{organiser, "clarifications", `{"text": "x", "reply_to_id": "q9"}`, 404, "question"},
		{"bob", "submissions/1/files", "", 404, "submission"},
		{public, "account", "", 404, "account"},
		{public, "scoreboard?group_id=red", "", 404, "group"},
		{public, "runs", "", 404, "endpoint"},
		{public, "/api/contests/other/state", "", 404, "contest"},
		{public, "event-feed?since_token=1", "", 400, "token"},
		{public, "event-feed?since_token=0.7fffffffffffffff.0._", "", 400, "token"},
	} {
		f := decode[transport.Error](s, s.send(c.name, c.path, c.body, c.status))
		if f.Status != c.status || !strings.Contains(f.Message, c.message) {
			t.Errorf("%s: got %v, want %q", c.path, f, c.message)
		}
	}
	s.want(organiser, "submissions", "id", "1")
}

func TestABurstIsLimitedForItsAccountAlone(t *testing.T) {
	s := newStage(t, standings.ICPC)
	s.must(s.organiser().StartNow())
	sent, err := -1, error(nil)
	for ; err == nil && sent < 100; sent++ {
		_, err = s.client("ann").Submit(t.Context(), "sum", language.Source{Name: "a.c", Text: []byte("x")})
	}
	refusal, ok := errors.AsType[*transport.Error](err)
	if !ok || refusal.Status != http.StatusTooManyRequests || sent < 10 {
		t.Errorf("after %d submissions: %v", sent, err)
	}
	s.submit("bob", "sum", "b.c", 0)
}

func TestSubmittingAsDOMjudgesClientDoes(t *testing.T) {
	s := newStage(t, standings.ICPC)
	s.must(s.organiser().StartNow())
	s.want("ann", "/api/contests", "shortname", "test")
	const code = "\xef\xbb\xbf// \xd6\xd0\r\n"
	var body strings.Builder
	form := multipart.NewWriter(&body)
	form.WriteField("problem", "echo")
	form.WriteField("language", "python")
	file, _ := form.CreateFormFile("code[]", "a.txt")
	io.WriteString(file, code)
	form.Close()
	reply := s.open("ann", "submissions", form.FormDataContentType(), body.String())
	reply.Body.Close()
	o := decode[object](s, s.get("ann", reply.Header.Get("Location")))
	if o["language_id"] != "python" || o["problem_id"] != "echo" {
		t.Errorf("got %v", o)
	}
	href := o["files"].([]any)[0].(object)["href"].(string)
	if !bytes.Equal(s.get("ann", "/api/"+href), pack("a.txt", []byte(code))) {
		t.Error("the source came back changed")
	}
}
