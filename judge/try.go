package judge

import (
	"context"
	"fmt"
	"time"

	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/text"
)

// Try builds and runs a language's hello program, and says what went wrong. Of a
// language that has none, it only looks for the tool.
func (j *Judge) Try(ctx context.Context, l *language.Language) error {
	if l.Hello == "" {
		_, err := j.Builder.Toolchain(ctx, l)
		return err
	}
	p, err := problem.New("hello", "hello", problem.Settings{TimeLimit: text.Duration(5 * time.Second), MemoryLimit: 256 * text.MiB}, nil)
	if err != nil {
		return err
	}
	jury := j.Jury(p, 0)
	program, err := jury.Build(ctx, language.Source{Name: "hello", Language: l.ID, Text: []byte(l.Hello)})
	if err != nil {
		return err
	}
	defer program.Close()
	r := jury.Runner()
	defer r.Close()
	c, err := r.Run(ctx, program, problem.Bytes(nil), problem.Bytes([]byte("hello")))
	if err == nil && c.Verdict != AC {
		err = fmt.Errorf("%s: %s", c.Verdict.Name(), joinIf(c.Note, firstLine(c.Stderr)))
	}
	return err
}
