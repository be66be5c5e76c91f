package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/testset"
	"grader/judge/text"
)

type validityJSON struct {
	File string `json:"file"`
	testset.Validity
}

func (a *app) validateCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use: "validate PROBLEM FILE...", Short: "Say whether inputs are legal", Args: arguments(2, -1),
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "also demand single spaces, LF and a final newline")
	a.runFlags(cmd)
	a.jsonFlag(cmd)
	return a.onProblem(cmd, func(ctx context.Context, task *judge.Task, files []string) error {
		if described := task.Problem.Input; strict && described != nil {
			described.Strict = true
		}
		r := run.NewRunner()
		defer r.Close()
		var status exitStatus
		for _, file := range files {
			v := validityJSON{File: file}
			in, err := text.ReadFile(ctx, file, text.Size(problem.MaxInput))
			if err == nil {
				v.Validity, err = task.Examine(ctx, r, in)
			}
			if err == nil {
				err = a.showValidity(v)
			}
			if err != nil {
				return err
			} else if !v.Valid {
				status = rejected
			}
		}
		return status
	})
}

func (a *app) showValidity(v validityJSON) error {
	switch {
	case a.json:
		return printJSON(a.out, v)
	case !v.Valid:
		a.out.printf("%s  %s  %s\n", printable(v.File), a.out.bad("INVALID"), printable(v.Message))
	case len(v.Subtasks) > 0:
		a.out.printf("%s  %s  in subtasks %s\n", printable(v.File), a.out.good("VALID"),
			strings.Trim(fmt.Sprint(v.Subtasks), "[]"))
	default:
		a.out.printf("%s  %s\n", printable(v.File), a.out.good("VALID"))
	}
	return nil
}
