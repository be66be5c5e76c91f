package main

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/problem"
	"grader/judge/text"
	"grader/judge/verdict"
	"grader/judge/verify"
)

type verification struct {
	*app
	all, verbose, keep bool
}

func (a *app) verifyCommand() *cobra.Command {
	v := &verification{app: a}
	cmd := &cobra.Command{
		Use:   "verify PROBLEM",
		Short: "Prove a problem sound and its tests strong",
		Args:  arguments(1, 1),
	}
	a.problemFlags(cmd)
	a.runFlags(cmd)
	a.jsonFlag(cmd)
	cmd.Flags().BoolVar(&v.all, "all", false, "run every solution on every test")
	cmd.Flags().BoolVarP(&v.verbose, "verbose", "v", false, "give each test a row of its own")
	cmd.Flags().BoolVar(&v.keep, "add-tests", false,
		"add to tests/ each input that stress finds against a wrong solution")
	return a.onProblem(cmd, v.run)
}

type verifyJSON struct {
	Sound     bool             `json:"sound"`
	Findings  []verify.Finding `json:"findings"`
	Solutions []solutionJSON   `json:"solutions"`
}

type solutionJSON struct {
	resultJSON
	Expected string  `json:"expected"`
	Met      bool    `json:"met"`
	Killer   *string `json:"killing_input,omitempty"`
}

func (v *verification) run(ctx context.Context, task *judge.Task, _ []string) error {
	p := task.Problem
	if v.keep && !p.Editable {
		return text.Faultf("--add-tests needs a problem's own folder").WithHint("`grader import` makes one")
	}
	options := verify.Options{Seed: v.seed, StressTime: 10 * time.Second, Progress: func(step string) {
		v.err.status("%s  %s", p.Name, step)
	}}
	if v.all {
		options.Depth = judge.Everything
	}
	report, err := verify.Run(ctx, task, options)
	v.err.clearProgress()
	if err != nil {
		return err
	}
	if v.json {
		err = printJSON(v.out, newVerifyJSON(report))
	} else {
		v.show(p, report)
	}
	for _, s := range report.Solutions {
		if s.Counterexample != nil && err == nil {
			err = v.offer(p, s)
		}
	}
	if err == nil && !report.Sound() {
		return rejected
	}
	return err
}

func newVerifyJSON(r *verify.Report) verifyJSON {
	j := verifyJSON{Sound: r.Sound(), Findings: r.Findings, Solutions: []solutionJSON{}}
	for _, s := range r.Solutions {
		row := solutionJSON{
			resultJSON: newResultJSON(s.File, s.Result), Expected: s.Label.String(), Met: s.Met(s.Result),
		}
		if s.Counterexample != nil {
			row.Killer = new(string(s.Counterexample.Input))
		}
		j.Solutions = append(j.Solutions, row)
	}
	return j
}

func (v *verification) show(p *problem.Problem, r *verify.Report) {
	s := v.out
	state := s.good("SOUND")
	if !r.Sound() {
		state = s.bad("NOT SOUND")
	}
	s.printf("%s  %s  %s, %s\n\n", printable(p.Name), state, plural(len(r.Tests), "test"),
		plural(len(r.Solutions), "solution"))
	var rows [][]cell
	grid := make([][]cell, len(r.Tests)+1)
	grid[0] = []cell{{}}
	for n, solution := range r.Solutions {
		cases := map[string]verdict.Verdict{}
		var slowest time.Duration
		for _, c := range solution.Result.Cases {
			cases[c.Name], slowest = c.Verdict, max(slowest, c.CPU)
		}
		verdicts := make([]verdict.Verdict, len(r.Tests))
		grid[0] = append(grid[0], left(fmt.Sprint(n+1)))
		for i, name := range r.Tests {
			verdicts[i] = cases[name]
			if n == 0 {
				grid[i+1] = []cell{left(name)}
			}
			grid[i+1] = append(grid[i+1], s.verdictCell(verdicts[i]))
		}
		rows = append(rows, []cell{
			right(fmt.Sprint(n + 1)), left(path.Base(solution.File)), s.verdictCell(solution.Result.Verdict),
			right(solution.Result.Score.String()), right(duration(slowest)), {text: strip(verdicts), paint: s.faint},
		})
	}
	if s.table("  ", rows); len(rows) > 0 {
		s.printf("\n")
		if v.verbose {
			s.table("  ", grid)
			s.printf("\n")
		}
	}
	rows = nil
	paints := map[verify.Level]func(string) string{verify.Passed: s.good, verify.Warning: s.warn, verify.Failed: s.bad}
	for _, f := range r.Findings {
		rows = append(rows, []cell{{text: string(f.Level), paint: paints[f.Level]}, left(f.Check), left(f.Message)})
	}
	s.table("  ", rows)
}

// strip draws verdicts in order as a dot for a pass, a letter for a failure and
// a space for a test not run. Where there are many, a column shows the worst of several.
func strip(verdicts []verdict.Verdict) string {
	columns := make([]verdict.Verdict, min(len(verdicts), 40))
	for i, v := range verdicts {
		column := &columns[i*len(columns)/len(verdicts)]
		*column = max(*column, v)
	}
	var b strings.Builder
	for _, v := range columns {
		b.WriteString(strings.Replace(cmp.Or(v.String(), " ")[:1], "A", ".", 1))
	}
	return b.String()
}

// offer shows the input that a wrong solution fails, or makes it a test.
func (v *verification) offer(p *problem.Problem, s verify.Solution) error {
	if !v.json {
		v.out.printf("\n")
		v.out.failure(printable(path.Base(s.File))+" fails on", s.Counterexample.Case)
	}
	if !v.keep {
		if !v.json && p.Editable {
			v.out.printf("%s verify again with --add-tests to make this a test\n", v.out.bold("hint:"))
		}
		return nil
	}
	file, err := verify.AddTest(p, s)
	if err == nil {
		v.err.printf("added %s\n", printable(file))
	}
	return err
}
