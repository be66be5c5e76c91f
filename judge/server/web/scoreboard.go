package web

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"grader/judge/contest"
	"grader/judge/contest/standings"
	"grader/judge/sheet"
)

const rowsPerPage = 100

func (s *site) scoreboard(v *visit) error {
	var data struct {
		Board            template.HTML
		Groups           []string
		Pager            pager
		Rank, RankOnPage int
	}
	b, group := v.Board(), v.Field("group")
	if group != "" && !slices.Contains(b.Groups, group) {
		return contest.NotFound("group")
	}
	all := b.Of(group)
	isOwn := func(r standings.Row) bool { return v.Account != nil && b.Teams[r.Team].ID == v.Account.ID }
	if i := slices.IndexFunc(all, isOwn); i >= 0 {
		data.Rank, data.RankOnPage = all[i].Rank, i/rowsPerPage+1
	}
	rows, pager := pageOf(v, all, rowsPerPage)
	key := fmt.Sprintf("page %d of %s", pager.Page, group)
	rendered, err := b.Derived(key, func() (string, error) { return s.board(b, all, rows) })
	if err != nil {
		return err
	}
	data.Board, data.Groups, data.Pager = template.HTML(rendered), b.Groups, pager
	return render(s, v, "scoreboard", "Scoreboard", data)
}

// board renders some of all the rows, with a chart of the leaders.
func (s *site) board(b *contest.Board, all, rows []standings.Row) (string, error) {
	var out strings.Builder
	err := s.pages["scoreboard"].ExecuteTemplate(&out, "board", struct {
		*contest.Board
		Shown   []standings.Row
		Solvers []int
		Chart   *chart
	}{b, rows, solvers(b.Problems, all), newChart(b, all)})
	return out.String(), err
}

func solvers(problems []*contest.Problem, rows []standings.Row) []int {
	counts := make([]int, len(problems))
	for _, row := range rows {
		for i, cell := range row.Cells {
			if cell.Solved {
				counts[i]++
			}
		}
	}
	return counts
}

// cells renders a row's problems. It holds only numbers, and a template would take ten times as long.
func cells(icpc bool, row standings.Row) template.HTML {
	var b strings.Builder
	for _, c := range row.Cells {
		class, top, tries := "failed", "–", c.Tries
		if !icpc {
			top = c.Score.String()
		} else if c.Solved {
			top = fmt.Sprint(int(c.At.Minutes()))
		}
		below := fmt.Sprint(tries, " tries")
		if tries == 1 {
			below = "1 try"
		}
		switch {
		case c.First:
			class, top = "first", "<span aria-label='first solve'>★</span> "+top
		case c.Solved:
			class = "solved"
		case c.Pending > 0:
			class, below = "open", fmt.Sprintf("%d + %d", tries, c.Pending)
			if c.Score.IsZero() {
				top = "?"
			}
		case !c.Score.IsZero():
			class = "partial"
		case c.Judged == 0:
			b.WriteString("<td></td>")
			continue
		}
		fmt.Fprintf(&b, "<td><div class='cell %s'><b>%s</b><small>%s</small></div></td>", class, top, below)
	}
	return template.HTML(b.String())
}

func standingsCSV(v *visit) error {
	v.download(v.Settings.ID+"-standings.csv", "text/csv; charset=utf-8")
	sheet.Write(v.w, v.StandingsTable())
	return nil
}

func (s *site) standingsHTML(v *visit) error {
	b := v.Board()
	rendered, err := s.board(b, b.Rows, b.Rows)
	if err != nil {
		return err
	}
	if v.Provisional() {
		const notice = `<p class="notice">Some submissions are still to be judged, so totals and ranks may change.</p>`
		rendered = notice + rendered
	}
	style, _ := files.ReadFile("static/style.css")
	v.download(v.Settings.ID+"-standings.html", "text/html; charset=utf-8")
	s.pages["scoreboard"].ExecuteTemplate(v.w, "export", struct {
		Title string
		Style template.CSS
		Board template.HTML
	}{v.Settings.Title, template.CSS(style), template.HTML(rendered)})
	return nil
}
