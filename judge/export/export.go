// Package export writes a problem for use elsewhere. Start at [Save] for another
// system's package, and [SaveTests] for plain tests.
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

// A Format is a system that a problem can be exported to.
type Format string

// The formats.
const (
	ICPC   Format = "icpc" // version 2025-09
	Legacy Format = "icpc-legacy"
	Hydro  Format = "hydro"
	Luogu  Format = "luogu"
)

// UnmarshalText refuses an unknown format.
func (f *Format) UnmarshalText(data []byte) error {
	if *f = Format(bytes.ToLower(data)); !slices.Contains([]Format{ICPC, Legacy, Hydro, Luogu}, *f) {
		return fmt.Errorf("%q is not icpc, icpc-legacy, hydro or luogu", data)
	}
	return nil
}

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

// Export gives write each file of a package that has the jury's tests and
// judges as the task does. What the format cannot express is refused before
// anything is written. The notes say what is left to do on the other system.
func Export(ctx context.Context, task *judge.Task, format Format, write func(name string, data problem.Data) error) (notes []string, err error) {
	e := &export{Problem: task.Problem, format: format, files: map[string][]byte{}, copies: map[*testset.Test][]string{}}
	if e.tests, err = task.Tests(ctx); err != nil {
		return nil, err
	}
	e.refuseIf(e.Include != "", "included files")
	e.refuseIf(e.Checker != nil && e.Interactor != nil, "a checker as well as an interactor")
	e.vetPoints()
	extension := ".out"
	switch format {
	case ICPC, Legacy:
		e.planICPC()
		extension = ".ans"
	case Hydro:
		e.planHydro()
	case Luogu:
		e.planLuogu()
	}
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
				err = cmp.Or(write(stem+".in", in), write(stem+extension, answer), ctx.Err())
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
		e.keep(text.Faultf("%s cannot be exported as %s, since it has %s", e.Name, e.format, feature).WithHint("docs/packages.md lists what each format can hold"))
	}
}

// vetPoints refuses part scores that the other system would read in another way.
func (e *export) vetPoints() {
	referee := cmp.Or(e.Checker, e.Interactor)
	if referee == nil {
		return
	}
	e.refuseIf(e.LenientNeeds, "lenient_needs")
	otherScale := referee.Points == problem.Percent || referee.Points == problem.Mixed && e.format != Hydro
	e.refuseIf(otherScale && (e.format == Hydro || e.format == Luogu), "points from a checker that are not fractions")
	if referee.RoundDown && e.format == ICPC {
		e.notes = append(e.notes, "an ICPC package does not round part of a test's score down")
	}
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
		return problem.IsHeader(name) && !bytes.Contains(all, []byte(path.Base(name)+`"`)) && !bytes.Contains(all, []byte(path.Base(name)+">"))
	})
	return s
}

// shipped is one of the programs that go into packages, after lines that configure it.
func shipped(name, configuration string, args ...any) []byte {
	code, _ := programs.ReadFile("programs/" + name)
	return append(fmt.Appendf(nil, configuration, args...), code...)
}

// mode is how outputs are compared, with the default spelled out.
func (e *export) mode() compare.Mode {
	if rule := e.Rule(); rule.Absolute > 0 || rule.Relative > 0 {
		return compare.Tokens
	}
	return cmp.Or(e.Compare, compare.Lines)
}

// comparer is a testlib checker that compares as the problem does.
func (e *export) comparer() language.Source {
	const settings = "const bool tokens = %v, exact = %v, strict = %v, squeeze_blanks = %v, ignore_case = %v;\n" +
		"const double absolute = %v, relative = %v;\n\n"
	rule, strict := e.Rule(), e.mode() == compare.Strict
	return language.Source{Name: "checker.cpp", Text: shipped("compare.cpp", settings,
		e.mode() == compare.Tokens, e.mode() == compare.Exact || strict, strict, rule.CollapseBlanks, rule.IgnoreCase,
		rule.Absolute, rule.Relative)}
}

// A group is a subtask with its tests.
type group struct {
	problem.Subtask
	number int // from 1, or 0 for the tests that are in no subtask
	tests  []*testset.Test
}

// groups leaves out of group 0 the tests that skip reports.
func (e *export) groups(skip func(*testset.Test) bool) []group {
	groups := []group{{}}
	for i, s := range e.Subtasks {
		groups = append(groups, group{Subtask: s, number: i + 1})
	}
	for _, t := range e.tests {
		if len(t.Subtasks) == 0 && !skip(t) {
			groups[0].tests = append(groups[0].tests, t)
		}
		for _, i := range t.Subtasks {
			groups[i+1].tests = append(groups[i+1].tests, t)
		}
	}
	return slices.DeleteFunc(groups, func(g group) bool { return len(g.tests) == 0 })
}

func mebibytes(size text.Size) int64 { return int64((size + text.MiB - 1) / text.MiB) }
