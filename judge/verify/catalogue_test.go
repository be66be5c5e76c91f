package verify_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"grader/judge"
	"grader/judge/evaluate"
	"grader/judge/judgetest"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/verdict"
	"grader/judge/verify"
)

var (
	update   = flag.Bool("update", false, "write the hashes of the test sets")
	thorough = flag.Bool("thorough", false, "check the time limits too, and try every solution on every seed")
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func builtIn(t *testing.T, name string, seed uint64) *judge.Task {
	return judgetest.Judge(t, judge.Settings{}).Task(must(problem.OpenBuiltIn(name)), seed)
}

func TestCatalogueIsSound(t *testing.T) {
	t.Parallel()
	judgetest.Need(t, "cpp")
	for _, entry := range problem.Catalogue() {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			options := verify.Options{StressTime: time.Second, Untimed: !*thorough, Progress: func(string) {}}
			report := must(verify.Run(t.Context(), builtIn(t, entry.Name, 1), options))
			for _, f := range report.Findings {
				if f.Level != verify.Passed {
					t.Errorf("%+v", f)
				}
			}
		})
	}
}

func TestAnySeedCatchesTheWrongSolutions(t *testing.T) {
	t.Parallel()
	j := judgetest.Judge(t, judge.Settings{})
	for _, entry := range problem.Catalogue() {
		name := entry.Name
		if name != "tortoise" && name != "minesweeper" && !*thorough {
			continue
		}
		for seed := range uint64(20) {
			task := j.Task(must(problem.OpenBuiltIn(name)), seed+2)
			for _, file := range must(fs.Glob(task.Problem.Files, problem.SolutionsDir+"/*.cpp")) {
				label, _ := problem.ParseLabel(file)
				if label.Verdicts[0] != verdict.WA && !*thorough {
					continue
				}
				source := judgetest.Source(t, task.Problem.Files, file)
				r := must(task.Grade(t.Context(), judge.Submission{Source: source, Depth: judge.UntilFailure}))
				if r.Verdict != label.Verdicts[0] {
					t.Errorf("%s, seed %d: %s got %v", name, seed+2, file, r.Verdict)
				}
			}
			task.Close()
		}
	}
}

// A change here changes everybody's tests, so it should be meant.
func TestDefaultTestSetsArePinned(t *testing.T) {
	t.Parallel()
	const file = "testdata/test-sets.txt"
	var got strings.Builder
	for _, entry := range problem.Catalogue() {
		task := builtIn(t, entry.Name, 1)
		hash, tests, r := sha256.New(), must(task.Tests(t.Context())), run.NewRunner()
		for _, test := range tests {
			in, answer, err := task.Read(t.Context(), r, test, problem.MaxInput)
			if err != nil {
				t.Fatal(err)
			}
			fmt.Fprintf(hash, "%s %v\n%s\x00%s\x00", test.Name, test.Subtasks, in, answer)
		}
		r.Close()
		fmt.Fprintf(&got, "%s %d %x\n", entry.Name, len(tests), hash.Sum(nil))
	}
	if *update {
		if err := os.WriteFile(file, []byte(got.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(string(must(os.ReadFile(file))), got.String()); diff != "" {
		t.Errorf("the test sets have changed; if that is meant, run this test with -update\n%s", diff)
	}
}

func TestCheeseAcceptsEitherRoundingOnlyOnATie(t *testing.T) {
	task := builtIn(t, "cheese", 1)
	r := run.NewRunner()
	defer r.Close()
	for _, test := range []struct{ in, right, wrong string }{
		{"1\n1.005 0\n", "1.00 1.01", "0.99 1.02"},
		{"2\n0.003 0.004\n120 160\n", "200.00", "199.99 200.01"},
		{"2\n-0.003 -0.004\n-0.003 199.996\n", "200.00 200.01", "199.99 200.02"},
		{"1\n1.004 0\n", "1.00", "0.99 1.01"},
		{"1\n1.006 0\n", "1.01", "1.00 1.02"},
		{"1\n1.005 0.001\n", "1.01", "1.00 1.02"}, // 1.0050005
	} {
		in := []byte(test.in)
		for want, outputs := range map[verdict.Verdict]string{verdict.AC: test.right, verdict.WA: test.wrong} {
			for out := range strings.FieldsSeq(outputs) {
				test := evaluate.Test{Input: problem.Bytes(in), Answer: problem.Bytes(task.Problem.Solver(in))}
				c := must(task.Check(t.Context(), r, test, problem.Bytes([]byte(out))))
				if c.Verdict != want {
					t.Errorf("%q: %s got %v, want %v", in, out, c.Verdict, want)
				}
			}
		}
	}
}

func TestCatalogueIsInBothLanguagesAndInTheManual(t *testing.T) {
	manual := string(must(os.ReadFile(judgetest.Root(t) + "/docs/catalogue.md")))
	for _, entry := range problem.Catalogue() {
		p := must(problem.OpenBuiltIn(entry.Name))
		for _, kind := range []string{"statement", "editorial"} {
			if english := p.Document(kind, ""); english == "" || english == p.Document(kind, "zh") {
				t.Errorf("%s lacks its %s in English or Chinese", p.Name, kind)
			}
		}
		start := fmt.Sprintf("| `%s` | %s | %s, %s |", p.Name, p.Aliases[0], p.Title, p.Aliases[1])
		_, row, _ := strings.Cut(manual, start)
		row, _, _ = strings.Cut(row, "\n")
		if !strings.Contains(row, fmt.Sprintf("| %v, %v |", p.TimeLimit, p.MemoryLimit)) {
			t.Errorf("the manual's row for %s is missing or out of date", p.Name)
		}
	}
}

func TestReferencesGiveThePublishedAnswers(t *testing.T) {
	inputs := must(filepath.Glob(judgetest.Published(t, "samples") + "/*.in"))
	inputs = append(inputs, must(filepath.Glob(judgetest.Published(t, "tortoise")+"/*.in"))...)
	for _, file := range inputs {
		t.Run(filepath.Base(file), func(t *testing.T) {
			name, _, _ := strings.Cut(filepath.Base(file), ".")
			if strings.HasPrefix(name, "tortoise") {
				name = "tortoise"
			}
			p, in := must(problem.Open(name)), must(os.ReadFile(file))
			if _, err := p.Read(in); err != nil {
				t.Error(err)
			}
			want := must(os.ReadFile(strings.TrimSuffix(file, ".in") + ".ans"))
			if diff := cmp.Diff(strings.Fields(string(want)), strings.Fields(string(p.Solver(in)))); diff != "" {
				t.Error(diff)
			}
		})
	}
}
