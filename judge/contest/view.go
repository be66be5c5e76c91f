package contest

import (
	"context"
	"iter"
	"time"

	"grader/judge/queue"
	"grader/judge/verdict"
)

// A View is the contest at one moment, as one visitor may see it.
type View struct {
	Account  *Account // nil unless signed in
	Settings *Settings
	*state
	contest *Contest
}

// View returns the current view of an account, or for 0 that of the public.
func (c *Contest) View(account int) View {
	s := c.now()
	return View{byID(s.accounts, account), &c.Settings, s, c}
}

// refreshed returns the same visitor's current view. One whose password has changed is signed out.
func (v View) refreshed() View {
	next := v.contest.View(v.id())
	if next.Account != nil && next.Account.Hash != v.Account.Hash {
		next.Account = nil
	}
	return next
}

// Follow yields the visitor's view now, then soon after each change and at
// least once a second, until ctx ends. Changes that come close together yield once.
func (v View) Follow(ctx context.Context) iter.Seq[View] {
	const rest = 200 * time.Millisecond
	return func(yield func(View) bool) {
		for ; ctx.Err() == nil && yield(v); v = v.refreshed() {
			time.Sleep(rest)
			select {
			case <-v.superseded:
			case <-time.After(time.Second - rest):
			case <-ctx.Done():
			}
		}
	}
}

func (v View) id() int {
	if v.Account == nil {
		return 0
	}
	return v.Account.ID
}

// Organiser reports whether the visitor sees everything.
func (v View) Organiser() bool { return v.Account != nil && v.Account.Organiser }

// MustSignIn refuses the public.
func (v View) MustSignIn() error {
	if v.Account == nil {
		return Refuse(Unauthorised, "Sign in first.")
	}
	return nil
}

// MustOrganise refuses all but the organiser.
func (v View) MustOrganise() error {
	if v.Account != nil && !v.Organiser() {
		return Refuse(Forbidden, "Only the organiser may do that.")
	}
	return v.MustSignIn()
}

// Marks change whenever the part of a visitor's view that they name does, and
// with nothing that is hidden from it.
type Marks struct {
	Epoch Revision `json:"clock,string"` // the clock and the problems
	Own   Revision `json:"own,string"`   // submissions and questions; for the organiser, everybody's
	News  Revision `json:"news,string"`
	Board Revision `json:"board,string"`
}

// Marks returns the view's marks.
func (v View) Marks() Marks {
	m := Marks{Epoch: v.epoch, Board: v.public.revision}
	if v.Organiser() {
		m.Own, m.News, m.Board = v.revision, v.news, v.full.revision
	} else if v.Account != nil {
		m.Own, m.News = v.own[v.id()-1], v.news
	}
	return m
}

// Problems lists the problems, or none before the start.
func (v View) Problems() []*Problem {
	if v.Started || v.Organiser() {
		return v.problems
	}
	return nil
}

// Teams lists the contestants by title.
func (v View) Teams() []*Account { return v.teams }

// Sender returns the account with an ID that the view gave out.
func (v View) Sender(id int) *Account { return byID(v.accounts, id) }

// Log yields the submissions that the visitor may know of, oldest first.
func (v View) Log() iter.Seq[Submission] { return v.walk(0, +1, false) }

// Submissions yields those that the visitor may know of, newest first.
func (v View) Submissions() iter.Seq[Submission] { return v.walk(len(v.submissions)-1, -1, false) }

// OwnSubmissions yields the visitor's own, newest first.
func (v View) OwnSubmissions() iter.Seq[Submission] { return v.walk(len(v.submissions)-1, -1, true) }

// walk yields the known submissions, or only the visitor's own, from an index on in steps of 1 or -1.
func (v View) walk(from, step int, own bool) iter.Seq[Submission] {
	return func(yield func(Submission) bool) {
		for i := from; i >= 0 && i < len(v.submissions); i += step {
			held := v.submissions[i]
			if own && held.Account != v.id() {
				continue
			}
			if s, ok := v.known(held); ok && !yield(s) {
				return
			}
		}
	}
}

// Submission returns the one with a number, if the visitor may know of it.
func (v View) Submission(number int) (_ Submission, ok bool) {
	return v.known(byNumber(v.submissions, number))
}

// known returns what the visitor may know of a submission. Where its result is
// hidden, it looks as if it had never been judged.
func (v View) known(held *Submission) (_ Submission, ok bool) {
	if held == nil || v.problem(held.Problem) == nil {
		return Submission{}, false
	}
	s, own := *held, held.Account == v.id()
	switch {
	case v.Organiser():
		return s, true
	case !v.Started, !own && (!s.Counts || v.Sealed):
		return Submission{}, false
	case v.Sealed, !own && v.freezes(held):
		s.Attempt, s.Judged, s.Outcome, s.Changed = 1, 0, queue.Outcome{}, s.Sent
	}
	if !own {
		s.CPU, s.Memory, s.File = 0, 0, ""
	}
	return s, true
}

func (s *state) freezes(sub *Submission) bool { return s.Frozen && !sub.Time.Before(s.Freeze) }

// Finalized returns when the last result came, if the contest is over and all are in.
func (v View) Finalized() (at time.Time, revision Revision) {
	if !v.Ended || v.Frozen && !v.Organiser() {
		return time.Time{}, 0
	}
	at = v.End
	for _, s := range v.submissions {
		if !s.Counts || v.problem(s.Problem) == nil {
			continue
		} else if s.Waiting() || s.Verdict == verdict.JE {
			return time.Time{}, 0
		}
		revision = max(revision, s.Changed)
		if s.Ended.After(at) {
			at = s.Ended
		}
	}
	return at, revision
}
