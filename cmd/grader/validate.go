package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/input"
	"grader/judge/problem"
	"grader/judge/text"
)

type validityJSON struct {
	File       string `json:"file"`
	Valid      bool   `json:"valid"`
	Subtasks   []int  `json:"subtasks,omitempty"`
	Message    string `json:"message,omitempty"`
	Line       int    `json:"line,omitempty"`
	Column     int    `json:"column,omitempty"`
	Value      string `json:"value,omitempty"`
	Constraint string `json:"constraint,omitempty"`
}

func (a *app) validateCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:               "validate PROBLEM FILE...",
		Short:             "Say whether inputs are legal",
		Args:              arguments(2, -1),
		ValidArgsFunction: completeProblem,
		RunE: func(cmd *cobra.Command, args []string) error {
			jury, err := a.jury(args[0], problemFlags{})
			if err != nil {
				return err
			}
			defer jury.Close()
			p := jury.Problem
			if p.Description == nil && p.Validator == "" {
				return p.Faultf("nothing says which inputs are legal").WithHint("add [input], or a validator program")
			} else if strict && p.Input != nil {
				p.Input.Strict = true
			}
			r := jury.Runner()
			defer r.Close()
			var status exitStatus
			for _, file := range args[1:] {
				v, err := a.validity(cmd.Context(), p, r, file)
				if err != nil {
					return err
				}
				if !v.Valid {
					status = rejected
				}
				if err := a.showValidity(v); err != nil {
					return err
				}
			}
			return status
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "also demand single spaces, LF and a final newline")
	a.runFlags(cmd)
	a.jsonFlag(cmd)
	return cmd
}

func (a *app) validity(ctx context.Context, p *problem.Problem, r *judge.Runner,
	file string) (v validityJSON, err error) {
	in, err := a.readFile(file, text.Size(problem.MaxInput))
	if err != nil {
		return v, err
	}
	if v.File = file; p.Input == nil || !p.Input.Strict {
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
	v.Message, err = r.Objection(ctx, in)
	if v.Valid = v.Message == ""; v.Valid && p.HasConstrainedSubtasks() {
		for _, i := range p.SubtasksOf(problem.Test{}, parsed) {
			v.Subtasks = append(v.Subtasks, i+1)
		}
	}
	return v, err
}

func (a *app) showValidity(v validityJSON) error {
	switch {
	case a.json:
		return printJSON(a.out, v)
	case !v.Valid:
		a.out.printf("%s  %s  %s\n", printable(v.File), a.out.bad("INVALID"), printable(v.Message))
	case len(v.Subtasks) > 0:
		a.out.printf("%s  %s  in subtasks %s\n", printable(v.File), a.out.good("VALID"), strings.Trim(fmt.Sprint(v.Subtasks), "[]"))
	default:
		a.out.printf("%s  %s\n", printable(v.File), a.out.good("VALID"))
	}
	return nil
}

// legalInput reads an input, and refuses one that is not legal.
func (a *app) legalInput(ctx context.Context, jury *judge.Jury, file string) ([]byte, error) {
	in, err := a.readFile(file, text.Size(problem.MaxInput))
	if err != nil {
		return nil, err
	}
	r := jury.Runner()
	defer r.Close()
	in = text.Clean(in)
	_, objection, err := r.Validate(ctx, in)
	if objection != "" {
		a.complain(text.Faultf("the input is not legal: %s", objection))
		err = rejected
	}
	return in, err
}
