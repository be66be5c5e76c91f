package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"grader/judge/compare"
	"grader/judge/problem"
	"grader/judge/text"
)

// A lemonTask is one of the tasks in LemonLime's NAME.cdf.
type lemonTask struct {
	Rules
	ProblemTitle, SourceFileName            string
	InputFileName, OutputFileName           string
	StandardInputCheck, StandardOutputCheck bool
	TaskType, RealPrecision                 int
	ComparisonMode                          *int
	SpecialJudge                            string
	TestCases                               []struct {
		FullScore, TimeLimit, MemoryLimit float64
		InputFiles, OutputFiles           []string
	}
}

// name is what contestants call their source.
func (t lemonTask) name() string { return cmp.Or(t.SourceFileName, t.ProblemTitle) }

func (t lemonTask) isCalled(name string) bool {
	hasInput := len(t.TestCases) > 0 && len(t.TestCases[0].InputFiles) > 0
	inFolder := hasInput && path.Dir(within(".", t.TestCases[0].InputFiles[0])) == name
	return inFolder || strings.EqualFold(name, t.ProblemTitle)
}

func taskNames(tasks []lemonTask) (names []string) {
	for _, task := range tasks {
		names = append(names, task.name())
	}
	return names
}

// findTask returns -1 if no task has that name. A source file's name comes before a title.
func findTask(tasks []lemonTask, name string) int {
	if i := slices.IndexFunc(tasks, func(t lemonTask) bool { return t.name() == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(tasks, func(t lemonTask) bool { return t.isCalled(name) || name == "" && len(tasks) == 1 })
}

// A Contest is a LemonLime contest's folder.
type Contest struct {
	Sources string // the folder that has one for each contestant

	dir   string
	tasks []lemonTask
}

// OpenContest returns nil unless name is a LemonLime contest's folder, its .cdf file or its folder of sources.
func OpenContest(name string) (*Contest, error) {
	dir, part := locate(name)
	if absolute, _ := filepath.Abs(dir); filepath.Base(absolute) == "source" {
		dir = filepath.Join(dir, "..")
	}
	f := &folder{files: os.DirFS(dir), origin: dir}
	if part != "" || !f.isDir("source") || f.lemonFile() == "" {
		return nil, f.err
	}
	contest := &Contest{Sources: filepath.Join(dir, "source"), dir: dir, tasks: f.lemonTasks()}
	return contest, f.err
}

// Problems names the chosen tasks, or else all, as [Open] takes them. A name that is no task's is kept.
func (c *Contest) Problems(chosen []string) (names []string) {
	if len(chosen) == 0 {
		chosen = taskNames(c.tasks)
	}
	for _, name := range chosen {
		if i := findTask(c.tasks, strings.TrimSpace(name)); i >= 0 {
			name = c.dir + ":" + c.tasks[i].name()
		}
		names = append(names, name)
	}
	return names
}

func (f *folder) lemonFile() string {
	files := slices.DeleteFunc(f.list("."), func(file string) bool { return path.Ext(file) != ".cdf" })
	if len(files) > 1 {
		f.failf("it holds both %s and %s", files[0], files[1]).WithHint("keep one contest in a folder")
	}
	return cmp.Or(files...)
}

func (f *folder) lemonTasks() []lemonTask {
	var contest struct{ Tasks []lemonTask }
	file := f.lemonFile()
	data := f.read(file)
	if bytes.IndexByte(data, 0) >= 0 {
		f.refuse(file, "the binary form of older versions; save it again with LemonLime")
	}
	f.checkSyntax(file, json.Unmarshal(data, &contest))
	return contest.Tasks
}

func isLemon(f *folder) bool { return f.lemonFile() != "" }

func readLemon(r *reader) {
	file, tasks := r.lemonFile(), r.lemonTasks()
	i := findTask(tasks, r.part)
	if i < 0 {
		names := taskNames(tasks)
		r.failf("%s is a contest, whose tasks are %s", file, strings.Join(names, ", ")).
			WithHint("name one of them, by adding :%s", cmp.Or(names...))
		return
	}
	task := tasks[i]
	r.name, r.Title = task.name(), task.ProblemTitle
	if task.TaskType != 0 {
		kinds := map[int]string{1: "answers-only", 2: "linked-grader"}
		r.refuse(file, "%s tasks", cmp.Or(kinds[task.TaskType], "communication"))
	}
	if !task.StandardInputCheck {
		r.InputFile = task.InputFileName
	}
	if !task.StandardOutputCheck {
		r.OutputFile = task.OutputFileName
	}
	switch mode := *cmp.Or(task.ComparisonMode, new(1)); mode {
	case 0:
		r.Compare = compare.Strict
	case 1:
		r.CollapseBlanks = true
	case 3:
		r.Compare, r.Tolerance = compare.Tokens, math.Pow10(-task.RealPrecision)
	case 4:
		r.Checker = &problem.Checker{Program: r.lemonChecker(task), Protocol: problem.Lemon}
	case 5:
		r.Checker = &problem.Checker{Program: r.lemonChecker(task), RoundDown: true}
	case 2:
		r.refuse(file, "comparison by an external diff")
	default:
		r.refuse(file, "comparisonMode %d", mode)
	}
	r.readLemonTests(file, task)
}

// lemonChecker prefers a source beside the executable, which is often one for Windows.
func (r *reader) lemonChecker(task lemonTask) string {
	file := within("data", task.SpecialJudge)
	for _, source := range []string{stem(file) + ".cpp", stem(file) + ".cc", stem(file) + ".c"} {
		if r.has(source) {
			r.headers("data")
			r.headers(path.Dir(source))
			return r.program(source)
		}
	}
	if bytes.HasPrefix(r.read(file), []byte("MZ")) {
		r.failf("the checker %s is a program for Windows", file).
			WithHint("put its source beside it, as %s.cpp", path.Base(stem(file)))
	}
	return r.program(file)
}

func (r *reader) readLemonTests(file string, task lemonTask) {
	shares := make([]*share, len(task.TestCases))
	for i := range shares {
		shares[i] = &share{}
	}
	var scores []float64
	independent := true
	for i, c := range task.TestCases {
		own := r.limitsIn(c.TimeLimit, c.MemoryLimit, text.MiB)
		s, answers := shares[i], c.OutputFiles
		for _, input := range c.InputFiles {
			if written, dependency := strings.CutSuffix(input, "_lemon_SUbtaskDEPENDENCE_fLAg"); dependency {
				if n, _ := strconv.Atoi(written); 1 <= n && n <= len(shares) {
					s.needs, r.LenientNeeds = append(s.needs, shares[n-1]), r.Checker != nil
				} else {
					r.failf("%s: %s depends on test %s, which it does not have", file, r.name, written).
						WithHint("mend it in LemonLime")
				}
			} else if len(answers) == 0 {
				r.failf("%s has no answer", input).WithHint("mend it in LemonLime")
			} else {
				t := pair(within("data", input), within("data", answers[0]))
				// What a checker gives depends on the test's score, so each entry needs its own test.
				t.limits, t.distinct = own, r.Checker != nil
				s.tests, answers = append(s.tests, r.add(t)), answers[1:]
			}
		}
		s.score, scores = c.FullScore, append(scores, c.FullScore)
		independent = independent && len(s.tests) == 1 && len(s.needs) == 0
	}
	if independent && len(r.tests) == len(shares) {
		shares = separately(r.tests, scores)
	}
	r.score(shares)
}
