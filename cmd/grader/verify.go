package main

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/problem"
	"grader/judge/stress"
	"grader/judge/text"
	"grader/judge/verdict"
	"grader/judge/verify"
	"grader/judge/verify/mutate"
)

type verification struct {
	*app
	all, verbose, keep bool
	mutants            string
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
		"add to tests/ each input that stress finds against a wrong solution or a mutant")
	cmd.Flags().StringVar(&v.mutants, "mutants", "12",
		"measure the tests with `N` mutants of a right solution; 0 for none, or all")
	return a.onProblem(cmd, v.run)
}

type verifyJSON struct {
	Sound     bool             `json:"sound"`
	Findings  []verify.Finding `json:"findings"`
	Solutions []solutionJSON   `json:"solutions"`
	Mutants   *mutationJSON    `json:"mutants,omitempty"`
}

type mutationJSON struct {
	File              string       `json:"file"`
	Tried             int          `json:"tried"`
	Killed            int          `json:"killed"`
	Indistinguishable int          `json:"not_told_apart"`
	Refuted           []mutantJSON `json:"refuted"`
}

type mutantJSON struct {
	Kind   mutate.Kind `json:"kind"`
	Line   int         `json:"line"`
	Column int         `json:"column"`
	From   string      `json:"from"`
	To     string      `json:"to"`
	Killer string      `json:"killing_input"`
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
	if n, err := strconv.Atoi(v.mutants); err == nil && n >= 0 {
		options.Mutants = n
	} else if v.mutants == "all" {
		options.Mutants = verify.AllMutants
	} else {
		return text.Faultf("--mutants is %q", v.mutants).WithHint("give a number, 0 for none, or all")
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
	if err == nil {
		err = v.offer(p, refutations(report))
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
	if m := r.Mutation; m != nil {
		j.Mutants = &mutationJSON{m.File, m.Tried, m.Killed, m.Indistinguishable, []mutantJSON{}}
		for _, m := range m.Refuted {
			row := mutantJSON{m.Kind, m.Line, m.Column, m.From, m.To, string(m.Counterexample.Input)}
			j.Mutants.Refuted = append(j.Mutants.Refuted, row)
		}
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

// A refutation is a wrong program that passes the tests, and an input that it fails.
type refutation struct {
	*stress.Counterexample
	program string
	edited  string // a mutant's line
}

func refutations(r *verify.Report) (list []refutation) {
	for _, s := range r.Solutions {
		if s.Counterexample != nil {
			list = append(list, refutation{s.Counterexample, path.Base(s.File), ""})
		}
	}
	if r.Mutation != nil {
		for _, m := range r.Mutation.Refuted {
			where := fmt.Sprintf("%s:%d:%d", path.Base(r.Mutation.File), m.Line, m.Column)
			list = append(list, refutation{m.Counterexample, where, m.Code})
		}
	}
	return list
}

// offer shows the inputs that the wrong programs fail, and makes them tests if asked to.
func (v *verification) offer(p *problem.Problem, list []refutation) error {
	added := map[string]bool{}
	for _, r := range list {
		if !v.json {
			v.out.printf("\n")
			heading := printable(r.program) + " fails on"
			if r.edited != "" {
				v.out.block(printable(r.program)+" changed to", r.edited)
				heading = "fails on"
			}
			v.out.failure(heading, r.Case)
		}
		if !v.keep || added[string(r.Input)] {
			continue
		}
		file, err := verify.AddTest(p, r.Input)
		if err != nil {
			return err
		}
		added[string(r.Input)] = true
		v.err.printf("added %s\n", printable(file))
	}
	if len(list) > 0 && !v.keep && !v.json && p.Editable {
		v.out.printf("%s verify again with --add-tests to make each such input a test\n", v.out.bold("hint:"))
	}
	return nil
}
