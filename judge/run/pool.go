// Package run runs a built program under limits, and says what its ending
// earns. Start at [Pool], which shares the cores, and then [Runner.Invoke] and
// [Finished.Assess].
package run

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

// A Pool shares this machine's cores among all heavy work, so that none slows a
// timed run. It is safe for concurrent use.
type Pool struct {
	Jobs  int // how many cores it has
	cores *semaphore.Weighted
}

// NewPool returns a pool of some cores.
func NewPool(jobs int) *Pool { return &Pool{jobs, semaphore.NewWeighted(int64(jobs))} }

// OnCore does work once a core is free.
func (p *Pool) OnCore(ctx context.Context, work func() error) error { return p.onCores(ctx, 1, work) }

// Alone does work once nothing else is running.
func (p *Pool) Alone(ctx context.Context, work func() error) error {
	return p.onCores(ctx, p.Jobs, work)
}

func (p *Pool) onCores(ctx context.Context, cores int, work func() error) error {
	if err := p.cores.Acquire(ctx, int64(cores)); err != nil {
		return err
	}
	defer p.cores.Release(int64(cores))
	return work()
}

// Workers runs work concurrently, once for each job but at most n times, each with its own runner.
func (p *Pool) Workers(ctx context.Context, n int, work func(context.Context, *Runner) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for i := range min(n, p.Jobs) {
		group.Go(func() error {
			r := NewRunner()
			defer r.Close()
			r.worker = i + 1
			return work(ctx, r)
		})
	}
	return group.Wait()
}

// Each calls do for every i below n, each on a free core with a runner that no
// other call is using, and stops at the first error.
func (p *Pool) Each(ctx context.Context, n int, do func(ctx context.Context, r *Runner, i int) error) error {
	var next atomic.Int64
	return p.Workers(ctx, n, func(ctx context.Context, r *Runner) error {
		for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			if err := p.OnCore(ctx, func() error { return do(ctx, r, i) }); err != nil {
				return err
			}
		}
		return nil
	})
}
