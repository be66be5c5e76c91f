package sandbox

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func open(t *testing.T, layers Layers, spec Spec) *Box {
	t.Helper()
	spec.Visible, spec.Space = append(spec.Visible, "/bin", "/usr", "/lib", "/lib64"), 1<<20
	box, err := New(layers).Open(spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(box.Close)
	return box
}

func shell(script string) Command {
	limits := Limits{CPU: 20 * time.Second, Wall: 20 * time.Second, Memory: 32 << 20, Output: 1 << 20}
	return Command{Args: []string{"/bin/sh", "-c", script}, Limits: limits}
}

// again runs the calling test in a process of its own, which prepare may alter.
// It reports whether this is that process.
func again(t *testing.T, prepare func(*exec.Cmd)) bool {
	if os.Getenv("AGAIN") != "" {
		return true
	}
	cmd := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "AGAIN=1")
	prepare(cmd)
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()) {
		t.Fatalf("%v\n%s", err, out)
	}
	return false
}

func TestMemoryIsMeasuredForAUserInManyGroups(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("joining groups needs root")
	}
	var groups []uint32
	for i := range uint32(2000) {
		groups = append(groups, 1_000_000+i)
	}
	join := func(cmd *exec.Cmd) {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Groups: groups}}
	}
	if !again(t, join) {
		return
	}
	box := open(t, Layers{Landlock: true, Namespaces: true}, Spec{})
	r, err := box.Run(t.Context(), shell(`x=x; for i in `+strings.Repeat("1 ", 26)+`; do x=$x$x; done`))
	if err != nil || r.Memory < 32<<20 {
		t.Errorf("got %+v, %v", r.Usage, err)
	}
}

func TestWaitingForACoreIsNotWallTime(t *testing.T) {
	if !again(t, func(*exec.Cmd) {}) {
		return
	}
	// The helper takes this thread's single core, where each of ten children waits for the other nine.
	runtime.LockOSThread()
	cores, _ := allowedCores()
	var one unix.CPUSet
	one.Set(cores.each[0])
	if err := unix.SchedSetaffinity(0, &one); err != nil {
		t.Fatal(err)
	}
	box := open(t, Layers{Landlock: true, Namespaces: true}, Spec{Children: true})
	c := shell(`for j in 0 1 2 3 4 5 6 7 8 9; do (i=0; while [ $i -lt 50000 ]; do i=$((i + 1)); done) & done; wait`)
	c.Limits.Wall = 200 * time.Millisecond
	if r, err := box.Run(t.Context(), c); err != nil || !r.Succeeded() {
		t.Errorf("got %+v, %v", r.Usage, err)
	}
	c.Args[2] = "sleep 600"
	if r, err := box.Run(t.Context(), c); err != nil || r.Exceeded != WallTime {
		t.Errorf("a sleeper got %+v, %v", r.Usage, err)
	}
}

func TestKillFromOutsideIsNotTheProgramsFault(t *testing.T) {
	box := open(t, Layers{}, Spec{})
	if r, err := box.Run(t.Context(), shell("kill -9 $$")); err != nil || r.Signal != unix.SIGKILL {
		t.Errorf("killing itself gave %+v, %v", r.Usage, err)
	}
	c := shell("echo $$; read never")
	stdin, held, _ := os.Pipe()
	said, stdout, _ := os.Pipe()
	defer held.Close()
	c.Pipes = []*os.File{stdin, stdout}
	go func() {
		line := make([]byte, 16)
		n, _ := said.Read(line)
		if pid, _ := strconv.Atoi(strings.TrimSpace(string(line[:n]))); pid > 1 {
			unix.Kill(pid, unix.SIGKILL)
		}
	}()
	if _, err := box.Run(t.Context(), c); err == nil || !strings.Contains(err.Error(), "killed from outside") {
		t.Errorf("got %v", err)
	}
}

func TestHardLimitIsNamedWhereItMayBeTheCause(t *testing.T) {
	for name, c := range map[string]struct {
		resource int
		usage    Usage
		want     string
	}{
		"overflow":    {unix.RLIMIT_STACK, Usage{Signal: unix.SIGSEGV, StackOverflow: true}, "ulimit -s"},
		"other crash": {unix.RLIMIT_STACK, Usage{Signal: unix.SIGSEGV}, ""},
		"no address":  {unix.RLIMIT_AS, Usage{ExitCode: 1}, "ulimit -v"},
		"success":     {unix.RLIMIT_AS, Usage{}, ""},
	} {
		r := run{helper: &helper{ceilings: map[int]uint64{}}, Usage: c.usage, limits: shell("").Limits}
		for resource := range ulimitFlags() {
			r.ceilings[resource] = unix.RLIM_INFINITY
		}
		r.ceilings[c.resource] = 8 << 20
		if err := r.machineFault(); (err == nil) != (c.want == "") || err != nil &&
			!strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestFailedSetUpCostsNoLayer(t *testing.T) {
	s := New(Layers{Landlock: true, Namespaces: true})
	if _, refusal := s.Probe(); refusal != nil {
		t.Skip("there are no namespaces here: ", refusal)
	}
	// The box's own /proc cannot be made where the host's is to be shown.
	if box, err := s.Open(Spec{Visible: []string{"/proc/sys"}}); err == nil {
		t.Fatalf("it opened, with %+v", box.Layers)
	}
	box, err := s.Open(Spec{})
	if err != nil || !box.Layers.Namespaces {
		t.Fatalf("the next box is %+v, %v", box, err)
	}
	box.Close()
}

func TestRecordedPaths(t *testing.T) {
	dir := t.TempDir()
	box := open(t, Layers{Landlock: true, Namespaces: true}, Spec{Visible: []string{dir}, Record: true})
	r, err := box.Run(t.Context(), shell("true <"+dir+"/missing; true >own; true </unseen"))
	strays := slices.Contains(r.Opened, "own") || slices.Contains(r.Opened, "/unseen")
	if err != nil || strays || !slices.Contains(r.Opened, dir+"/missing") {
		t.Errorf("got %q, %v", r.Opened, err)
	}
}
