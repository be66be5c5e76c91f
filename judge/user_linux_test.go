package judge_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	"grader/judge/judgetest"
)

// TestAsOrdinaryUser repeats the sandbox's tests without root. It keeps to C,
// since other toolchains may be in root's home.
func TestAsOrdinaryUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("the other tests already run as an ordinary user")
	}
	judgetest.Need(t, "c")
	const nobody = 65534
	dir := must(os.MkdirTemp("", "grader-user-"))
	defer os.RemoveAll(dir)
	if err := os.Chmod(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	writeFiles(t, dir, map[string]string{"judge.test": string(must(os.ReadFile(must(os.Executable()))))})
	const chosen = `-test.run=^Test(Confinement|Resources|Memory)|^TestVerdicts$/./\.c$`
	tests := exec.Command(filepath.Join(dir, "judge.test"), "-test.v", chosen)
	tests.Dir, tests.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "CI=" + os.Getenv("CI")}
	tests.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	out, err := tests.CombinedOutput()
	for _, passed := range []string{
		`TestVerdicts/\w+/AC__`, `TestVerdicts/\w+/MLE__`, `TestConfinement/`, `TestResources\w+/`,
	} {
		if err != nil || !regexp.MustCompile("--- PASS: "+passed).Match(out) {
			t.Fatalf("%s did not pass: %v\n%s", passed, err, out)
		}
	}
}
