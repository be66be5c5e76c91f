package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"grader/judge/judgetest"
)

// descendants maps the ids of the processes beneath one to their names.
func descendants(pid string, found map[string]string) map[string]string {
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for _, child := range strings.Fields(string(children)) {
			name, _ := os.ReadFile("/proc/" + child + "/comm")
			found[child] = strings.TrimSpace(string(name))
			descendants(child, found)
		}
	}
	return found
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never saw that " + what)
		}
	}
}

func TestKilledGraderLeavesNothingBehind(t *testing.T) {
	judgetest.Need(t, "c")
	sum := filepath.Join(judgetest.Root(t), "judge/testdata/verdicts/sum")
	const config = `[languages.slow]
like = "c"
compile = 'cp main.c out/half; sleep $FLAGS; "$TOOL" main.c -o out/main'
flags = "%s"
[sandbox]
%s = false`
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		for _, off := range []string{"landlock", "namespaces"} {
			for victim, pause := range map[string]string{"sleep": "600", "main": "0"} {
				t.Run(fmt.Sprintf("%v without %s during %s", signal, off, victim), func(t *testing.T) {
					dir := t.TempDir()
					os.Mkdir(dir+"/tmp", 0o700)
					os.WriteFile(dir+"/judge.toml", fmt.Appendf(nil, config, pause, off), 0o600)
					os.WriteFile(dir+"/p.c", []byte("#include <unistd.h>\nint main() { sleep(600); }"), 0o600)
					grader := exec.Command("grader", "check", sum, "p.c", "--lang=slow", "--time-limit=5m",
						"--config=judge.toml")
					grader.Dir, grader.Env = dir, append(os.Environ(), "XDG_CACHE_HOME="+dir, "TMPDIR="+dir+"/tmp")
					if err := grader.Start(); err != nil {
						t.Fatal(err)
					}
					defer grader.Process.Kill()
					var family map[string]string
					eventually(t, victim+" runs", func() bool {
						family = descendants(fmt.Sprint(grader.Process.Pid), map[string]string{})
						return strings.Contains(fmt.Sprint(family), ":"+victim)
					})
					grader.Process.Signal(signal)
					if grader.Wait(); signal == syscall.SIGINT && grader.ProcessState.ExitCode() != int(interrupted) {
						t.Errorf("the grader ended with %v", grader.ProcessState)
					}
					for pid, name := range family {
						eventually(t, name+" has ended", func() bool {
							stat, err := os.ReadFile("/proc/" + pid + "/stat")
							return err != nil || strings.Contains(string(stat), ") Z ")
						})
					}
					eventually(t, "the temporary files are gone", func() bool {
						left, _ := os.ReadDir(dir + "/tmp")
						return len(left) == 0
					})
					if kept, _ := filepath.Glob(dir + "/grader/*/data/out/half"); len(kept) > 0 && victim == "sleep" {
						t.Errorf("the cache kept half a build: %v", kept)
					}
				})
			}
		}
	}
}
