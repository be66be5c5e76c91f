package evaluate_test

import (
	"strings"
	"testing"

	"grader/judge/evaluate"
	"grader/judge/judgetest"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/verdict"
)

func TestHowTextIsSavedDecidesNoVerdict(t *testing.T) {
	forms := []string{"a\nb\n", "a\r\nb\r\n", "a\rb\r", "\ufeffa\nb\n", "a\r\nb\r\n\x1a"}
	for _, rule := range []string{
		"", "compare = 'exact'", "compare = 'strict'", "compare = 'tokens'", "squeeze_blanks = true",
		"checker.program = 'testlib'", "checker = {program = 'icpc', protocol = 'icpc'}",
	} {
		task := judgetest.Task(t, map[string]string{
			"problem.toml": judgetest.Limits + rule,
			"testlib":      "#!/bin/sh\ncmp -s $2 $3", "icpc": "#!/bin/sh\ncmp -s - $2 && exit 42; exit 43",
		})
		r := run.NewRunner()
		defer r.Close()
		check := func(answer, output string, want verdict.Verdict) {
			expected, got := problem.Bytes([]byte(answer)), problem.Bytes([]byte(output))
			c, err := task.Check(t.Context(), r, evaluate.Test{Input: problem.Bytes(nil), Answer: expected}, got)
			if err != nil || c.Verdict != want {
				t.Errorf("%q: %q for %q is %v, want %v: %v", rule, output, answer, c.Verdict, want, err)
			}
		}
		for _, form := range forms {
			check(form, forms[0], verdict.AC)
			check(forms[0], form, verdict.AC)
			check(form, strings.Replace(form, "b", "c", 1), verdict.WA)
		}
	}
}
