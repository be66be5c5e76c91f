package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"grader/judge/judgetest"
)

var goJudge = flag.String("go-judge", "", "the `URL` of a running go-judge to measure beside")

func BenchmarkTinyTests(b *testing.B) {
	const tests = 2000
	r := newRig(b)
	r.fixedProblem("many", tests, r.read("tiny.in"), r.read("tiny.ans"))
	ways := []way{r.spawning("bare", tests, "./table"), r.running("check", tests, "./grader", "check", "many", "table")}
	if bwrap, err := exec.LookPath("bwrap"); err == nil {
		ways = append(ways, r.spawning("bubblewrap", tests/5, bwrap, "--unshare-all", "--ro-bind", "table", "/table",
			"--proc", "/proc", "--dev", "/dev", "/table"))
	}
	if *goJudge != "" {
		ways = append(ways, r.throughGoJudge(tests/4))
	}
	r.rates(ways...)
}

// throughGoJudge uploads the program once, and then has it run by a worker for each core.
func (r rig) throughGoJudge(times int) way {
	const upload = `curl -sf -F file=@table "$1/file"`
	in, _ := json.Marshal(string(r.read("tiny.in")))
	request := fmt.Sprintf(`{"cmd": [{"args": ["table"], "copyIn": {"table": {"fileId": %s}},
		"files": [{"content": %s}, {"name": "stdout", "max": 4096}, {"name": "stderr", "max": 4096}],
		"cpuLimit": 1000000000, "memoryLimit": 268435456, "procLimit": 50}]}`, r.shell(upload, *goJudge), in)
	once := func() error {
		reply, err := http.Post(*goJudge+"/run", "application/json", strings.NewReader(request))
		if err != nil {
			return err
		}
		defer reply.Body.Close()
		var results []struct{ Status string }
		if err := json.NewDecoder(reply.Body).Decode(&results); err != nil || results[0].Status != "Accepted" {
			return fmt.Errorf("go-judge said %v: %v", results, err)
		}
		return nil
	}
	return way{"go-judge", times, func() {
		var runs errgroup.Group
		runs.SetLimit(runtime.NumCPU())
		for range times {
			runs.Go(once)
		}
		if err := runs.Wait(); err != nil {
			r.Fatal(err)
		}
	}}
}

// edited judges a file that has just been changed.
func (r rig) edited(name, problem, file, comment string) way {
	source := r.read(file)
	return way{name, 1, func() {
		r.write(file, fmt.Appendln(source, "\n"+comment, time.Now().UnixNano()))
		r.run("./grader", "check", problem, file)
	}}
}

func BenchmarkEditToVerdict(b *testing.B) {
	for _, solution := range []string{"table", "memo"} {
		b.Run(solution, func(b *testing.B) {
			r := newRig(b)
			r.run("cp", r.solutions+"AC__"+solution+".cpp", "edited.cpp")
			r.times(r.running("g++", 1, "g++", "-O2", "edited.cpp"), r.edited("check", "tortoise", "edited.cpp", "//"))
			start := time.Now()
			r.coldCheck("tortoise", "edited.cpp")
			b.ReportMetric(1000*time.Since(start).Seconds(), "first-ms")
		})
	}
}

func BenchmarkMemoryWithGiBOfTests(b *testing.B) {
	r := newRig(b)
	data := bytes.Repeat([]byte("1234567\n"), 64<<20/8)
	r.fixedProblem("large", 8, data, data)
	r.write("cat.c", []byte("#include <unistd.h>\n"+
		"char b[1 << 16]; int main() { for (long n; (n = read(0, b, sizeof b)) > 0;) write(1, b, n); }"))
	r.times(r.running("cmp", 1, "bash", "-c", "for t in large/tests/*.in; do cmp $t ${t%.in}.ans; done"),
		r.running("check", 1, "./grader", "check", "large", "cat.c"))
	b.ReportMetric(r.peakMiB("./grader", "check", "large", "cat.c"), "grader-MiB")
}

func (r rig) stressing(cases int, file string) way {
	return r.running("stress", cases, "./grader", "stress", "tortoise", file, "--where", "m <= 6", "--cases",
		fmt.Sprint(cases))
}

// shellLoop is the usual way, at its best: the generator, the reference and the solution are all native.
func (r rig) shellLoop(times int, program string) way {
	const loop = `for ((i = 0; i < $1; i++)); do
		./grader gen tortoise --seed $i --where 'm <= 6' >in; ./table <in >answer; $2 <in >out; diff out answer
	done`
	return way{"shell", times, func() { r.shell(loop, fmt.Sprint(times), program) }}
}

func BenchmarkStress(b *testing.B) {
	b.Run("cpp", func(b *testing.B) {
		r := newRig(b)
		r.rates(r.spawning("bare", 3000, "./table"), r.stressing(10_000, r.solutions+"AC__table.cpp"),
			r.shellLoop(100, "./table"))
	})
	b.Run("python", func(b *testing.B) {
		judgetest.Need(b, "python")
		r, script := newRig(b), judgetest.Root(b)+"/judge/testdata/small_cases_only.py"
		python := strings.TrimSpace(r.run("python3", "-c", "import sys; print(sys.executable)"))
		r.rates(r.spawning("bare", 100, python, script), r.stressing(3000, script), r.shellLoop(30, python+" "+script))
	})
}

func BenchmarkMemoryOverAMillionCases(b *testing.B) {
	r := newRig(b)
	for b.Loop() {
		for _, cases := range []string{"100000", "1000000"} {
			b.ReportMetric(r.peakMiB("./grader", "stress", "tortoise", "table", "--where", "m <= 6", "--cases", cases),
				cases+"-cases-MiB")
		}
	}
}

// BenchmarkSteadyTiming counts right verdicts in 100 runs with every job busy.
// The program does a fixed amount of work, measured beforehand on an idle machine.
func BenchmarkSteadyTiming(b *testing.B) {
	r := newRig(b)
	const work = "#include <stdio.h>\n" +
		"int main() { unsigned long n, x = 1; scanf(\"%lu\", &n); while (n--) x = x * x + n; return x == 42; }"
	r.write("work.c", []byte(work))
	r.write("steps", []byte("200000000"))
	r.run("gcc", "-O2", "-o", "work", "work.c")
	perSecond := 200e6 / r.race(r.running("work", 1, "sh", "-c", "./work <steps"))[0]
	const limit = 0.5
	for verdict, share := range map[string]float64{"AC": 0.8, "TLE": 1.25} {
		r.fixedProblem(verdict, 100, fmt.Appendf(nil, "%.0f", perSecond*limit*share), nil)
		out, _ := r.command("./grader", "check", verdict, "work.c", "--all", "--json",
			fmt.Sprintf("--time-limit=%vs", limit)).Output()
		b.ReportMetric(float64(bytes.Count(out, []byte(`"verdict":"`+verdict+`","cpu_ms"`))),
			fmt.Sprintf("%s-at-%v", verdict, share))
	}
}
