// Package clics speaks the CLICS Contest API 2026-01: start at [New] for the
// server's side and at [Client] for a contestant's. It decides nothing about
// who sees what; a contest.View does.
package clics

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"grader/judge/contest"
	"grader/judge/server/transport"
)

// An API serves a contest beneath /api.
type API struct{ contest *contest.Contest }

// New returns a contest's API.
func New(c *contest.Contest) *API { return &API{c} }

// A handler replies, or else returns an error having written nothing.
type handler func(http.ResponseWriter, *http.Request, contest.View) error

// Routes returns the handlers by their patterns.
func (a *API) Routes() map[string]http.Handler {
	const base = "/api/contests/{contest}"
	handlers := map[string]handler{
		"GET /api":                                about,
		"GET /api/{$}":                            about,
		"GET /api/contests":                       single(contests),
		"GET " + base:                             single(contestOf),
		"GET " + base + "/access":                 single(a.access),
		"GET " + base + "/account":                ownAccount,
		"GET " + base + "/state":                  single(func(v contest.View) state { s, _ := stateOf(v); return s }),
		"GET " + base + "/scoreboard":             board,
		"GET " + base + "/event-feed":             a.feed,
		"GET " + base + "/submissions/{id}/files": files,
		"POST " + base + "/submissions":           submit,
		"POST " + base + "/clarifications":        clarify,
		"/api/":                                   unknown,
	}
	for _, c := range a.collections() {
		handlers["GET "+base+"/"+c.Type], handlers["GET "+base+"/"+c.Type+"/{id}"] = c.list, c.one
	}
	routes := map[string]http.Handler{}
	for pattern, h := range handlers {
		routes[pattern] = a.serve(h)
	}
	return routes
}

func (a *API) serve(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		v, err := transport.BasicAuth(a.contest, r, a.contest.View(0))
		if id := r.PathValue("contest"); id != "" && id != a.contest.Settings.ID {
			err = contest.NotFound("contest")
		}
		if err == nil {
			// A zip in base 64, and room for the rest.
			r.Body = http.MaxBytesReader(w, r.Body, 2*int64(v.Settings.SourceLimit)+64<<10)
			err = h(w, r, v)
		}
		if err != nil {
			refusal := transport.Explain(err, a.contest.Log)
			if refusal.Status == http.StatusUnauthorized {
				transport.Challenge(w)
			}
			refusal.WriteHeader(w)
			reply(w, refusal)
		}
	}
}

// reply ignores errors, which can only mean that the client has gone.
func reply[T any](w io.Writer, object T) error {
	json.NewEncoder(w).Encode(object)
	return nil
}

func single[T any](of func(contest.View) T) handler {
	return func(w http.ResponseWriter, _ *http.Request, v contest.View) error { return reply(w, of(v)) }
}

func contests(v contest.View) []contestObject { return []contestObject{contestOf(v)} }

func unknown(http.ResponseWriter, *http.Request, contest.View) error {
	return contest.NotFound("endpoint")
}

func about(w http.ResponseWriter, _ *http.Request, _ contest.View) error {
	o := information{Version: "2026-01", VersionURL: "https://ccs-specs.icpc.io/2026-01/contest_api"}
	o.Provider.Name = "grader"
	return reply(w, o)
}

func (a *API) access(v contest.View) access {
	o := access{[]string{}, []endpoint{{"contest", properties[contestObject]()}}}
	if v.Organiser() {
		o.Capabilities = []string{"admin_clar"}
	} else if v.Account != nil {
		o.Capabilities = []string{"team_submit", "post_clar"}
	}
	for _, c := range a.collections() {
		o.Endpoints = append(o.Endpoints, c.endpoint)
	}
	o.Endpoints = append(o.Endpoints, endpoint{"state", properties[state]()},
		endpoint{"scoreboard", properties[scoreboard]()}, endpoint{"event-feed", properties[event]()})
	return o
}

func ownAccount(w http.ResponseWriter, _ *http.Request, v contest.View) error {
	if v.Account == nil {
		return contest.NotFound("account")
	}
	o := accountObject{v.Account.ID, v.Account.Name, v.Account.Title(), "team", v.Account.ID}
	if v.Organiser() {
		o.Type, o.Team = "admin", 0
	}
	return reply(w, o)
}

func (c collection) list(w http.ResponseWriter, r *http.Request, v contest.View) error {
	query := r.URL.Query()
	team, problem, submission := query.Get("team_id"), query.Get("problem_id"), query.Get("submission_id")
	matches := func(filter string, id int) bool { return filter == "" || filter == strconv.Itoa(id) }
	out := bufio.NewWriterSize(w, 32<<10)
	encoder, separator := json.NewEncoder(out), ""
	out.WriteString("[")
	for e := range c.around(v, submission) {
		if matches(team, e.team) && matches(submission, e.submission) && (problem == "" || problem == e.problem) {
			out.WriteString(separator)
			separator = ","
			if encoder.Encode(e.object()) != nil {
				return nil
			}
		}
	}
	out.WriteString("]\n")
	out.Flush()
	return nil
}

func (c collection) one(w http.ResponseWriter, r *http.Request, v contest.View) error {
	id := r.PathValue("id")
	for e := range c.around(v, id) {
		if e.id == id {
			return reply(w, e.object())
		}
	}
	return contest.NotFound(strings.TrimSuffix(c.Type, "s"))
}

func board(w http.ResponseWriter, r *http.Request, v contest.View) error {
	b, group := v.Board(), ""
	if id := r.FormValue("group_id"); id != "" {
		i := slices.IndexFunc(b.Groups, func(name string) bool { return contest.Identifier(name) == id })
		if i < 0 {
			return contest.NotFound("group")
		}
		group = b.Groups[i]
	}
	rows, err := b.Derived("clics "+group, func() (string, error) {
		data, err := json.Marshal(rowsOf(b, group))
		return string(data), err
	})
	if err != nil {
		return err
	}
	now := time.Now()
	o := scoreboard{Time: absTime(now), ContestTime: elapsed(v, now)}
	o.State, _ = stateOf(v)
	// The encoder would check all the rows again for each visitor.
	head, err := json.Marshal(o)
	if err == nil {
		fmt.Fprintf(w, `%s,"rows":`, head[:len(head)-1])
		io.WriteString(w, rows)
		io.WriteString(w, "}\n")
	}
	return err
}
