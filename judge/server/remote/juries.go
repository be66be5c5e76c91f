package remote

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"grader/judge"
	"grader/judge/contest"
	"grader/judge/language"
	"grader/reference"
)

// Juries judge orders on this machine. There is one for each problem while that is in use.
type Juries struct {
	Link  *Link
	Judge *judge.Judge

	mu   sync.Mutex
	held map[juryKey]*sitting
}

type juryKey struct {
	hash string
	seed uint64
}

type sitting struct {
	users int // these two are guarded by the lock of the Juries
	used  time.Time

	opening sync.Mutex
	task    *judge.Task
}

// Rule is for [Worker.Rule].
func (js *Juries) Rule(ctx context.Context, o *Order) (contest.Ruling, error) {
	base := js.Judge.Languages[o.Base]
	if base == nil {
		return contest.Ruling{}, fmt.Errorf("there is no language %q", o.Base)
	}
	s := js.use(o, +1)
	defer js.use(o, -1)
	if err := js.open(ctx, s, o); err != nil {
		return contest.Ruling{}, err
	}
	source := language.Source{Name: o.File, Language: o.Language.ID, Defined: o.Language.On(base), Text: o.Source}
	return contest.Rule(ctx, s.task, judge.Submission{Source: source, Depth: o.Depth})
}

// use counts the users of an order's task, and closes the juries that have long had none.
func (js *Juries) use(o *Order, change int) *sitting {
	js.mu.Lock()
	defer js.mu.Unlock()
	if js.held == nil {
		js.held = map[juryKey]*sitting{}
	}
	key := juryKey{o.Hash, o.Seed}
	if js.held[key] == nil {
		js.held[key] = &sitting{}
	}
	js.held[key].users += change
	js.held[key].used = time.Now()
	for other, s := range js.held {
		if s.users == 0 && time.Since(s.used) > time.Hour {
			if delete(js.held, other); s.task != nil {
				s.task.Close()
			}
		}
	}
	return js.held[key]
}

func (js *Juries) open(ctx context.Context, s *sitting, o *Order) error {
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.task != nil {
		return nil
	}
	p, err := js.Link.fetch(ctx, o.Hash, js.Judge.Cache)
	if err == nil {
		p.Name = o.Problem
		s.task = js.Judge.Task(p, o.Seed)
	}
	return err
}

// Calibrate times a typical solution on this machine, as the best of a few runs.
func Calibrate() time.Duration {
	a, b := strings.Repeat("calibration", 200), strings.Repeat("measurement", 200)
	best := time.Hour
	for range 30 {
		start := time.Now()
		reference.EditDistance(a, b)
		best = min(best, time.Since(start))
	}
	return best
}
