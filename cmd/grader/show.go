package main

import (
	"context"
	"path"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/server/markup"
	"grader/judge/testset"
	"grader/judge/text"
)

func (a *app) showCommand() *cobra.Command {
	var lang string
	var editorial bool
	cmd := &cobra.Command{
		Use:   "show PROBLEM",
		Short: "Show a problem's statement",
		Args:  arguments(1, 1),
	}
	cmd.Flags().StringVar(&lang, "lang", "", "the statement's `LANGUAGE`, such as zh")
	cmd.Flags().BoolVar(&editorial, "editorial", false, "show how to solve it")
	a.jsonFlag(cmd)
	return a.onProblem(cmd, func(ctx context.Context, task *judge.Task, _ []string) error {
		p := task.Problem
		shown := statementJSON{Name: p.Name, Title: p.Title, TimeLimit: time.Duration(p.TimeLimit).Milliseconds(),
			MemoryLimit: int64(p.MemoryLimit / text.KiB)}
		var err error
		if !editorial {
			shown.Text = p.Statement(lang)
			shown.Samples, err = task.Samples(ctx)
		} else if shown.Text = p.Document("editorial", lang); shown.Text == "" {
			err = text.Faultf("%s has no editorial", p.Name).
				WithHint("it would be editorial.md in the problem's folder")
		}
		if err != nil {
			return err
		}
		if a.json {
			return printJSON(a.out, shown)
		}
		a.out.printf("%s  %v, %v\n\n", a.out.bold(printable(p.Title)), p.TimeLimit, p.MemoryLimit)
		if file := p.StatementFile(lang); !editorial && file != "" && path.Ext(file) != ".md" {
			a.out.printf("The statement is %s, which a contest shows and `grader import` writes out.\n",
				printable(file))
		}
		a.out.markdown(shown.Text)
		input, output := "Sample input", "Sample output"
		if strings.HasPrefix(strings.ToLower(lang), "zh") {
			input, output = "样例输入", "样例输出"
		}
		for _, sample := range shown.Samples {
			a.out.printf("\n")
			a.out.block(input, sample.Input)
			a.out.block(output, sample.Answer)
		}
		return nil
	})
}

type statementJSON struct {
	Name        string           `json:"name"`
	Title       string           `json:"title"`
	TimeLimit   int64            `json:"time_limit_ms"`
	MemoryLimit int64            `json:"memory_limit_kib"`
	Text        string           `json:"text"`
	Samples     []testset.Sample `json:"samples,omitempty"`
}

// markdown shows a document without the marks that get in a reader's way.
func (s *screen) markdown(document string) {
	symbols := strings.NewReplacer(`\leq`, "≤", `\le`, "≤", `\geq`, "≥", `\ge`, "≥", `\ne`, "≠", `\times`, "×", `\cdot`,
		"·", `\dots`, "…", `\ldots`, "…", `\sum`, "Σ")
	for line := range strings.Lines(printable(strings.TrimSpace(document) + "\n")) {
		line = markup.ReplaceFormulas(line, symbols.Replace)
		if heading, ok := strings.CutPrefix(strings.TrimLeft(line, "#"), " "); ok && line[0] == '#' {
			line = s.bold(strings.TrimSpace(heading)) + "\n"
		}
		s.printf("%s", strings.ReplaceAll(line, "`", ""))
	}
}
