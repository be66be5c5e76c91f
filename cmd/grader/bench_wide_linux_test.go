package main

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"grader/judge/judgetest"
	"grader/judge/language"
)

// These benchmarks each give a floor first: what the same job takes with no grader at all.

// BenchmarkLanguages judges a one-line program on 20 tests: with an empty
// cache, after an edit, and unchanged. The floor compiles it in the usual way
// and spawns it 20 times.
func BenchmarkLanguages(b *testing.B) {
	const tests = 20
	table, _ := language.NewTable(nil)
	for _, l := range []struct{ id, file, comment, compile, run string }{
		{"c", "a.c", "//", "gcc -O2 a.c", "./a.out"},
		{"cpp", "a.cpp", "//", "g++ -O2 a.cpp", "./a.out"},
		{"go", "a.go", "//", "go build a.go", "./a"},
		{"java", "Main.java", "//", "javac Main.java", "$(which java) Main"},
		{"javascript", "a.js", "//", "true", "$(node -p process.execPath) a.js"},
		{"pascal", "a.pas", "//", "fpc -O2 a.pas", "./a"},
		{"pypy", "a.pypy", "#", "true", "$(which pypy3) a.pypy"},
		{"python", "a.py", "#", "true", "$(python3 -c 'import sys; print(sys.executable)') a.py"},
		{"rust", "a.rs", "//", "rustc -O a.rs", "./a"},
	} {
		b.Run(l.id, func(b *testing.B) {
			judgetest.Need(b, l.id)
			r := newRig(b)
			r.fixedProblem("hello", tests, nil, []byte("hello"))
			r.write(l.file, []byte(table[l.id].Hello))
			floor := fmt.Sprintf("%s; ./spawn %d %d tiny.in %s", l.compile, runtime.NumCPU(), tests,
				r.shell("echo "+l.run))
			first := way{
				"first", 1, func() { r.shell(`XDG_CACHE_HOME=$(mktemp -d -p "$PWD") ./grader check hello ` + l.file) },
			}
			r.times(r.running("floor", 1, "sh", "-ec", floor), r.edited("edited", "hello", l.file, l.comment),
				r.running("unchanged", 1, "./grader", "check", "hello", l.file), first)
		})
	}
}

func BenchmarkChecker(b *testing.B) {
	const tests = 1000
	r := newRig(b)
	r.fixedProblem("many", tests, r.read("tiny.in"), r.read("tiny.ans"))
	r.write("many/check.c", []byte(`#include <stdio.h>
		int main(int c, char **v) { int a, b; fscanf(fopen(v[2], "r"), "%d", &a);
		fscanf(fopen(v[3], "r"), "%d", &b); return a != b; }`))
	r.shell(`printf '\n[checker]\nprogram = "check.c"' >>many/problem.toml; gcc -O2 -static -o check many/check.c`)
	runs, checks := r.spawning("", tests, "./table"), r.spawning("", tests, "./check", "tiny.in", "tiny.ans",
		"tiny.ans")
	r.times(way{
		"floor", 1, func() { runs.do(); checks.do() },
	}, r.running("check", 1, "./grader", "check", "many", "table"))
}

// BenchmarkBruteForce stresses against a reference in Python, with the input described or from a generator program.
func BenchmarkBruteForce(b *testing.B) {
	const cases = 200
	judgetest.Need(b, "python")
	r := newRig(b)
	r.write("fast.c", []byte("#include <stdio.h>\n"+
		"int main() { int n, a, s = 0; scanf(\"%d\", &n); while (n--) scanf(\"%d\", &a), s += a; printf(\"%d\", s); }"))
	r.write("brute.py", []byte("input()\nprint(sum(map(int, input().split())))"))
	r.write("gen.py", []byte("import random, sys\nrandom.seed(sys.argv[1])\nprint(3)\n"+
		"print(*random.sample(range(100), 3))"))
	python := strings.TrimSpace(r.run("python3", "-c", "import sys; print(sys.executable)"))
	stress := []string{"./grader", "stress", "fast.c", "--ref", "brute.py", "--cases"}
	r.rates(r.spawning("bare", cases, python, "brute.py"),
		r.running("described", 10*cases, append(stress, fmt.Sprint(10*cases), "--input", "n; a[n]", "--where",
			"1 <= n <= 8", "--where", "0 <= a <= 99")...),
		r.running("generated", cases, append(stress, fmt.Sprint(cases), "--gen", "gen.py")...))
}

// BenchmarkShrink starts from a case of 10^5 values, of which the bug needs two, or needs them all.
func BenchmarkShrink(b *testing.B) {
	r := newRig(b)
	r.write("gen.c", []byte("#include <stdio.h>\n"+
		"int main() { puts(\"100000\"); for (int i = 0; i < 100000; i++) printf(\"%d \", i * 7919 % 1000003); }"))
	const program = "#include <stdio.h>\n" +
		"int main() { int n, a, odd = 0; scanf(\"%%d\", &n); for (int i = n; i--;) scanf(\"%%d\", &a), odd += a == " +
		"7919 || a == 336257; printf(\"%%d\", %s); }"
	r.write("right.c", fmt.Appendf(nil, program, "0"))
	r.write("two.c", fmt.Appendf(nil, program, "odd > 1"))
	r.write("all.c", fmt.Appendf(nil, program, "n > 99999"))
	shrink := func(name string) way {
		return way{name, 1, func() {
			cmd := r.command("./grader", "stress", name+".c", "--ref", "right.c", "--gen", "gen.c", "--input",
				"n; a[n]", "--where", "1 <= n <= 10^5", "--where", "0 <= a <= 2*10^6")
			if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 1 {
				b.Fatalf("%s", out)
			}
			saved, _ := os.ReadFile(r.dir + "/" + name + ".fail.in")
			b.ReportMetric(float64(len(bytes.Fields(saved))), name+"-tokens")
		}}
	}
	r.times(shrink("two"), shrink("all"))
}

// BenchmarkCommands times those that judge nothing, against an empty Go program.
func BenchmarkCommands(b *testing.B) {
	const times = 20
	r := newRig(b)
	r.write("empty.go", []byte("package main\nfunc main() {}"))
	r.run("go", "build", "empty.go")
	each := func(name string, args ...string) way {
		return r.running(name, times, append([]string{"./spawn", "1", fmt.Sprint(times), "tiny.in"}, args...)...)
	}
	ways := []way{each("empty", "./empty")}
	for _, args := range [][]string{
		{"list"}, {"show", "tortoise"}, {"gen", "tortoise"}, {"solve", "tortoise"}, {"validate", "tortoise", "tiny.in"},
	} {
		ways = append(ways, each(args[0], append([]string{"./grader"}, args...)...))
	}
	r.times(ways...)
}
