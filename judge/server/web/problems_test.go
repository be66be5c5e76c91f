package web

import (
	"maps"
	"testing"

	"grader/judge/contest"
	"grader/judge/contest/standings"
)

func TestStatementsOfEveryKind(t *testing.T) {
	t.Parallel()
	files := double()
	maps.Copy(files, map[string]string{
		"statement.en.md": files["statement.md"], "statement.sv.pdf": "%PDF-1.4",
		"statement.ru.html":    `<link href="look.css"><img src="knot.png"> $$$n \le 5$$$`,
		"attachments/knot.png": "KNOT", "attachments/look.css": "LOOK", "attachments/page.html": "<script></script>",
	})
	f := newFixture(t, contest.Settings{}, files)
	const page, file = "GET /problems/double", "GET /problems/double/files/"
	f.expect(f.ask(organiser, page, "Accept-Language", "de"), 200,
		"STATEMENT", "<math>", `aria-current="true">English`, ">tool.txt<")
	f.expect(f.ask(organiser, page+"?lang=sv", "Accept-Language", "ru"), 200,
		`<iframe title="Statement" src="/problems/double/files/statement.sv.pdf#`)
	russian := f.ask(organiser, page, "Accept-Language", "ru-RU,en;q=0.8")
	f.expect(russian, 200, `sandbox="allow-same-origin" src="/problems/double/files/statement.ru.html"`)
	if russian.has("STATEMENT") || russian.has("knot.png") || russian.has("Original") {
		t.Errorf("the page has a second statement, or offers a picture for download:\n%s", russian.Body)
	}
	f.expect(f.ask(organiser, file+"statement.ru.html"), 200, "<mo>≤</mo>")
	for name, want := range map[string]string{
		"knot.png": "image/png", "look.css": "text/css; charset=utf-8",
		"statement.sv.pdf": "application/pdf", "attachments/page.html": "application/octet-stream",
	} {
		if got := f.ask(organiser, file+name).Header().Get("Content-Type"); got != want {
			t.Errorf("%s is served as %s, want %s", name, got, want)
		}
	}
}

func TestRulesDecideWhichSubmissionCounts(t *testing.T) {
	files := double()
	delete(files, "tests/UNSEEN.in")
	delete(files, "tests/UNSEEN.ans")
	maps.Copy(files, map[string]string{"tests/a.in": "2\n", "tests/a.ans": "4\n",
		"tests/b.in": "3\n", "tests/b.ans": "6\n"})
	files["problem.toml"] += "\n[[subtasks]]\nscore = 70\ntests = ['a']\n[[subtasks]]\nscore = 30\ntests = ['b']"
	for score, settings := range map[string]contest.Settings{
		"100": {Rules: standings.IOI}, "70": {Rules: standings.IOI, Best: "submission"}, "30": {Rules: standings.OI},
	} {
		t.Run(score, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, settings, files)
			f.must(f.as(organiser).StartNow())
			f.submit(team, "n = int(input()); print(2 * n * (n != 3))")
			f.submit(team, "n = int(input()); print(2 * n * (n != 2))")
			f.must(f.as(organiser).EndNow())
			f.submit(team, right) // too late to count
			f.judge()
			f.expect(f.ask(public, "GET /scoreboard"), 200, `"total"><b>`+score+"<")
			f.expect(f.ask(team, f.numbered("GET /submissions/1")), 200, "70 of 70 points", "0 of 30 points")
		})
	}
}
