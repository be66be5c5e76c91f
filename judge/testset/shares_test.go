package testset_test

import (
	"fmt"
	"testing"

	"grader/judge"
	"grader/judge/judgetest"
)

func TestSharedScoresPayATestOnce(t *testing.T) {
	const each, small, medium = "score = 1, scoring = 'each'", "constraints = ['n <= 2']", "constraints = ['n <= 4']"
	const odd, large = "constraints = ['n % 2 == 1']", "constraints = ['n > 2']"
	for name, c := range map[string]struct {
		subtasks []string
		want     string // the subtasks of the tests n = 1 to 5
	}{
		"nested":          {[]string{each + "," + small, each + "," + medium, each}, "[0][0][1][1][2]"},
		"widest first":    {[]string{each, each + "," + medium, each + "," + small}, "[2][2][1][1][0]"},
		"small bundle":    {[]string{"score = 1," + small, each}, "[0][0][1][1][1]"},
		"large bundle":    {[]string{each + "," + small, "score = 1"}, "[0 1][0 1][1][1][1]"},
		"small by name":   {[]string{each + ", tests = ['1']", each}, "[0][1][1][1][1]"},
		"named again":     {[]string{each + "," + small, each + ", tests = ['*']"}, "[0 1][0 1][1][1][1]"},
		"no points":       {[]string{"score = 0," + small, each}, "[0 1][0 1][1][1][1]"},
		"overlapping":     {[]string{each + "," + small, each + "," + odd, each}, "[0][0][1][2][1]"},
		"none of its own": {[]string{each + "," + small, each + "," + large, each}, "[0 2][0 2][1 2][1 2][1 2]"},
	} {
		settings := "time_limit = '1s'\nmemory_limit = '64MiB'\ninput = {format = 'n', constraints = ['1 <= n <= 5']}\n"
		settings += "subtasks = ["
		for _, s := range c.subtasks {
			settings += "{" + s + "},"
		}
		files := map[string]string{"problem.toml": settings + "]"}
		for n := 1; n <= 5; n++ {
			files[fmt.Sprint("tests/", n, ".in")], files[fmt.Sprint("tests/", n, ".ans")] = fmt.Sprintln(n), ""
		}
		task := judgetest.Judge(t, judge.Settings{}).Task(judgetest.Problem(t, files), 1)
		defer task.Close()
		tests, err := task.Tests(t.Context())
		var got string
		for _, test := range tests {
			got += fmt.Sprint(test.Subtasks)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s: %v", name, got, c.want, err)
		}
	}
}
