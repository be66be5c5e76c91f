package problem

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"

	"github.com/BurntSushi/toml"

	"grader/judge/compare"
	"grader/judge/input/generate"
	"grader/judge/text"
)

// Format is the newest version of problem.toml that this program reads.
const Format = 1

// Settings are the contents of problem.toml. Paths are relative to its folder.
type Settings struct {
	Format  int      `toml:"format,omitzero"`
	Title   string   `toml:"title"`
	Aliases []string `toml:"aliases,omitempty"`

	TimeLimit   text.Duration `toml:"time_limit"`
	MemoryLimit text.Size     `toml:"memory_limit"`
	OutputLimit text.Size     `toml:"output_limit,omitzero"`

	// The files that a solution uses in place of its standard streams.
	InputFile  string `toml:"input_file,omitempty"`
	OutputFile string `toml:"output_file,omitempty"`

	PyPy    bool   `toml:"pypy,omitempty"`    // Python solutions run on PyPy where it is installed
	Include string `toml:"include,omitempty"` // a folder of files that solutions are given

	Compare           compare.Mode `toml:"compare,omitempty"`
	CollapseBlanks    bool         `toml:"squeeze_blanks,omitempty"` // spacing within a line is free
	IgnoreCase        bool         `toml:"ignore_case,omitempty"`
	Tolerance         float64      `toml:"tolerance,omitzero"` // sets both of the next two
	AbsoluteTolerance float64      `toml:"absolute_tolerance,omitzero"`
	RelativeTolerance float64      `toml:"relative_tolerance,omitzero"`

	Reference  string      `toml:"reference,omitempty"` // "builtin:NAME" or a program
	Validator  string      `toml:"validator,omitempty"`
	Checker    *Checker    `toml:"checker,omitempty"`
	Interactor *Checker    `toml:"interactor,omitempty"`
	Generators []Generator `toml:"generators,omitempty"`

	LexicalOrder bool         `toml:"lexical_order,omitempty"` // of the fixed tests: "10" comes before "2"
	Script       []ScriptLine `toml:"script,omitempty"`
	Validators   []Validation `toml:"validators,omitempty"`
	Limits       []Limit      `toml:"limits,omitempty"`

	Input    *Input    `toml:"input,omitempty"`
	Subtasks []Subtask `toml:"subtasks,omitempty"`

	LenientNeeds bool `toml:"lenient_needs,omitempty"` // a partly right test meets a need
}

// TOML is the settings as problem.toml has them.
func (s *Settings) TOML() ([]byte, error) {
	var b bytes.Buffer
	encoder := toml.NewEncoder(&b)
	encoder.Indent = ""
	err := encoder.Encode(s)
	return b.Bytes(), err
}

// Rule is how outputs are compared where there is no checker.
func (s *Settings) Rule() compare.Rule {
	return compare.Rule{
		Mode: s.Compare, IgnoreCase: s.IgnoreCase, CollapseBlanks: s.CollapseBlanks,
		Absolute: max(s.Tolerance, s.AbsoluteTolerance), Relative: max(s.Tolerance, s.RelativeTolerance),
	}
}

// CheckerOrInteractor returns the checker if there is one, or else the interactor, or nil.
func (s *Settings) CheckerOrInteractor() *Checker { return cmp.Or(s.Checker, s.Interactor) }

// Input is the description of a problem's input, as written.
type Input struct {
	Format      string            `toml:"format"`
	Constraints []string          `toml:"constraints,omitempty"`
	Strict      bool              `toml:"strict,omitempty"` // spacing must be exact
	Recipes     []generate.Recipe `toml:"recipes,omitempty"`
}

// A Checker is a checker or an interactor.
type Checker struct {
	Program  string   `toml:"program"`
	Protocol Protocol `toml:"protocol,omitempty"`
	Args     []string `toml:"args,omitempty"` // after those of the protocol

	Points    Scale `toml:"points,omitempty"`
	RoundDown bool  `toml:"round_down,omitempty"` // part of a test's score, to whole points
}

// A Scale is what P means in testlib's "points P". Testlib itself does not say.
type Scale string

// The scales. Fraction is the default.
const (
	Fraction Scale = "fraction" // of the test's score, as on Luogu and LemonLime
	Percent  Scale = "percent"
	Mixed    Scale = "mixed" // a fraction up to 1 and a percentage above, as on Hydro
)

// UnmarshalText refuses an unknown scale.
func (s *Scale) UnmarshalText(data []byte) error { return choose(s, data, Fraction, Percent, Mixed) }

// PercentAbove is the number of points above which they are a percentage.
func (s Scale) PercentAbove() float64 {
	switch s {
	case Percent:
		return 0
	case Mixed:
		return 1
	}
	return math.MaxFloat64
}

// A Protocol is how a checker or an interactor is called and how it answers.
type Protocol string

// The protocols. Testlib is the default.
const (
	Testlib Protocol = "testlib"
	ICPC    Protocol = "icpc"
	Lemon   Protocol = "lemon" // for checkers only
)

// UnmarshalText refuses an unknown protocol.
func (p *Protocol) UnmarshalText(data []byte) error { return choose(p, data, Testlib, ICPC, Lemon) }

// A Generator is a program that prints Count tests, each for a seed given after Args.
type Generator struct {
	Program string   `toml:"program"`
	Args    []string `toml:"args,omitempty"`
	Count   int      `toml:"count,omitzero"`
}

// A ScriptLine is a fixed test whose input a program prints, given exactly Args.
type ScriptLine struct {
	Test    string   `toml:"test"`
	Program string   `toml:"program"`
	Args    []string `toml:"args,omitempty"`
}

// A Validation is one more validator, for some of the tests.
type Validation struct {
	Program string   `toml:"program"`
	Args    []string `toml:"args,omitempty"`
	Tests   Patterns `toml:"tests,omitempty"`
}

// A Limit gives some of the tests limits of their own.
type Limit struct {
	Tests       Patterns      `toml:"tests"`
	TimeLimit   text.Duration `toml:"time_limit,omitzero"`
	MemoryLimit text.Size     `toml:"memory_limit,omitzero"`
}

// Patterns choose tests by name. None at all choose every test.
type Patterns []string

// Match reports whether the test of that name is chosen.
func (p Patterns) Match(name string) bool {
	return len(p) == 0 || slices.ContainsFunc(p, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

// A Subtask scores the tests that match one of its patterns, if it has any,
// and meet its constraints.
type Subtask struct {
	Score       float64  `toml:"score"`
	Constraints []string `toml:"constraints,omitempty"`
	Tests       Patterns `toml:"tests,omitempty"`
	Scoring     Scoring  `toml:"scoring,omitempty"`
	Needs       []int    `toml:"needs,omitempty"` // earlier subtasks, from 1, that must be passed
}

// Scoring is how a subtask's tests add up.
type Scoring string

// The ways of scoring. All is the default.
const (
	All  Scoring = "all"  // by its worst test
	Each Scoring = "each" // an equal share for each test but the samples
)

// UnmarshalText refuses an unknown way.
func (s *Scoring) UnmarshalText(data []byte) error { return choose(s, data, All, Each) }

func choose[T ~string](to *T, data []byte, choices ...T) error {
	if *to = T(data); !slices.Contains(choices, *to) {
		return fmt.Errorf("%q is not one of %q", data, choices)
	}
	return nil
}
