// Package standings ranks teams. It is a pure function of a log of runs: start
// at [Compute].
package standings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"grader/judge/verdict"
)

// A Kind is a family of contest rules.
type Kind string

// The kinds.
const (
	ICPC Kind = "icpc" // problems solved, then penalty time
	IOI  Kind = "ioi"  // points; nothing is lost by trying again
	OI   Kind = "oi"   // points; the last run counts
)

// UnmarshalText reads a kind in any letter case.
func (k *Kind) UnmarshalText(data []byte) error {
	if *k = Kind(strings.ToLower(string(data))); *k != ICPC && *k != IOI && *k != OI {
		return fmt.Errorf("%q is not icpc, ioi or oi", data)
	}
	return nil
}

// Rules say how runs add up.
type Rules struct {
	Kind    Kind
	Penalty time.Duration // ICPC: for each rejection before the first AC
	BestRun bool          // IOI: the best single run counts, not the best of each subtask
}

// A Run is a submission as the standings see it. It is pending if it has no
// verdict, or JE.
type Run struct {
	Team, Problem int // from 0
	At            time.Duration
	Verdict       verdict.Verdict
	Score         verdict.Score
	Subtasks      []verdict.Score
}

// A Cell is one team's work on one problem. Runs after it is solved are left
// out, except under OI rules.
type Cell struct {
	Judged, Pending int
	Tries           int // the judged runs that compiled
	Solved, First   bool
	Score           verdict.Score
	At              time.Duration // when it was solved, or the score last changed

	subtasks []verdict.Score
}

// A Row is one team's standing.
type Row struct {
	Team, Rank int
	Solved     int
	Penalty    time.Duration
	Score      verdict.Score // points, or under ICPC rules the problems solved
	Last       time.Duration // when the score last changed
	Cells      []Cell
	Progress   []Step
}

// A Step is a change of a team's score.
type Step struct {
	At    time.Duration
	Score verdict.Score
}

// Compute ranks teams 0 to teams-1 on problems with the given full scores.
// Runs count in order of time, whenever they were judged. Equal teams share a
// rank and keep their order.
func Compute(rules Rules, teams int, full []verdict.Score, runs []Run) []Row {
	byTime := func(a, b Run) int { return cmp.Compare(a.At, b.At) }
	if !slices.IsSortedFunc(runs, byTime) {
		runs = slices.SortedStableFunc(slices.Values(runs), byTime)
	}
	rows, cells := make([]Row, teams), make([]Cell, teams*len(full))
	for i := range rows {
		rows[i] = Row{Team: i, Cells: cells[i*len(full):][:len(full)]}
	}
	// A first solve waits for earlier runs, any of which may yet take it.
	claimed := make([]bool, len(full))
	for _, run := range runs {
		row := &rows[run.Team]
		cell := &row.Cells[run.Problem]
		if cell.Solved && rules.Kind != OI {
			continue
		}
		before := cell.Score
		cell.add(rules, run, full[run.Problem])
		cell.First = cell.Solved && !claimed[run.Problem] && rules.Kind != OI
		claimed[run.Problem] = claimed[run.Problem] || cell.Solved || cell.Pending > 0
		if !cell.Score.Equal(before) {
			cell.At = run.At
			if rules.Kind == ICPC {
				cell.At = run.At.Truncate(time.Minute)
				row.Penalty += cell.At + time.Duration(cell.Tries-1)*rules.Penalty
			}
			row.Score, row.Last = row.total(), cell.At
			row.Progress = append(row.Progress, Step{run.At, row.Score})
		}
	}
	rank(rules, rows)
	return rows
}

func (c *Cell) add(rules Rules, run Run, full verdict.Score) {
	if run.Verdict == 0 || run.Verdict == verdict.JE {
		if c.Pending++; rules.Kind == OI {
			c.Score, c.Solved = verdict.Score{}, false
		}
		return
	}
	if c.Judged++; run.Verdict != verdict.CE {
		c.Tries++
	}
	switch {
	case rules.Kind == ICPC:
		if c.Solved = run.Verdict == verdict.AC; c.Solved {
			c.Score = verdict.Points(1)
		}
		return
	case rules.Kind == OI:
		c.Score = run.Score
	case rules.BestRun:
		c.Score = verdict.Max(c.Score, run.Score)
	default:
		c.Score = verdict.Max(verdict.Max(c.Score, run.Score), c.improve(run.Subtasks))
	}
	c.Solved = !c.Score.IsZero() && c.Score.Compare(full) >= 0
}

// improve returns the sum of each subtask's best.
func (c *Cell) improve(subtasks []verdict.Score) verdict.Score {
	c.subtasks = append(c.subtasks, make([]verdict.Score, max(0, len(subtasks)-len(c.subtasks)))...)
	for i, score := range subtasks {
		c.subtasks[i] = verdict.Max(c.subtasks[i], score)
	}
	return verdict.Sum(c.subtasks)
}

func (r *Row) total() (sum verdict.Score) {
	for i := range r.Cells {
		sum = sum.Add(r.Cells[i].Score)
	}
	return sum
}

func rank(rules Rules, rows []Row) {
	order := func(a, b Row) int {
		if rules.Kind == ICPC {
			return cmp.Or(b.Score.Compare(a.Score), cmp.Compare(a.Penalty, b.Penalty), cmp.Compare(a.Last, b.Last))
		}
		return b.Score.Compare(a.Score)
	}
	slices.SortFunc(rows, func(a, b Row) int { return cmp.Or(order(a, b), a.Team-b.Team) })
	for i := range rows {
		row := &rows[i]
		row.Rank = i + 1
		if i > 0 && order(rows[i-1], *row) == 0 {
			row.Rank = rows[i-1].Rank
		}
		for _, cell := range row.Cells {
			if cell.Solved {
				row.Solved++
			}
		}
	}
}
