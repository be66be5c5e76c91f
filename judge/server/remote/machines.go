package remote

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/micro"

	"grader/judge"
)

// A Machine is what the server knows of a worker.
type Machine struct {
	Profile
	Compatible bool
	Judged     int
	Speed      float64 // as a multiple of the middle machine's

	heard time.Time
}

// Odd reports whether the same solution may get another verdict here than on the other machines.
func (s Machine) Odd() bool { return s.Speed < 0.8 || s.Speed > 1.25 }

// receiveProfile notes a worker that has answered a poll.
func (d *Dispatcher) receiveProfile(msg *nats.Msg) {
	var ping micro.Ping
	var p Profile
	if json.Unmarshal(msg.Data, &ping) != nil || json.Unmarshal([]byte(ping.Metadata["profile"]), &p) != nil {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.workers[p.ID] == nil {
		d.workers[p.ID] = &Machine{Profile: p, Compatible: p.Version == d.own.Version}
		if d.workers[p.ID].Compatible {
			d.link.log.Info("a worker has joined", "name", p.Name, "slots", p.Slots, "languages", p.Languages)
		} else {
			d.link.log.Warn("a worker of another version gets no work",
				"name", p.Name, "version", p.Version, "wanted", d.own.Version)
		}
		select {
		case d.joined <- struct{}{}:
		default:
		}
	}
	d.workers[p.ID].heard = time.Now()
}

// countSlots forgets the workers that have gone silent, and returns the pools with their slots counted.
func (d *Dispatcher) countSlots() (pools []*pool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, p := range d.pools {
		p.slots = 0
	}
	for id, w := range d.workers {
		if time.Since(w.heard) > timeout {
			d.link.log.Warn("a worker has gone", "name", w.Name)
			delete(d.workers, id)
		} else if w.Compatible {
			name := w.pool()
			d.pools[name] = cmp.Or(d.pools[name], &pool{name: name, languages: w.Languages})
			d.pools[name].slots += w.Slots
		}
	}
	for _, p := range d.pools {
		if p.slots > 0 || p.out > 0 || p.stop != nil {
			pools = append(pools, p)
		}
	}
	d.mu.Wake()
	return pools
}

// An Overview is the machines that judge, at one moment.
type Overview struct {
	Connected bool      // to NATS
	Machines  []Machine // by name; the server is first, with no ID, if it judges too
	Out       int       // jobs that the workers have, or that wait for them in NATS
	Uncovered []string  // the contest's languages in which some problem can be judged nowhere
}

// Overview describes the machines that are to judge those tasks in those languages.
func (d *Dispatcher) Overview(tasks []*judge.Task, languages []string) Overview {
	d.mu.Lock()
	o := Overview{Connected: d.link.conn.IsConnected(), Out: len(d.out)}
	for _, w := range d.workers {
		o.Machines = append(o.Machines, *w)
	}
	d.mu.Unlock()
	slices.SortFunc(o.Machines, func(a, b Machine) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	if d.own.Slots > 0 {
		o.Machines = slices.Insert(o.Machines, 0, Machine{Profile: d.own, Compatible: true})
	}
	var times []time.Duration
	for _, m := range o.Machines {
		times = append(times, m.Calibration)
	}
	slices.Sort(times)
	for i, m := range o.Machines {
		o.Machines[i].Speed = float64(times[(len(times)-1)/2]) / float64(m.Calibration)
	}
	for _, id := range languages {
		uncovered := func(task *judge.Task) bool {
			fits := func(m Machine) bool { return m.Compatible && d.fits(m.Languages, task, id) }
			return !slices.ContainsFunc(o.Machines, fits)
		}
		if slices.ContainsFunc(tasks, uncovered) {
			o.Uncovered = append(o.Uncovered, id)
		}
	}
	return o
}
