package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"grader/judge/folder"
	"grader/judge/problem"
	"grader/judge/sheet"
	"grader/judge/text"
	"grader/judge/verdict"
)

type folderGrader struct {
	*app
	problems  []string
	csv, html string
}

func (a *app) gradeCommand() *cobra.Command {
	g := &folderGrader{app: a}
	cmd := &cobra.Command{
		Use:   "grade DIR",
		Short: "Grade a folder of contestants",
		Long: "Grade DIR/PERSON/TASK.cpp and DIR/PERSON/TASK/TASK.cpp, or a LemonLime contest's folder. " +
			"An interrupted run resumes.",
		Example: "  grader grade source --problems tortoise,minesweeper --file-io --html results.html\n" +
			"  grader grade day1",
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return g.run(cmd.Context(), args[0]) },
	}
	a.problemFlags(cmd)
	a.jsonFlag(cmd)
	flags := cmd.Flags()
	a.jobsFlag(cmd)
	flags.StringSliceVar(&g.problems, "problems", nil,
		"the `PROBLEMS`, with commas between (default: the LemonLime contest's, or those in judge.toml)")
	flags.StringVar(&g.csv, "csv", "", "write the scores to this CSV `FILE`")
	flags.StringVar(&g.html, "html", "", "write a report to this HTML `FILE`")
	return cmd
}

func (g *folderGrader) run(ctx context.Context, dir string) error {
	// Found out now, not after an hour of judging.
	for _, file := range []string{g.csv, g.html} {
		if _, err := os.Stat(filepath.Dir(file)); err != nil {
			return text.Faultf("cannot write %s: %v", file, errors.Unwrap(err)).WithHint("make its folder first")
		} else if info, err := os.Stat(file); err == nil && info.IsDir() {
			return text.Faultf("cannot write %s: it is a folder", file).WithHint("name a file")
		}
	}
	f, err := g.openFolder(ctx, dir)
	if err != nil {
		return err
	}
	defer f.Close()
	for _, note := range f.Notes() {
		g.Note("LemonLime", note)
	}
	var last folder.Progress
	g.err.status("preparing the problems")
	err = f.Grade(ctx, func(p folder.Progress) {
		last = p
		g.err.bar("grading", p.Done, p.Total)
	})
	g.err.clearProgress()
	if errors.Is(err, context.Canceled) {
		g.err.printf("interrupted; the same command goes on from here\n")
	}
	if err != nil {
		return err
	} else if last.Resumed > 0 {
		g.err.printf("resumed: %d of %s were already judged\n", last.Resumed, plural(last.Total, "source"))
	}
	if err = g.show(f); err != nil {
		return err
	}
	status := g.remark(f)
	writeCSV := func(w io.Writer) error { return sheet.Write(w, f.Table()) }
	return cmp.Or(saveReport(g.csv, writeCSV), saveReport(g.html, f.WriteHTML), status)
}

func (g *folderGrader) openFolder(ctx context.Context, dir string) (*folder.Folder, error) {
	w, err := g.open(ctx)
	if err != nil {
		return nil, err
	}
	return folder.Open(dir, folder.Options{
		Problems: listed(g.problems), Usual: w.ContestProblems(), Seed: g.seed, Judge: w.Judge,
		Open: func(name string) (*problem.Problem, error) { return w.Problem(ctx, name, g.overrides) },
	})
}

type contestantJSON struct {
	Contestant string              `json:"contestant"`
	Rank       int                 `json:"rank"`
	Score      verdict.Score       `json:"score"`
	Problems   map[string]workJSON `json:"problems"`
}

type workJSON struct {
	Verdict verdict.Verdict `json:"verdict"`
	Score   verdict.Score   `json:"score"`
	File    string          `json:"file"`
}

func (g *folderGrader) show(f *folder.Folder) error {
	var list []contestantJSON
	rows := [][]cell{{right("#"), left("contestant"), right("score")}}
	for _, task := range f.Tasks {
		rows[0] = append(rows[0], right(task.Problem.Name), left(""))
	}
	for _, p := range f.Contestants {
		one := contestantJSON{p.Name, p.Rank, p.Score, map[string]workJSON{}}
		total := cell{text: p.Score.String(), right: true, paint: g.out.bold}
		row := []cell{right(strconv.Itoa(p.Rank)), left(p.Name), total}
		for i, w := range p.Submissions {
			if w == nil {
				row = append(row, right("-"), left(""))
				continue
			}
			one.Problems[f.Tasks[i].Problem.Name] = workJSON{w.Verdict, w.Score, w.File}
			row = append(row, right(w.Score.String()), g.out.verdictCell(w.Verdict))
		}
		list, rows = append(list, one), append(rows, row)
	}
	if g.json {
		return printJSON(g.out, list)
	}
	g.out.table("", rows)
	return nil
}

// remark tells of all that was not judged, and returns the exit status.
func (g *folderGrader) remark(f *folder.Folder) (status error) {
	s := g.err
	if len(f.Skipped) > 0 {
		s.printf("\n%s %s could not be placed:\n", s.warn("warning:"), plural(len(f.Skipped), "file"))
		var rows [][]cell
		for i, u := range f.Skipped {
			if rest := len(f.Skipped) - i; u.Reason == folder.DataOrProgram && i >= 10 && rest > 1 {
				rows = append(rows, []cell{left(strconv.Itoa(rest) + " more"),
					left("they are test data or compiled programs; --html lists them")})
				break
			}
			rows = append(rows, []cell{left(u.File), left(u.Reason)})
		}
		s.table("  ", rows)
	}
	if n := f.UsingFiles(); n > 0 {
		s.printf("%s %s may use files, as in NOIP; if the rules asked for that, add --file-io\n", s.bold("hint:"),
			plural(n, "failed source"))
	}
	for _, p := range f.Contestants {
		for _, w := range p.Submissions {
			if w != nil && w.Verdict == verdict.JE {
				s.printf("%s %s was not judged: %s\n", s.bad("error:"), printable(w.File), printable(w.Message))
				status = failed
			}
		}
	}
	return status
}

// saveReport does nothing if no file is named.
func saveReport(file string, write func(io.Writer) error) error {
	if file == "" {
		return nil
	}
	var b bytes.Buffer
	if err := write(&b); err != nil {
		return err
	}
	return os.WriteFile(file, b.Bytes(), 0o666)
}
