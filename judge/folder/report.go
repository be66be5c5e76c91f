package folder

import (
	_ "embed"
	"html/template"
	"io"
	"strconv"
)

// Table returns the results for a spreadsheet.
func (f *Folder) Table() [][]string {
	table := [][]string{{"rank", "contestant", "score"}}
	for _, task := range f.Tasks {
		table[0] = append(table[0], task.Problem.Name, task.Problem.Name+" verdict")
	}
	for _, c := range f.Contestants {
		row := []string{strconv.Itoa(c.Rank), c.Name, c.Score.String()}
		for _, sub := range c.Submissions {
			if sub == nil {
				sub = new(Submission)
			}
			row = append(row, sub.Score.String(), sub.Verdict.String())
		}
		table = append(table, row)
	}
	return table
}

//go:embed report.html
var report string

// WriteHTML writes the results as a page that needs no other file.
func (f *Folder) WriteHTML(w io.Writer) error {
	return template.Must(template.New("").Parse(report)).Execute(w, f)
}
