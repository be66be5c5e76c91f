package evaluate_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"grader/judge"
	"grader/judge/evaluate"
	"grader/judge/judgetest"
	"grader/judge/jury"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/verdict"
)

// outcome folds a jury's error into JE.
func outcome(t *testing.T, task *judge.Task, code string) (verdict.Verdict, float64, string) {
	t.Helper()
	r, err := task.Grade(t.Context(), judge.Submission{Source: judgetest.Code(t, "p", code)})
	if _, ok := errors.AsType[*jury.Error](err); ok {
		return verdict.JE, 0, err.Error()
	} else if err != nil {
		t.Fatal(err)
	}
	return r.Verdict, r.Score.Float(), r.Cases[0].Reason.String()
}

func TestCheckers(t *testing.T) {
	const sh = "#!/bin/sh\n"
	for _, c := range []struct {
		name, protocol, file, code string
		verdict                    verdict.Verdict
		score                      float64
		note                       string
	}{
		{"files", "testlib", "c", sh + `[ "$(cat $1 $2 $3)" = "$(printf 'in\nout\nans')" ]`, verdict.AC, 100, ""},
		{"wrong", "testlib", "c", sh + "echo 'wrong answer Assertion 1 failed' >&2; exit 1", verdict.WA, 0,
			"wrong answer"},
		{"format", "testlib", "c", sh + "exit 2", verdict.WA, 0, "rejects"},
		{"fail", "testlib", "c", sh + "echo FAIL bad answer >&2; exit 3", verdict.JE, 0, "FAIL bad answer"},
		{"fraction", "testlib", "c", sh + "echo points 0.25 >&2; exit 7", verdict.WA, 25, "points"},
		{"above a whole", "testlib", "c", sh + "echo points 2 >&2; exit 7", verdict.JE, 0,
			`checker.points = "percent"`},
		{"all points", "testlib", "c", sh + "echo points 1 >&2; exit 7", verdict.AC, 100, ""},
		{"nan points", "testlib", "c", sh + "echo points nan >&2; exit 7", verdict.JE, 0, "score"},
		{"nothing with status 0", "testlib", "c", sh + "echo 'partially correct (0)' >&2", verdict.WA, 0, "partially"},
		{"partly", "testlib", "c", sh + "echo 'partially correct (3)' >&2; exit 3", verdict.WA, 3, "partially"},
		{"odd status", "testlib", "c", sh + "exit 99", verdict.JE, 0, "99"},
		{"signal", "testlib", "c", sh + "kill -SEGV $$", verdict.JE, 0, "SIGSEGV"},
		{"exception", "testlib", "c.py", "int('x')", verdict.JE, 0, "ValueError"},
		{"syntax", "testlib", "c.py", "int(", verdict.JE, 0, "does not compile"},
		{"hang", "testlib", "c", sh + "sleep 600", verdict.JE, 0, "still waiting"},

		{"files", "icpc", "c", sh + `[ "$(cat $1 - $2)$4" = "$(printf 'in\nout\nans')extra" ] && exit 42`, verdict.AC,
			100, ""},
		{"wrong", "icpc", "c", sh + "echo too big >$3judgemessage.txt; exit 43", verdict.WA, 0, "too big"},
		{"status 0", "icpc", "c", sh + "exit 0", verdict.JE, 0, "neither 42 nor 43"},
		{"multiplier", "icpc", "c", sh + "echo 0.5 >$3score_multiplier.txt; exit 42", verdict.WA, 50, ""},
		{"score", "icpc", "c", sh + "echo 70 >$3score.txt; exit 42", verdict.WA, 70, ""},
		{"nonsense", "icpc", "c", sh + "echo lots >$3score.txt; exit 42", verdict.JE, 0, "lots"},
	} {
		t.Run(c.protocol+"/"+c.name, func(t *testing.T) {
			t.Parallel()
			judgetest.Code(t, c.file, c.code)
			task := judgetest.Task(t, map[string]string{
				"problem.toml": judgetest.Limits + "[checker]\nargs = ['extra']\nprogram = '" + c.file +
					"'\nprotocol = '" + c.protocol + "'",
				c.file: c.code, "tests/1.in": "in\n", "tests/1.ans": "ans\n",
			})
			got, score, note := outcome(t, task, sh+"echo out")
			if got != c.verdict || score != c.score || !strings.Contains(note, c.note) {
				t.Errorf("got %v %v %q, want %v %v with %q", got, score, note, c.verdict, c.score, c.note)
			}
		})
	}
}

func TestScalesOfPoints(t *testing.T) {
	for settings, scores := range map[string]map[string]float64{
		"points = 'fraction'": {"0.5": 25, "1": 50},
		"points = 'percent'":  {"0": 0, "0.5": 0.25, "1": 0.5, "2": 1, "100": 50},
		"points = 'mixed'":    {"0.5": 25, "1": 50, "2": 1},
		"round_down = true":   {"0.01": 0, "0.25": 12, "0.58": 29, "1": 50},
	} {
		task := judgetest.Task(t, map[string]string{
			"problem.toml": judgetest.Limits + "subtasks = [{score = 50}]\n[checker]\nprogram = 'c'\n" + settings,
			"c":            "#!/bin/sh\necho points $(cat $2) >&2; exit 7", "tests/1.in": "",
		})
		for points, want := range scores {
			if _, score, note := outcome(t, task, "#!/bin/sh\necho "+points); score != want {
				t.Errorf("%s: points %s scores %v, want %v: %s", settings, points, score, want, note)
			}
		}
	}
}

func TestJuryPrograms(t *testing.T) {
	const sh = "#!/bin/sh\n"
	for name, c := range map[string]struct {
		generator, reference, validator string
		verdict                         verdict.Verdict
		note                            string
	}{
		"sound":               {"echo $(($2 % 50 + $1))", "cat", "read n; [ $n -le 50 ]", verdict.AC, ""},
		"generator crashes":   {"exit 1", "cat", "", verdict.JE, "the generator gen failed on test gen-"},
		"generator misprints": {"echo x", "cat", "", verdict.JE, "its input is not legal"},
		"validator disagrees": {"echo 99", "cat", "read n; [ $n -le 50 ]", verdict.JE, "its input is not legal"},
		"reference crashes": {"echo $(($2 % 50 + $1))", "kill -ABRT $$", "", verdict.JE,
			"the reference ref failed on test min: SIGABRT"},
		"solution is at fault": {"echo $(($2 % 50 + $1))", "echo 0", "", verdict.WA, "expected"},
	} {
		t.Run(name, func(t *testing.T) {
			task := judgetest.Task(t, map[string]string{
				"problem.toml": judgetest.Limits +
					"reference = 'ref'\nvalidator = 'val'\n[[generators]]\nprogram = 'gen'\nargs = ['1']\ncount = 3\n" +
					"[input]\nformat = 'n'\nconstraints = ['1 <= n <= 100']",
				"gen": sh + c.generator, "ref": sh + c.reference, "val": sh + c.validator,
			})
			// This solution fails on the inputs that the validator rules out.
			got, _, note := outcome(t, task, sh+"read n; [ $n -le 50 ] && echo $n")
			if got != c.verdict || !strings.Contains(note, c.note) {
				t.Errorf("got %v %q, want %v with %q", got, note, c.verdict, c.note)
			}
		})
	}
}

// The interactor sends a number and wants it back, twice. A reply of 13 makes it crash.
const interactor = `#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
	for (int n = 1, got; n <= 2; n++) {
		printf("%d\n", n), fflush(stdout);
		if (scanf("%d", &got) != 1) return fputs("wrong output format no reply", stderr), 2;
		if (got == 13) abort();
		if (got != n) return fputs("wrong answer bad reply", stderr), 1;
	}
}`

func TestInteractiveRacesAlwaysEndAlike(t *testing.T) {
	const repeats = 50
	const start = `#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
void reply(int add) { int n; if (scanf("%d", &n) != 1) abort(); printf("%d\n", n + add); fflush(stdout); }
int main() { `
	for name, c := range map[string]struct {
		body string
		want verdict.Verdict
	}{
		"right":                 {"reply(0); reply(0);", verdict.AC},
		"crashes":               {"reply(0); abort();", verdict.RE},
		"crashes at the end":    {"reply(0); reply(0); abort();", verdict.RE},
		"spins":                 {"reply(0); for (;;) {}", verdict.TLE},
		"exits early":           {"reply(0);", verdict.WA},
		"floods":                {`for (;;) puts("7");`, verdict.WA},
		"floods with spaces":    {`for (;;) puts(" ");`, verdict.TLE},
		"floods at the end":     {`reply(0); reply(0); for (;;) puts("7");`, verdict.TLE},
		"rejected then crashes": {"reply(1); abort();", verdict.WA},
		"rejected then reads":   {"reply(1); reply(0);", verdict.WA},
		"rejected then sleeps":  {"reply(1); sleep(600);", verdict.WA},
		"hangs":                 {`scanf("%*d %*d");`, verdict.TLE},
		"crashes the jury":      {"reply(12);", verdict.JE},
	} {
		t.Run(name, func(t *testing.T) {
			source := judgetest.Code(t, "p.c", start+c.body+" }")
			limit := "2s"
			if c.want == verdict.TLE {
				limit = "10ms"
			}
			task := judgetest.Task(t, map[string]string{
				"problem.toml": "time_limit = '" + limit +
					"'\nmemory_limit = '64MiB'\n[interactor]\nprogram = 'i.c'", "i.c": interactor, "tests/1.in": "",
			})
			program, err := task.Build(t.Context(), source)
			if err != nil {
				t.Fatal(err)
			}
			defer program.Close()
			// Runs that only wait go side by side in greater numbers.
			runners := map[string]int{"hangs": 25, "rejected then sleeps": 10}[name]
			runners = max(runners, 2)
			verdicts := make(chan verdict.Verdict)
			for range runners {
				go func() {
					r := run.NewRunner()
					defer r.Close()
					for range repeats / runners {
						got, err := task.Run(t.Context(), r, program, empty())
						if _, ok := errors.AsType[*jury.Error](err); ok {
							got.Verdict = verdict.JE
						} else if err != nil {
							t.Error(err)
						}
						verdicts <- got.Verdict
					}
				}()
			}
			counts := map[verdict.Verdict]int{}
			for range repeats {
				counts[<-verdicts]++
			}
			if counts[c.want] != repeats {
				t.Errorf("got %v, want only %v", counts, c.want)
			}
		})
	}
}

func TestCancellingAForkingCheckerEnds(t *testing.T) {
	t.Parallel()
	judgetest.Need(t, "c")
	task := judgetest.Judge(t, judge.Settings{}).Task(judgetest.Problem(t, map[string]string{
		"problem.toml": "time_limit = '1s'\nmemory_limit = '64MiB'\nchecker.program = 'c.c'",
		"c.c":          "#include <sys/wait.h>\n#include <unistd.h>\nint main(void) { while (fork()) wait(0); }",
	}), 1)
	defer task.Close()
	if err := task.BuildPrograms(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	r := run.NewRunner()
	defer r.Close()
	for range 100 {
		ctx, cancel := context.WithTimeout(t.Context(), 40*time.Millisecond)
		if _, err := task.Check(ctx, r, empty(), problem.Bytes(nil)); err == nil {
			t.Fatal("the checker ended by itself")
		}
		cancel()
	}
}

func empty() evaluate.Test {
	return evaluate.Test{Input: problem.Bytes(nil), Answer: problem.Bytes(nil)}
}
