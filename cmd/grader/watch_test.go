package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"grader/judge/judgetest"
)

func TestWatchJudgesEachSave(t *testing.T) {
	judgetest.Need(t, "python")
	file := filepath.Join(t.TempDir(), "p.py")
	// As editors do, by renaming.
	save := func(code string) {
		if err := os.WriteFile(file+"~", []byte(code), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Rename(file+"~", file); err != nil {
			t.Fatal(err)
		}
	}
	save("print(0)")
	grader := exec.CommandContext(t.Context(), "grader", "check",
		filepath.Join(judgetest.Root(t), "judge/testdata/verdicts/sum"), file, "--watch", "--json")
	grader.Env = append(os.Environ(), "XDG_CACHE_HOME="+judgetest.CacheDir())
	out, err := grader.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := grader.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { grader.Wait() })
	lines := bufio.NewScanner(out)
	for _, step := range [][2]string{{"WA", "("}, {"CE", "print(sum(map(int, input().split())))"}, {"AC", ""}} {
		if lines.Scan(); !strings.Contains(lines.Text(), `.py","verdict":"`+step[0]) {
			t.Fatalf("got %s, want %s", lines.Text(), step[0])
		}
		save(step[1])
	}
}
