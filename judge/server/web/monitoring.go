package web

import (
	"fmt"
	"net/http"
	"time"

	"grader/judge"
	"grader/judge/contest"
	"grader/judge/server/remote"
	"grader/judge/server/transport"
	"grader/judge/verdict"
)

// A load is how judging stands.
type load struct {
	Total, Waiting int
	Oldest         time.Duration // the wait of a submission that has no verdict yet
	Verdicts       [verdict.JE + 1]int
	Remote         *remote.Overview // nil if all is judged here
}

// Failed counts the submissions that could not be judged.
func (l load) Failed() int { return l.Verdicts[verdict.JE] }

func (s *site) load(v contest.View) (l load) {
	for one := range v.Submissions() {
		l.Total++
		if !one.Waiting() {
			l.Verdicts[one.Verdict]++
			continue
		}
		l.Waiting++
		if one.Judged == 0 {
			l.Oldest = time.Since(one.Time)
		}
	}
	if s.workers != nil {
		var tasks []*judge.Task
		for _, p := range v.Problems() {
			tasks = append(tasks, p.Task)
		}
		l.Remote = new(s.workers.Overview(tasks, s.contest.LanguageIDs()))
	}
	return l
}

func (s *site) health(v *visit) error {
	// Callers share a check, so that together they cannot fill the disk.
	_, full, _ := s.checking.Do("", func() (any, error) { return nil, s.contest.CheckRoom() })
	if full != nil {
		http.Error(v.w, "submissions cannot be saved: the disk is full or failing", http.StatusServiceUnavailable)
	} else if s.workers != nil && !s.workers.Overview(nil, nil).Connected {
		http.Error(v.w, "NATS cannot be reached", http.StatusServiceUnavailable)
	} else {
		fmt.Fprintln(v.w, "ok")
	}
	return nil
}

// metrics takes basic authentication, and never sends a scraper to the sign-in page.
func (s *site) metrics(v *visit) (err error) {
	if v.View, err = transport.BasicAuth(s.contest, v.r, v.View); err == nil {
		err = v.MustOrganise()
	}
	v.w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	if err != nil {
		refusal := transport.Explain(err, s.contest.Log)
		transport.Challenge(v.w)
		refusal.WriteHeader(v.w)
		fmt.Fprintln(v.w, refusal.Message)
		return nil
	}
	family := func(name, help string) {
		fmt.Fprintf(v.w, "# HELP grader_%s %s\n# TYPE grader_%[1]s gauge\n", name, help)
	}
	gauge := func(name, help string, value int) {
		family(name, help)
		fmt.Fprintf(v.w, "grader_%s %d\n", name, value)
	}
	l := s.load(v.View)
	family("submissions", "Judged submissions, by verdict.")
	for kind := verdict.AC; kind <= verdict.JE; kind++ {
		fmt.Fprintf(v.w, "grader_submissions{verdict=%q} %d\n", kind, l.Verdicts[kind])
	}
	gauge("queue_waiting", "Submissions that wait or are being judged.", l.Waiting)
	gauge("queue_oldest_seconds", "The longest wait for a first verdict.", int(l.Oldest.Seconds()))
	if l.Remote == nil {
		return nil
	}
	var workers, slots, flagged int
	for _, m := range l.Remote.Machines {
		if m.ID != "" && m.Compatible {
			workers, slots = workers+1, slots+m.Slots
		}
		if m.Odd() || !m.Compatible {
			flagged++
		}
	}
	gauge("workers", "Workers that take work.", workers)
	gauge("worker_slots", "Submissions that the workers can judge at once.", slots)
	gauge("worker_jobs", "Submissions that have been sent to the workers.", l.Remote.Out)
	gauge("machines_flagged", "Machines of another speed or version.", flagged)
	return nil
}
