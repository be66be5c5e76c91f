package remote

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/micro"

	"grader/judge/contest"
)

// A Status is what the server knows of a worker.
type Status struct {
	Profile
	Compatible bool
	Judged     int
	Speed      float64 // as a multiple of the middle machine's

	heard time.Time
}

// Odd reports whether the same solution may get another verdict here than on the other machines.
func (s Status) Odd() bool { return s.Speed < 0.8 || s.Speed > 1.25 }

// listen notes the workers that answer poll.
func (d *Dispatcher) listen() (poll, stop func(), err error) {
	subject, err := micro.ControlSubject(micro.PingVerb, service, "")
	if err != nil {
		return nil, nil, err
	}
	answers, err := d.link.conn.Subscribe(d.inbox("workers"), func(msg *nats.Msg) {
		var ping micro.Ping
		var p Profile
		if json.Unmarshal(msg.Data, &ping) == nil && json.Unmarshal([]byte(ping.Metadata["profile"]), &p) == nil {
			d.hear(p)
		}
	})
	return func() { d.link.conn.PublishRequest(subject, d.inbox("workers"), nil) }, func() { answers.Unsubscribe() }, err
}

func (d *Dispatcher) hear(p Profile) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.workers[p.ID] == nil {
		d.workers[p.ID] = &Status{Profile: p, Compatible: p.Version == d.own.Version}
		if d.workers[p.ID].Compatible {
			d.link.log.Info("a worker has joined", "name", p.Name, "slots", p.Slots, "languages", p.Languages)
		} else {
			d.link.log.Warn("a worker of another version gets no work", "name", p.Name, "version", p.Version, "wanted", d.own.Version)
		}
		select {
		case d.joined <- struct{}{}:
		default:
		}
	}
	d.workers[p.ID].heard = time.Now()
}

// muster forgets the workers that have gone silent, and returns the teams with their slots counted.
func (d *Dispatcher) muster() (teams []*team) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, t := range d.teams {
		t.slots = 0
	}
	for id, w := range d.workers {
		if name := w.team(); time.Since(w.heard) > patience {
			d.link.log.Warn("a worker has gone", "name", w.Name)
			delete(d.workers, id)
		} else if w.Compatible {
			d.teams[name] = cmp.Or(d.teams[name], &team{name: name, languages: w.Languages, changed: make(chan struct{}, 1)})
			d.teams[name].slots += w.Slots
		}
	}
	for _, t := range d.teams {
		if t.wake(); t.slots > 0 || t.out > 0 || t.stop != nil {
			teams = append(teams, t)
		}
	}
	return teams
}

// A Fleet is the machines that judge, at one moment.
type Fleet struct {
	Connected bool     // to NATS
	Machines  []Status // by name; the server is first, with no ID, if it judges too
	Out       int      // jobs that the workers have, or that wait for them in NATS
	Uncovered []string // the contest's languages in which some problem can be judged nowhere
}

// Fleet describes the machines that judge those problems.
func (d *Dispatcher) Fleet(problems []*contest.Problem) Fleet {
	d.mu.Lock()
	f := Fleet{Connected: d.link.conn.IsConnected(), Out: len(d.out)}
	for _, w := range d.workers {
		f.Machines = append(f.Machines, *w)
	}
	d.mu.Unlock()
	slices.SortFunc(f.Machines, func(a, b Status) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	if d.own.Slots > 0 {
		f.Machines = slices.Insert(f.Machines, 0, Status{Profile: d.own, Compatible: true})
	}
	var times []time.Duration
	for _, m := range f.Machines {
		times = append(times, m.Calibration)
	}
	slices.Sort(times)
	for i, m := range f.Machines {
		f.Machines[i].Speed = float64(times[(len(times)-1)/2]) / float64(m.Calibration)
	}
	for _, l := range d.contest.Languages {
		if slices.ContainsFunc(problems, func(p *contest.Problem) bool {
			return !slices.ContainsFunc(f.Machines, func(m Status) bool { return m.Compatible && d.fits(m.Languages, p, l.ID) })
		}) {
			f.Uncovered = append(f.Uncovered, l.ID)
		}
	}
	return f
}
