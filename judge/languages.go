package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"grader/judge/evaluate"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/text"
	"grader/judge/verdict"
)

// Layers says why each layer of the sandbox is out of use, or nil where it works.
func (j *Judge) Layers() (landlock, namespaces error) { return j.builder.Sandbox.Probe() }

// Tool returns the path of a language's compiler or interpreter. The error is a fault that says what to install.
func (j *Judge) Tool(ctx context.Context, l *language.Language) (string, error) {
	toolchain, err := j.builder.Toolchain(ctx, l)
	if err != nil {
		return "", err
	}
	return toolchain.Tool, nil
}

// Installed lists the ids of the languages whose tools are on this machine.
func (j *Judge) Installed(ctx context.Context) []string {
	return slices.DeleteFunc(j.Languages.IDs(), func(id string) bool {
		_, err := j.Tool(ctx, j.Languages[id])
		return err != nil
	})
}

// Language returns a source's language. The error is a fault if that is unknown or not installed.
func (j *Judge) Language(ctx context.Context, s language.Source) (*language.Language, error) {
	l, err := j.Languages.Of(s)
	if err == nil {
		_, err = j.Tool(ctx, l)
	}
	return l, err
}

// Try builds and runs a language's hello program, and says what went wrong. Of a
// language that has none, it only looks for the tool.
func (j *Judge) Try(ctx context.Context, l *language.Language) error {
	if _, err := j.Tool(ctx, l); err != nil || l.Hello == "" {
		return err
	}
	limits := problem.Settings{TimeLimit: text.Duration(5 * time.Second), MemoryLimit: 256 * text.MiB}
	p, err := problem.New("hello", "hello", limits, nil)
	if err != nil {
		return err
	}
	task, r := j.Task(p, 0), run.NewRunner()
	defer task.Close()
	defer r.Close()
	program, err := task.Build(ctx, language.Source{Name: "hello", Language: l.ID, Text: []byte(l.Hello)})
	if err != nil {
		return err
	}
	defer program.Close()
	test := evaluate.Test{Input: problem.Bytes(nil), Answer: problem.Bytes([]byte("hello"))}
	c, err := task.Run(ctx, r, program, test)
	if err == nil && c.Verdict != verdict.AC {
		message := fmt.Sprintf("%s: %v: %s", c.Verdict.Name(), c.Reason, text.FirstLine(c.Stderr))
		err = errors.New(strings.TrimSuffix(message, ": "))
	}
	return err
}
