// Package problem reads a problem folder and lists its tests. It runs nothing.
// Start at [Open] and [Problem.Tests]. A key of problem.toml is a field of
// [Settings], and [New] checks it.
package problem

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"grader/judge/input"
	"grader/judge/input/generate"
	"grader/judge/text"
	"grader/judge/verdict"
	"grader/reference"
)

// A Problem is a folder's settings, checked and with their defaults filled in.
type Problem struct {
	Settings
	Name     string
	Files    fs.FS
	Dir      string // on this machine, to hide from programs; empty for a built-in problem
	Editable bool   // Dir is the user's own folder, in this format

	Description *input.Description // nil if the input is not described
	Solver      reference.Solver   // nil unless the reference is built in

	origin   string                       // names the settings in messages
	narrowed []*input.Description         // for each subtask; nil where it has no constraints
	included map[string]map[string][]byte // by language, then by name
}

// The limits on a problem's own limits.
const (
	maxTimeLimit   = text.Duration(10 * time.Minute)
	maxOutputLimit = 4 * text.GiB
	maxGenerated   = 10_000 // tests from one generator
)

// New checks settings, which came from origin, and makes a problem of them.
func New(name, origin string, s Settings, files fs.FS) (*Problem, error) {
	p := &Problem{Settings: s, Name: name, Files: files, origin: origin}
	p.Title = cmp.Or(p.Title, name)
	p.OutputLimit = cmp.Or(p.OutputLimit, 64*text.MiB)
	if len(p.Subtasks) == 0 {
		p.Subtasks = []Subtask{{Score: 100}}
	}
	steps := []func() error{
		p.checkLimits, p.checkComparison, p.checkPrograms, p.checkSelections,
		p.readIncluded, p.describe, p.checkSubtasks,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// With returns a problem like p, with the settings as edit leaves them.
func (p *Problem) With(edit func(*Settings)) (*Problem, error) {
	s := p.Settings
	edit(&s)
	changed, err := New(p.Name, p.origin, s, p.Files)
	if err == nil {
		changed.Dir, changed.Editable = p.Dir, p.Editable
	}
	return changed, err
}

// Describe replaces the description with a format from the command line.
func (p *Problem) Describe(format string) (err error) {
	p.Input, p.origin = &Input{Format: format}, "--input"
	p.Description, err = input.Parse(format, nil)
	return DescriptionFault(p.origin, err)
}

// MaxScore is the score of a right solution.
func (p *Problem) MaxScore() (total verdict.Score) {
	for _, s := range p.Subtasks {
		total = total.Add(verdict.ScoreOf(s.Score))
	}
	return total
}

// Faultf returns a fault in the problem's settings.
func (p *Problem) Faultf(format string, args ...any) *text.Fault {
	return text.Faultf("%s: %s", p.origin, fmt.Sprintf(format, args...))
}

func (p *Problem) checkLimits() error {
	switch {
	case p.Format > Format:
		return p.Faultf("format %d is newer than this grader's %d", p.Format, Format).WithHint("upgrade grader")
	case p.TimeLimit == 0:
		return p.Faultf("time_limit is missing").WithHint(`add time_limit = "1s" above the first [table]`)
	case p.MemoryLimit == 0:
		return p.Faultf("memory_limit is missing").WithHint(`add memory_limit = "256MiB" above the first [table]`)
	case p.TimeLimit > maxTimeLimit:
		return p.Faultf("time_limit is above %v", maxTimeLimit)
	case p.MemoryLimit < text.MiB:
		return p.Faultf("memory_limit is below 1 MiB")
	case p.OutputLimit > maxOutputLimit:
		return p.Faultf("output_limit is above %v", maxOutputLimit)
	}
	for _, name := range []string{p.InputFile, p.OutputFile} {
		if name != "" && (!fs.ValidPath(name) || name == "." || strings.ContainsAny(name, `/\`)) {
			return p.Faultf("%q is not a plain file name", name)
		}
		if name != "" && p.Interactor != nil {
			return p.Faultf("an interactive problem cannot have input_file or output_file")
		}
	}
	return nil
}

func (p *Problem) checkComparison() error {
	for _, tolerance := range []float64{p.Tolerance, p.AbsoluteTolerance, p.RelativeTolerance} {
		if !(0 <= tolerance && tolerance < 1e18) {
			return p.Faultf("%v is not a tolerance", tolerance).WithHint("write, for example, tolerance = 1e-6")
		}
		if tolerance > 0 && p.Compare != "" && p.Compare != "tokens" {
			return p.Faultf("a tolerance compares tokens, but compare is %q", p.Compare).WithHint("leave compare out")
		}
	}
	return nil
}

func (p *Problem) checkPrograms() error {
	if name, builtIn := strings.CutPrefix(p.Reference, "builtin:"); builtIn {
		if p.Solver = reference.Lookup(name); p.Solver == nil {
			return p.Faultf("reference: no built-in solver is called %q", name).
				WithHint("there are %s", strings.Join(reference.Names(), ", "))
		}
	}
	for i, g := range p.Generators {
		if g.Count < 0 || g.Count > maxGenerated {
			return p.Faultf("generators[%d].count is not between 1 and %d", i, maxGenerated)
		}
	}
	if p.Interactor != nil && p.Interactor.Protocol == Lemon {
		return p.Faultf("interactor.protocol: %q is for checkers only", Lemon)
	}
	for _, program := range p.allPrograms() {
		if program.File == "" {
			return p.Faultf("the %s has no program", program.Role).WithHint(`add program = "FILE"`)
		} else if _, err := fs.Stat(p.Files, cleanPath(program.File)); err != nil {
			return p.Faultf("the %s %s: %v", program.Role, program.File, errors.Unwrap(err)).
				WithHint("give a path inside the problem's folder")
		}
	}
	return nil
}

// checkSelections checks the tables that name tests, other than the subtasks.
func (p *Problem) checkSelections() error {
	for i, line := range p.Script {
		if !fs.ValidPath(line.Test) || line.Test == "." {
			return p.Faultf("script[%d].test: %q is not a test's name", i, line.Test)
		} else if !p.HasOracle() {
			return p.Faultf("script[%d] has no answer", i).WithHint("add a reference")
		}
	}
	for i, v := range p.Validators {
		if err := p.checkPatterns("validators", i, v.Tests); err != nil {
			return err
		}
	}
	for i, l := range p.Limits {
		if l.TimeLimit > maxTimeLimit {
			return p.Faultf("limits[%d].time_limit is above %v", i, maxTimeLimit)
		} else if err := p.checkPatterns("limits", i, l.Tests); err != nil {
			return err
		}
	}
	return nil
}

func (p *Problem) checkPatterns(table string, index int, patterns Patterns) error {
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return p.Faultf("%s[%d].tests: %q: %v", table, index, pattern, err)
		}
	}
	return nil
}

// cleanPath accepts "./a" and the backslashes of Windows.
func cleanPath(file string) string { return path.Clean(strings.ReplaceAll(file, `\`, "/")) }

func (p *Problem) describe() (err error) {
	if p.Input == nil {
		return nil
	}
	if p.Description, err = input.Parse(p.Input.Format, nil); err == nil {
		p.Description, err = generate.Narrow(p.Description, p.Input.Constraints...)
	}
	return p.descriptionFault("input", err)
}

func (p *Problem) checkSubtasks() error {
	p.narrowed = make([]*input.Description, len(p.Subtasks))
	for i, s := range p.Subtasks {
		key := fmt.Sprintf("subtasks[%d]", i)
		if !(0 <= s.Score && s.Score <= 1e9) {
			return p.Faultf("%s.score: %v is not between 0 and 10^9", key, s.Score)
		}
		if slices.ContainsFunc(s.Needs, func(n int) bool { return n < 1 || n > i }) {
			return p.Faultf("%s.needs: %v names a subtask that is not an earlier one", key, s.Needs).
				WithHint("subtasks are counted from 1; this is number %d", i+1)
		}
		if err := p.checkPatterns("subtasks", i, s.Tests); err != nil {
			return err
		}
		if len(s.Constraints) == 0 {
			continue
		}
		if p.Description == nil {
			return p.Faultf("%s has constraints, but there is no [input]", key).
				WithHint(`describe the input, or choose tests by name: tests = ["small-*"]`)
		}
		var err error
		if p.narrowed[i], err = generate.Narrow(p.Description, s.Constraints...); err != nil {
			return p.descriptionFault(key, err)
		}
	}
	return nil
}

// Generator returns a generator for the inputs that also meet where.
func (p *Problem) Generator(where ...string) (*generate.Generator, error) {
	if p.Description == nil {
		return nil, p.Faultf("the input is not described").WithHint("add [input] with a format and constraints")
	}
	d, err := generate.Narrow(p.Description, where...)
	if err != nil {
		return nil, DescriptionFault("--where", err)
	}
	g, err := generate.New(d, p.Input.Recipes)
	if err != nil && len(where) > 0 {
		return nil, DescriptionFault("--where", err)
	}
	return g, p.descriptionFault("input", err)
}

// Read parses an input of a described problem. The error is an *input.Violation.
func (p *Problem) Read(data []byte) (*input.Case, error) {
	if p.Input.Strict {
		return p.Description.ReadStrict(data)
	}
	return p.Description.Read(data)
}

func (p *Problem) descriptionFault(key string, err error) error {
	if e, ok := errors.AsType[*generate.RecipeError](err); ok {
		key = fmt.Sprintf("input.recipes[%d]", e.Index)
	}
	if e, ok := errors.AsType[*input.Error](err); ok && e.Part == input.InFormat {
		key += ".format"
	} else if ok && e.Part == input.InConstraint {
		key += fmt.Sprintf(".constraints[%d]", e.Index)
	}
	return DescriptionFault(p.origin+": "+key, err)
}

// DescriptionFault says where a faulty description came from. It keeps nil.
func DescriptionFault(origin string, err error) error {
	if e, ok := errors.AsType[*input.Error](err); ok {
		message := origin + ": " + e.Message
		return &text.Fault{Message: message, Source: e.Source, Start: e.Start, End: e.End, Hint: e.Hint}
	} else if err != nil {
		return text.Faultf("%s: %v", origin, err)
	}
	return nil
}

// HasOracle reports whether a run on a new input can be judged.
func (p *Problem) HasOracle() bool { return p.Reference != "" || !p.NeedsAnswers() }

// Stressable reports whether new inputs can be made as well as judged.
func (p *Problem) Stressable() bool {
	return p.HasOracle() && (p.Description != nil || len(p.Generators) > 0)
}
