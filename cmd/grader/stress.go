package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/stress"
	"grader/judge/text"
)

type stressTest struct {
	*app
	problemFlags
	sourceFlags
	cases                                int
	time                                 text.Duration
	where                                []string
	reference, format, generator, replay string
	tolerance                            float64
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
	s.problemFlags.add(cmd)
	s.sourceFlags.add(cmd)
	a.runFlags(cmd)
	a.jsonFlag(cmd)
	flags := cmd.Flags()
	flags.IntVar(&s.cases, "cases", 0, "stop after `N` cases")
	flags.Func("time", "stop after this `TIME` (default 10s, unless --cases is given)", func(v string) error { return s.time.UnmarshalText([]byte(v)) })
	flags.StringArrayVar(&s.where, "where", nil, "add a `CONSTRAINT` on the input; may be repeated")
	flags.StringVar(&s.reference, "ref", "", "take the right answers from this `FILE`, such as a brute force")
	flags.StringVar(&s.format, "input", "", "the input's `FORMAT`, such as 'n; a[n]'")
	flags.StringVar(&s.generator, "gen", "", "take the cases from this `FILE`, which gets a seed as its argument")
	flags.StringVar(&s.replay, "replay", "", "judge only the input in this `FILE`")
	flags.Float64Var(&s.tolerance, "tolerance", 0, "accept real numbers within this absolute or relative `ERROR`")
	return cmd
}

func (s *stressTest) run(ctx context.Context, args []string) error {
	if s.cases < 0 {
		return text.Faultf("--cases is %d", s.cases).WithHint("give a positive number")
	}
	file := args[len(args)-1]
	if _, err := os.Stat(file); err != nil && len(args) == 1 && file != "-" {
		return text.Faultf("there is no file %s", file).WithHint("the usage is `grader stress [PROBLEM] FILE`")
	}
	hunt := &stress.Hunt{Seed: s.seed, Cases: s.cases, Time: time.Duration(s.time), ShrinkTime: 10 * time.Second}
	if s.cases == 0 {
		hunt.Time = cmp.Or(hunt.Time, 10*time.Second)
	}
	p, err := s.problem(args[:len(args)-1])
	if err != nil {
		return err
	}
	if err := s.chooseCases(hunt, p); err != nil {
		return err
	}
	j, err := s.judge()
	if err != nil {
		return err
	}
	hunt.Jury = j.Jury(p, s.seed)
	defer hunt.Jury.Close()

	s.err.status("%s  compiling", file)
	var report stress.Report
	var elapsed time.Duration
	if err = s.build(ctx, hunt, file); hunt.Program != nil {
		defer hunt.Program.Close()
	}
	if start := time.Now(); err == nil {
		hunt.Progress = func(cases int) {
			if s.err.due() {
				s.err.status("%s  %s", file, pace(cases, time.Since(start), true))
			}
		}
		report, err = s.search(ctx, hunt)
		elapsed = time.Since(start)
	}
	s.err.clearProgress()
	return s.report(ctx, p, file, report, elapsed, err)
}

// problem is the named problem, or an empty one, as the flags change it.
func (s *stressTest) problem(named []string) (p *problem.Problem, err error) {
	if len(named) > 0 {
		p, err = s.openProblem(named[0], problemFlags{})
	} else {
		p, err = problem.New("", "stress", problem.Settings{TimeLimit: text.Duration(2 * time.Second), MemoryLimit: 256 * text.MiB}, nil)
	}
	if err != nil {
		return nil, err
	}
	if p, err = s.apply(p, func(to *problem.Settings) { to.Tolerance = cmp.Or(s.tolerance, to.Tolerance) }); err != nil {
		return nil, err
	}
	if s.reference != "" {
		p.Reference, p.Solver = s.reference, nil
	} else if p.Reference == "" && p.NeedsAnswers() {
		return nil, text.Faultf("there is no reference to give the right answers").WithHint("name a PROBLEM that has one, or add --ref brute.py")
	}
	if s.format != "" {
		return p, p.Describe(s.format)
	}
	return p, nil
}

func (s *stressTest) chooseCases(hunt *stress.Hunt, p *problem.Problem) (err error) {
	if s.generator != "" {
		hunt.Programs, hunt.OnlyPrograms = []problem.Generator{{Program: s.generator}}, true
	} else if len(s.where) == 0 {
		hunt.Programs = p.Generators
	}
	switch {
	case p.Description != nil && s.generator != "":
		if p.Description, err = p.Description.With(s.where...); err != nil {
			return problem.DescriptionFault("--where", err)
		}
		// The user's generator needs no bounds. Without them, a failing case supplies its own.
		hunt.Generator, _ = p.Generator()
	case p.Description != nil:
		hunt.Generator, err = p.Generator(s.where...)
	case len(s.where) > 0 || len(hunt.Programs) == 0 && s.replay == "":
		err = text.Faultf("the input is not described").WithHint("add, for example, --input 'n; a[n]' --where '1 <= n <= 8' --where '1 <= a <= 10'; or --gen FILE")
	}
	return err
}

// build compiles the solution and the jury's programs side by side.
func (s *stressTest) build(ctx context.Context, hunt *stress.Hunt, file string) error {
	source, err := s.installedSource(ctx, hunt.Jury.Judge, file, s.sourceFlags)
	if err != nil {
		return err
	}
	own := map[string]language.Source{}
	for _, name := range []string{s.reference, s.generator} {
		if name != "" {
			if own[name], err = s.installedSource(ctx, hunt.Jury.Judge, name, sourceFlags{}); err != nil {
				return err
			}
		}
	}
	jury := make(chan error)
	go func() { jury <- hunt.Jury.BuildPrograms(ctx, own, hunt.Programs) }()
	hunt.Program, err = hunt.Jury.Build(ctx, source)
	return cmp.Or(<-jury, err)
}

func (s *stressTest) search(ctx context.Context, hunt *stress.Hunt) (stress.Report, error) {
	if s.replay == "" {
		return hunt.Search(ctx)
	}
	in, err := s.legalInput(ctx, hunt.Jury, s.replay)
	if err != nil {
		return stress.Report{}, err
	}
	found, err := hunt.Replay(ctx, in)
	return stress.Report{Cases: 1, Distinct: 1, Counterexample: found}, err
}

type stressJSON struct {
	Verdict        judge.Verdict       `json:"verdict"`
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

func (s *stressTest) report(ctx context.Context, p *problem.Problem, file string, r stress.Report, elapsed time.Duration, err error) error {
	summary := stressJSON{Verdict: judge.AC, Cases: r.Cases, Distinct: r.Distinct, Seconds: elapsed.Seconds(), Unanswered: r.Unanswered}
	found := r.Counterexample
	_, fault := errors.AsType[*text.Fault](err)
	_, refused := errors.AsType[*language.CompileError](err)
	_, said := errors.AsType[exitStatus](err)
	switch {
	case fault || said || ctx.Err() != nil:
		return err
	case refused:
		summary.Verdict, summary.Message, err = judge.CE, err.Error(), rejected
	case err != nil:
		summary.Verdict, summary.Message, found = judge.JE, err.Error(), nil
	case found != nil:
		summary.Verdict, err = found.Verdict, rejected
	}
	if s.json {
		if found != nil {
			summary.Counterexample = &counterexampleJSON{string(found.Input), string(found.Answer), found.Output, found.Note, found.Flaky, s.replay}
			if s.replay == "" {
				summary.Counterexample.File = s.saveCounterexample(found, file)
			}
		}
		return cmp.Or(printJSON(s.out, summary), err)
	}

	s.out.headline(p.Name, file, summary.Verdict, pace(r.Cases, elapsed, summary.Verdict == judge.AC))
	if summary.Verdict == judge.AC && r.Distinct > stress.ExactlyCounted {
		s.out.printf("about %d different inputs\n", r.Distinct/1000*1000)
	} else if summary.Verdict == judge.AC && s.replay == "" {
		s.out.printf("%s\n", plural(r.Distinct, "different input"))
	}
	if r.Unanswered > 0 {
		s.out.printf("the reference was too slow for %s, so the search kept to smaller ones\n", plural(r.Unanswered, "case"))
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
			s.out.printf("\nreplay it with\n    %s\n", printable(shellWords(append(os.Args, "--replay", saved))))
		}
	}
	return err
}

// pace has a rate only if all the time went on searching.
func pace(cases int, elapsed time.Duration, searching bool) string {
	said := fmt.Sprintf("%s in %s", plural(cases, "case"), duration(elapsed))
	if searching && elapsed > time.Second/2 {
		said += fmt.Sprintf(", %.0f a second", float64(cases)/elapsed.Seconds())
	}
	return said
}

func shellWords(words []string) string {
	plain := regexp.MustCompile(`^[\w./=:,+-]+$`)
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plain.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
