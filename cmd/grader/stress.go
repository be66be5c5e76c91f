package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/stress"
	"grader/judge/text"
	"grader/judge/verdict"
)

type stressTest struct {
	*app
	options stress.Options
	replay  string
}

func (a *app) stressCommand() *cobra.Command {
	s := &stressTest{app: a}
	cmd := &cobra.Command{
		Use:   "stress [PROBLEM] FILE",
		Short: "Find the smallest input on which a solution fails",
		Example: "  grader stress tortoise greedy.cpp\n" +
			"  grader stress fast.cpp --ref brute.py --input 'n; a[n]' --where '1 <= n <= 8' --where '1 <= a <= 10'",
		Args:              arguments(1, 2),
		ValidArgsFunction: completeProblem,
		RunE:              func(cmd *cobra.Command, args []string) error { return s.run(cmd.Context(), args) },
	}
	a.problemFlags(cmd)
	a.sourceFlags(cmd)
	a.runFlags(cmd)
	a.jsonFlag(cmd)
	flags := cmd.Flags()
	flags.IntVar(&s.options.Cases, "cases", 0, "stop after `N` cases")
	flags.Func("time", "stop after this `TIME` (default 10s, unless --cases is given)",
		into((*text.Duration)(&s.options.Time)))
	flags.StringArrayVar(&s.options.Where, "where", nil, "add a `CONSTRAINT` on the input; may be repeated")
	flags.StringVar(&a.overrides.Reference, "ref", "", "take the right answers from this `FILE`, such as a brute force")
	flags.StringVar(&a.overrides.Format, "input", "", "the input's `FORMAT`, such as 'n; a[n]'")
	flags.StringVar(&s.options.Generator, "gen", "",
		"take the cases from this `FILE`, which gets a seed as its argument")
	flags.StringVar(&s.replay, "replay", "", "judge only the input in this `FILE`")
	flags.Float64Var(&a.overrides.Tolerance, "tolerance", 0,
		"accept real numbers within this absolute or relative `ERROR`")
	return cmd
}

func (s *stressTest) run(ctx context.Context, args []string) error {
	o, name, file := &s.options, strings.Join(args[:len(args)-1], ""), args[len(args)-1]
	if o.Cases < 0 {
		return text.Faultf("--cases is %d", o.Cases).WithHint("give a positive number")
	} else if _, err := os.Stat(file); err != nil && len(args) == 1 && file != "-" {
		return text.Faultf("there is no file %s", file).WithHint("the usage is `grader stress [PROBLEM] FILE`")
	} else if o.Cases == 0 {
		o.Time = cmp.Or(o.Time, 10*time.Second)
	}
	o.Seed, o.ShrinkTime = s.seed, 10*time.Second
	o.Progress = func(cases int, elapsed time.Duration) {
		if s.err.due() {
			s.err.status("%s  %s", file, pace(cases, elapsed, true))
		}
	}
	return s.withTask(ctx, name, func(task *judge.Task) error {
		report, err := s.search(ctx, task, file)
		s.err.clearProgress()
		return s.report(ctx, task.Problem, file, report, err)
	})
}

func (s *stressTest) search(ctx context.Context, task *judge.Task, file string) (none stress.Report, _ error) {
	source, err := s.solution(ctx, task, file)
	if err != nil {
		return none, err
	}
	for _, name := range []string{s.overrides.Reference, s.options.Generator} {
		if name == "" {
			continue
		}
		own, err := language.ReadSource(ctx, name)
		if err != nil {
			return none, err
		}
		s.options.Own = append(s.options.Own, own)
	}
	s.err.status("%s  compiling", file)
	if s.replay == "" {
		return stress.Search(ctx, task, source, s.options)
	}
	in, err := s.legalInput(ctx, task, s.replay)
	if err != nil {
		return none, err
	}
	return stress.Replay(ctx, task, source, in, s.options)
}

type stressJSON struct {
	Verdict        verdict.Verdict     `json:"verdict"`
	Cases          int                 `json:"cases_run"`
	Distinct       int                 `json:"cases_distinct"`
	Seconds        float64             `json:"seconds"`
	Unanswered     int                 `json:"cases_unanswered,omitempty"`
	Message        string              `json:"message,omitempty"`
	Counterexample *counterexampleJSON `json:"counterexample,omitempty"`
}

type counterexampleJSON struct {
	Input    string `json:"input"`
	Expected string `json:"expected"`
	Got      string `json:"got"`
	Note     string `json:"note"`
	Flaky    bool   `json:"flaky,omitempty"`
	File     string `json:"file,omitempty"`
}

func (s *stressTest) report(ctx context.Context, p *problem.Problem, file string, r stress.Report, err error) error {
	summary := stressJSON{Verdict: verdict.AC, Cases: r.Cases, Distinct: r.Distinct, Seconds: r.Elapsed.Seconds(),
		Unanswered: r.Unanswered}
	found := r.Counterexample
	_, fault := errors.AsType[*text.Fault](err)
	_, refused := errors.AsType[*language.CompileError](err)
	_, said := errors.AsType[exitStatus](err)
	switch {
	case fault || said || ctx.Err() != nil:
		return err
	case refused:
		summary.Verdict, summary.Message, err = verdict.CE, err.Error(), rejected
	case err != nil:
		failure := verdict.Unjudged(err)
		summary.Verdict, summary.Message, found = failure.Verdict, failure.Message, nil
	case found != nil:
		summary.Verdict, err = found.Verdict, rejected
	}
	if s.json {
		if found != nil {
			summary.Counterexample = &counterexampleJSON{
				string(found.Input), string(found.Answer), found.Output, found.Reason.String(), found.Flaky, s.replay,
			}
			if s.replay == "" {
				summary.Counterexample.File = s.saveCounterexample(found, file)
			}
		}
		return cmp.Or(printJSON(s.out, summary), err)
	}

	s.out.headline(p.Name, file, summary.Verdict, pace(r.Cases, r.Elapsed, summary.Verdict == verdict.AC))
	if summary.Verdict == verdict.AC && s.replay == "" {
		s.coverage(r)
	}
	if refused || found != nil {
		s.out.printf("\n")
	}
	switch {
	case refused:
		s.out.block("", summary.Message)
	case found != nil && s.replay != "":
		s.out.failure("input", found.Case)
	case found != nil:
		if saved := s.counterexample(found, file, fmt.Sprint("case ", r.Cases)); saved != "" {
			s.out.printf("\nreplay it with\n")
			s.out.command(append(os.Args, "--replay", saved)...)
		}
	}
	return err
}

// coverage says how much a pass is worth.
func (s *stressTest) coverage(r stress.Report) {
	if r.Distinct > stress.ExactlyCounted {
		s.out.printf("about %d different inputs\n", r.Distinct/1000*1000)
	} else {
		s.out.printf("%s\n", plural(r.Distinct, "different input"))
	}
	s.out.printf("answers compared on up to %s; slowest run %s, on %s\n",
		plural(r.Compared, "value"), duration(r.Slowest), plural(r.SlowestSize, "value"))
	if r.ReferenceFailure != nil {
		s.out.printf("%s only held to the limits, being beyond the reference: %s\n",
			plural(r.Unanswered, "larger case"), printable(r.ReferenceFailure.Message))
	}
}

// pace has a rate only if all the time went on searching.
func pace(cases int, elapsed time.Duration, searching bool) string {
	said := fmt.Sprintf("%s in %s", plural(cases, "case"), duration(elapsed))
	if searching && elapsed > time.Second/2 {
		said += fmt.Sprintf(", %.0f a second", float64(cases)/elapsed.Seconds())
	}
	return said
}
