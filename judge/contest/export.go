package contest

import (
	"slices"
	"strconv"

	"grader/judge/contest/standings"
	"grader/judge/verdict"
)

// A cellKey is one account's work on one problem.
type cellKey struct {
	account int
	problem string
}

// unsettled returns the cells that a submission which waits, or is JE, may yet change.
func (v View) unsettled() map[cellKey]bool {
	open, decided := map[cellKey]bool{}, map[cellKey]bool{}
	for s := range v.Submissions() { // newest first
		at := cellKey{s.Account, s.Problem}
		if !s.Counts || decided[at] {
			continue
		}
		pending := s.Waiting() || s.Verdict == verdict.JE
		if pending {
			open[at] = true
		} else if s.Verdict == verdict.AC {
			delete(open, at) // nothing later matters
		}
		decided[at] = v.Settings.Rules == standings.OI ||
			v.Settings.Rules == standings.IOI && !pending && s.Verdict == verdict.AC
	}
	return open
}

// Provisional reports whether the standings may change when all is judged.
func (v View) Provisional() bool { return len(v.unsettled()) > 0 }

// StandingsTable returns the board for a spreadsheet. A figure that is not
// final says so, and cannot be taken for a number.
func (v View) StandingsTable() [][]string {
	b, open := v.Board(), v.unsettled()
	header := []string{"rank", "name", "display name", "group", "score"}
	if b.ICPC() {
		header = append(header[:4], "solved", "penalty")
	}
	for _, p := range b.Problems {
		if b.ICPC() {
			header = append(header, p.ID+" tries", p.ID+" minute")
		} else {
			header = append(header, p.ID)
		}
	}
	table := [][]string{header}
	for _, row := range b.Rows {
		team := b.Teams[row.Team]
		pending := func(p *Problem) bool { return open[cellKey{team.ID, p.ID}] }
		provisional := slices.ContainsFunc(b.Problems, pending)
		line := []string{strconv.Itoa(row.Rank), team.Name, team.Title(), team.Group}
		line = append(line, figure(row.Score.String(), provisional))
		if b.ICPC() {
			line = append(line, figure(strconv.FormatFloat(row.Penalty.Minutes(), 'f', -1, 64), provisional))
		}
		for i, cell := range row.Cells {
			result := cell.Score.String()
			if b.ICPC() {
				line, result = append(line, strconv.Itoa(cell.Tries)), ""
			}
			if b.ICPC() && cell.Solved {
				result = strconv.Itoa(int(cell.At.Minutes()))
			}
			line = append(line, figure(result, pending(b.Problems[i])))
		}
		table = append(table, line)
	}
	return table
}

func figure(number string, pending bool) string {
	switch {
	case !pending:
		return number
	case number == "" || number == "0":
		return "pending"
	}
	return number + " (pending)"
}
