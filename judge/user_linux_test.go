package judge_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// TestAsOrdinaryUser repeats the sandbox's tests without root. A toolchain in
// root's home is out of that user's reach, and its tests skip.
func TestAsOrdinaryUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("the other tests already run as an ordinary user")
	}
	const nobody = 65534
	dir := must(os.MkdirTemp("", "grader-user-"))
	defer os.RemoveAll(dir)
	if err := os.Chmod(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	writeFiles(t, dir, map[string]string{"judge.test": string(must(os.ReadFile(must(os.Executable()))))})
	tests := exec.Command(filepath.Join(dir, "judge.test"), "-test.v", "-test.run=^Test(Verdicts|Confinement|Resources|Memory)")
	tests.Dir, tests.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}
	tests.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	out, err := tests.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "--- PASS: TestVerdicts") {
		t.Fatalf("%v\n%s", err, out)
	}
}
