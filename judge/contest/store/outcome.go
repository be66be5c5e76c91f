package store

import (
	"database/sql/driver"

	"grader/judge/queue"
	"grader/judge/verdict"
)

// An outcomeColumn holds an outcome as JSON.
type outcomeColumn struct{ outcome *queue.Outcome }

type storedOutcome struct {
	*queue.Outcome
	Exact bool `json:"Exact"` // without it, the scores are rounded to six places, and thirds would not add up
}

func (c outcomeColumn) Value() (driver.Value, error) {
	return asJSON(&storedOutcome{c.outcome, true}).Value()
}

func (c outcomeColumn) Scan(column any) error {
	o := storedOutcome{Outcome: c.outcome}
	if err := asJSON(&o).Scan(column); err != nil || o.Exact {
		return err
	}
	for i, score := range o.Subtasks {
		o.Subtasks[i] = score.Unrounded()
	}
	if len(o.Subtasks) > 0 {
		o.Score = verdict.Sum(o.Subtasks)
	}
	return nil
}
