package remote

import (
	"context"
	"sync"
	"time"

	"grader/judge/contest"
)

// A parcel is a problem on its way to the workers.
type parcel struct {
	needs func() []string // the languages of its own programs
	pack  func() (*bundle, error)

	mu      sync.Mutex
	bundle  *bundle
	checked time.Time // when the store last had it
}

func (d *Dispatcher) parcel(p *contest.Problem) *parcel {
	if known, ok := d.parcels.Load(p); ok {
		return known.(*parcel)
	}
	builder := d.judge.Builder
	known, _ := d.parcels.LoadOrStore(p, &parcel{
		needs: sync.OnceValue(func() (ids []string) {
			for _, file := range p.JudgingPrograms() {
				source, _ := p.Source(file)
				if l, err := builder.Languages.Of(source); err == nil {
					ids = append(ids, l.ID)
				}
			}
			return ids
		}),
		pack: func() (*bundle, error) { return pack(p.Problem, builder.Cache) },
	})
	return known.(*parcel)
}

// send returns the hash under which the store holds the problem.
func (p *parcel) send(ctx context.Context, link *Link) (_ string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bundle == nil {
		if p.bundle, err = p.pack(); err != nil {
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
