package main

import (
	"net/url"
	"strings"
	"syscall"
	"testing"

	"grader/judge"
	"grader/judge/contest"
)

func TestContestIsFinalOnceAllIsJudged(t *testing.T) {
	s := newSite(t, "")
	s.start()
	right, err := s.submit("ann", rightSum)
	s.must(err)
	wrong, err := s.submit("bob", wrongSum)
	s.must(err)
	s.body(s.browser(contest.OrganiserName).PostForm(s.url+"/admin", url.Values{"do": {"end"}}))
	if ann, bob := s.await("ann", right), s.await("bob", wrong); ann.Verdict != judge.AC || bob.Verdict != judge.WA {
		t.Errorf("got %v and %v, want AC and WA", ann.Verdict, bob.Verdict)
	}
	if state := getJSON[struct{ Finalized string }](s, "state"); state.Finalized == "" {
		t.Error("the contest has ended and all is judged, but it is not final")
	}
	s.must(s.stop(syscall.SIGTERM))
}

func TestSecondServerOnTheSameDataIsRefused(t *testing.T) {
	s := newSite(t, "")
	s.start("--jobs=0")
	// The address is taken, so a second server that got past the lock would end too.
	second := s.grader("serve", "--listen", strings.TrimPrefix(s.url, "http://"), "--reset-password")
	if out, _ := second.CombinedOutput(); second.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "another server is using") {
		t.Errorf("%v\n%s", second.ProcessState, out)
	}
	s.get("account")
}
