package judge_test

import (
	"strings"
	"testing"

	"grader/judge"
	"grader/judge/problem"
)

func TestHowTextIsSavedDecidesNoVerdict(t *testing.T) {
	forms := []string{"a\nb\n", "a\r\nb\r\n", "a\rb\r", "\ufeffa\nb\n", "a\r\nb\r\n\x1a"}
	for _, rule := range []string{
		"", "compare = 'exact'", "compare = 'strict'", "compare = 'tokens'", "squeeze_blanks = true",
		"checker.program = 'testlib'", "checker = {program = 'icpc', protocol = 'icpc'}",
	} {
		r := newJury(t, map[string]string{
			"problem.toml": limits + rule,
			"testlib":      "#!/bin/sh\ncmp -s $2 $3", "icpc": "#!/bin/sh\ncmp -s - $2 && exit 42; exit 43",
		}).Runner()
		defer r.Close()
		check := func(answer, output string, want judge.Verdict) {
			expected, got := problem.Bytes([]byte(answer)), problem.Bytes([]byte(output))
			c, err := r.Check(t.Context(), problem.Bytes(nil), expected, got)
			if err != nil || c.Verdict != want {
				t.Errorf("%q: %q for %q is %v, want %v: %v", rule, output, answer, c.Verdict, want, err)
			}
		}
		for _, form := range forms {
			check(form, forms[0], judge.AC)
			check(forms[0], form, judge.AC)
			check(form, strings.Replace(form, "b", "c", 1), judge.WA)
		}
	}
}
