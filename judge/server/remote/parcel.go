package remote

import (
	"context"
	"sync"
	"time"

	"grader/judge/cache"
	"grader/judge/contest"
)

// A parcel is a problem on its way to the workers.
type parcel struct {
	problem *contest.Problem
	cache   cache.Cache
	needs   []string // the languages of its own programs

	mu      sync.Mutex
	bundle  *bundle
	checked time.Time // when the store last had it
}

// parcel keeps one for each place in the contest, so that a rejudge lets go of the old problem.
func (d *Dispatcher) parcel(p *contest.Problem) *parcel {
	d.packing.Lock()
	defer d.packing.Unlock()
	if known := d.parcels[p.Index]; known != nil && known.problem == p {
		return known
	}
	made := &parcel{problem: p, cache: d.judge.Cache}
	for _, file := range p.JudgingPrograms() {
		source, _ := p.Source(file)
		if l, err := d.judge.Languages.Of(source); err == nil {
			made.needs = append(made.needs, l.ID)
		}
	}
	d.parcels[p.Index] = made
	return made
}

// send returns the hash under which the store holds the problem.
func (p *parcel) send(ctx context.Context, link *Link) (_ string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bundle == nil {
		if p.bundle, err = pack(p.problem.Problem, p.cache); err != nil {
			return "", err
		}
	}
	if time.Since(p.checked) > beat {
		if err := link.send(ctx, p.bundle); err != nil {
			return "", err
		}
		p.checked = time.Now()
	}
	return p.bundle.hash, nil
}
