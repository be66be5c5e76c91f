package store

import (
	"testing"

	"grader/judge/queue"
	"grader/judge/verdict"
)

func TestStoredScoresAreExact(t *testing.T) {
	read := func(column any) verdict.Score {
		var o queue.Outcome
		if err := (outcomeColumn{&o}).Scan(column); err != nil {
			t.Fatal(err)
		}
		return o.Score
	}
	rounded := read(`{"Verdict":"WA","Score":19.047619,"Subtasks":[4.761905,14.285714]}`)
	if !rounded.Equal(verdict.Points(400).Div(21)) {
		t.Errorf("a rounded 400/21 is read as %v", rounded.Float())
	}
	decimal := verdict.ScoreOf(33.333333)
	column, _ := outcomeColumn{&queue.Outcome{Score: decimal, Subtasks: []verdict.Score{decimal}}}.Value()
	if got := read(column); !got.Equal(decimal) {
		t.Errorf("%s is read as %v", column, got.Float())
	}
}
