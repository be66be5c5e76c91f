package contest

import (
	"iter"
	"slices"
	"sync"

	"grader/judge/contest/standings"
	"grader/judge/verdict"
)

// A Board is the standings. Visitors who may see the same share one Board.
type Board struct {
	Rules    standings.Rules
	Problems []*Problem
	Teams    []*Account // by the rows' Team
	Rows     []standings.Row
	Groups   []string

	derived sync.Map
}

// A ranking is a board that is computed when first wanted.
type ranking struct {
	revision Revision
	once     sync.Once
	board    *Board
}

// rerank drops the organiser's board, and the public one if the change shows there.
func (s *state) rerank(public bool) {
	s.full = (&ranking{revision: s.revision})
	if public {
		s.public = &ranking{revision: s.revision}
	}
}

// Board returns the organiser's standings, or to anyone else the public ones.
func (v View) Board() *Board {
	r := v.full
	if !v.Organiser() {
		r, v.Account = v.public, nil
	}
	r.once.Do(func() { r.board = v.rank(v.teams, v.Submissions(), len(v.submissions)) })
	return r.board
}

// OwnCells returns the visitor's standing on each problem, which no freeze hides.
func (v View) OwnCells() []standings.Cell {
	return v.rank([]*Account{v.Account}, v.OwnSubmissions(), 0).Rows[0].Cells
}

func (v View) rank(teams []*Account, log iter.Seq[Submission], size int) *Board {
	b := &Board{Rules: v.Settings.Scoring(), Problems: v.Problems(), Teams: teams}
	place := make(map[int]int, len(teams))
	for i, team := range teams {
		place[team.ID] = i
		if team.Group != "" {
			b.Groups = append(b.Groups, team.Group)
		}
	}
	slices.Sort(b.Groups)
	b.Groups = slices.Compact(b.Groups)
	var full []verdict.Score
	for _, p := range b.Problems {
		full = append(full, p.MaxScore())
	}
	runs := make([]standings.Run, 0, size)
	for s := range log {
		if s.Counts {
			runs = append(runs, standings.Run{
				Team: place[s.Account], Problem: v.problem(s.Problem).Index, At: max(0, s.Time.Sub(v.Start)),
				Verdict: s.Verdict, Score: s.Score, Subtasks: s.Subtasks,
			})
		}
	}
	slices.Reverse(runs)
	b.Rows = standings.Compute(b.Rules, len(teams), full, runs)
	return b
}

// ICPC reports whether the board counts problems rather than points.
func (b *Board) ICPC() bool { return b.Rules.Kind == standings.ICPC }

// Of returns the rows of one group, ranked among themselves, or all for "".
func (b *Board) Of(group string) (rows []standings.Row) {
	if group == "" {
		return b.Rows
	}
	rank, overall := 0, 0
	for _, row := range b.Rows {
		if b.Teams[row.Team].Group == group {
			if row.Rank != overall {
				rank, overall = len(rows)+1, row.Rank
			}
			row.Rank = rank
			rows = append(rows, row)
		}
	}
	return rows
}

// Derived returns what create makes of the board, and keeps it as long as the
// board itself. A thousand visitors then cost one rendering.
func (b *Board) Derived(key string, create func() (string, error)) (string, error) {
	once, _ := b.derived.LoadOrStore(key, sync.OnceValues(create))
	return once.(func() (string, error))()
}
