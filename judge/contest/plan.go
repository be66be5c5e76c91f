package contest

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"grader/judge/contest/store"
	"grader/judge/text"
)

// resume sets the clock of a contest that has just been loaded. The settings
// may have been edited since it last ran, and the data may be a backup.
func (c *Contest) resume(s *state, now time.Time) error {
	t, err := s.replan(c.latestTiming(s, now), c.Settings.plan(s.problems), now)
	if err != nil {
		return err
	}
	return c.setTiming(s, t, now)
}

// latestTiming returns the clock file's timing if the data is an earlier copy of a contest under way.
func (c *Contest) latestTiming(s *state, now time.Time) store.Timing {
	if c.clockFile == "" || !clockAt(s.timing, now).Started {
		return s.timing
	}
	noted, err := c.clockFile.Read()
	if err != nil {
		c.Log.Warn("the clock file cannot be read, so the database's clock is used", "file", c.clockFile, "error", err)
		return s.timing
	}
	wentOn := slices.ContainsFunc(s.submissions, func(sub *Submission) bool { return sub.Time.After(noted.Changed) })
	if wentOn || !noted.Changed.After(s.timing.Changed) {
		return s.timing
	}
	return noted
}

func (s *Settings) plan(problems []*Problem) store.Plan {
	plan := store.Plan{
		Start: s.Start.Time, Duration: time.Duration(s.Duration), Freeze: time.Duration(s.Freeze),
		Rules: string(s.Rules), Problems: map[string]string{},
	}
	for _, p := range problems {
		plan.Problems[p.ID] = p.Title
	}
	return plan
}

// replan returns a timing under a new plan, with all that has happened left as
// it was. A plan that would undo any of that is another contest's.
func (s *state) replan(t store.Timing, plan store.Plan, now time.Time) (store.Timing, error) {
	if t.Plan.Duration == 0 {
		// Version 1 kept no plan. A start that lies beyond the end cannot have been in it.
		t.Plan = plan
		if plan.Start.After(clockAt(t, now).End) {
			t.Plan.Start = time.Time{}
		}
	}
	old, before := t.Plan, clockAt(t, now)
	t.Plan = plan
	// Only Extend reopens a contest that the organiser ended.
	if before.Ended && (t.CutShort || plan.Duration < old.Duration) {
		t.Extra = before.Duration - plan.Duration
	}
	if plan.Duration+t.Extra != before.Duration || plan.Freeze != old.Freeze {
		replanFreeze(&t, before, now)
	}
	sent := slices.DeleteFunc(slices.Clone(s.submissions), func(sub *Submission) bool {
		return s.accounts[sub.Account-1].Organiser
	})
	conflict := conflictOf(old, plan, before, clockAt(t, now), sent)
	switch {
	case conflict == "":
		return t, nil
	case len(sent) == 0 && (plan.Start.IsZero() || plan.Start.After(now) || !plan.Start.Equal(old.Start)):
		return store.Timing{Plan: plan}, nil // it was only a rehearsal
	}
	return t, text.Faultf("the contest has already begun, but %s", conflict).
		WithHint("for a new contest, change contest.id, and --data if you give it; for this one, undo the edit")
}

// conflictOf says how a new plan contradicts the past, if it does. Sent are the contestants' submissions.
func conflictOf(old, plan store.Plan, before, after Clock, sent []*Submission) string {
	for _, sub := range sent {
		if _, listed := plan.Problems[sub.Problem]; !listed {
			return fmt.Sprintf("contest.problems leaves out %s, which has submissions", sub.Problem)
		}
	}
	switch {
	case !before.Started && len(sent) == 0:
		return ""
	case !plan.Start.Equal(old.Start) && old.Start.IsZero():
		return "contest.start has been added"
	case !plan.Start.Equal(old.Start):
		return "contest.start is no longer " + old.Start.Format(time.RFC3339)
	case len(sent) > 0 && (!after.Started || sent[0].Time.Before(after.Start)):
		return "contest.start is missing, or later than its submissions"
	case len(sent) > 0 && plan.Rules != old.Rules:
		return fmt.Sprintf("contest.rules is no longer %q", old.Rules)
	case len(sent) > 0 && before.Running() && after.Ended:
		return "the shorter contest.duration would end it at once"
	}
	kept := false
	for _, id := range slices.Sorted(maps.Keys(plan.Problems)) {
		title, known := old.Problems[id]
		if before.Ended && !known {
			return fmt.Sprintf("the problem %s was not in it, and would be open at once", id)
		} else if before.Ended && title != plan.Problems[id] {
			return fmt.Sprintf("the problem %s is no longer the one titled %q", id, title)
		}
		kept = kept || known
	}
	if !kept {
		return "contest.problems has none of its problems"
	}
	return ""
}
