package evaluate_test

import (
	"strings"
	"testing"

	"grader/judge/evaluate"
	"grader/judge/problem"
	"grader/judge/verdict"
)

func TestExcerptShowsTheLineThatDiffers(t *testing.T) {
	long := strings.Repeat("x", 5000)
	for _, test := range []struct {
		text string
		line int
		want string
	}{
		{"a\nb\n", 2, "a\nb\n"},
		{long, 0, long[:verdict.ExcerptSize]},
		{long + "\nb\n", 2, long[:200] + " ...\nb\n"},
		{strings.Repeat("a\r\n", 9000) + "b\r\nc", 9001, "... from line 8998:\na\na\na\nb\nc\n"},
		{strings.Repeat("a\n", 99), 100, "... from line 97:\na\na\na\n"},
	} {
		why := verdict.Reason{Code: verdict.Differs, Difference: verdict.Difference{Line: test.line}}
		if got := evaluate.Excerpt(problem.Bytes([]byte(test.text)), why); got != test.want {
			t.Errorf("line %d: got %.300q, want %.300q", test.line, got, test.want)
		}
	}
}
