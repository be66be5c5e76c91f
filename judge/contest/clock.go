package contest

import (
	"cmp"
	"net/http"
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

func (s *Settings) clock(t store.Timing, now time.Time) Clock {
	k := Clock{Start: cmp.Or(t.Started, s.Start.Time), Freeze: t.Frozen, Thawed: t.Thawed, Duration: max(0, time.Duration(s.Duration)+t.Extra)}
	if k.Start.IsZero() {
		return k
	}
	k.End = k.Start.Add(k.Duration)
	if k.Freeze.IsZero() && s.Freeze > 0 && !t.CutShort {
		k.Freeze = k.End.Add(-time.Duration(s.Freeze))
	}
	k.Started, k.Ended = !now.Before(k.Start), !now.Before(k.End)
	k.Frozen = !k.Freeze.IsZero() && !now.Before(k.Freeze) && k.Thawed.IsZero()
	k.Sealed = s.Rules == standings.OI && k.Running()
	return k
}

// retime lets the organiser edit the timing.
func (v View) retime(edit func(t *store.Timing, k Clock, now time.Time) (refusal string)) error {
	if err := v.MustOrganise(); err != nil {
		return err
	}
	return v.contest.change(func(s *state) error {
		now := time.Now().Round(0)
		if refusal := edit(&s.timing, s.Clock, now); refusal != "" {
			return Refuse(http.StatusConflict, "%s", refusal)
		}
		s.Clock = v.Settings.clock(s.timing, now)
		s.newEpoch()
		return v.contest.store.SetTiming(s.timing)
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
		if !k.Freeze.After(now) {
			t.Frozen = k.Freeze // moving it would show what it hides
		}
		t.Extra += by
		return ""
	})
}

// EndNow ends the contest early.
func (v View) EndNow() error {
	return v.retime(func(t *store.Timing, k Clock, now time.Time) string {
		if !k.Running() {
			return "The contest is not running."
		}
		if !k.Freeze.After(now) {
			t.Frozen = k.Freeze
		}
		t.Extra, t.CutShort = t.Extra-k.End.Sub(now), true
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
		if k.Running() && now.Before(k.End.Add(-time.Duration(v.Settings.Freeze))) {
			t.Frozen = time.Time{}
		} else {
			t.Thawed = now
		}
		return ""
	})
}
