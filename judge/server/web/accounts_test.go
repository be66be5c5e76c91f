package web

import (
	"net/url"
	"testing"

	"grader/judge/contest"
)

func TestOnlyCorrectGivesAKnownNameAnotherGroup(t *testing.T) {
	t.Parallel()
	f := newFixture(t, contest.Settings{}, double())
	request := "POST /admin/accounts csv=" + url.QueryEscape("name,group\nteam,three")
	f.expect(f.ask(organiser, request), 409, "belongs to team of one", `name="correct"`)
	f.ask(organiser, request+"&correct=yes")
	f.expect(f.ask(organiser, "GET /admin/standings.csv"), 200, "team,team,three")
}
