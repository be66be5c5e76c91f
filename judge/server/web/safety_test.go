package web

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"grader/judge/account"
	"grader/judge/contest"
	"grader/judge/contest/standings"
)

func TestAHiddenTestWithASamplesNameStaysHidden(t *testing.T) {
	t.Parallel()
	files := double()
	files["tests/sample-1.in"], files["tests/sample-1.ans"] = "424242\n", "848484\n"
	f := newFixture(t, contest.Settings{}, files)
	f.must(f.as(organiser).StartNow())
	f.submit(team, "n = int(input())\nprint(0 if 1 < n < 10**9 else 2 * n)")
	f.submit(team, "print(0)")
	f.judge()
	f.expect(f.ask(organiser, "GET /submissions/1"), 200, "848484")
	if f.ask(team, "GET /submissions/1").has("848484") {
		t.Error("the team sees the hidden answer")
	}
	f.expect(f.ask(team, "GET /submissions/2"), 200, "It fails on a sample")
}

func TestMarkupAndFormulasStayText(t *testing.T) {
	t.Parallel()
	const mark = `"'></textarea></pre></title><blink>`
	files := double()
	files["problem.toml"] = strings.Replace(files["problem.toml"], "'TITLE'", "'''"+mark+"'''", 1)
	files["samples/1.in"] += mark
	f := newFixture(t, contest.Settings{Title: mark}, files)
	cell := `"` + strings.ReplaceAll(mark, `"`, `""`) + `"`
	f.enrol("name,display name,group\nteam," + cell + "," + cell + "\nrival,=1+1,@SUM(A1)\n-1,,")
	f.must(f.as(organiser).StartNow())
	f.submit(organiser, mark) // the compiler quotes it
	f.submit(team, "import sys\nprint('<blink>'); print('<blink>', file=sys.stderr)")
	f.submit(team, right) // which puts its name on the chart
	f.judge()
	typed := url.QueryEscape(mark)
	for _, name := range []string{team, organiser} {
		f.expect(f.ask(name, "POST /clarifications text="+typed), 303)
	}
	f.expect(f.ask(organiser, "POST /clarifications reply=1&text="+typed), 303)

	requests := []string{
		"GET /signin?next=" + typed, "GET /submissions?name=" + typed, "POST /signin name=" + typed,
		"POST /problems/double source=" + typed, "POST /admin do=" + typed, "POST /admin/accounts csv=" + typed,
	}
	for _, row := range rows() {
		if strings.HasPrefix(row.request, "GET") {
			requests = append(requests, row.request)
		}
	}
	for _, name := range []string{public, team, organiser} {
		for _, request := range requests {
			r := f.ask(name, request)
			kind := r.Header().Get("Content-Type")
			if (kind == "" || strings.Contains(kind, "html")) && r.has("<blink") {
				t.Errorf("%s gives %q the markup as it is", request, name)
			}
		}
	}
	f.expect(f.ask(team, "GET /submissions/2"), 200, "It fails on a sample", "\n&lt;blink&gt;")
	f.expect(f.ask(organiser, "GET /submissions/1"), 200, "The compiler says", "&lt;blink&gt;")
	f.expect(f.ask(organiser, "GET /admin/standings.csv"), 200, ",rival,'=1+1,'@SUM(A1),", ",'-1,'-1,")
	slips := f.follow(organiser, "POST /admin/accounts passwords=all")
	if slips.has("<blink") || !slips.has("&lt;blink") {
		t.Errorf("the slips are\n%s", slips.Body)
	}
}

func TestTheSubmitRateIsForEachAccount(t *testing.T) {
	t.Parallel()
	slow := account.Rate{Count: 2, Per: 100 * time.Hour}
	f := newFixture(t, contest.Settings{SubmitRate: slow}, double())
	f.must(f.as(organiser).StartNow())
	const submit = "POST /problems/double language=python&source=KEPT"
	f.expect(f.ask(team, submit), 303)
	f.expect(f.ask(team, "POST "+api+"/submissions "+submissionJSON(right)), 201)
	f.expect(f.ask(team, submit), 429, "Too many submissions", "KEPT")
	f.expect(f.ask(team, "POST "+api+"/submissions "+submissionJSON(right)), 429)
	f.expect(f.ask(rival, submit), 303)
}

func TestDefaultRatesLetABurstThrough(t *testing.T) {
	t.Parallel()
	f := newFixture(t, contest.Settings{}, double())
	f.must(f.as(organiser).StartNow())
	for request, burst := range map[string]int{
		"POST /problems/double language=python&source=1": 10, "POST /clarifications text=x": 5,
	} {
		taken := 0
		for taken < 100 && f.ask(team, request).Code == 303 {
			taken++
		}
		if taken < burst || taken == 100 {
			t.Errorf("%s was taken %d times, want about %d", request, taken, burst)
		}
	}
}

func TestSizesAreLimited(t *testing.T) {
	t.Parallel()
	f := newFixture(t, contest.Settings{SourceLimit: 1024}, double())
	f.must(f.as(organiser).StartNow())
	x := func(n int) string { return strings.Repeat("x", n) }
	const submit = "POST /problems/double language=python&source="
	f.expect(f.ask(team, submit+x(1024)), 303)
	f.expect(f.ask(team, submit+x(1025)), 413, "The source is larger")
	f.expect(f.ask(team, submit+x(1<<20)), 413)
	f.expect(f.ask(team, submit+"+"), 400, "empty")
	f.expect(f.ask(team, "POST "+api+"/submissions "+submissionJSON(x(1<<20))), 413) // small until it is unpacked
	f.expect(f.ask(team, "POST /clarifications text="+x(contest.MaxMessage+1)), 400)
	f.expect(f.ask(public, "POST /signin name="+x(1<<20)), 413)
	f.expect(f.ask(organiser, "POST /admin/accounts csv="+x(int(account.MaxRoster)+1<<20)), 413)
	if n := len(slices.Collect(f.as(organiser).Log())); n != 1 {
		t.Errorf("%d submissions were kept, want 1", n)
	}
}

func TestOtherSitesGainNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t, contest.Settings{}, double())
	f.expect(f.ask(organiser, "POST /admin do=start", "Origin", "http://elsewhere.test"), 403)
	for next, want := range map[string]string{
		"/problems/a?lang=zh": "/problems/a?lang=zh", "//elsewhere.test": "/", `/\elsewhere.test`: "/",
	} {
		r := f.ask(public, "POST /signin name=team&password="+f.passwords[team]+"&next="+url.QueryEscape(next))
		if got := r.Header().Get("Location"); got != want {
			t.Errorf("next=%s leads to %q, want %s", next, got, want)
		}
	}
}

func TestANewPasswordSignsItsAccountOut(t *testing.T) {
	t.Parallel()
	f := newFixture(t, contest.Settings{}, double())
	f.expect(f.follow(organiser, "POST /admin/accounts passwords=2"), 200, `"login">team<`)
	f.expect(f.ask(team, "GET /"), 303)
	f.expect(f.ask(team, "GET "+api+"/account"), 401)
	f.expect(f.ask(rival, "GET /"), 200)
}

func TestABackupOpensAsTheSameContest(t *testing.T) {
	t.Parallel()
	f := reach(t, "frozen")
	f.submit(team, right)
	backup := filepath.Join(t.TempDir(), "backup.db")
	data := f.ask(organiser, "GET /admin/backup.db")
	f.must(os.WriteFile(backup, data.Body.Bytes(), 0o600))
	if data.has(f.passwords[team]) || data.has(f.sessions[team]) {
		t.Error("the backup holds a password or a session's token")
	}
	f.judge()
	standings := f.ask(organiser, "GET /admin/standings.csv").Body.String()

	f.open(f.Settings, backup)
	f.judge()
	f.expect(f.ask(organiser, "GET /admin/standings.csv"), 200, standings)
	f.expect(f.ask(team, "GET /submissions/5"), 200, ">accepted<")
	f.expect(f.ask(public, "GET /scoreboard"), 200, "Frozen at")
}

func TestAnExtensionDoesNotLiftAPlannedFreeze(t *testing.T) {
	t.Parallel()
	start := contest.Moment{Time: time.Now().Add(-35 * time.Minute)}
	f := newFixture(t, contest.Settings{Start: start, Freeze: contest.Span(30 * time.Minute)}, double())
	f.submit(rival, right)
	f.judge()
	f.expect(f.ask(organiser, "POST /admin do=extend&minutes=60"), 303)
	f.expect(f.ask(team, "GET /scoreboard"), 200, "Frozen at 0:30:00", "cell open'")
}

func TestUnderOIRulesNumbersTellTheTimeAndNoCount(t *testing.T) {
	t.Parallel()
	start := time.Now().Add(-30 * time.Minute)
	f := newFixture(t, contest.Settings{Rules: standings.OI, Start: contest.Moment{Time: start}}, double())
	f.submit(rival, right)
	f.expect(f.ask(rival, "POST /clarifications text=x"), 303)
	time.Sleep(2 * time.Millisecond) // so that no two share one
	page := f.ask(team, "POST /problems/double language=python&source=1").Header().Get("Location")
	f.expect(f.ask(team, "POST /clarifications text=x"), 303)

	sent := slices.Collect(f.as(team).OwnSubmissions())[0].Time.Sub(start).Milliseconds()
	asked := f.as(team).Clarifications()[0].Asked.Sub(start).Milliseconds()
	for range 2 { // the second time, from a backup
		f.expect(f.ask(team, "GET "+page), 200, fmt.Sprint("Submission ", sent, " "))
		f.expect(f.ask(team, "GET /submissions"), 200, fmt.Sprint(">", sent, "<"))
		f.expect(f.ask(team, "GET "+api+"/submissions"), 200, fmt.Sprintf(`"id":"%d"`, sent))
		f.expect(f.ask(team, "GET "+api+"/clarifications"), 200, fmt.Sprintf(`"id":"q%d"`, asked))
		for _, path := range []string{"/submissions/2", api + "/submissions/2", api + "/clarifications/q2"} {
			f.expect(f.ask(team, "GET "+path), 404)
		}
		backup := filepath.Join(t.TempDir(), "backup.db")
		f.must(os.WriteFile(backup, f.ask(organiser, "GET /admin/backup.db").Body.Bytes(), 0o600))
		f.open(f.Settings, backup)
	}
}
