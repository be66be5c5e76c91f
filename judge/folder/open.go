package folder

import (
	"slices"
	"strings"

	"grader/judge"
	"grader/judge/problem"
	"grader/judge/problem/importer"
	"grader/judge/text"
)

// Options say what to grade a folder on.
type Options struct {
	Problems []string // by default the LemonLime contest's, or else Usual
	Usual    []string
	Seed     uint64

	Judge func(hidden ...string) (*judge.Judge, error)
	Open  func(name string) (*problem.Problem, error)
}

// Open finds the sources in a folder of contestants, or in a LemonLime contest's. The folder must be closed.
func Open(dir string, o Options) (_ *Folder, err error) {
	lemon, err := importer.OpenContest(dir)
	if err != nil {
		return nil, err
	} else if lemon != nil {
		dir, o.Problems = lemon.Sources, lemon.Problems(o.Problems)
	}
	if len(o.Problems) == 0 {
		o.Problems = o.Usual
	}
	if len(o.Problems) == 0 {
		return nil, text.Faultf("no problems are named").WithHint("add, for example, --problems tortoise,minesweeper")
	}
	j, err := o.Judge(append(slices.Clone(o.Problems), dir)...)
	if err != nil {
		return nil, err
	}
	var tasks []Task // which hold nothing until they are used
	for _, name := range o.Problems {
		p, err := o.Open(name)
		if err != nil {
			return nil, err
		} else if slices.ContainsFunc(tasks, func(t Task) bool { return strings.EqualFold(t.Problem.Name, p.Name) }) {
			return nil, text.Faultf("two problems are called %s", p.Name).WithHint("name it once, or rename one folder")
		}
		task := Task{Task: j.Task(p, o.Seed)}
		if lemon != nil {
			task.Lemon = lemon.Rules(name)
		}
		tasks = append(tasks, task)
	}
	return scan(dir, tasks)
}

// Close releases the problems.
func (f *Folder) Close() {
	for _, task := range f.Tasks {
		task.Close()
	}
}
