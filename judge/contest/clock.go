package contest

import (
	"cmp"
	"time"

	"grader/judge/contest/standings"
	"grader/judge/contest/store"
)

// A Clock is the contest's timetable and how far along it is.
type Clock struct {
	Start, End     time.Time // zero until there is a start
	Freeze, Thawed time.Time // zero if there is none
	Duration       time.Duration
	Phase
}

// A Phase decides what is hidden.
type Phase struct {
	Started, Ended bool
	Frozen         bool // others' results from Freeze on are hidden
	Sealed         bool // all results are hidden, as under OI rules
}

// Running reports whether submissions count.
func (p Phase) Running() bool { return p.Started && !p.Ended }

func clockAt(t store.Timing, now time.Time) Clock {
	k := Clock{Start: cmp.Or(t.Started, t.Plan.Start), Freeze: t.Frozen, Thawed: t.Thawed}
	k.Duration = max(0, t.Plan.Duration+t.Extra)
	if k.Start.IsZero() {
		return k
	}
	k.End = k.Start.Add(k.Duration)
	if k.Freeze.IsZero() && t.Plan.Freeze > 0 && !t.CutShort {
		k.Freeze = k.End.Add(-t.Plan.Freeze)
	}
	k.Started, k.Ended = !now.Before(k.Start), !now.Before(k.End)
	k.Frozen = !k.Freeze.IsZero() && !now.Before(k.Freeze) && k.Thawed.IsZero()
	k.Sealed = standings.Kind(t.Plan.Rules) == standings.OI && k.Running()
	return k
}

// replanFreeze follows every change to the end or to the planned freeze, given
// the clock before it. A freeze in force stays where it is, since moving it would
// show what it hides. A contest that goes on has its planned freeze still to come.
func replanFreeze(t *store.Timing, before Clock, now time.Time) {
	if !before.Freeze.After(now) {
		t.Frozen = before.Freeze
	}
	after := clockAt(*t, now)
	if after.Ended {
		return
	}
	t.CutShort = false
	if before.Frozen || t.Plan.Freeze == 0 {
		return
	}
	t.Frozen, t.Thawed = time.Time{}, time.Time{}
	if shown := before.Ended || !before.Thawed.IsZero(); shown && after.End.Add(-t.Plan.Freeze).Before(now) {
		t.Frozen = now
	}
}

// setTiming saves a timing and puts the state under it.
func (c *Contest) setTiming(s *state, t store.Timing, now time.Time) error {
	t.Changed = now
	if err := c.store.SetTiming(t); err != nil {
		return err
	}
	s.timing, s.Clock = t, clockAt(t, now)
	s.newEpoch()
	if c.clockFile == "" || !s.Started {
		return nil
	}
	if err := c.clockFile.Write(t); err != nil {
		c.Log.Warn("the clock is kept only in the database, so a backup would turn it back", "error", err)
	}
	return nil
}

// retime lets the organiser edit the timing.
func (v View) retime(edit func(t *store.Timing, k Clock, now time.Time) (refusal string)) error {
	if err := v.MustOrganise(); err != nil {
		return err
	}
	return v.contest.change(func(s *state) error {
		t, now := s.timing, time.Now().Round(0)
		if refusal := edit(&t, clockAt(t, now), now); refusal != "" {
			return Refuse(Conflict, "%s", refusal)
		}
		return v.contest.setTiming(s, t, now)
	})
}

// StartNow starts the contest.
func (v View) StartNow() error {
	return v.retime(func(t *store.Timing, k Clock, now time.Time) string {
		if k.Started {
			return "The contest has already started."
		}
		t.Started = now
		return ""
	})
}

// Extend moves the end later. What was sent after an earlier end still does not count.
func (v View) Extend(by time.Duration) error {
	return v.retime(func(t *store.Timing, k Clock, now time.Time) string {
		if by <= 0 || by > maxDuration-k.Duration {
			return "Give a positive number of minutes."
		}
		t.Extra += by
		replanFreeze(t, k, now)
		return ""
	})
}

// EndNow ends the contest early.
func (v View) EndNow() error {
	return v.retime(func(t *store.Timing, k Clock, now time.Time) string {
		if !k.Running() {
			return "The contest is not running."
		}
		t.Extra, t.CutShort = t.Extra-k.End.Sub(now), true
		replanFreeze(t, k, now)
		return ""
	})
}

// FreezeNow hides the results of later submissions from all but their senders.
func (v View) FreezeNow() error {
	return v.retime(func(t *store.Timing, k Clock, now time.Time) string {
		if !k.Running() || k.Frozen || k.Sealed {
			return "Only a running, open scoreboard can be frozen."
		}
		t.Frozen, t.Thawed = now, time.Time{}
		return ""
	})
}

// Thaw shows what the freeze hid. A planned freeze that is yet to come still comes.
func (v View) Thaw() error {
	return v.retime(func(t *store.Timing, k Clock, now time.Time) string {
		if !k.Frozen {
			return "The scoreboard is not frozen."
		}
		if k.Running() && now.Before(k.End.Add(-t.Plan.Freeze)) {
			t.Frozen = time.Time{}
		} else {
			t.Thawed = now
		}
		return ""
	})
}
