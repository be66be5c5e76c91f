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

// lemonContest is LemonLime's NAME.cdf.
type lemonContest struct{ Tasks []lemonTask }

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
	if len(t.TestCases) > 0 && len(t.TestCases[0].InputFiles) > 0 && path.Dir(within(".", t.TestCases[0].InputFiles[0])) == name {
		return true
	}
	return strings.EqualFold(name, t.ProblemTitle)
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
		for _, task := range c.tasks {
			chosen = append(chosen, task.name())
		}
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
	var contest lemonContest
	file := f.lemonFile()
	if bytes.IndexByte(f.read(file), 0) >= 0 {
		f.refuse(file, "the binary form of older versions; save it again with LemonLime")
	}
	decode(f, file, json.Unmarshal, &contest)
	return contest.Tasks
}

func (d *draft) readLemon(name string) {
	file, tasks := d.lemonFile(), d.lemonTasks()
	i := findTask(tasks, name)
	if i < 0 {
		var names []string
		for _, task := range tasks {
			names = append(names, task.name())
		}
		d.failf("%s is a contest, whose tasks are %s", file, strings.Join(names, ", ")).
			WithHint("name one of them, by adding :%s", cmp.Or(names...))
		return
	}
	task := tasks[i]
	d.name, d.Title = task.name(), task.ProblemTitle
	if task.TaskType != 0 {
		d.refuse(file, "%s tasks", cmp.Or(map[int]string{1: "answers-only", 2: "linked-grader"}[task.TaskType], "communication"))
	}
	if !task.StandardInputCheck {
		d.InputFile = task.InputFileName
	}
	if !task.StandardOutputCheck {
		d.OutputFile = task.OutputFileName
	}
	switch mode := *cmp.Or(task.ComparisonMode, new(1)); mode {
	case 0:
		d.Compare = compare.Strict
	case 1:
		d.CollapseBlanks = true
	case 3:
		d.Compare, d.Tolerance = compare.Tokens, math.Pow10(-task.RealPrecision)
	case 4:
		d.Checker = &problem.Checker{Program: d.lemonChecker(task), Protocol: problem.Lemon}
	case 5:
		d.Checker = &problem.Checker{Program: d.lemonChecker(task), RoundDown: true}
	case 2:
		d.refuse(file, "comparison by an external diff")
	default:
		d.refuse(file, "comparisonMode %d", mode)
	}
	d.readLemonTests(file, task)
}

// lemonChecker prefers a source beside the executable, which is often one for Windows.
func (d *draft) lemonChecker(task lemonTask) string {
	file := within("data", task.SpecialJudge)
	for _, source := range []string{stem(file) + ".cpp", stem(file) + ".cc", stem(file) + ".c"} {
		if d.has(source) {
			d.headers("data")
			d.headers(path.Dir(source))
			return d.program(source)
		}
	}
	if bytes.HasPrefix(d.read(file), []byte("MZ")) {
		d.failf("the checker %s is a program for Windows", file).
			WithHint("put its source beside it, as %s.cpp", path.Base(stem(file)))
	}
	return d.program(file)
}

func (d *draft) readLemonTests(file string, task lemonTask) {
	shares := make([]*share, len(task.TestCases))
	for i := range shares {
		shares[i] = &share{}
	}
	var scores []float64
	independent := true
	for i, c := range task.TestCases {
		own := limits{scaled(&d.folder, "timeLimit", c.TimeLimit, millisecond), scaled(&d.folder, "memoryLimit", c.MemoryLimit, text.MiB)}
		s, answers := shares[i], c.OutputFiles
		for _, input := range c.InputFiles {
			if written, dependency := strings.CutSuffix(input, "_lemon_SUbtaskDEPENDENCE_fLAg"); dependency {
				if n, _ := strconv.Atoi(written); 1 <= n && n <= len(shares) {
					s.needs, d.LenientNeeds = append(s.needs, shares[n-1]), d.Checker != nil
				} else {
					d.failf("%s: %s depends on test %s, which it does not have", file, d.name, written).
						WithHint("mend it in LemonLime")
				}
			} else if len(answers) == 0 {
				d.failf("%s has no answer", input).WithHint("mend it in LemonLime")
			} else {
				input = within("data", input)
				// What a checker gives depends on the test's score, so each entry needs its own test.
				t := test{name: stem(path.Base(input)), input: input, answer: within("data", answers[0])}
				t.limits, t.distinct = own, d.Checker != nil
				s.tests, answers = append(s.tests, d.add(t)), answers[1:]
			}
		}
		s.score, scores = c.FullScore, append(scores, c.FullScore)
		independent = independent && len(s.tests) == 1 && len(s.needs) == 0
	}
	if independent && len(d.tests) == len(shares) {
		shares = separately(d.tests, scores)
	}
	d.score(shares)
}
