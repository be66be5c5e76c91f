package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"grader/judge/judgetest"
	"grader/judge/problem"
	"grader/reference"
)

// eachBuiltIn measures every built-in problem, with its right C++ solution in
// the rig as task.cpp and, compiled, as task.
func eachBuiltIn(b *testing.B, measure func(r rig, name string)) {
	shared := newRig(b)
	for _, entry := range problem.Catalogue() {
		b.Run(entry.Name, func(b *testing.B) {
			r := shared
			r.B = b
			// Of several the last is taken, which for tortoise is the faster.
			r.shell(`for file in "$1"/_solutions/AC__*.cpp; do cp "$file" task.cpp; done
				g++ -O2 -static -o task task.cpp`, filepath.Join(judgetest.Root(b), "problems", entry.Name))
			measure(r, entry.Name)
		})
	}
}

// coldCheck judges with an empty cache, and returns the JSON report.
func (r rig) coldCheck(args ...string) []byte {
	cmd := r.command(append([]string{"./grader", "check", "--json"}, args...)...)
	cmd.Env = append(cmd.Env, "XDG_CACHE_HOME="+r.TempDir())
	report, err := cmd.Output()
	if err != nil {
		r.Fatalf("check %v: %v\n%s", args, err, report)
	}
	return report
}

// BenchmarkCatalogueCheck times a check with everything cached, and with only the precompiled header.
//
// The time outside the compiler and the submission comes from a cold check of a
// ready executable, less its runs. That uses one job, so that none of the
// grader's own work hides behind a run. Runs are reported in whole milliseconds.
func BenchmarkCatalogueCheck(b *testing.B) {
	eachBuiltIn(b, func(r rig, name string) {
		var outside []float64
		seconds := r.race(
			r.running("cached", 1, "./grader", "check", name, "task.cpp"),
			r.edited("cold", name, "task.cpp", "//"),
			way{"outside", 1, func() {
				start := time.Now()
				report := r.coldCheck(name, "jury", "--jobs", "1")
				ms := 1000 * time.Since(start).Seconds()
				var result struct {
					Cases []struct {
						Wall float64 `json:"wall_ms"`
					}
				}
				if err := json.Unmarshal(report, &result); err != nil {
					r.Fatal(err)
				}
				for _, c := range result.Cases {
					ms -= c.Wall
				}
				outside = append(outside, ms)
			}})
		slices.Sort(outside)
		r.ReportMetric(1000*seconds[0], "cached-ms")
		r.ReportMetric(1000*seconds[1], "cold-ms")
		r.ReportMetric(outside[len(outside)/2], "outside-ms")
	})
}

// BenchmarkCatalogueReference times the answers to a whole test set, from input
// text to output text. The reference runs in the grader's process, while the
// C++ solution has to be started for each test: "start" is what that costs a
// program that does nothing.
func BenchmarkCatalogueReference(b *testing.B) {
	eachBuiltIn(b, func(r rig, name string) {
		r.shell(`./grader gen "$1" --out "$1"; echo 'int main() {}' | g++ -O2 -static -o nothing -x c++ -`, name)
		files, _ := filepath.Glob(filepath.Join(r.dir, name, "*.in"))
		var inputs [][]byte
		for _, file := range files {
			inputs = append(inputs, r.read(filepath.Join(name, filepath.Base(file))))
		}
		native := func(label, program string) way {
			return way{label, 1, func() {
				for _, file := range files {
					in, err := os.Open(file)
					if err != nil {
						r.Fatal(err)
					}
					cmd := exec.Command(filepath.Join(r.dir, program))
					cmd.Stdin = in
					if err := errors.Join(cmd.Run(), in.Close()); err != nil {
						r.Fatal(err)
					}
				}
			}}
		}
		solve := reference.Lookup(name)
		r.times(native("cpp", "jury"), native("start", "nothing"), way{"reference", 1, func() {
			for _, in := range inputs {
				solve(in)
			}
		}})
	})
}
