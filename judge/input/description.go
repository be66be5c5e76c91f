// Package input describes a problem's input the way a statement does, as a
// format and a list of constraints, and reads, validates and prints cases of it.
//
// Start at [Parse] and [Description.Read]. The notation is in docs/input.md.
// Beneath this package, expr is the constraint language, generate makes cases
// and shrink makes failing ones smaller. None of them touches a file or a process.
//
// A new structure, such as tree or permutation, is one entry in the table in expr/structures.go.
package input

import (
	"fmt"
	"slices"

	"grader/judge/input/expr"
)

// The limits of a description. Past them it is refused.
const (
	MaxValues  = 1 << 25 // values in one generated case, counting each character of a string
	MaxNesting = 8       // blocks and array dimensions inside one another
	MaxNames   = 100     // names in a format
	MaxRules   = 500     // comparisons and predicates in the constraints
)

// A Description is a format with constraints. It is immutable, and so safe for
// concurrent use.
type Description struct {
	constraints []string
	layout      *layout
	schema      *expr.Schema // the layout's, followed by any hidden values
	rules       []expr.Rule
}

// Parse builds a description. The error is an [*Error].
func Parse(format string, constraints []string) (*Description, error) {
	d := &Description{schema: expr.NewSchema()}
	lines, err := d.declare(format, InFormat)
	if err != nil {
		return nil, err
	}
	d.layout = &layout{format, d.schema, lines}
	return d.With(constraints...)
}

// With returns a copy of d with more constraints. The error is an [*Error].
func (d *Description) With(constraints ...string) (*Description, error) {
	narrow := *d
	narrow.constraints, narrow.rules = slices.Concat(d.constraints, constraints), slices.Clip(d.rules)
	for i, text := range constraints {
		rules, err := d.schema.Compile(text)
		if err == nil && len(narrow.rules)+len(rules) > MaxRules {
			err = &expr.Error{End: len(text), Message: fmt.Sprintf("the constraints have more than %d parts", MaxRules)}
		}
		if err != nil {
			return nil, &Error{InConstraint, i, text, err.Start, err.End, err.Message, err.Hint}
		}
		for _, rule := range rules {
			rule.Source = len(d.constraints) + i
			narrow.rules = append(narrow.rules, rule)
		}
	}
	return &narrow, nil
}

// WithHidden returns a copy of d whose constraints can also use the values of
// the given format, which are not printed. It is of use only for generating.
func (d *Description) WithHidden(format string) (*Description, error) {
	wide := *d
	wide.schema, wide.rules = d.schema.Clone(), slices.Clip(d.rules)
	if _, err := wide.declare(format, InHidden); err != nil {
		return nil, err
	}
	return &wide, nil
}

// Format returns the format as written.
func (d *Description) Format() string { return d.layout.text }

// Constraints returns the constraints as written, in order.
func (d *Description) Constraints() []string { return slices.Clone(d.constraints) }

// Schema returns the variables and dimensions, which must not be changed.
func (d *Description) Schema() *expr.Schema { return d.schema }

// Rules returns what the format implies followed by the compiled constraints.
func (d *Description) Rules() []expr.Rule { return slices.Clone(d.rules) }

// Part says which text of a description an [Error] is in.
type Part int

const (
	InFormat Part = iota
	InConstraint
	InHidden
)

// An Error is a fault in a description.
type Error struct {
	Part Part
	// Index counts from 0: the constraint among those given to the call, or
	// the line of the format.
	Index         int
	Source        string // that constraint or line
	Start, End    int    // the byte span of Source at fault
	Message, Hint string
}

func (e *Error) Error() string { return fmt.Sprintf("%s, in %q", e.Message, e.Source) }
