package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"grader/judge/judgetest"
)

// The order is that of docs/architecture.md. A package belongs to the longest
// entry that it lies beneath, and may import its own entry and later ones.
func TestImportsPointDown(t *testing.T) {
	layers := []string{
		"cmd", "judge/judgetest", "judge/contest", "judge/exchange", "judge/verify", "judge/stress", "judge", "judge/problem", "judge/language",
		"judge/input", "judge/compare", "judge/sandbox", "judge/cache", "judge/text", "judge/verdict", "reference", "problems",
	}
	layer := func(path string) int {
		for path = strings.TrimPrefix(path, "grader/"); strings.Count(path, "/") > 1 || strings.HasPrefix(path, "cmd/"); {
			path = path[:strings.LastIndex(path, "/")]
		}
		return slices.Index(layers, path)
	}
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	list.Dir = judgetest.Root(t)
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		from := paths[0]
		if layer(from) < 0 {
			t.Errorf("%s has no place in the layout", from)
		}
		for _, to := range paths[1:] {
			if strings.HasPrefix(to, "grader/") && layer(to) < layer(from) || to == "github.com/fatih/color" && layer(from) > 0 {
				t.Errorf("%s imports %s", from, to)
			}
		}
	}
}
