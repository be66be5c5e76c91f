package clics

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"grader/judge/contest/standings"
	"grader/judge/verdict"
)

type received struct {
	Type, ID, Token string
	Data            object
}

func (s stage) events(name, token string) (list []received) {
	s.Helper()
	for line := range bytes.Lines(s.get(name, "event-feed?stream=false&since_token="+token)) {
		list = append(list, decode[received](s, line))
	}
	return list
}

// A mirror is what a reader has learnt from the feed, by "TYPE/ID".
type mirror struct {
	objects map[string]object
	token   string
}

func (m *mirror) catchUp(s stage, name string) {
	for _, e := range s.events(name, m.token) {
		for property, kind := range map[string]string{
			"team_id": "teams", "from_team_id": "teams", "problem_id": "problems", "language_id": "languages",
			"submission_id": "submissions", "judgement_type_id": "judgement-types", "reply_to_id": "clarifications",
		} {
			if id, refers := e.Data[property]; refers && m.objects[fmt.Sprint(kind, "/", id)] == nil {
				s.Errorf("as %q: %v comes before its %s", name, e, property)
			}
		}
		m.objects[e.Type+"/"+e.ID], m.token = e.Data, e.Token
	}
}

func TestTheFeedAddsUpToTheEndpoints(t *testing.T) {
	underEachRules(t, func(s stage) {
		mirrors := map[string]*mirror{}
		for _, name := range []string{public, "ann", "cat", organiser} {
			mirrors[name] = &mirror{objects: map[string]object{}}
		}
		s.play(func() {
			for name, m := range mirrors {
				m.catchUp(s, name)
				want := map[string]object{"contest/": decode[object](s, s.get(name, strings.TrimSuffix(base, "/"))),
					"state/": decode[object](s, s.get(name, "state"))}
				for _, c := range New(s.Contest).collections() {
					for _, o := range decode[[]object](s, s.get(name, c.Type)) {
						want[fmt.Sprint(c.Type, "/", o["id"])] = o
					}
				}
				if diff := cmp.Diff(want, m.objects); diff != "" {
					s.Errorf("as %q in %+v:\n%s", name, s.View(0).Phase, diff)
				}
			}
		})
		if state := mirrors[public].objects["state/"]; state["finalized"] == nil {
			s.Errorf("the last state is %v", state)
		}
	})
}

func TestTheFeedResumesAfterAnyEvent(t *testing.T) {
	s := newStage(t, standings.ICPC)
	s.play(func() {})
	all := s.events(organiser, "")
	for i, e := range all {
		if diff := cmp.Diff(all, slices.Concat(all[:i+1], s.events(organiser, e.Token))); diff != "" {
			t.Fatalf("after %v:\n%s", e, diff)
		}
	}
	if last := all[len(all)-1]; last.Type != "state" {
		t.Errorf("the last event is %v", last)
	}
}

func TestTheFeedResumesAfterChanges(t *testing.T) {
	s := newStage(t, standings.ICPC)
	s.must(s.organiser().StartNow())
	s.submit("ann", "sum", "a.c", verdict.WA)
	s.submit("cat", "echo", "c.c", verdict.AC)
	before := s.events(organiser, "")
	s.must(s.LoadRoster("accounts.csv", []byte("name,group\nann,\ncat,red\n")))
	s.must(s.LoadRoster("accounts.csv", []byte("name,group\nann,red\n")))
	s.must(s.organiser().Extend(time.Minute))
	whole := &mirror{objects: map[string]object{}}
	whole.catchUp(s, organiser)
	for i, last := range before {
		m := &mirror{objects: map[string]object{}, token: last.Token}
		for _, e := range before[:i+1] {
			m.objects[e.Type+"/"+e.ID] = e.Data
		}
		m.catchUp(s, organiser)
		for key, want := range whole.objects {
			if !cmp.Equal(m.objects[key], want) {
				t.Errorf("after %v, %s is %v, want %v", last, key, m.objects[key], want)
			}
		}
		if again := s.events(organiser, m.token); len(again) > 0 {
			t.Errorf("after %v, these come again: %v", last, again)
		}
	}
}

func TestTheFeedStaysOpenAndTellsNothingHidden(t *testing.T) {
	s := newStage(t, standings.ICPC)
	s.must(s.organiser().StartNow())
	s.must(s.organiser().FreezeNow())
	reply := s.open("ann", "event-feed", "", "")
	defer reply.Body.Close()
	stream := json.NewDecoder(reply.Body)
	until := func(last string) (got []string) {
		for !slices.Contains(got, last) {
			var e received
			s.must(stream.Decode(&e))
			got = append(got, e.Type+"/"+e.ID)
		}
		return got
	}
	until("state/")
	s.submit("bob", "sum", "b.c", verdict.AC)
	s.submit("ann", "sum", "a.c", verdict.WA)
	if got := until("judgements/2"); !slices.Equal(got, []string{"submissions/1", "submissions/2", "judgements/2"}) {
		t.Errorf("got %v", got)
	}
	s.must(s.organiser().Thaw())
	until("judgements/1")
}
