package web

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"grader/judge/contest"
	"grader/judge/contest/standings"
)

const api = "/api/contests/c"

// A row is a request and its statuses for the public, a team, its rival and the organiser.
type row struct {
	request string
	want    string
	except  map[string]string // by phase
}

// rows assume this log, whose places stand for numbers: 1 is the organiser's, and from the start on
// 2 is the team's, 3 the rival's and 4 the rival's again, sent after any freeze.
func rows() []row {
	const open, signedIn, private = "200 200 200 200", "303 200 200 200", "303 403 403 200"
	const missing, admin = "404 404 404 404", "404 404 404 200"
	waiting := func(want string) map[string]string { return map[string]string{"waiting": want} }
	noProblem, noSubmission := waiting("303 404 404 200"), waiting("303 404 404 404")
	return []row{
		{"GET /nowhere", missing, nil},
		{"GET /static/style.css", open, nil},
		{"GET /live?board=1", open, nil},
		{"GET /healthz", open, nil},
		{"GET /metrics", "401 403 403 200", nil},
		{"GET /scoreboard", open, nil},
		{"GET /scoreboard?group=two", open, nil},
		{"GET /signin", open, nil},
		{"GET /register", missing, nil},
		{"GET /", signedIn, nil},
		{"GET /problems/double", signedIn, noProblem},
		{"GET /problems/a", signedIn, noProblem},
		{"GET /problems/double/files/figure.svg", signedIn, noProblem},
		{"GET /problems/double/files/attachments/tool.txt", signedIn, noProblem},
		{"GET /problems/double/files/idea.svg", "303 404 404 200",
			map[string]string{"ended frozen": signedIn, "thawed": signedIn, "unsealed": signedIn}},
		{"GET /problems/double/files/ure.svg", "303 404 404 404", nil},
		{"GET /problems/double/files/editorial.md", "303 404 404 404", nil},
		{"GET /problems/double/files/tests/UNSEEN.in", "303 404 404 404", nil},
		{"GET /problems/double/files/attachments/%2e%2e/tests/UNSEEN.in", "303 404 404 404", nil},
		{"GET /submissions", signedIn, nil},
		{"GET /submissions?verdict=WA&name=rival", signedIn, nil},
		{"GET /submissions?verdict=AC", signedIn, nil},
		{"GET /submissions/1", "303 404 404 200", nil},
		{"GET /submissions/2", "303 200 404 200", noSubmission},
		{"GET /submissions/4", "303 404 200 200", noSubmission},
		{"GET /submissions/2/source", "303 200 404 200", noSubmission},
		{"GET /clarifications", signedIn, nil},
		{"GET /admin", private, nil},
		{"GET /admin/accounts", private, nil},
		{"GET /admin/standings.csv", private, nil},
		{"GET /admin/standings.html", private, nil},
		{"GET /admin/sources.zip", private, nil},
		{"GET /admin/practice.zip", private, nil},
		{"GET /admin/slips?batch=old", "303 403 403 410", nil},
		{"GET /admin/backup.db", private, nil},

		{"GET /api", open, nil},
		{"GET /api/", open, nil},
		{"GET /api/nowhere", missing, nil},
		{"GET /api/contests", open, nil},
		{"GET " + api, open, nil},
		{"GET " + api + "/access", open, nil},
		{"GET " + api + "/account", "404 200 200 200", nil},
		{"GET " + api + "/state", open, nil},
		{"GET " + api + "/scoreboard", open, nil},
		{"GET " + api + "/event-feed", open, nil},
		{"GET " + api + "/judgement-types", open, nil},
		{"GET " + api + "/judgement-types/AC", open, nil},
		{"GET " + api + "/languages", open, nil},
		{"GET " + api + "/languages/python", open, nil},
		{"GET " + api + "/problems", open, nil},
		{"GET " + api + "/problems/double", open, waiting(admin)},
		{"GET " + api + "/groups", open, nil},
		{"GET " + api + "/groups/one", open, nil},
		{"GET " + api + "/teams", open, nil},
		{"GET " + api + "/teams/2", open, nil},
		{"GET " + api + "/submissions", open, nil},
		{"GET " + api + "/submissions/1", missing, nil},
		{"GET " + api + "/submissions/4", open,
			map[string]string{"waiting": missing, "sealed": "404 404 200 200"}},
		{"GET " + api + "/submissions/1/files", admin, nil},
		{"GET " + api + "/submissions/2/files", "404 200 404 200", waiting(missing)},
		{"GET " + api + "/judgements", open, nil},
		{"GET " + api + "/judgements?submission_id=4", open, nil},
		{"GET " + api + "/judgements/2", open, map[string]string{"waiting": missing, "sealed": admin}},
		{"GET " + api + "/judgements/4", open, map[string]string{
			"waiting": missing, "sealed": admin, "frozen": "404 404 200 200", "ended frozen": "404 404 200 200",
		}},
		{"GET " + api + "/clarifications", open, nil},
		{"GET " + api + "/clarifications/q1", "404 200 404 200", nil},

		// These change the contest, so they come last.
		{"POST " + api + "/submissions " + submissionJSON(right), "401 201 201 403", waiting("401 403 403 403")},
		{"POST " + api + `/clarifications {"text": "x"}`, "401 201 201 201", nil},
		{"POST /problems/double language=python&source=1", "401 303 303 303", waiting("401 404 404 303")},
		{"POST /clarifications text=x", "401 303 303 303", nil},
		{"POST /clarifications reply=1&text=x", "401 403 403 303", nil},
		{"POST /admin do=rejudge&problem=double", "401 403 403 303", nil},
		{"POST /admin/accounts csv=name%0Anew", "401 403 403 303", nil},
		{"POST /register name=new&password=long+enough", missing, nil},
		{"POST /signin name=nobody&password=x", "401 401 401 401", nil},
		{"POST /signout", "303 303 303 303", nil},
		{"GET /", "303 303 303 303", nil},
	}
}

func submissionJSON(source string) string {
	var b bytes.Buffer
	archive := zip.NewWriter(&b)
	f, _ := archive.Create("a.py")
	io.WriteString(f, source)
	archive.Close()
	return fmt.Sprintf(`{"problem_id": "double", "files": [{"data": %q}]}`,
		base64.StdEncoding.EncodeToString(b.Bytes()))
}

// plain returns a reply's text, unpacked and without the present time.
func (r reply) plain() (text string) {
	archive, err := zip.NewReader(bytes.NewReader(r.Body.Bytes()), int64(r.Body.Len()))
	if err != nil {
		return regexp.MustCompile(`data-ms=[^<]*|^\{"time":"[^"]*","contest_time":"[^"]*"`).
			ReplaceAllString(r.Body.String(), "")
	}
	for _, file := range archive.File {
		f, _ := file.Open()
		data, _ := io.ReadAll(f)
		text += file.Name + "\n" + string(data)
	}
	return text
}

// numbered replaces a place in the log by the number of the submission there.
func (f *fixture) numbered(request string) string {
	log := slices.Collect(f.as(organiser).Log())
	places := regexp.MustCompile(`(submissions/|judgements/|submission_id=)\d`)
	return places.ReplaceAllStringFunc(request, func(s string) string {
		if place := int(s[len(s)-1] - '0'); place <= len(log) {
			return fmt.Sprint(s[:len(s)-1], log[place-1].Number)
		}
		return s
	})
}

// everything returns all that a visitor can read, by request.
func (f *fixture) everything(name string) map[string]string {
	seen := map[string]string{}
	for _, row := range rows() {
		if strings.HasPrefix(row.request, "GET") {
			seen[row.request] = f.ask(name, f.numbered(row.request)).plain()
		}
	}
	return seen
}

// unnoticed checks that a change makes no difference to any byte that the visitors can read.
func (f *fixture) unnoticed(change func(), names ...string) {
	f.t.Helper()
	before := map[string]map[string]string{}
	for _, name := range names {
		before[name] = f.everything(name)
	}
	change()
	for _, name := range names {
		for request, after := range f.everything(name) {
			if after != before[name][request] {
				f.t.Errorf("%s tells %q of a hidden change:\n%s\nbecame\n%s",
					request, name, before[name][request], after)
			}
		}
	}
}

// reach plays a contest up to a phase, checking on the way that hidden changes leave no trace.
func reach(t *testing.T, phase string) *fixture {
	settings := contest.Settings{Practice: true}
	if strings.HasSuffix(phase, "sealed") {
		settings.Rules = standings.OI
	}
	f := newFixture(t, settings, double())
	hidden := func(during string, change func(), from ...string) {
		if phase != during {
			from = nil
		}
		f.unnoticed(change, from...)
	}
	f.expect(f.ask(team, "POST /clarifications text=QUESTION"), 303)
	answer := func() { f.expect(f.ask(organiser, "POST /clarifications reply=1&text=ANSWER"), 303) }
	hidden("waiting", answer, public, rival)
	hidden("waiting", func() {
		f.expect(f.ask(organiser, "POST /clarifications problem=double&text=HINT"), 303)
		f.submit(organiser, right+" # JURYSOURCE")
		f.judge()
	}, public, team, rival)
	if phase == "waiting" {
		return f
	}
	f.must(f.as(organiser).StartNow())
	f.submit(team, telling+" # TEAMSOURCE")
	hidden("sealed", func() { f.submit(rival, telling+" # RIVALSOURCE") }, public, team)
	hidden("sealed", f.judge, public, team, rival)
	if strings.HasSuffix(phase, "frozen") || phase == "thawed" {
		f.must(f.as(organiser).FreezeNow())
	}
	f.submit(rival, right)
	if slices.Contains([]string{"ended frozen", "thawed", "unsealed"}, phase) {
		f.must(f.as(organiser).EndNow())
	}
	if strings.HasSuffix(phase, "frozen") || phase == "sealed" {
		f.unnoticed(f.judge, public, team)
	}
	f.judge()
	if phase == "thawed" {
		f.must(f.as(organiser).Thaw())
	}
	return f
}

// secrets returns who, besides the organiser, knows each word in a phase.
func secrets(phase string) map[string][]string {
	teams := []string{team, rival}
	known := map[string][]string{
		"TITLE": nil, "STATEMENT": nil, "TOOL": nil, "HINT": nil, "EDITORIAL": nil, "IDEA": nil,
		"JURYSOURCE": nil, "QUESTION": {team}, "ANSWER": {team},
	}
	if phase == "waiting" {
		return known
	}
	known["TITLE"] = []string{public, team, rival}
	known["STATEMENT"], known["TOOL"], known["HINT"] = teams, teams, teams
	known["TEAMSOURCE"] = []string{team}
	known["test UNSEEN"], known["1234567890123456789012"], known["2469135780246913578024"] = nil, nil, nil
	switch phase {
	case "ended frozen", "thawed", "unsealed":
		known["EDITORIAL"], known["IDEA"] = teams, teams
	}
	switch accepted := `"judgement_type_id":"AC"`; phase {
	case "sealed":
		known[accepted], known["verdict WA"] = nil, nil
	case "frozen", "ended frozen":
		known[accepted], known["class='cell first'"] = []string{rival}, nil
	default:
		known[accepted] = known["TITLE"]
	}
	return known
}

func TestEveryRouteForEveryRoleInEveryPhase(t *testing.T) {
	visitors := []string{public, team, rival, organiser}
	for _, phase := range []string{"waiting", "running", "frozen", "ended frozen", "thawed", "sealed", "unsealed"} {
		t.Run(phase, func(t *testing.T) {
			t.Parallel()
			f := reach(t, phase)
			for _, name := range visitors {
				all := fmt.Sprint(f.everything(name))
				for word, knowers := range secrets(phase) {
					want := name == organiser || slices.Contains(knowers, name)
					if strings.Contains(all, word) != want {
						t.Errorf("%q can read %s: %v, want %v", name, word, !want, want)
					}
				}
			}
			for _, row := range rows() {
				var got []string
				for _, name := range visitors {
					got = append(got, fmt.Sprint(f.ask(name, f.numbered(row.request)).Code))
				}
				if want, ok := row.except[phase]; ok {
					row.want = want
				}
				if strings.Join(got, " ") != row.want {
					t.Errorf("%.70s: got %v, want %s", row.request, got, row.want)
				}
			}
		})
	}
}

func TestEveryRouteHasARow(t *testing.T) {
	routes, mux := (&site{}).routes(), http.NewServeMux()
	for pattern, h := range routes {
		mux.Handle(pattern, h)
	}
	for _, row := range rows() {
		parts := strings.Fields(row.request)
		_, pattern := mux.Handler(httptest.NewRequest(parts[0], parts[1], nil))
		delete(routes, pattern)
	}
	for pattern := range routes {
		t.Errorf("%s has no row", pattern)
	}
}
