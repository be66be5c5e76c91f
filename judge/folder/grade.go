package folder

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"grader/judge"
	"grader/judge/language"
	"grader/judge/sandbox"
	"grader/judge/verdict"
)

// Progress counts sources.
type Progress struct {
	Done, Total int
	Resumed     int // of Done, taken from an interrupted run
}

// Grade judges every source, and puts the contestants in order of rank. If it is
// interrupted, the next call takes up the results that still hold. A source
// that cannot be judged gets JE. Progress is called one call at a time.
func (f *Folder) Grade(ctx context.Context, progress func(Progress)) error {
	journal, err := f.openJournal(ctx)
	if err != nil {
		return err
	}
	defer journal.close()

	var mu sync.Mutex
	sofar := Progress{Total: f.count()}
	group, ctx := errgroup.WithContext(ctx)
	// With more sources in hand than cores, no core waits for a last test or a sandbox.
	group.SetLimit(f.Tasks[0].Jobs + 1)
	for task, sub := range f.submissions {
		group.Go(func() error {
			resumed, err := f.grade(ctx, journal, task, sub)
			mu.Lock()
			defer mu.Unlock()
			sofar.Done++
			if resumed {
				sofar.Resumed++
			}
			if err == nil {
				progress(sofar)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	f.rank()
	return journal.discard()
}

// submissions yields each source with the index of its problem.
func (f *Folder) submissions(yield func(int, *Submission) bool) {
	for _, c := range f.Contestants {
		for task, sub := range c.Submissions {
			if sub != nil && !yield(task, sub) {
				return
			}
		}
	}
}

func (f *Folder) count() (n int) {
	for range f.submissions {
		n++
	}
	return n
}

func (f *Folder) grade(ctx context.Context, journal *journal, task int, sub *Submission) (resumed bool, err error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	code, err := f.Tasks[task].read(sub)
	source := language.Source{Name: filepath.Base(sub.File), Text: code}
	source.Defined, _ = f.Tasks[task].language(f.Tasks[task].LanguageFor(ctx, sub.language))
	key := journal.key(task, source)
	if sub.Result, resumed = journal.earlier[key]; resumed && err == nil {
		return true, nil
	}
	if err == nil {
		sub.Result, err = f.Tasks[task].Grade(ctx, judge.Submission{Source: source})
	}
	if ctx.Err() != nil {
		return false, ctx.Err()
	} else if errors.Is(err, sandbox.ErrUnavailable) {
		return false, err
	} else if err != nil {
		sub.Result = verdict.Unjudged(err)
		return false, nil
	}
	const excerpt = 300 // of each text, since thousands of results are held
	for i := range sub.Cases {
		c := &sub.Cases[i]
		for _, text := range []*string{&c.Input, &c.Expected, &c.Output, &c.Stderr} {
			if len(*text) > excerpt {
				*text = strings.ToValidUTF8((*text)[:excerpt], "") + " …"
			}
		}
	}
	return false, journal.add(key, sub.Result)
}

// rank shares a rank among equal scores.
func (f *Folder) rank() {
	for _, c := range f.Contestants {
		for _, sub := range c.Submissions {
			if sub != nil {
				c.Score = c.Score.Add(sub.Score)
			}
		}
	}
	slices.SortStableFunc(f.Contestants, func(a, b *Contestant) int { return b.Score.Compare(a.Score) })
	for i, c := range f.Contestants {
		c.Rank = i + 1
		if i > 0 && c.Score.Equal(f.Contestants[i-1].Score) {
			c.Rank = f.Contestants[i-1].Rank
		}
	}
}

// UsingFiles counts the wrong answers that printed nothing and name their
// problem's output file, although the problem has none.
func (f *Folder) UsingFiles() (n int) {
	for task, sub := range f.submissions {
		p := f.Tasks[task].Problem
		if failure := sub.Failure(); failure != nil && failure.Output == "" && p.OutputFile == "" {
			if code, _ := f.Tasks[task].read(sub); bytes.Contains(code, []byte(p.Name+".out")) {
				n++
			}
		}
	}
	return n
}
