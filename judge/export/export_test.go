package export_test

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"grader/judge"
	"grader/judge/cache"
	"grader/judge/evaluate"
	"grader/judge/export"
	"grader/judge/judgetest"
	"grader/judge/problem"
	"grader/judge/problem/importer"
	"grader/judge/run"
	"grader/judge/verdict"
)

var thorough = flag.Bool("thorough", false, "judge every solution of the built-in problems before and after export")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newTask takes one core, since the built-in problems are tried side by side.
func newTask(t *testing.T, p *problem.Problem) *judge.Task {
	task := judgetest.Judge(t, judge.Settings{Jobs: 1}).Task(p, 1)
	t.Cleanup(task.Close)
	return task
}

// roundTrip exports a problem and opens it again.
func roundTrip(t *testing.T, task *judge.Task, format export.Format) *judge.Task {
	t.Helper()
	dir := t.TempDir()
	_, err := export.Export(t.Context(), task, format, func(name string, data problem.Data) error {
		file := filepath.Join(dir, name)
		contents := must(data.Read(problem.MaxInput))
		return errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, contents, 0o666))
	})
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := importer.Open(t.Context(), dir, cache.Cache{})
	if err != nil {
		t.Fatal(err)
	}
	return newTask(t, pkg.Problem)
}

// substance is what decides a score: the limits, the tests, and for each subtask that has points, its rule and tests.
func substance(t *testing.T, task *judge.Task) (lines []string) {
	p, r := task.Problem, run.NewRunner()
	defer r.Close()
	var all []string
	members := make([][]string, len(p.Subtasks))
	for _, test := range must(task.Tests(t.Context())) {
		in, answer, err := task.Read(t.Context(), r, test, problem.MaxInput)
		if err != nil {
			t.Fatal(err)
		}
		key := cache.Key(string(in), string(answer))
		all = append(all, key)
		for _, i := range test.Subtasks {
			members[i] = append(members[i], key)
		}
	}
	digest := func(keys []string) string { return cache.Key(slices.Compact(slices.Sorted(slices.Values(keys)))...) }
	for i, s := range p.Subtasks {
		if s.Score > 0 {
			lines = append(lines, fmt.Sprint(s.Score, s.Scoring == problem.Each, len(s.Needs), digest(members[i])))
		}
	}
	return append(lines, fmt.Sprint(p.TimeLimit, p.MemoryLimit, p.OutputLimit, p.PyPy, digest(all)))
}

// The same tests, limits and subtasks, compared in the same way, give any solution
// the same verdict. A right one and a wrong one show that they do.
func TestCatalogueSurvivesExport(t *testing.T) {
	judgetest.Need(t, "cpp")
	for _, entry := range problem.Catalogue() {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			original := newTask(t, must(problem.Open(entry.Name)))
			again, files := roundTrip(t, original, export.ICPC), original.Problem.Files
			if diff := cmp.Diff(substance(t, original), substance(t, again)); diff != "" {
				t.Errorf("(-original +exported)\n%s", diff)
			}
			solutions := func(pattern string) []string { return must(fs.Glob(files, problem.SolutionsDir+"/"+pattern)) }
			tried := []string{solutions("AC__*.cpp")[0], solutions("WA*__*.cpp")[0]}
			if *thorough {
				tried = solutions("*__*")
			}
			for _, file := range tried {
				sameResult(t, original, again, judge.Submission{Source: judgetest.Source(t, files, file)})
			}
		})
	}
}

func sameResult(t *testing.T, original, again *judge.Task, s judge.Submission) verdict.Result {
	t.Helper()
	want, got := must(original.Grade(t.Context(), s)), must(again.Grade(t.Context(), s))
	if got.Verdict != want.Verdict || !got.Score.Equal(want.Score) {
		t.Errorf("%s: %v %v became %v %v", s.Name, want.Verdict, want.Score, got.Verdict, got.Score)
	}
	return got
}

const limits = "time_limit = '5s'\nmemory_limit = '256MiB'\n"

func formats() []export.Format {
	return []export.Format{export.ICPC, export.Hydro, export.Luogu, export.Legacy}
}

func TestComparisonSurvivesExport(t *testing.T) {
	judgetest.Need(t, "cpp")
	const answer = "Yes 1.5\n2\n"
	outputs := []string{
		answer, "Yes 1.5 \r\n2\n\n", "Yes 1.5\n2", " Yes \t1.5\n2\n", "Yes 1.5 2\n", "Yes 1.5\n\n2\n", "YES 1.5\n2\n",
		"Yes 1.505\n2\n", "Yes 1.6\n2\n", "Yes nan\n2\n", "Yes 1.5\n", answer + "3\n", "",
		"Yes 1.5\r\n2\r\n", "\ufeffYes 1.5\r2\r\x1a", answer + "\n", "Yes 1.5" + strings.Repeat("0", 5000) + "1\n2\n",
	}
	for _, rule := range []string{
		"", "compare = 'exact'", "compare = 'strict'", "squeeze_blanks = true", "tolerance = 0.01\nignore_case = true",
	} {
		files := map[string]string{"problem.toml": limits + rule, "tests/1.in": "", "tests/1.ans": answer}
		original := newTask(t, judgetest.Problem(t, files))
		test := evaluate.Test{Input: problem.Bytes(nil), Answer: problem.Bytes([]byte(answer))}
		verdicts := func(task *judge.Task) (all []verdict.Verdict) {
			r := run.NewRunner()
			defer r.Close()
			for _, output := range outputs {
				all = append(all, must(task.Check(t.Context(), r, test, problem.Bytes([]byte(output)))).Verdict)
			}
			return all
		}
		for _, format := range formats() {
			if want, got := verdicts(original), verdicts(roundTrip(t, original, format)); !slices.Equal(want, got) {
				t.Errorf("%q as %s: %v became %v", rule, format, want, got)
			}
		}
	}
}

func TestCheckersAndScoresSurviveExport(t *testing.T) {
	judgetest.Need(t, "cpp")
	const subtasks = "\n[[subtasks]]\nscore = 40\ntests = ['1', '2']\n[[subtasks]]\nscore = 60\n"
	// The output's number is the share of the points, which whole.py rounds down.
	checkers := map[string]string{
		"c.cpp": `#include <stdio.h>
			int main(int, char** argv) {
				double x; fscanf(fopen(argv[2], "r"), "%lf", &x);
				fprintf(stderr, "points %g", x); return x == 1 ? 0 : 7;
			}`,
		"c.py": "import sys\nx = open(sys.argv[2]).read().strip()\n" +
			"print('points', x, file=sys.stderr)\nsys.exit(7)",
		"whole.py": "import sys\nsys.exit(open(sys.argv[2]).read() != '1\\n')",
		"i.py": "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\n" +
			"print('points', input(), file=sys.stderr)\nsys.exit(7)",
	}
	solution := judge.Submission{Source: judgetest.Code(t, "s.py", "print(0.5 if input() == '3' else 1)")}
	for _, c := range []struct {
		settings string
		formats  []export.Format
		score    float64
	}{
		{"checker.program = 'c.cpp'" + subtasks, formats()[:3], 70},
		{"checker.program = 'c.py'" + subtasks + "scoring = 'each'\nneeds = [1]", formats()[:2], 70},
		{"checker.program = 'whole.py'" + subtasks + "scoring = 'each'", formats()[3:], 40},
		{"checker = {program = 'c.py', points = 'percent'}" + subtasks, formats()[:1], 0.7},
		{"checker = {program = 'c.cpp', points = 'percent'}" + subtasks, formats()[:1], 40.3},
		{"interactor.program = 'i.py'" + subtasks, formats()[:2], 70},
	} {
		files := map[string]string{
			"problem.toml": limits + c.settings, "tests/1.in": "1\n", "tests/2.in": "2\n", "tests/3.in": "3\n",
		}
		for name, code := range checkers {
			files[name] = code
		}
		original := newTask(t, judgetest.Problem(t, files))
		for _, format := range c.formats {
			if got := sameResult(t, original, roundTrip(t, original, format), solution); got.Score.Float() != c.score {
				t.Errorf("%q as %s scores %v, want %v", c.settings, format, got.Score, c.score)
			}
		}
	}
}

func TestExportRefusesBeforeWriting(t *testing.T) {
	for _, c := range []struct {
		format         export.Format
		settings, want string
	}{
		{export.ICPC, "input_file = 'a.in'", "an input or output file"},
		{export.ICPC, "limits = [{tests = ['1'], time_limit = '1s'}]", "limits that differ"},
		{export.ICPC, "subtasks = [{score = 0.5}, {score = 1}]", "not a whole number"},
		{export.Legacy, "subtasks = [{score = 1}, {score = 1, needs = [1]}]", "needs another"},
		{export.Hydro, "checker = {program = 'tests/1.in', points = 'percent'}", "not fractions"},
		{export.Luogu, "checker = {program = 'tests/1.in', points = 'mixed'}", "not fractions"},
		{export.Hydro, "checker.program = 'tests/1.in'\nlenient_needs = true", "lenient_needs"},
		{export.Hydro, "input_file = 'input.txt'", "files other than"},
		{export.Luogu, "subtasks = [{score = 1}, {score = 1, needs = [1]}]", "needs another"},
	} {
		files := map[string]string{"problem.toml": limits + c.settings, "tests/1.in": "", "tests/1.ans": ""}
		task := newTask(t, judgetest.Problem(t, files))
		write := func(name string, _ problem.Data) error { return errors.New("wrote " + name) }
		_, err := export.Export(t.Context(), task, c.format, write)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s as %s: got %v, want %q", c.settings, c.format, err, c.want)
		}
	}
}

// Another system hands the comparer an output as it was written, which a round trip does not.
func TestExportedComparerReadsPlainText(t *testing.T) {
	judgetest.Need(t, "cpp")
	files := map[string]string{"problem.toml": limits + "compare = 'exact'", "tests/1.in": "", "tests/1.ans": ""}
	exported := roundTrip(t, newTask(t, judgetest.Problem(t, files)), export.Luogu).Problem
	// As a solution, it compares its standard input with two lines, and prints its exit status.
	const driver = `
		#undef main
		int main() {
			FILE* answer = std::fopen("answer", "w");
			std::fputs("a\nb\n", answer), std::fclose(answer);
			FILE* output = std::fopen("output", "w");
			for (int c; (c = std::getchar()) != EOF;) std::fputc(c, output);
			std::fclose(output);
			const char* args[] = {"", "", "output", "answer"};
			std::printf("%d\n", check(4, const_cast<char**>(args)));
		}`
	code := "#define main check\n" + string(must(exported.Source(exported.Checker.Program)).Text) + driver
	task := newTask(t, judgetest.Problem(t, files))
	program := must(task.Build(t.Context(), judgetest.Code(t, "c.cpp", code)))
	defer program.Close()
	r := run.NewRunner()
	defer r.Close()
	for output, status := range map[string]string{
		"a\r\nb\r\n": "0\n", "\ufeffa\rb\r\r\n\x1a\n": "0\n", "a\r\nb": "1\n", "a\n\x1ab\n": "1\n",
	} {
		test := evaluate.Test{Input: problem.Bytes([]byte(output)), Answer: problem.Bytes([]byte(status))}
		c := must(task.Run(t.Context(), r, program, test))
		if c.Verdict != verdict.AC {
			t.Errorf("%q: %v, %s", output, c.Verdict, c.Reason)
		}
	}
}
