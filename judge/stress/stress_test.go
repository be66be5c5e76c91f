package stress_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"grader/judge"
	"grader/judge/evaluate"
	"grader/judge/judgetest"
	"grader/judge/jury"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/stress"
	"grader/judge/verdict"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newTask(t *testing.T, p *problem.Problem, s judge.Settings) *judge.Task {
	task := judgetest.Judge(t, s).Task(p, 1)
	t.Cleanup(task.Close)
	return task
}

// search is limited by cases and not by time, so that a busy machine changes nothing.
func search(t *testing.T, p *problem.Problem, source language.Source, jobs, cases int) (stress.Report, error) {
	o := stress.Options{Seed: 1, Cases: cases, ShrinkTime: 5 * time.Minute}
	return stress.Search(t.Context(), newTask(t, p, judge.Settings{Jobs: jobs}), source, o)
}

// runner returns a function that judges single runs of a source, and fails if one that should be warm is not.
func runner(t *testing.T, p *problem.Problem, source language.Source) func(warm bool, in, answer string) verdict.Case {
	task, r := newTask(t, p, judge.Settings{}), run.NewRunner()
	program := must(task.Build(t.Context(), source))
	t.Cleanup(program.Close)
	t.Cleanup(r.Close)
	return func(warm bool, in, answer string) verdict.Case {
		r.Warm, r.Copies = warm, 0
		test := evaluate.Test{Input: problem.Bytes([]byte(in)), Answer: problem.Bytes([]byte(answer))}
		c := must(task.Run(t.Context(), r, program, test))
		if warm != (r.Copies == 1) {
			t.Fatalf("%s: warm is %v, with %d copies", source.Name, warm, r.Copies)
		}
		return c
	}
}

func firstNumbers(in []byte) (a, b int) {
	fmt.Sscan(string(in), &a, &b)
	return a, b
}

// smallestByExhaustion runs every input of each size in turn, for a few values.
func smallestByExhaustion(t *testing.T, p *problem.Problem, source language.Source, inputs func(n int) []string) int {
	try := runner(t, p, source)
	for n := 1; ; n++ {
		for _, in := range inputs(n) {
			if try(true, in, string(p.Solver([]byte(in)))).Verdict != verdict.AC {
				return n
			}
		}
	}
}

// words lists the sequences of n values below base.
func words(n, base int) []string {
	all := []string{""}
	for range n {
		var longer []string
		for _, word := range all {
			for value := range base {
				longer = append(longer, fmt.Sprint(word, value, " "))
			}
		}
		all = longer
	}
	return all
}

func boards(n int) (inputs []string) {
	for _, clues := range words(n, 4) {
		inputs = append(inputs, fmt.Sprintf("%d\n%s\n", n, clues))
	}
	return inputs
}

// games has scores up to 3, which is enough to order the squares of a short board.
func games(n int) (inputs []string) {
	var deal func(cards string, left, least int)
	deal = func(cards string, left, least int) {
		for card := least; card <= min(left, 4); card++ {
			deal(fmt.Sprint(cards, card, " "), left-card, card)
		}
		if left == 0 && cards != "" {
			for _, scores := range words(n, 4) {
				inputs = append(inputs, fmt.Sprintf("%d %d\n%s\n%s\n", n, len(cards)/2, scores, cards))
			}
		}
	}
	deal("", n-1, 1)
	return inputs
}

func TestBuiltInBugsShrinkToTheSmallestSize(t *testing.T) {
	for _, c := range []struct {
		problem, file string
		least         int // where it is too large to search for
	}{
		{"tortoise", "WA__greedy_next_square", 0},
		{"tortoise", "WA__ignores_card_counts", 0},
		{"tortoise", "WA__skips_first_square", 0},
		{"tortoise", "WA__caps_fours_at_39", 1 + 40*4},
		{"minesweeper", "WA__allows_mine_past_end", 0},
		{"minesweeper", "WA__allows_negative_cells", 0},
		{"minesweeper", "WA__never_two", 0},
		{"minesweeper", "WA__long_board_never_two", 101},
		{"minesweeper", "WA__gives_up_on_long_boards", 9001},
	} {
		t.Run(c.file, func(t *testing.T) {
			p := must(problem.OpenBuiltIn(c.problem))
			source := judgetest.Source(t, p.Files, "_solutions/"+c.file+".cpp")
			report := must(search(t, p, source, 8, 2000))
			if report.Counterexample == nil {
				t.Fatal("nothing was found")
			}
			in := report.Counterexample.Input
			if _, err := p.Read(in); err != nil {
				t.Error(err)
			}
			most := c.least * 5 / 4
			if c.least == 0 {
				most = smallestByExhaustion(t, p, source, map[string]func(int) []string{
					"tortoise": games, "minesweeper": boards,
				}[c.problem])
			}
			if n, _ := firstNumbers(in); n > most {
				t.Errorf("n is %d, want at most %d", n, most)
			}
			alone := must(search(t, p, source, 1, 2000))
			if alone.Cases != report.Cases || string(alone.Counterexample.Input) != string(in) {
				t.Errorf("one job found case %d and eight found case %d, or shrank them differently", alone.Cases,
					report.Cases)
			}
		})
	}
}

// summing has the sum of n numbers as its answer, from the reference given.
func summing(t *testing.T, file, reference string) *problem.Problem {
	judgetest.Code(t, file, reference)
	return judgetest.Problem(t, map[string]string{
		"problem.toml": "time_limit = '200ms'\nmemory_limit = '64MiB'\nreference = '" + file + "'\n" +
			"[input]\nformat = 'n; a[n]'\nconstraints = ['1 <= n <= 1000', '1 <= a <= 100']",
		file: reference,
	})
}

// sumInC runs before and after around the reading of the input.
func sumInC(before, after string) string {
	return "#define _GNU_SOURCE\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n" +
		"#include <sys/random.h>\n#include <unistd.h>\n" +
		"char big[100<<20]; int main() { int n, a, sum = 0; " + before +
		"; scanf(\"%d\", &n); for (int i = 0; i < n; i++) scanf(\"%d\", &a), sum += a; " + after +
		"; printf(\"%d\\n\", sum); }"
}

func TestWarmRunsKeepTheVerdictsAndLimits(t *testing.T) {
	p := summing(t, "sum.c", sumInC("", ""))
	for name, c := range map[string]struct {
		before, after string
		want          verdict.Verdict
		n             int
	}{
		"right":            {"", "", verdict.AC, 0},
		"knows its own id": {"int pid = getpid()", "sum += pid != getpid()", verdict.AC, 0},
		"cannot fork":      {"", "sum += fork() >= 0", verdict.AC, 0},
		"cannot signal":    {"", "int kill(int, int); sum += kill(getppid(), 0) == 0", verdict.AC, 0},
		"crashes":          {"", "if (n > 6) abort()", verdict.RE, 7},
		"wrong":            {"", "sum += n > 12", verdict.WA, 13},
		"spins":            {"", "while (*(volatile int *)&n > 6) {}", verdict.TLE, 0},
		"takes too much":   {"", "if (n > 6) memset(big, n, sizeof big)", verdict.MLE, 0},
		"took too much before": {
			"memset(big, 1, 40<<20)", "if (n > 6) memset(big + (40<<20), n, 40<<20)", verdict.MLE, 0,
		},
	} {
		t.Run(name, func(t *testing.T) {
			found := must(search(t, p, judgetest.Code(t, "p.c", sumInC(c.before, c.after)), 0, 300)).Counterexample
			if found == nil {
				found = &stress.Counterexample{Case: verdict.Case{Verdict: verdict.AC}}
			}
			if n, _ := firstNumbers(found.Input); found.Verdict != c.want || found.Flaky || c.n > 0 && n != c.n {
				t.Errorf("got %+v, want %v with n = %d", found, c.want, c.n)
			}
		})
	}
}

// TestPythonEndsAlikeWarmAndCold compares single runs, since a search would
// hide a difference by going cold.
func TestPythonEndsAlikeWarmAndCold(t *testing.T) {
	p := summing(t, "sum.py", "")
	p.TimeLimit *= 50 // PyPy starts slowly
	for _, file := range []string{"p.py", "p.pypy"} {
		for _, code := range []string{
			"print(n); exit()",
			"print(n); exit('')",
			"print(n); exit(0.0)",
			"print(n); exit(False)",
			"print(n); sys.stdout.close()",
			"print(n, __name__, __file__ == sys.argv[0], sys.modules['__main__'].n)",
			"out = open(1, 'w'); print(n, file=out)",
			"sys.stdout = open(1, 'w', closefd=False); print(n)",
			"import threading; threading.Timer(0.001, print, [n]).start()",
			"import atexit, io; sys.stdout = io.StringIO(); atexit.register(sys.__stdout__.write, str(n))",
			"class Out:\n def __del__(self): os.write(1, str(n).encode())\nout = Out()",
		} {
			source := judgetest.Code(t, file, "import os, sys\nn = int(os.read(0, os.fstat(0).st_size))\n"+code)
			try := runner(t, p, source)
			try(true, "1", "none")
			warm, cold := try(true, "12345", "none"), try(false, "12345", "none")
			if warm.Verdict != cold.Verdict || warm.Output != cold.Output {
				t.Errorf("%s: %s\ngave %+v warm and %+v cold", file, code, warm, cold)
			}
		}
	}
}

func TestCopiesShareNoRandomState(t *testing.T) {
	for file, code := range map[string]string{
		"device.cpp": "#include <iostream>\n#include <random>\nauto r = std::random_device()();\n" +
			"int main() { std::cin.get(); std::cout << r; }",
		"clock.c": "#include <stdio.h>\n#include <time.h>\n" +
			"int main() { struct timespec t; timespec_get(&t, TIME_UTC); getchar(); printf(\"%ld\", t.tv_nsec); }",
		"random.py": "import random\ninput()\nprint(random.random())",
	} {
		try := runner(t, summing(t, "sum.py", ""), judgetest.Code(t, file, code))
		if first := try(true, "\n", "none").Output; first == try(true, "\n", "none").Output {
			t.Errorf("%s printed %q twice", file, first)
		}
	}
}

// The language's warm command says nothing, whatever the program, as a broken one might.
func TestWarmPassesAreChecked(t *testing.T) {
	p := summing(t, "sum.py", "input(); print(sum(map(int, input().split())))")
	languages := language.Table{"python": {Warm: []string{"$TOOL", "-c", "input()"}}}
	task := newTask(t, p, judge.Settings{Languages: languages})
	source := judgetest.Code(t, "p.py", "input(); a = input().split(); print(a[0])")
	found := must(stress.Search(t.Context(), task, source, stress.Options{Seed: 1, Cases: 100})).Counterexample
	if found == nil || found.Verdict != verdict.WA {
		t.Errorf("got %+v", found)
	}
}

func TestFlakyProgramIsCalledFlaky(t *testing.T) {
	// The chance that it seems steady is that of failing five times running: 1 in 10^10.
	code := sumInC("", "unsigned r; getrandom(&r, sizeof r, 0); sum += r % 100 == 0")
	found := must(search(t, summing(t, "sum.c", sumInC("", "")), judgetest.Code(t, "p.c", code), 0,
		10_000)).Counterexample
	if found == nil || !found.Flaky {
		t.Errorf("got %+v", found)
	}
}

func TestSlowReferenceKeepsTheSearchSmall(t *testing.T) {
	p := summing(t, "sum.c", sumInC("", "while (*(volatile int *)&n > 20) {}"))
	report := must(search(t, p, judgetest.Code(t, "p.c", sumInC("", "")), 0, 1500))
	if report.Cases < 1500 || report.Unanswered == 0 || report.Compared < 15 || report.Compared > 21 {
		t.Errorf("got %+v", report)
	}
}

func TestFailingReferenceIsNotTheSolutionsFault(t *testing.T) {
	p := summing(t, "sum.c", sumInC("", "if (n > 3) return 5"))
	_, err := search(t, p, judgetest.Code(t, "p.c", sumInC("", "")), 0, 500)
	failure, ok := errors.AsType[*jury.Error](err)
	if !ok || failure.Input == "" || !strings.Contains(err.Error(), "the reference sum.c failed: exit status 5") {
		t.Errorf("got %v", err)
	}
}
