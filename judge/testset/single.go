package testset

import (
	"context"
	"errors"

	"grader/judge/input"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/text"
)

// Case returns one legal input, of a size from 0 to 1, that also meets some more constraints.
func (s *Set) Case(ctx context.Context, r *run.Runner, size float64, where []string) ([]byte, error) {
	p, seed := s.problem, s.seed
	if p.Description == nil && len(p.Generators) > 0 && len(where) == 0 {
		g := p.Generators[seed%uint64(len(p.Generators))]
		in, _, err := s.Generate(ctx, r, g.Program, g.Command(seed, 0))
		return in, err
	}
	g, err := p.Generator(where...)
	if err != nil {
		return nil, err
	}
	const tries = 1000
	for i := range uint64(tries) {
		c, err := g.Case(seed, seed+i, size)
		if err != nil {
			return nil, p.Faultf("%v", err)
		}
		in := c.Append(nil)
		if objection, err := s.Objection(ctx, r, in); objection == "" {
			return in, err
		}
	}
	return nil, p.Faultf("the validator rejected %d cases in a row", tries).
		WithHint("add constraints or a recipe, so that the description says more")
}

// A Validity says whether an input is legal, and if not where.
type Validity struct {
	Valid      bool   `json:"valid"`
	Subtasks   []int  `json:"subtasks,omitempty"`
	Message    string `json:"message,omitempty"`
	Line       int    `json:"line,omitempty"`
	Column     int    `json:"column,omitempty"`
	Value      string `json:"value,omitempty"`
	Constraint string `json:"constraint,omitempty"`
}

// Examine judges an input that the user gave.
func (s *Set) Examine(ctx context.Context, r *run.Runner, in []byte) (v Validity, err error) {
	p := s.problem
	if p.Description == nil && p.Validator == "" {
		return v, p.Faultf("nothing says which inputs are legal").WithHint("add [input], or a validator program")
	} else if p.Input == nil || !p.Input.Strict {
		in = text.Clean(in)
	}
	var parsed *input.Case
	if p.Description != nil {
		parsed, err = p.Read(in)
	}
	if broken, ok := errors.AsType[*input.Violation](err); ok {
		v.Message, v.Value, v.Constraint = broken.Error(), broken.Value, broken.Constraint
		v.Line, v.Column = broken.Line, broken.Column
		return v, nil
	}
	v.Message, err = s.Objection(ctx, r, in)
	if v.Valid = v.Message == ""; v.Valid && p.HasConstrainedSubtasks() {
		for _, i := range p.SubtasksOf(problem.Test{}, parsed) {
			v.Subtasks = append(v.Subtasks, i+1)
		}
	}
	return v, err
}
