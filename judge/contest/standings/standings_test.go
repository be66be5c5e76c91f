package standings

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"grader/judge/judgetest"
	"grader/judge/verdict"
)

func readTable(t *testing.T, dir, name string) [][]string {
	f, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	records, err := csv.NewReader(f).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records[1:]
}

func number(text string) float64 {
	x, _ := strconv.ParseFloat(text, 64)
	return x
}

func TestPublishedContests(t *testing.T) {
	icpc := Rules{Kind: ICPC, Penalty: 20 * time.Minute}
	for _, contest := range []struct {
		name      string
		rules     Rules
		realRanks bool // the others number tied rows apart
	}{{"wf47", icpc, true}, {"nerc2020", icpc, false}, {"ioi-roi2023-practice", Rules{Kind: IOI}, false}} {
		t.Run(contest.name, func(t *testing.T) {
			dir := judgetest.Published(t, "contests/"+contest.name)
			published := readTable(t, dir, "standings.csv")
			// Teams are numbered from the last, so that no tie hides a missing sort.
			teams := map[string]int{}
			for i, record := range published {
				teams[record[1]] = len(published) - 1 - i
			}
			var runs []Run
			for _, record := range readTable(t, dir, "submissions.csv") {
				run := Run{Team: teams[record[1]], Problem: int(record[2][0] - 'A'),
					At: time.Duration(number(record[0])) * time.Second}
				if run.Verdict.UnmarshalText([]byte(record[3])) != nil {
					run.Verdict = verdict.WA
				}
				if contest.rules.Kind == IOI {
					run.Score = verdict.ScoreOf(number(record[4]))
					for points := range strings.FieldsSeq(record[5]) {
						run.Subtasks = append(run.Subtasks, verdict.ScoreOf(number(points)))
					}
				}
				runs = append(runs, run)
			}
			full := make([]verdict.Score, 26)
			for i := range full {
				full[i] = verdict.Points(100)
			}
			rows := Compute(contest.rules, len(teams), full, runs)
			byTeam := map[int]Row{}
			for _, row := range rows {
				byTeam[row.Team] = row
			}
			for i, record := range published {
				row := byTeam[teams[record[1]]]
				got := []float64{float64(row.Solved), row.Penalty.Minutes()}
				if contest.rules.Kind == IOI {
					got = []float64{row.Score.Float()}
					for _, cell := range row.Cells[:len(record)-3] {
						got = append(got, cell.Score.Float())
					}
				}
				for k, want := range record[2:] {
					if got[k] != number(want) {
						t.Errorf("got %v, want %v", got, record)
					}
				}
				if row.Rank != rows[i].Rank || contest.realRanks && row.Rank != int(number(record[0])) {
					t.Errorf("got rank %d, want %v", row.Rank, record)
				}
			}
		})
	}
}

func TestCell(t *testing.T) {
	run := func(minute int, v verdict.Verdict, subtasks ...int) Run {
		r := Run{At: time.Duration(minute) * time.Minute, Verdict: v}
		for _, points := range subtasks {
			r.Subtasks = append(r.Subtasks, verdict.Points(points))
		}
		r.Score = verdict.Sum(r.Subtasks)
		return r
	}
	halves := []Run{run(1, verdict.WA, 60, 0), run(2, verdict.WA, 0, 40)}
	for name, c := range map[string]struct {
		rules Rules
		runs  []Run
		want  Cell
	}{
		"order of time": {Rules{Kind: ICPC},
			[]Run{run(9, verdict.WA), run(5, verdict.AC), run(1, verdict.CE), run(2, verdict.TLE)},
			Cell{Judged: 3, Tries: 2, Solved: true, First: true, Score: verdict.Points(1), At: 5 * time.Minute}},
		"an earlier pending run holds back the first solve": {Rules{Kind: ICPC},
			[]Run{run(1, verdict.JE), run(2, verdict.AC), run(3, 0)},
			Cell{Judged: 1, Pending: 1, Tries: 1, Solved: true, Score: verdict.Points(1), At: 2 * time.Minute}},
		"best of each subtask": {Rules{Kind: IOI}, halves,
			Cell{Judged: 2, Tries: 2, Solved: true, First: true, Score: verdict.Points(100), At: 2 * time.Minute}},
		"best run": {Rules{Kind: IOI, BestRun: true}, halves,
			Cell{Judged: 2, Tries: 2, Score: verdict.Points(60), At: time.Minute}},
		"last run": {Rules{Kind: OI}, []Run{run(1, verdict.AC, 60, 40), halves[1]},
			Cell{Judged: 2, Tries: 2, Score: verdict.Points(40), At: 2 * time.Minute}},
		"last run pending": {Rules{Kind: OI}, []Run{run(1, verdict.AC, 60, 40), run(2, 0)},
			Cell{Judged: 1, Pending: 1, Tries: 1, At: 2 * time.Minute}},
	} {
		row := Compute(c.rules, 1, []verdict.Score{verdict.Points(100)}, c.runs)[0]
		diff := cmp.Diff(c.want, row.Cells[0], cmpopts.IgnoreUnexported(Cell{}))
		if diff != "" || !row.Score.Equal(c.want.Score) {
			t.Errorf("%s: total %v\n%s", name, row.Score, diff)
		}
	}
}

func TestThirdsAddUp(t *testing.T) {
	var zero verdict.Score
	full, third := verdict.Points(100), verdict.Points(100).Div(3)
	run := func(team, problem int, subtasks ...verdict.Score) Run {
		return Run{Team: team, Problem: problem, Verdict: verdict.WA, Score: verdict.Sum(subtasks), Subtasks: subtasks}
	}
	rows := Compute(Rules{Kind: IOI}, 3, []verdict.Score{full, full, full}, []Run{
		run(0, 0, third), run(0, 1, third), run(0, 2, third),
		run(1, 0, full),
		run(2, 1, third, zero, zero), run(2, 1, zero, third, third),
	})
	for i, solved := range []int{0, 1, 1} {
		if row := rows[i]; row.Rank != 1 || row.Solved != solved {
			t.Errorf("team %d has rank %d and %d solved", row.Team, row.Rank, row.Solved)
		}
	}
}
