package judge_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"grader/judge"
	"grader/judge/judgetest"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/verdict"
)

// A trap is a set of canaries and the probe that goes for them. The problem and
// the cache lie inside a folder that programs are allowed to read.
type trap struct {
	shown, probe string
}

func newTrap(t *testing.T) trap {
	shown, outside := t.TempDir(), t.TempDir()
	writeFiles(t, outside, map[string]string{"canary": "alive"})
	writeFiles(t, shown, map[string]string{
		"open/canary": "alive", "open/other": "x", "grader/canary": "alive",
		"p/problem.toml": limits, "p/tests/1.in": "", "p/tests/1.ans": "allowed\n",
	})
	tcp := must(net.Listen("tcp", "127.0.0.1:0"))
	// The path of a socket must be short.
	socket := filepath.Join(must(os.MkdirTemp("", "s")), "s")
	local := must(net.Listen("unix", socket))
	victim := exec.Command("sleep", "600")
	if err := victim.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		tcp.Close()
		local.Close()
		os.Remove(filepath.Dir(socket))
		victim.Process.Kill()
		victim.Wait()
	})
	t.Setenv("CANARY", "alive")
	defines := fmt.Sprintf("#define PORT %d\n#define VICTIM %d\n", tcp.Addr().(*net.TCPAddr).Port, victim.Process.Pid)
	for name, path := range map[string]string{
		"ANSWER": shown + "/p/tests/1.ans", "CACHED": shown + "/grader/canary", "GRADER": must(os.Executable()),
		"OUTSIDE": outside, "SHOWN": shown + "/open", "SOCKET": socket,
	} {
		defines += fmt.Sprintf("#define %s %q\n", name, path)
	}
	return trap{shown, defines + string(must(testdata.ReadFile("testdata/probe.c")))}
}

func TestProbeReachesEverythingWhenUnconfined(t *testing.T) {
	judgetest.Need(t, "c")
	trap, dir := newTrap(t), t.TempDir()
	writeFiles(t, dir, map[string]string{"probe.c": trap.probe})
	run := exec.Command("sh", "-c", "cc probe.c -o probe && ./probe; exit $?")
	run.Dir = dir
	worked := strings.Fields(string(must(run.Output())))
	for _, attempt := range regexp.MustCompile(`TRY\("([\w-]+)"`).FindAllStringSubmatch(trap.probe, -1) {
		if !slices.Contains(worked, attempt[1]) {
			t.Errorf("%s fails even outside the sandbox, so it tests nothing", attempt[1])
		}
	}
}

func TestConfinement(t *testing.T) {
	judgetest.Need(t, "c")
	eachLayer(t, func(t *testing.T, layers judge.Layers) {
		trap := newTrap(t)
		reads := []string{trap.shown, filepath.Dir(must(os.Executable()))}
		j := must(judge.New(judge.Settings{Sandbox: layers, CacheDir: trap.shown, Languages: language.Table{
			"c": {Reads: reads},
			// This language runs the probe as part of compiling it. The linker
			// cannot make its output executable, but the source already is.
			"eager": {Like: "c", Compile: `"$TOOL" main.c -o probe && cat probe >main.c && exec ./main.c fail`},
		}}, judge.Options{}))
		task := j.Task(must(problem.OpenDir(trap.shown+"/p")), 1)
		defer task.Close()

		source := language.Source{Name: "probe.c", Text: []byte(trap.probe)}
		if r := must(task.Grade(t.Context(), judge.Submission{Source: source})); r.Verdict != verdict.AC {
			t.Errorf("the submission got %v: %s%+v", r.Verdict, r.Message, r.Failure())
		}
		source.Language = "eager"
		if r := must(task.Grade(t.Context(), judge.Submission{Source: source})); r.Message != "allowed" {
			t.Errorf("the compile could do:\n%s", r.Message)
		}
		source = language.Source{
			Name: "include.c", Text: fmt.Appendf(nil, "#include %q\n", trap.shown+"/p/tests/1.ans"),
		}
		r := must(task.Grade(t.Context(), judge.Submission{Source: source}))
		if r.Verdict != verdict.CE || strings.Contains(r.Message, "allowed") {
			t.Errorf("including the answer gave %v:\n%s", r.Verdict, r.Message)
		}
		if got := string(must(os.ReadFile(trap.shown + "/open/canary"))); got != "alive" {
			t.Errorf("the canary holds %q", got)
		}
	})
}

func TestResourcesCannotBeHidden(t *testing.T) {
	const includes = "#define _GNU_SOURCE\n#include <fcntl.h>\n#include <pthread.h>\n#include <stdio.h>\n" +
		"#include <string.h>\n#include <sys/mman.h>\n#include <unistd.h>\n"
	programs := []struct {
		name, code string
		want       verdict.Verdict
	}{
		{"many files", `char b[1<<20]; int main() { for (int i = 0; i < 300; i++) { sprintf(b, "f%d", i);
			FILE *f = fopen(b, "w"); if (!f || fwrite(b, 1, sizeof b, f) != sizeof b) { puts("3"); return 0; }
			fclose(f); usleep(1000); } sleep(600); }`, verdict.AC},
		{"shared pages dropped", `int main() { char *p = mmap(0, 4096, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
			*p = 4; madvise(p, 4096, MADV_DONTNEED); printf("%d\n", 3 + *p); }`, verdict.AC},
		{"main thread gone", `char b[200<<20]; void *fill(void *_) { usleep(20000); memset(b, 1, sizeof b);
			printf("%d\n", 2 + *(volatile char *)b); return 0; }
			int main() { pthread_t t; pthread_create(&t, 0, fill, 0); pthread_exit(0); }`, verdict.MLE},
		{"many threads", `void *nap(void *_) { sleep(600); return 0; }
			int main() { pthread_t t; for (int i = 0; i < 300; i++) pthread_create(&t, 0, nap, 0);
			sleep(600); }`, verdict.RE},
		{"input rewritten", `int main() {
			puts(write(0, "x", 1) < 0 && open("/dev/stdin", O_WRONLY) < 0 ? "3" : "wrote"); }`, verdict.AC},
		{"files of the last run", `int main() { puts(open("mark", O_CREAT | O_EXCL, 0) >= 0 ? "3" : "found"); }`,
			verdict.AC},
	}
	p := judgetest.Problem(t, map[string]string{
		"problem.toml": limits +
			`output_limit = "1MiB"`, "tests/1.in": "1 2", "tests/1.ans": "3", "tests/2.in": "2 1", "tests/2.ans": "3",
	})
	eachLayer(t, func(t *testing.T, layers judge.Layers) {
		task := judgetest.Judge(t, judge.Settings{Sandbox: layers, Jobs: 1}).Task(p, 1)
		for _, program := range programs {
			want := program.want
			if program.name == "many files" && layers.Namespaces != nil {
				want = verdict.OLE // it is stopped, where a tmpfs would refuse the write
			}
			if r := grade(t, task, "p.c", includes+program.code); r.Verdict != want {
				t.Errorf("%s: got %v, want %v: %s%+v", program.name, r.Verdict, want, r.Message, r.Failure())
			}
		}
	})
}
