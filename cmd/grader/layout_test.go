package main

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"grader/judge/judgetest"
)

// packages returns, for each of the module's packages, a list that `go list` has of it.
func packages(t *testing.T, field string) map[string][]string {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "./...")
	list.Dir = judgetest.Root(t)
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	lists := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		lists[paths[0]] = paths[1:]
	}
	return lists
}

// The order is that of the table in docs/architecture.md. A package belongs to
// the entry that it lies beneath, and may import its own entry and later ones.
func TestImportsPointDown(t *testing.T) {
	page, err := os.ReadFile(judgetest.Root(t) + "/docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	var layers []string
	table, _, _ := strings.Cut(string(page), "## One check")
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z/]+)`").FindAllStringSubmatch(table, -1) {
		layers = append(layers, "grader/"+row[1])
	}
	layer := func(path string) int {
		parts := strings.Split(path, "/")
		return slices.Index(layers, strings.Join(parts[:min(3, len(parts))], "/"))
	}
	for from, imports := range packages(t, "Imports") {
		if layer(from) < 0 {
			t.Errorf("%s has no place in the layout", from)
		}
		for _, to := range imports {
			upward := strings.HasPrefix(to, "grader/") && layer(to) < layer(from)
			if upward || to == "github.com/fatih/color" && layer(from) > 0 {
				t.Errorf("%s imports %s", from, to)
			}
		}
	}
}

func TestRulesAndTransportsStayApart(t *testing.T) {
	dependencies := packages(t, "Deps")
	for _, pair := range [][2]string{
		{"grader/judge/contest", "net/http"},
		{"grader/judge/contest", "grader/judge/stress"},
		{"grader/judge/server/remote", "grader/judge/contest"},
	} {
		if all := dependencies[pair[0]]; len(all) == 0 || slices.Contains(all, pair[1]) {
			t.Errorf("%s is missing, or depends on %s", pair[0], pair[1])
		}
	}
}
