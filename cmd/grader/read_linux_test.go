package main

import (
	"os"
	"os/exec"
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
