// Package export writes a problem for use elsewhere. Start at [Save] for another
// system's package, and [SaveTests] for plain tests.
//
// A format is one entry in the table in formats.go: its name, and the function
// that plans its files and refuses what it cannot express.
package export

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"

	"grader/judge"
	"grader/judge/compare"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/testset"
	"grader/judge/text"
)

//go:embed programs
var programs embed.FS

// An export is a package being planned. It keeps its first fault.
type export struct {
	*problem.Problem
	format Format
	tests  []*testset.Test
	err    error

	files  map[string][]byte
	copies map[*testset.Test][]string // where each test goes, less the extension
	notes  []string
}

// A WriteFunc is given one of a package's files.
type WriteFunc func(name string, data problem.Data) error

// Export gives write each file of a package that has the jury's tests and
// judges as the task does. What the format cannot express is refused before
// anything is written. The notes say what is left to do on the other system.
func Export(ctx context.Context, task *judge.Task, format Format, write WriteFunc) (notes []string, err error) {
	w, err := writerOf(format)
	if err != nil {
		return nil, err
	}
	e := &export{Problem: task.Problem, format: w.format}
	e.files, e.copies = map[string][]byte{}, map[*testset.Test][]string{}
	if e.tests, err = task.Tests(ctx); err != nil {
		return nil, err
	}
	e.refuseIf(e.Include != "", "included files")
	e.refuseIf(e.Checker != nil && e.Interactor != nil, "a checker as well as an interactor")
	e.refuseIf(e.LenientNeeds && !e.NeedsAnswers(), "lenient_needs")
	w.plan(e)
	if e.err != nil {
		return nil, e.err
	}
	for _, name := range slices.Sorted(maps.Keys(e.files)) {
		if err := write(name, problem.Bytes(e.files[name])); err != nil {
			return nil, err
		}
	}
	r := run.NewRunner()
	defer r.Close()
	for _, t := range e.tests {
		in, answer, err := task.Load(ctx, r, t)
		for _, stem := range e.copies[t] {
			if err == nil {
				err = cmp.Or(write(stem+".in", in), write(stem+w.answerExtension, answer), ctx.Err())
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return e.notes, nil
}

func (e *export) keep(err error) { e.err = cmp.Or(e.err, err) }

func (e *export) refuseIf(used bool, feature string) {
	if used {
		e.keep(text.Faultf("%s cannot be exported as %s, since it has %s", e.Name, e.format, feature).
			WithHint("docs/packages.md lists what each format can hold"))
	}
}

// checker returns the checker or the interactor, with its protocol filled in. If
// there is neither, it has no program and describes the one from [export.checkerSource].
func (e *export) checker() problem.Checker {
	c := *cmp.Or(e.CheckerOrInteractor(), &problem.Checker{})
	c.Protocol = cmp.Or(c.Protocol, problem.Testlib)
	return c
}

func putYAML[T any](e *export, name string, value T) {
	data, err := yaml.Marshal(value)
	e.files[name] = data
	e.keep(err)
}

// copy puts one of the problem's files in the package.
func (e *export) copy(name, file string) {
	data, err := fs.ReadFile(e.Files, file)
	e.files[name] = data
	e.keep(err)
}

// source reads a program, less the headers that it has no use for.
func (e *export) source(file string) language.Source {
	s, err := e.Source(file)
	e.keep(err)
	all := slices.Concat(append(slices.Collect(maps.Values(s.Beside)), s.Text)...)
	maps.DeleteFunc(s.Beside, func(name string, _ []byte) bool {
		included := func(closing string) bool { return bytes.Contains(all, []byte(path.Base(name)+closing)) }
		return problem.IsHeader(name) && !included(`"`) && !included(">")
	})
	return s
}

// shipped is one of the programs that go into packages, after lines that configure it.
func shipped(name, configuration string, args ...any) []byte {
	code, _ := programs.ReadFile("programs/" + name)
	return append(fmt.Appendf(nil, configuration, args...), code...)
}

// checkerSource is the checker's or the interactor's code, or else that of a
// testlib checker that compares as the problem does.
func (e *export) checkerSource() language.Source {
	if !e.NeedsAnswers() {
		return e.source(e.checker().Program)
	}
	const settings = "const bool tokens = %v, exact = %v, strict = %v, squeeze_blanks = %v, ignore_case = %v;\n" +
		"const double absolute = %v, relative = %v;\n\n"
	rule := e.Rule()
	mode := rule.Effective()
	return language.Source{Name: "checker.cpp", Text: shipped("compare.cpp", settings,
		mode == compare.Tokens, mode == compare.Exact || mode == compare.Strict, mode == compare.Strict,
		rule.CollapseBlanks, rule.IgnoreCase, rule.Absolute, rule.Relative)}
}

// A group is a subtask with its tests.
type group struct {
	problem.Subtask
	number int // from 1, or 0 for the tests that are in no subtask
	tests  []*testset.Test
}

// groups lists the subtasks that have tests, after group 0.
func (e *export) groups(samplesInZero bool) []group {
	groups := []group{{}}
	for i, s := range e.Subtasks {
		groups = append(groups, group{Subtask: s, number: i + 1})
	}
	for _, t := range e.tests {
		if len(t.Subtasks) == 0 && (samplesInZero || !t.Sample) {
			groups[0].tests = append(groups[0].tests, t)
		}
		for _, i := range t.Subtasks {
			groups[i+1].tests = append(groups[i+1].tests, t)
		}
	}
	return slices.DeleteFunc(groups, func(g group) bool { return len(g.tests) == 0 })
}

func mebibytes(size text.Size) int64 { return int64((size + text.MiB - 1) / text.MiB) }
