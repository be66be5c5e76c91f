package queue

import (
	"context"
	"sync"
)

// A Monitor is a lock with a way to wait for a change in what it guards. Unlike
// that of a [sync.Cond], the wait ends with a context. The zero value is ready.
type Monitor struct {
	sync.Mutex
	changed chan struct{} // nil unless somebody waits
}

// Wake has those who wait look again. The lock must be held.
func (m *Monitor) Wake() {
	if m.changed != nil {
		close(m.changed)
		m.changed = nil
	}
}

// Await returns nil once ready, which is called with the lock held, is true.
func (m *Monitor) Await(ctx context.Context, ready func() bool) error {
	for ctx.Err() == nil {
		m.Lock()
		if m.changed == nil {
			m.changed = make(chan struct{})
		}
		done, changed := ready(), m.changed
		m.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
