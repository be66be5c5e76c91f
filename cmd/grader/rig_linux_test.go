package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"grader/judge/judgetest"
)

// A rig is a folder with the grader as users build it, a static tortoise
// solution called table, a tiny case for it, and the bare spawner.
type rig struct {
	*testing.B
	dir, solutions string
}

func newRig(b *testing.B) rig {
	judgetest.Need(b, "cpp")
	root := judgetest.Root(b)
	r := rig{b, b.TempDir(), root + "/problems/tortoise/_solutions/"}
	r.shell(`CGO_ENABLED=0 go build -C "$1" -o "$PWD/grader" ./cmd/grader
		g++ -O2 -static -o table "$2"/AC__table.cpp
		gcc -O2 -static -o spawn "$1"/cmd/grader/testdata/spawn.c
		./grader gen tortoise --where 'm <= 6' >tiny.in
		./grader solve tortoise <tiny.in >tiny.ans`, root, r.solutions)
	return r
}

func (r rig) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = r.dir, append(os.Environ(), "XDG_CACHE_HOME="+judgetest.CacheDir())
	return cmd
}

func (r rig) run(args ...string) string {
	r.Helper()
	out, err := r.command(args...).CombinedOutput()
	if err != nil {
		r.Fatalf("%v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (r rig) shell(script string, args ...string) string {
	r.Helper()
	return r.run(append([]string{"bash", "-ec", script, "bash"}, args...)...)
}

func (r rig) write(name string, data []byte) {
	path := filepath.Join(r.dir, name)
	os.MkdirAll(filepath.Dir(path), 0o755)
	if err := os.WriteFile(path, data, 0o644); err != nil {
		r.Fatal(err)
	}
}

func (r rig) read(name string) []byte {
	data, err := os.ReadFile(filepath.Join(r.dir, name))
	if err != nil {
		r.Fatal(err)
	}
	return data
}

// fixedProblem writes a problem of n like tests.
func (r rig) fixedProblem(name string, n int, in, answer []byte) {
	r.write(name+"/problem.toml", []byte("time_limit = '1s'\nmemory_limit = '256MiB'\noutput_limit = '256MiB'"))
	for i := range n {
		r.write(fmt.Sprintf("%s/tests/%d.in", name, i), in)
		r.write(fmt.Sprintf("%s/tests/%d.ans", name, i), answer)
	}
}

// A way does something a number of times.
type way struct {
	name  string
	times int
	do    func()
}

func (r rig) running(name string, times int, args ...string) way {
	return way{name, times, func() { r.run(args...) }}
}

// spawning runs a program on the tiny case with a worker on each core.
func (r rig) spawning(name string, times int, program ...string) way {
	return r.running(name, times, append([]string{
		"./spawn", strconv.Itoa(runtime.NumCPU()), strconv.Itoa(times), "tiny.in",
	}, program...)...)
}

// race takes the ways in turn, once to warm up and five times to count, and
// returns the median seconds that each takes to do its thing once.
func (r rig) race(ways ...way) []float64 {
	const rounds = 5
	medians := make([]float64, len(ways))
	for r.Loop() {
		took := make([][]float64, len(ways))
		for range rounds + 1 {
			for i, w := range ways {
				start := time.Now()
				w.do()
				took[i] = append(took[i], time.Since(start).Seconds()/float64(w.times))
			}
		}
		for i := range ways {
			medians[i] = slices.Sorted(slices.Values(took[i][1:]))[rounds/2]
		}
	}
	r.ReportMetric(0, "ns/op")
	return medians
}

// rates reports runs a second, and each as a multiple of the first.
func (r rig) rates(ways ...way) {
	seconds := r.race(ways...)
	for i, w := range ways {
		if r.ReportMetric(1/seconds[i], w.name+"/s"); i > 0 {
			r.ReportMetric(seconds[0]/seconds[i], w.name+"/"+ways[0].name)
		}
	}
}

// times reports milliseconds, and each as a multiple of the first.
func (r rig) times(ways ...way) {
	seconds := r.race(ways...)
	for i, w := range ways {
		if r.ReportMetric(1000*seconds[i], w.name+"-ms"); i > 0 {
			r.ReportMetric(seconds[i]/seconds[0], w.name+"/"+ways[0].name)
		}
	}
}

// peakMiB is the most memory that a command's own process holds. Its rusage
// would count its parent and its children too.
func (r rig) peakMiB(args ...string) (peak float64) {
	cmd, out := r.command(args...), new(bytes.Buffer)
	cmd.Stdout, cmd.Stderr = out, out
	if err := cmd.Start(); err != nil {
		r.Fatal(err)
	}
	for pattern := regexp.MustCompile(`VmHWM:\s*(\d+)`); ; time.Sleep(2 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		match := pattern.FindSubmatch(status)
		if match == nil {
			break
		}
		kib, _ := strconv.Atoi(string(match[1]))
		peak = float64(kib) / 1024
	}
	if err := cmd.Wait(); err != nil {
		r.Fatalf("%s: %v\n%s", strings.Join(args, " "), err, out)
	}
	r.ReportMetric(0, "ns/op")
	return peak
}
