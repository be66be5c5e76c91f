package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"grader/judge/judgetest"
)

// TestGuides follows each guide to the letter. A code block with a name after
// its language is written to that file. In a console block, a line after "$ "
// is run, and each other line must be in its output, where "..." is any text.
func TestGuides(t *testing.T) {
	scripts := t.TempDir()
	for _, guide := range []string{"stress", "setting"} {
		page, err := os.ReadFile(filepath.Join(judgetest.Root(t), "docs", guide+".md"))
		if err != nil {
			t.Fatal(err)
		}
		script, files := "need cpp python\n", ""
		blocks := regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```")
		for i, block := range blocks.FindAllStringSubmatch(string(page), -1) {
			if kind, name, body := block[1], block[2], block[3]; name != "" {
				script += fmt.Sprintf("cp block%d %s\n", i, name)
				files += fmt.Sprintf("-- block%d --\n%s", i, body)
			} else if kind == "console" {
				script += consoleScript(body)
			}
		}
		if !strings.Contains(script, "\nstdout ") {
			t.Fatalf("%s has no examples", guide)
		}
		if err := os.WriteFile(filepath.Join(scripts, guide+".txtar"), []byte(script+files), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, scriptParams(t, scripts))
}

func consoleScript(block string) (script string) {
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	for line := range strings.SplitSeq(strings.TrimSpace(block), "\n") {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			// Status 1 is a verdict, which the output shows.
			script += "exec sh -c " + quote(command+"; [ $? -le 1 ]") + "\n"
		} else {
			script += "stdout " + quote("^"+strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*")+"$") + "\n"
		}
	}
	return script
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	root := judgetest.Root(t)
	pages, _ := filepath.Glob(root + "/docs/*.md")
	for _, page := range append(pages, root+"/README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+\.\w+)(#[\w-]+)?\)`).FindAllSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), string(link[1]))); err != nil {
				t.Errorf("%s: %v", filepath.Base(page), err)
			}
		}
	}
}
