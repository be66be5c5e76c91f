package remote

import (
	"context"
	"fmt"
	"sync"
	"time"

	"grader/judge"
	"grader/judge/language"
	"grader/judge/queue"
)

// Tasks judge requests on this machine. There is one for each problem while that is in use.
type Tasks struct {
	link  *Link
	judge *judge.Judge

	mu   sync.Mutex
	open map[taskKey]openTask
}

type taskKey struct {
	hash string
	seed uint64
}

type openTask struct {
	*judge.Task
	used time.Time
}

// NewTasks returns tasks whose problems come through a link.
func NewTasks(link *Link, j *judge.Judge) *Tasks {
	return &Tasks{link: link, judge: j, open: map[taskKey]openTask{}}
}

// Judge is for [Worker.Judge].
func (ts *Tasks) Judge(ctx context.Context, r *Request) (queue.Judgement, error) {
	base := ts.judge.Languages[r.Base]
	if base == nil {
		return queue.Judgement{}, fmt.Errorf("there is no language %q", r.Base)
	}
	key := taskKey{r.Hash, r.Seed}
	task := ts.hold(key, nil)
	if task == nil {
		p, err := ts.link.fetch(ctx, r.Hash, ts.judge.Cache)
		if err != nil {
			return queue.Judgement{}, err
		}
		p.Name = r.Problem
		fetched := ts.judge.Task(p, r.Seed)
		defer fetched.Close()
		task = ts.hold(key, fetched)
	}
	defer task.Close()
	source := language.Source{Name: r.File, Language: r.Language.ID, Defined: r.Language.On(base), Text: r.Source}
	return queue.Judge(ctx, task, judge.Submission{Source: source, Depth: r.Depth})
}

// hold returns the open task of a key, or else keeps and returns the one given,
// which may be nil. It lets go of those that nobody has asked for in an hour.
func (ts *Tasks) hold(key taskKey, given *judge.Task) *judge.Task {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	task := ts.open[key].Task
	if task == nil && given != nil && given.Hold() {
		task = given
	}
	if task != nil && task.Hold() {
		ts.open[key] = openTask{task, time.Now()}
	}
	for other, t := range ts.open {
		if time.Since(t.used) > time.Hour {
			delete(ts.open, other)
			t.Close()
		}
	}
	return task
}
