package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"grader/judge/evaluate"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/stress"
	"grader/judge/text"
	"grader/judge/verdict"
)

type resultJSON struct {
	File     string          `json:"file"`
	Verdict  verdict.Verdict `json:"verdict"`
	Score    verdict.Score   `json:"score"`
	Message  string          `json:"message,omitempty"`
	Subtasks []subtaskJSON   `json:"subtasks,omitempty"`
	Cases    []caseJSON      `json:"cases"`
}

type subtaskJSON struct {
	Verdict verdict.Verdict `json:"verdict"`
	Score   verdict.Score   `json:"score"`
	Max     verdict.Score   `json:"max_score"`
}

type caseJSON struct {
	Name    string          `json:"name"`
	Verdict verdict.Verdict `json:"verdict"`
	CPU     int64           `json:"cpu_ms"`
	Wall    int64           `json:"wall_ms"`
	Memory  int64           `json:"memory_kib"`
	Note    string          `json:"note,omitempty"`
}

func newResultJSON(file string, r verdict.Result) resultJSON {
	j := resultJSON{File: file, Verdict: r.Verdict, Score: r.Score, Message: r.Message, Cases: []caseJSON{}}
	for _, s := range r.Subtasks {
		j.Subtasks = append(j.Subtasks, subtaskJSON{s.Verdict, s.Score, s.Max})
	}
	ms := func(d time.Duration) int64 { return d.Round(time.Millisecond).Milliseconds() }
	for _, c := range r.Cases {
		j.Cases = append(j.Cases, caseJSON{
			c.Name, c.Verdict, ms(c.CPU), ms(c.Wall), int64(c.Memory / text.KiB), c.Reason.String(),
		})
	}
	return j
}

// headline leads a report.
func (s *screen) headline(problem, file string, v verdict.Verdict, rest string) {
	subject := strings.TrimSpace(printable(problem + "  " + file))
	s.printf("%s  %s\n", subject, strings.TrimSpace(s.verdict(v, strings.ToUpper(v.Name()))+"  "+rest))
}

// result shows all but the failure itself. Where several tests failed, or if
// verbose, it lists them.
func (s *screen) result(p *problem.Problem, file string, r verdict.Result, verbose bool) {
	s.headline(p.Name, file, r.Verdict, outOf(r.Score, p.MaxScore()))
	if r.Verdict == verdict.CE {
		s.printf("\n")
		s.block("", r.Message)
	}
	if len(r.Cases) == 0 {
		return
	}
	var (
		tests, subtasks [][]cell
		cpu             time.Duration
		memory          text.Size
		passed          int
	)
	for _, c := range r.Cases {
		cpu, memory = max(cpu, c.CPU), max(memory, c.Memory)
		if c.Verdict == verdict.AC {
			passed++
		}
		if verbose || c.Verdict != verdict.AC {
			tests = append(tests, []cell{left(c.Name), s.verdictCell(c.Verdict), right(duration(c.CPU)),
				right(c.Memory.String()), left(c.Reason.String())})
		}
	}
	summary := fmt.Sprintf("%d of %s passed", passed, plural(r.Tests, "test"))
	if skipped := r.Tests - len(r.Cases); skipped > 0 {
		summary += fmt.Sprintf(", %d skipped", skipped)
	}
	s.printf("%s; time %s of %s, memory %v of %v\n", summary, duration(cpu), duration(r.TimeLimit), memory,
		r.MemoryLimit)
	for i, t := range r.Subtasks {
		subtasks = append(subtasks, []cell{
			left(fmt.Sprint("subtask ", i+1)), s.verdictCell(t.Verdict), right(outOf(t.Score, t.Max)),
		})
	}
	if len(subtasks) > 1 {
		s.table("  ", subtasks)
	}
	if verbose || len(tests) > 1 {
		s.printf("\n")
		s.table("  ", tests)
	}
}

// failure shows a failed case. Outputs of one line are left to the note, which quotes them.
func (s *screen) failure(heading string, c verdict.Case) {
	if s.block(heading, c.Input); c.Input == "" {
		s.printf("%s: empty\n", s.bold(heading))
	}
	long := strings.Count(strings.TrimSpace(c.Expected+c.Output), "\n") > 1
	if c.Verdict == verdict.WA && (long || c.Reason.Code != verdict.Differs) {
		s.block("expected", c.Expected)
		s.block("got", c.Output)
	}
	s.block("standard error", c.Stderr)
	s.printf("%s\n", s.verdict(c.Verdict, printable(c.Reason.String())))
}

// saveCounterexample writes the input to the working directory, named after the program.
func (a *app) saveCounterexample(found *stress.Counterexample, program string) (file string) {
	file = strings.TrimSuffix(filepath.Base(program), filepath.Ext(program)) + ".fail.in"
	if err := problem.Bytes(found.Input).Save(file); err != nil {
		a.err.printf("%s the input was not saved: %s\n", a.err.warn("warning:"), printable(err.Error()))
		return ""
	}
	return file
}

// counterexample saves and shows a failing input that came from origin.
func (a *app) counterexample(found *stress.Counterexample, program, origin string) (file string) {
	a.err.clearProgress()
	heading := fmt.Sprintf("failing input (%s)", origin)
	if found.Tokens < found.TokensFound {
		heading = fmt.Sprintf("smallest failing input (from %s, %d tokens to %d)", origin, found.TokensFound,
			found.Tokens)
	}
	if file = a.saveCounterexample(found, program); file != "" {
		heading += ", saved as " + printable(file)
	}
	shown := found.Case
	// A search keeps the whole output, unless all it has is an excerpt already.
	if shown.Expected == run.Excerpt(problem.Bytes(found.Answer)) {
		shown.Expected = evaluate.Excerpt(problem.Bytes(found.Answer), shown.Reason)
		shown.Output = evaluate.Excerpt(problem.Bytes([]byte(found.Output)), shown.Reason)
	}
	a.out.failure(heading, shown)
	if found.Flaky {
		const advice = "look for uninitialised memory, randomness or the clock"
		a.out.printf("%s it does not always fail on this input; %s\n", a.out.warn("flaky:"), advice)
	}
	return file
}

func outOf(score, full verdict.Score) string { return score.String() + "/" + full.String() }
