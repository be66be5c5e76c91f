package main

import (
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"testing"
	"time"

	"grader/judge/account"
	"grader/judge/queue"
	"grader/judge/server/remote"
	"grader/judge/verdict"
)

// backlog makes a contest that holds judged copies of one solution, and starts it with those flags.
func (r rig) backlog(teams, total int, one solution, flags ...string) *site {
	s := r.hall(teams, one.problem)
	_, err := s.try("1", one)
	s.must(err)
	s.multiply(teams, total, flags...)
	return s
}

// rejudging is the way of judging a site's whole backlog again.
func (s *site) rejudging(name string, total int, problem string) way {
	organiser := s.browser(account.OrganiserName)
	return way{name, total, func() {
		s.body(organiser.PostForm(s.url+"/admin", url.Values{"do": {"rejudge"}, "problem": {problem}}))
		for !strings.Contains(s.metrics(), "\ngrader_queue_waiting 0\n") {
			time.Sleep(20 * time.Millisecond)
		}
	}}
}

func (s *site) metrics() string {
	request, err := http.NewRequest(http.MethodGet, s.url+"/metrics", nil)
	s.must(err)
	request.SetBasicAuth(account.OrganiserName, s.passwords[account.OrganiserName])
	return string(s.body(s.client.Do(request)))
}

// machine starts a worker that has one core to itself.
func (s *site) machine(url string, core int) {
	s.daemon(func() *exec.Cmd {
		cmd := exec.Command("taskset", "-c", fmt.Sprint(core), s.program[0], "worker", "--nats", url, "--languages=cpp")
		cmd.Env = s.grader().Env
		return cmd
	}).says("taking work")
}

// BenchmarkRemoteVerdict has one account, so each submission waits for the one before it.
func BenchmarkRemoteVerdict(b *testing.B) {
	const total = 50
	r, one := newRig(b), solutions(b, "minesweeper/_solutions/AC*")[0]
	n := newSite(b, "").nats(ownLoopback())
	here, there := r.backlog(1, total, one, "--jobs=1"), r.backlog(1, total, one, "--jobs=0", "--nats", n.url)
	there.worker(n.url, "--languages=cpp").says("taking work")
	r.times(here.rejudging("local", total, one.problem), there.rejudging("remote", total, one.problem))
}

func BenchmarkTwoWorkers(b *testing.B) {
	const teams, total = 10, 30
	r, one := newRig(b), solutions(b, "tortoise/_solutions/AC__memo")[0]
	var ways []way
	for workers, name := range []string{"one", "two"} {
		n := newSite(b, "").nats(ownLoopback())
		s := r.backlog(teams, total, one, "--jobs=0", "--nats", n.url)
		for core := range workers + 1 {
			s.machine(n.url, core)
		}
		ways = append(ways, s.rejudging(name, total, one.problem))
	}
	r.rates(ways...)
}

// BenchmarkDispatch has workers that answer at once, with a report of a hundred tests.
func BenchmarkDispatch(b *testing.B) {
	const teams, total, workers = 1000, 10_000, 100
	r, one := newRig(b), solutions(b, "tortoise/_solutions/AC__table")[0]
	n := newSite(b, "").nats(ownLoopback())
	s := r.backlog(teams, total, one, "--jobs=0", "--nats", n.url)
	accepted, _ := judgement(verdict.AC)
	for i := range 100 {
		accepted.Report.Tests = append(accepted.Report.Tests,
			queue.Test{Name: fmt.Sprint("random-", i), Verdict: verdict.AC, CPU: time.Millisecond, Memory: 1 << 20})
	}
	for range workers {
		s.simulate(n.url, remote.Profile{Languages: []string{"cpp"}},
			func(*remote.Link, *remote.Request) (queue.Judgement, error) { return accepted, nil })
	}
	r.rates(s.rejudging("submissions", total, one.problem))
}
