package web

import (
	"archive/zip"
	"bytes"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"grader/judge/contest"
)

func (f *fixture) log() []contest.Submission { return slices.Collect(f.as(organiser).Log()) }

func TestARepeatedFormActsOnce(t *testing.T) {
	t.Parallel()
	f := newFixture(t, contest.Settings{Register: true}, double())
	thrice := func(name, request string) (next string) {
		t.Helper()
		var replies [3]reply
		var clicks sync.WaitGroup
		for i := range 2 {
			clicks.Go(func() { replies[i] = f.ask(name, request+"&once=1") })
		}
		clicks.Wait()
		replies[2] = f.ask(name, request+"&once=1")
		next = replies[0].Header().Get("Location")
		for _, r := range replies {
			f.expect(r, 303)
			if r.Header().Get("Location") != next {
				t.Errorf("%s leads to %s and to %s", request, next, r.Header().Get("Location"))
			}
		}
		return next
	}
	const submit = "POST /problems/double language=python&source="
	thrice(organiser, "POST /admin do=start")
	thrice(organiser, "POST /admin do=extend&minutes=10")
	thrice(organiser, "POST /clarifications text=x")
	thrice(team, "POST /clarifications text=x")
	for _, source := range []string{"A", "B", "A"} {
		thrice(team, submit+source)
	}
	thrice(rival, submit+"A")
	thrice(organiser, "POST /admin do=rejudge-one&id=1")
	v, log := f.as(organiser), f.log()
	if v.Duration != 70*time.Minute || len(v.Clarifications()) != 2 || len(log) != 4 || log[0].Attempt != 2 {
		t.Errorf("it lasts %v, with %d clarifications and the log %+v", v.Duration, len(v.Clarifications()), log)
	}
	thrice(organiser, "POST /admin/accounts passwords=all")
	thrice(public, "POST /register name=new&password=long+enough")
	f.expect(f.ask(public, "POST /register name=new&password=another+one"), 409, "taken")
}

func TestSourcesAreKeptApart(t *testing.T) {
	t.Parallel()
	f := newFixture(t, contest.Settings{}, double())
	f.enrol("name\nLi Ming\nLi_Ming\nLi/Ming\nLi%2FMing\n..\naux\n李明")
	f.must(f.as(organiser).StartNow())
	for _, name := range []string{"Li Ming", "Li_Ming", "Li/Ming", "Li%2FMing", "..", "aux", "李明", organiser} {
		f.submit(name, right)
	}
	f.must(f.as(organiser).EndNow())
	f.submit("Li Ming", right)
	for path, want := range map[string][]string{
		"/admin/sources.zip": {
			"Li Ming/double/1-pending.py", "Li_Ming/double/2-pending.py", "Li%2FMing/double/3-pending.py",
			"Li%252FMing/double/4-pending.py", "%2E%2E/double/5-pending.py", "%61%75%78/double/6-pending.py",
			"李明/double/7-pending.py",
		},
		"/admin/practice.zip": {"admin/double/8-pending.py", "Li Ming/double/9-pending.py"},
	} {
		data := f.ask(organiser, "GET "+path).Body.Bytes()
		archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		f.must(err)
		var got []string
		for _, file := range archive.File {
			got = append(got, file.Name)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", path, diff)
		}
	}
}
