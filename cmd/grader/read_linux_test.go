package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"grader/judge/judgetest"
	"grader/judge/text"
)

func TestFirstInterruptEndsARead(t *testing.T) {
	for _, command := range []string{"solve tortoise", "validate tortoise -", "check tortoise -"} {
		cmd := exec.CommandContext(t.Context(), "grader", strings.Fields(command)...)
		cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+judgetest.CacheDir())
		stdin, _ := cmd.StdinPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		// This is more than a pipe holds, so it returns once the command is reading.
		if _, err := stdin.Write(make([]byte, 2*text.MiB)); err != nil {
			t.Fatal(command, err)
		}
		cmd.Process.Signal(os.Interrupt)
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != int(interrupted) {
			t.Errorf("%s: %v", command, err)
		}
	}
}

func TestReadingStopsAtTheLimit(t *testing.T) {
	const limit = 8 * text.MiB
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := readWithin("/dev/zero", limit)
	runtime.ReadMemStats(&after)
	if used := text.Size(after.TotalAlloc - before.TotalAlloc); err == nil || used > 2*limit {
		t.Errorf("an endless file gave %v after %v", err, used)
	}
	file, content := filepath.Join(t.TempDir(), "in"), []byte("12345")
	if err := os.WriteFile(file, content, 0o666); err != nil {
		t.Fatal(err)
	}
	if got, err := readWithin(file, 5); !bytes.Equal(got, content) {
		t.Errorf("a file of just the limit gave %q, %v", got, err)
	}
	if _, err := readWithin(file, 4); err == nil {
		t.Error("a file past the limit was read")
	}
}
