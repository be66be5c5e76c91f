// Package contest runs a contest. Start at [Open], then [Contest.View], through
// which every visitor reads and acts, and [Contest.Take], by which it is the
// [queue.Source] of every judge.
//
// # Theory of operation
//
// The database is the record. All of it but sources and reports is also held
// in memory as one immutable state. A writer copies the state, edits the copy,
// commits the same edit to the database and only then publishes the copy. So
// readers take no lock, never wait for the disk, and see nothing that a crash
// could take back.
//
// A [View] pairs one state with one visitor, and alone decides what that
// visitor may see and do. Pages and the API show whatever their view gives them.
package contest

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"grader/judge"
	"grader/judge/account"
	"grader/judge/contest/store"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/queue"
	"grader/judge/sandbox"
	"grader/judge/text"
)

// Options are what a contest needs from its surroundings.
type Options struct {
	Data  string // the folder of the database
	Home  string // a folder that outlasts a restore, for the clock file; may be empty
	Judge *judge.Judge
	Open  func(name string) (*problem.Problem, error) // called again for a rejudge
	Log   *slog.Logger
}

// A Contest is safe for concurrent use.
type Contest struct {
	Options
	Settings  Settings
	Languages []*language.Language

	store *store.Store
	seed  uint64

	clockFile store.ClockFile // empty if there is none

	writing  sync.Mutex
	current  atomic.Pointer[state]
	queue    *queue.Queue // holds nothing that the database does not
	searches searchList

	hasher      *account.Hasher
	allowances  sync.Map // of *allowances by account
	registering account.Allowance
}

// A state is the contest at one moment. Once published it never changes.
type state struct {
	Clock
	timing         store.Timing
	roster         string
	problems       []*Problem
	accounts       []*Account // each of these three by ID, from 1
	submissions    []*Submission
	clarifications []*Clarification
	named          map[string]int // account IDs by folded name
	teams          []*Account     // the contestants, by title

	revision   Revision   // of the latest change
	epoch      Revision   // of the latest change to the clock or the problems
	own        []Revision // for each account, of the latest change to its own pages
	news       Revision   // of the latest public clarification
	public     *ranking
	full       *ranking
	superseded chan struct{}
}

// A Revision orders changes. It is a time, not a count, so that it tells
// nothing of hidden changes and still rises after a restart.
type Revision int64

// Open loads a contest, or begins it, and makes its problems ready.
func Open(ctx context.Context, settings Settings, o Options) (_ *Contest, err error) {
	c := &Contest{Options: o, queue: queue.New(), hasher: account.NewHasher()}
	c.registering = account.Rate{Count: 200, Per: 10 * time.Minute}.Allowance()
	if c.Settings, err = settings.Checked(); err != nil {
		return nil, err
	}
	if c.Languages, err = c.chooseLanguages(ctx); err != nil {
		return nil, err
	}
	if c.store, err = store.Open(o.Data, c.Settings.ID); err != nil {
		return nil, err
	}
	s := &state{revision: Revision(time.Now().UnixNano()), superseded: make(chan struct{})}
	err = c.load(ctx, s)
	c.current.Store(s)
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Contest) load(ctx context.Context, s *state) error {
	held, err := c.store.Load()
	if err != nil {
		return err
	}
	c.seed, s.timing, s.roster = held.Seed, held.Timing, held.Roster
	if c.Home != "" {
		c.clockFile = store.ClockFileIn(c.Home, c.Settings.ID, c.seed)
	}
	for i := range c.Settings.Problems {
		p, err := c.prepare(ctx, i)
		if err != nil {
			return err
		}
		s.problems = append(s.problems, p)
		if s.problem(p.ID) != p {
			return text.Faultf("contest.problems has two problems called %s", p.ID).
				WithHint("list it once, or rename one folder")
		}
	}
	s.putAccounts(held.Accounts)
	for _, clarification := range held.Clarifications {
		s.clarifications = append(s.clarifications, &Clarification{clarification, s.revision})
	}
	for _, submission := range held.Submissions {
		s.submissions = append(s.submissions, &Submission{submission, s.revision, s.revision})
		if submission.Waiting() && s.problem(submission.Problem) != nil {
			c.queue.Add(ticket(submission))
		}
	}
	return c.resume(s, time.Now().Round(0))
}

// chooseLanguages returns the listed languages, or else the installed ones.
func (c *Contest) chooseLanguages(ctx context.Context) (chosen []*language.Language, err error) {
	for _, id := range c.Settings.Languages {
		l, err := c.Judge.Languages.Of(language.Source{Language: id})
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, l)
	}
	if len(chosen) > 0 {
		return chosen, nil
	}
	for _, id := range c.Judge.Installed(ctx) {
		if id != language.Executable {
			chosen = append(chosen, c.Judge.Languages[id])
		}
	}
	if len(chosen) == 0 {
		none := text.Faultf("no language is installed").WithHint("`grader doctor` says what to install")
		return nil, cmp.Or[error](sandbox.Supported(), none)
	}
	return chosen, nil
}

// LanguageIDs lists those of the contest's languages.
func (c *Contest) LanguageIDs() (ids []string) {
	for _, l := range c.Languages {
		ids = append(ids, l.ID)
	}
	return ids
}

// Close releases the data folder. Judging must have stopped.
func (c *Contest) Close() error {
	c.writing.Lock()
	defer c.writing.Unlock()
	err := c.store.Close()
	for _, p := range c.current.Load().problems {
		p.Task.Close()
	}
	return err
}

// change publishes a copy of the state as edit leaves it, unless edit fails.
// Edit must clone a list before it replaces an element; it may append freely.
func (c *Contest) change(edit func(*state) error) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	old, now := c.current.Load(), time.Now()
	next := *old
	next.revision, next.superseded = max(old.revision+1, Revision(now.UnixNano())), make(chan struct{})
	next.Clock = clockAt(next.timing, now)
	if next.Phase != old.Phase {
		next.newEpoch()
	}
	if err := edit(&next); err != nil {
		return err
	}
	c.current.Store(&next)
	close(old.superseded)
	return nil
}

// Refresh has the organiser's live pages fetched again, for news that is kept elsewhere.
func (c *Contest) Refresh() { c.change(func(*state) error { return nil }) }

// now returns the current state, having first moved it into the current phase.
func (c *Contest) now() *state {
	if s := c.current.Load(); s.Phase != clockAt(s.timing, time.Now()).Phase {
		c.Refresh()
	}
	return c.current.Load()
}

func (s *state) newEpoch() {
	s.epoch = s.revision
	s.rerank(true)
}

// touch notes a change to an account's own pages.
func (s *state) touch(account int) {
	s.own = slices.Clone(s.own)
	s.own[account-1] = s.revision
}

// byID returns the element with an ID, or nil.
func byID[T any](list []*T, id int) *T {
	if id < 1 || id > len(list) {
		return nil
	}
	return list[id-1]
}

// Backup returns a copy of the database, for the organiser.
func (v View) Backup(ctx context.Context) (io.ReadSeekCloser, error) {
	if err := v.MustOrganise(); err != nil {
		return nil, err
	}
	return v.contest.store.Backup(ctx)
}
