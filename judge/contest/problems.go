package contest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"grader/judge"
	"grader/judge/problem"
	"grader/judge/testset"
)

// A Problem is one of the contest's, ready to be shown and judged. A rejudge
// replaces it, and its task is closed once the last job on it has ended.
type Problem struct {
	*problem.Problem
	Task      *judge.Task // its tests follow from the contest's secret seed
	ID, Label string
	Index     int
	Examples  []testset.Sample
	TestCount int

	Statements   []string // files, such as "statement.zh.html"
	Translations []string // their languages, such as "zh"
	Original     string   // the default among them; empty if the default statement is none of them
	Downloads    []string // the attachments, less those that a statement shows
}

// prepare opens a problem afresh. A fault in its tests or programs shows now, not in a verdict.
func (c *Contest) prepare(ctx context.Context, index int) (_ *Problem, err error) {
	name := c.Settings.Problems[index]
	opened, err := c.Open(name)
	if err != nil {
		return nil, err
	}
	p := &Problem{Problem: opened, Task: c.Judge.Task(opened, c.seed), ID: name, Index: index}
	p.Label = string(rune('A' + index%26))
	if index >= 26 {
		p.Label = "A" + p.Label
	}
	if !isID(p.ID) {
		p.ID = Identifier(opened.Name)
	}
	tests, err := p.Task.Tests(ctx)
	if err == nil {
		err = p.Task.BuildPrograms(ctx, opened.Generators)
	}
	if err == nil {
		p.Examples, err = p.Task.Samples(ctx)
	}
	if err != nil {
		p.Task.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	p.TestCount = len(tests)
	p.findDocuments()
	return p, nil
}

// Identifier returns a name if CLICS can take it for an identifier, or else one that follows from it.
func Identifier(name string) string {
	if isID(name) {
		return name
	}
	return fmt.Sprintf("_%.6x", sha256.Sum256([]byte(name)))
}

func (p *Problem) findDocuments() {
	files, _ := fs.Glob(p.Files, "statement.*")
	for _, file := range files {
		if extension := path.Ext(file); extension == ".md" || extension == ".html" || extension == ".pdf" {
			p.Statements = append(p.Statements, file)
			lang := path.Ext(strings.TrimSuffix(file, extension))
			if lang != "" && !slices.Contains(p.Translations, lang[1:]) {
				p.Translations = append(p.Translations, lang[1:])
			}
		}
	}
	// Another system's default statement is one of its translations, under a second name.
	original, absent := fs.ReadFile(p.Files, p.StatementFile(""))
	for _, lang := range slices.Backward(p.Translations) {
		translated, _ := fs.ReadFile(p.Files, p.StatementFile(lang))
		if absent != nil || bytes.Equal(translated, original) {
			p.Original = lang
		}
	}
	p.Downloads = slices.DeleteFunc(p.Attachments(), func(name string) bool { return p.shows("statement", name) })
}

// shows reports whether a file is a picture or a style sheet that a statement or an editorial names.
func (p *Problem) shows(kind, file string) bool {
	if !problem.IsPicture(file) && !strings.EqualFold(path.Ext(file), ".css") {
		return false
	}
	named := regexp.MustCompile(`[\s(<"'=](\./)?` + regexp.QuoteMeta(strings.ToValidUTF8(file, "?")) + `([\s)>"'?#]|$)`)
	documents, _ := fs.Glob(p.Files, kind+".*")
	return slices.ContainsFunc(documents, func(document string) bool {
		if extension := path.Ext(document); extension != ".md" && extension != ".html" {
			return false
		}
		text, _ := fs.ReadFile(p.Files, document)
		return named.Match(text)
	})
}

func (s *state) problem(id string) *Problem {
	for _, p := range s.problems {
		if p.ID == id {
			return p
		}
	}
	return nil
}

// Problem returns a problem by its id, label, name or alias, in any letter case.
func (v View) Problem(name string) (*Problem, error) {
	for _, names := range []func(*Problem) []string{
		func(p *Problem) []string { return []string{p.ID} },
		func(p *Problem) []string { return append([]string{p.Label, p.Name}, p.Aliases...) },
	} {
		for _, p := range v.Problems() {
			if slices.ContainsFunc(names(p), func(known string) bool { return strings.EqualFold(known, name) }) {
				return p, nil
			}
		}
	}
	return nil, NotFound("problem")
}

// Editorial returns a problem's editorial as Markdown, or nothing before the end.
func (v View) Editorial(p *Problem, lang string) string {
	if v.Ended || v.Organiser() {
		return p.Document("editorial", lang)
	}
	return ""
}

// Offers reports whether the visitor may fetch one of a problem's files: a
// statement, an attachment, or a picture that a visible document shows.
func (v View) Offers(p *Problem, file string) bool {
	name, attached := strings.CutPrefix(file, problem.AttachmentsDir+"/")
	return attached && slices.Contains(p.Attachments(), name) || slices.Contains(p.Statements, file) ||
		p.shows("statement", file) || (v.Ended || v.Organiser()) && p.shows("editorial", file)
}
