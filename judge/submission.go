package judge

import (
	"context"
	"maps"
	"path"

	"grader/judge/language"
	"grader/judge/text"
)

// adapt gives a submission the language and the files that the problem has for it.
func (j *Jury) adapt(ctx context.Context, s language.Source) (language.Source, error) {
	l, err := j.Judge.Builder.Languages.Of(s)
	if err != nil {
		return s, err
	}
	if s.Language == "" && s.Defined == nil {
		s.Language = j.Runs(ctx, l).ID
	}
	if included := j.Problem.Included(l); included != nil {
		own := s.Beside
		s.Beside = map[string][]byte{}
		maps.Copy(s.Beside, own)
		maps.Copy(s.Beside, included)
	}
	return s, nil
}

// Runs returns the language in which the problem has a source of language l run.
func (j *Jury) Runs(ctx context.Context, l *language.Language) *language.Language {
	if builder := j.Judge.Builder; j.Problem.PyPy && l.ID == "python" {
		if _, err := builder.Toolchain(ctx, builder.Languages["pypy"]); err == nil {
			return builder.Languages["pypy"]
		}
	}
	return l
}

// Solution reads one of the problem's own solutions. The error is a *text.Fault
// if it cannot be run on this machine.
func (j *Jury) Solution(ctx context.Context, file string) (language.Source, error) {
	s, err := j.Problem.Source(file)
	if err != nil {
		return s, err
	}
	l, err := j.Judge.Builder.Languages.Of(s)
	if err != nil {
		return s, err
	}
	// Its #! line names an interpreter that the sandbox may well not have.
	if extension := path.Ext(s.Name); l.ID == language.Executable && extension != "" && extension != ".sh" && s.Text[0] == '#' {
		return s, text.Faultf("no language has the extension %s", extension).WithHint("add one to judge.toml")
	}
	_, err = j.Judge.Builder.Toolchain(ctx, l)
	return s, err
}
