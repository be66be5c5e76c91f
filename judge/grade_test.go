package judge_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"grader/judge"
	"grader/judge/judgetest"
	"grader/judge/language"
	"grader/judge/verdict"
)

// numbered makes tests named PREFIX-N whose input and answer are N.
func numbered(files map[string]string, prefix string, numbers ...int) map[string]string {
	for _, n := range numbers {
		files[fmt.Sprintf("tests/%s-%d.in", prefix, n)] = fmt.Sprintln(n)
		files[fmt.Sprintf("tests/%s-%d.ans", prefix, n)] = fmt.Sprintln(n)
	}
	return files
}

// echoUnless repeats its input, but not where it matches a shell pattern.
func echoUnless(pattern string) string {
	return "#!/bin/sh\nread n\ncase $n in " + pattern + ") echo wrong;; *) echo $n;; esac"
}

func names(r verdict.Result) (run []string) {
	for _, c := range r.Cases {
		run = append(run, c.Name)
	}
	return run
}

func TestScoring(t *testing.T) {
	files := map[string]string{"problem.toml": limits + `
[[subtasks]]
score = 20
tests = ["a-*"]
[[subtasks]]
score = 30
tests = ["b-*"]
scoring = "each"
[[subtasks]]
score = 50
tests = ["c-*"]
needs = [1]
`}
	task := judgetest.Task(t, numbered(numbered(numbered(files, "a", 1, 2), "b", 3, 4, 10), "c", 11))
	for _, c := range []struct {
		wrong string
		depth judge.Depth
		score float64
		run   []string
	}{
		{"0", judge.UntilScored, 100, []string{"a-1", "a-2", "b-3", "b-4", "b-10", "c-11"}},
		{"1", judge.UntilScored, 30, []string{"a-1", "b-3", "b-4", "b-10"}},
		{"3", judge.UntilScored, 90, []string{"a-1", "a-2", "b-3", "b-4", "b-10", "c-11"}},
		{"4|11", judge.UntilScored, 40, []string{"a-1", "a-2", "b-3", "b-4", "b-10", "c-11"}},
		{"1", judge.Everything, 30, []string{"a-1", "a-2", "b-3", "b-4", "b-10", "c-11"}},
		{"4", judge.UntilFailure, 30, []string{"a-1", "a-2", "b-3", "b-4"}},
	} {
		r := must(task.Grade(t.Context(), judge.Submission{
			Source: language.Source{Text: []byte(echoUnless(c.wrong))}, Depth: c.depth,
		}))
		if diff := cmp.Diff(c.run, names(r)); r.Score.Float() != c.score || diff != "" {
			t.Errorf("wrong on %s at depth %d: score %v, want %v\n%s", c.wrong, c.depth, r.Score, c.score, diff)
		}
	}
}

func TestFailureIsTheFirstInOrderNotInTime(t *testing.T) {
	p := judgetest.Problem(t, numbered(map[string]string{"problem.toml": limits}, "t", 1, 2, 3))
	const code = "#include <stdio.h>\n#include <unistd.h>\n" +
		"int main() { if (getchar() != '1') return 1; usleep(200000); puts(\"wrong\"); }"
	for _, jobs := range []int{1, 2, 8} {
		r := grade(t, judgetest.Judge(t, judge.Settings{Jobs: jobs}).Task(p, 1), "p.c", code)
		if r.Verdict != verdict.WA || len(r.Cases) != 1 {
			t.Errorf("%d jobs: got %v after %v", jobs, r.Verdict, names(r))
		}
	}
}

func TestTimeFactor(t *testing.T) {
	p := judgetest.Problem(t, numbered(map[string]string{
		"problem.toml": "time_limit = \"100ms\"\nmemory_limit = \"64MiB\"",
	}, "t", 1))
	const code = "#include <stdio.h>\n#include <time.h>\n" +
		"int main() { while (clock() < CLOCKS_PER_SEC / 4) {} puts(\"1\"); }"
	for factor, want := range map[float64]verdict.Verdict{1: verdict.TLE, 5: verdict.AC} {
		j := judgetest.Judge(t, judge.Settings{Languages: language.Table{"c": {TimeFactor: factor}}})
		if r := grade(t, j.Task(p, 1), "p.c", code); r.Verdict != want {
			t.Errorf("factor %v: got %v, want %v", factor, r.Verdict, want)
		}
	}
}

func TestTestFilesAsPeopleSaveThem(t *testing.T) {
	task := judgetest.Task(t, map[string]string{
		"problem.toml": "\ufefftime_limit = \"1 s\"\r\nmemory_limit = \"128 MB\"\r\n",
		"tests/1.in":   "\ufeff1\r\n", "tests/1.ans": "\ufeff1\r\n\r\n",
		"tests/2.IN": "\xff\xfe2\x00\r\x00\n\x00", "tests/2.Out": "\xfe\xff\x002",
		"tests/._3.in": "litter",
	})
	if r := grade(t, task, "p", "#!/bin/sh\nread n\necho $((n + 0))"); r.Verdict != verdict.AC || r.Tests != 2 {
		t.Errorf("got %v on %v: %+v", r.Verdict, names(r), r.Failure())
	}
}
