package foreign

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
	ProblemTitle, SourceFileName            string
	InputFileName, OutputFileName           string
	StandardInputCheck, StandardOutputCheck bool
	TaskType, ComparisonMode, RealPrecision int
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

// A Contest is a LemonLime contest's folder.
type Contest struct {
	Problems []string // as [Open] takes them
	Sources  string   // the folder that has one for each contestant
}

// OpenContest returns nil if name is not a LemonLime contest's folder or its .cdf file.
func OpenContest(name string) (*Contest, error) {
	dir, _ := locate(name)
	f := &folder{files: os.DirFS(dir), origin: dir}
	if !f.isDir(".") || f.lemonFile() == "" {
		return nil, f.err
	}
	contest := &Contest{Sources: filepath.Join(dir, "source")}
	for _, task := range f.lemonTasks() {
		contest.Problems = append(contest.Problems, dir+":"+task.name())
	}
	return contest, f.err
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
	if !bytes.HasPrefix(bytes.TrimSpace(f.read(file)), []byte("{")) {
		f.refuse(file, "the binary form of older versions; save it again with LemonLime")
	}
	decode(f, file, json.Unmarshal, &contest)
	return contest.Tasks
}

func (d *draft) readLemon(name string) {
	file, tasks := d.lemonFile(), d.lemonTasks()
	var names []string
	for _, task := range tasks {
		names = append(names, task.name())
	}
	i := slices.Index(names, name)
	if i < 0 {
		i = slices.IndexFunc(tasks, func(t lemonTask) bool { return t.isCalled(name) || name == "" && len(tasks) == 1 })
	}
	if i < 0 {
		d.failf("%s is a contest, whose tasks are %s", file, strings.Join(names, ", ")).WithHint("name one of them, by adding :%s", cmp.Or(names...))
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
	switch task.ComparisonMode {
	case 0:
	case 1:
		d.SqueezeBlanks = true
	case 3:
		d.Compare, d.Tolerance = compare.Tokens, math.Pow10(-task.RealPrecision)
	case 4:
		d.Checker = &problem.Referee{Program: d.lemonChecker(task), Protocol: problem.Lemon}
	case 5:
		d.Checker = &problem.Referee{Program: d.lemonChecker(task)}
	default:
		d.refuse(file, "comparison by an external diff")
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
		d.failf("the checker %s is a program for Windows", file).WithHint("put its source beside it, as %s.cpp", path.Base(stem(file)))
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
					s.needs = append(s.needs, shares[n-1])
				} else {
					d.failf("%s: %s depends on test %s, which it does not have", file, d.name, written).WithHint("mend it in LemonLime")
				}
			} else if len(answers) == 0 {
				d.failf("%s has no answer", input).WithHint("mend it in LemonLime")
			} else {
				input = within("data", input)
				// A Lemon checker is told the test's score, so each entry needs its own test.
				t := test{name: stem(path.Base(input)), input: input, answer: within("data", answers[0]), limits: own, distinct: task.ComparisonMode == 4}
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
