package judge_test

import (
	"fmt"
	"io/fs"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"grader/judge"
	"grader/judge/judgetest"
	"grader/judge/problem"
	"grader/judge/text"
	"grader/judge/verdict"
)

func sumTask(t *testing.T, s judge.Settings) *judge.Task {
	p := must(problem.Load("sum", "sum", must(fs.Sub(testdata, "testdata/verdicts/sum"))))
	return judgetest.Judge(t, s).Task(p, 1)
}

// The programs' names are model-labelled.
func TestVerdicts(t *testing.T) {
	programs := must(fs.Sub(testdata, "testdata/verdicts/programs"))
	eachLayer(t, func(t *testing.T, layers judge.Layers) {
		task := sumTask(t, judge.Settings{Sandbox: layers})
		for _, entry := range must(fs.ReadDir(programs, ".")) {
			t.Run(entry.Name(), func(t *testing.T) {
				t.Parallel()
				source := judgetest.Source(t, programs, entry.Name())
				if layers.Landlock != nil {
					source.Text = append(source.Text, '\n') // so that it is compiled under each layer
				}
				r := must(task.Grade(t.Context(), judge.Submission{Source: source}))
				if label, _ := problem.ParseLabel(entry.Name()); !label.Met(r) {
					t.Errorf("got %v: %s%+v", r.Verdict, r.Message, r.Failure())
				}
			})
		}
	})
}

func TestMemoryIsTheProgramsOwn(t *testing.T) {
	judgetest.Need(t, "c")
	if _, err := exec.LookPath("/usr/bin/time"); err != nil {
		judgetest.Missing(t, "GNU time")
	}
	const code = "#include <stdio.h>\nint main() { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", a + b); }"
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"p.c": code})
	timed := exec.Command("sh", "-c", "cc -O2 p.c -o p && echo 1 2 | /usr/bin/time -f %M ./p 2>&1 >/dev/null")
	timed.Dir = dir
	want := text.Size(must(strconv.Atoi(strings.TrimSpace(string(must(timed.Output())))))) * text.KiB

	held := make([]byte, 300*text.MiB)
	for i := 0; i < len(held); i += 4096 {
		held[i] = 1
	}
	for _, c := range grade(t, sumTask(t, judge.Settings{}), "p.c", code).Cases {
		if c.Memory < 64*text.KiB || max(c.Memory-want, want-c.Memory) > 2*text.MiB {
			t.Errorf("memory is %v, and by GNU time %v", c.Memory, want)
		}
	}
	runtime.KeepAlive(held)
}

func TestNotesExplain(t *testing.T) {
	task := sumTask(t, judge.Settings{})
	for _, c := range []struct {
		name, code string
		want       verdict.Verdict
		note       string
	}{
		{"null.c", "int main() { *(volatile int *)8 = 1; }", verdict.RE, "SIGSEGV (invalid memory access)"},
		{"frame.c", "int main() { volatile char a[1 << 30]; a[0] = 1; return a[0]; }", verdict.RE, "stack overflow"},
		{"trap.c", "#include <signal.h>\nint main() { raise(SIGBUS); }", verdict.RE, "SIGBUS"},
		{"stop.c", "#include <signal.h>\nint main() { raise(SIGSTOP); return 4; }", verdict.RE, "exit status 4"},
		{"at.cpp", "#include <vector>\nint main() { return std::vector<int>().at(1); }", verdict.RE,
			"std::out_of_range"},
		{"stray.c", "#include <stdio.h>\nint main() { freopen(\"a.out\", \"w\", stdout); puts(\"3\"); }", verdict.WA,
			`"a.out": is there a stray freopen?`},
		{"key.py", "def f():\n    {}[1]\nf()", verdict.RE, "KeyError: 1 (key.py:2)"},
		{"key.pypy", "def f():\n    {}[1]\nf()", verdict.RE, "KeyError: 1 (key.pypy:2)"},
		{"A.java", "class A { public static void main(String[] a) {\nInteger.parseInt(\"x\"); } }", verdict.RE,
			`NumberFormatException: For input string: "x" (A.java:2)`},
		{"nil.go", "package main\nfunc main() { var m map[int]int\nm[1] = 1 }", verdict.RE,
			"assignment to entry in nil map (nil.go:3)"},
		{"null.js", "\nnull.x", verdict.RE, "(null.js:2)"},
		{"heap.js", "const a = []; for (let i = 0; i < 1e7; i++) a.push({i}, {i});", verdict.MLE, ""},
		{"div.pas", "var a, b: longint; begin read(a, b); writeln(a div (b - 2)) end.", verdict.RE,
			"Runtime error 200"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := grade(t, task, c.name, c.code)
			if r.Verdict != c.want || !strings.Contains(r.Failure().Reason.String(), c.note) {
				t.Errorf("got %v %s%+v, want %v with %q", r.Verdict, r.Message, r.Failure(), c.want, c.note)
			}
		})
	}
}

func TestSourcesAsPeopleWriteThem(t *testing.T) {
	const gbk = "\xc7\xf3\xba\xcd"
	const javaSum = "java.util.Scanner s = new java.util.Scanner(System.in); System.out.println(s.nextLong() + " +
		"s.nextLong());"
	task := sumTask(t, judge.Settings{})
	for name, code := range map[string]string{
		"gbk.py":    "# " + gbk + "\nprint(sum(map(int, input().split())))",
		"coding.py": "# coding: gbk\nassert len('" + gbk + "') == 2\nprint(sum(map(int, input().split())))",
		"utf16.py": "\xff\xfe" + strings.Join(strings.Split("print(sum(map(int, input().split())))", ""), "\x00") +
			"\x00",
		"limit.py": "import resource\nresource.setrlimit(resource.RLIMIT_STACK, " +
			"(resource.getrlimit(resource.RLIMIT_STACK)[1],) * 2)\nprint(sum(map(int, input().split())))\nexit()",
		"gbk.java": "// " + gbk + " public class No {\npackage a.b;\n" +
			"public class Yes { static class In { public static void main(String[] a) { " + javaSum + " } } }",
		"deep.java": "public class Main { static int f(int n) { return n == 0 ? 0 : 1 + f(n - 1); } public " +
			"static void main(String[] a) throws Exception { f(300000); " +
			"java.nio.file.Files.readAllBytes(java.nio.file.Path.of(\"/dev/null\")); " + javaSum + " } }",
		"gbk.rs": "// " + gbk + "\nfn main() { println!(\"{}\", " +
			"std::io::read_to_string(std::io::stdin()).unwrap().split_whitespace().map(|w| " +
			"w.parse::<i64>().unwrap()).sum::<i64>()); }",
		"old.cpp": "#include <bits/stdc++.h>\nusing namespace std;\nchar s[30]; long long size;\n" +
			"int main() { cin >> s + 1 >> size; cout << atoll(s + 1) + size; }",
		"new.cpp": "#include <bits/stdc++.h>\n" +
			"int main() { std::array<long long, 2> v; std::cin >> v[0] >> v[1]; std::ranges::sort(v); std::cout << " +
			"v[0] + v[1]; }",
		"macro.cpp": "#define NDEBUG\n#include <bits/stdc++.h>\n" +
			"int main() { long long a, b; assert(false); std::cin >> a >> b; std::cout << a + b; }",
		"guard.c": "#include <stdio.h>\nint main() {\n#ifndef ONLINE_JUDGE\nreturn 1;\n#endif\n" +
			"long a, b; fscanf(fopen(\"/dev/stdin\", \"r\"), \"%ld %ld\", &a, &b); fputs(\"x\", " +
			"fopen(\"/dev/stderr\", \"w\")); fprintf(fopen(\"/dev/stdout\", \"w\"), \"%ld\", a + b); }",
		"literal.java": "class Main { public static void main(String[] a) { if (\"" + gbk +
			"\".equals(\"\\u6c42\\u548c\")) { " + javaSum + " } } }",
		"literal.py": "assert '" + gbk + "' == '\\u6c42\\u548c'\nprint(sum(map(int, input().split())))",
		"trail.c": "#include <stdio.h>\nint main() { long a, b; // \xd5\x5c\nscanf(\"%ld %ld\", &a, &b);\n" +
			"printf(\"%ld\", a + b); }",
		"long.py": "assert int('1' * 5000) == " + strings.Repeat("1", 5000) +
			"\nprint(sum(map(int, input().split())))",
		"SUM.PAS": "var a, b: int64; begin read(a, b); writeln(a + b) end.",
		"deep.js": "const f = n => n && 1 + f(n - 1); f(200000); " +
			"require('readline').createInterface(process.stdin).on('line', l => console.log(l.split(' ').reduce((a, " +
			"b) => +a + +b)))",
		"package.go": "package main\nimport (\"fmt\"; _ \"container/ring\")\n" +
			"func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if r := grade(t, task, name, code); r.Verdict != verdict.AC {
				t.Errorf("got %v: %s%+v", r.Verdict, r.Message, r.Failure())
			}
		})
	}
}

func TestJavaHeapLeavesRoomForTheRest(t *testing.T) {
	p := judgetest.Problem(t, map[string]string{
		"problem.toml": "time_limit = '20s'\nmemory_limit = '256MiB'", "tests/1.in": "", "tests/1.ans": "",
	})
	task := judgetest.Judge(t, judge.Settings{}).Task(p, 1)
	const class = `class Main { static int[][] kept = new int[200001][]; static long sum;
		static void visit(int depth) {
			if (depth == 400000) return;
			for (int i = 0; i < 4; i++) kept[(depth * 7 + i * 25013) %% 200001] = new int[40];
			visit(depth + 1);
			sum += depth;
		}
		public static void main(String[] args) { %s } }`
	for body, want := range map[string]verdict.Verdict{
		"visit(0); visit(0); visit(0);":  verdict.AC,
		"kept[0] = new int[50_500_000];": verdict.AC,
		"kept[0] = new int[64 << 20];":   verdict.MLE,
	} {
		if r := grade(t, task, "Main.java", fmt.Sprintf(class, body)); r.Verdict != want {
			t.Errorf("%s gave %v: %s%+v", body, r.Verdict, r.Message, r.Failure())
		}
	}
}

// The solution waits for longer than its wall limit, for an interactor that is at work.
func TestInteractorsTimeIsNotTheSolutions(t *testing.T) {
	judgetest.Need(t, "c")
	task := judgetest.Task(t, map[string]string{
		"problem.toml": "time_limit = '100ms'\nmemory_limit = '64MiB'\n[interactor]\nprogram = 'slow.c'",
		"slow.c": "#include <stdio.h>\n#include <time.h>\n" +
			"int main() { while (clock() < 1500000) {} puts(\"1\"); }",
		"tests/1.in": "",
	})
	if r := grade(t, task, "p.c", "#include <stdio.h>\nint main() { getchar(); }"); r.Verdict != verdict.AC {
		t.Errorf("got %v: %+v", r.Verdict, r.Failure())
	}
}

func TestPrecompiledHeaderDeclaresNothingUnasked(t *testing.T) {
	code := "// #include <bits/stdc++.h>\nint main() { std::cout << 3; }"
	if r := grade(t, sumTask(t, judge.Settings{}), "p.cpp", code); r.Verdict != verdict.CE {
		t.Errorf("got %v, want CE", r.Verdict)
	}
}
