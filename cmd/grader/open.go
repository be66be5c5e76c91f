package main

import (
	"context"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/text"
	"grader/judge/workspace"
)

// open reads the configuration.
func (a *app) open(ctx context.Context) (*workspace.Workspace, error) {
	return workspace.Open(ctx, a.Options)
}

// judge returns a judge whose programs cannot see the hidden paths.
func (a *app) judge(ctx context.Context, hidden ...string) (*judge.Judge, error) {
	w, err := a.open(ctx)
	if err != nil {
		return nil, err
	}
	return w.Judge(hidden...)
}

// withTask opens a problem, as the flags change it, for some work.
func (a *app) withTask(ctx context.Context, name string, work func(*judge.Task) error) error {
	w, err := a.open(ctx)
	if err != nil {
		return err
	}
	task, err := w.Task(ctx, name, a.overrides, a.seed)
	if err != nil {
		return err
	}
	defer task.Close()
	return work(task)
}

// onProblem completes a command whose first argument is a problem. Work gets the other arguments.
func (a *app) onProblem(cmd *cobra.Command, work func(context.Context, *judge.Task, []string) error) *cobra.Command {
	cmd.ValidArgsFunction = completeProblem
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		return a.withTask(ctx, args[0], func(task *judge.Task) error { return work(ctx, task, args[1:]) })
	}
	return cmd
}

// solution reads the user's program, whose language must be known and installed.
func (a *app) solution(ctx context.Context, task *judge.Task, file string) (language.Source, error) {
	s, err := language.ReadSource(ctx, file)
	if err != nil {
		return s, err
	}
	s.Language, s.Sanitize = a.language, a.sanitize
	l, err := task.Language(ctx, s)
	if l != nil && a.sanitize && l.Sanitize == "" {
		a.err.printf("%s --sanitize has no checks to add to %s\n", a.err.warn("note:"), printable(file))
	}
	return s, err
}

// legalInput reads an input, and refuses one that is not legal.
func (a *app) legalInput(ctx context.Context, task *judge.Task, file string) ([]byte, error) {
	in, err := text.ReadFile(ctx, file, text.Size(problem.MaxInput))
	if err != nil {
		return nil, err
	}
	r := run.NewRunner()
	defer r.Close()
	in = text.Clean(in)
	_, objection, err := task.Validate(ctx, r, in)
	if objection != "" {
		a.complain(text.Faultf("the input is not legal: %s", objection))
		err = rejected
	}
	return in, err
}
