package contest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"grader/judge"
	"grader/judge/problem"
)

// A Problem is one of the contest's, ready to be shown and judged.
type Problem struct {
	*problem.Problem
	Jury      *judge.Jury // its tests follow from the contest's secret seed
	ID, Label string
	Index     int
	Examples  []judge.Sample
	TestCount int

	Translations []string // such as "zh"
	HTML, PDF    string   // the statement's file, if it has one of that kind
	Attachments  []string

	samples []string // the names of the tests that are public
}

// prepare opens a problem afresh. A fault in its tests or programs shows now, not in a verdict.
func (c *Contest) prepare(ctx context.Context, index int) (_ *Problem, err error) {
	name := c.Settings.Problems[index]
	opened, err := c.open(name)
	if err != nil {
		return nil, err
	}
	p := &Problem{Problem: opened, Jury: c.judge.Jury(opened, c.seed), ID: name, Index: index}
	if p.Label = string(rune('A' + index%26)); index >= 26 {
		p.Label = "A" + p.Label
	}
	if !isID(p.ID) {
		p.ID = Identifier(opened.Name)
	}
	tests, err := p.Jury.Tests(ctx)
	if err == nil {
		err = p.Jury.BuildPrograms(ctx, nil, opened.Generators)
	}
	if err == nil {
		p.Examples, err = p.Jury.Samples(ctx)
	}
	if err != nil {
		p.Jury.Close()
		return nil, err
	}
	p.TestCount = len(tests)
	for _, t := range tests {
		if t.Sample {
			p.samples = append(p.samples, t.Name)
		}
	}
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
	statements, _ := fs.Glob(p.Files, "statement.*")
	for _, file := range statements {
		switch middle := strings.TrimSuffix(strings.TrimPrefix(file, "statement."), ".md"); {
		case file == "statement.html":
			p.HTML = file
		case file == "statement.pdf":
			p.PDF = file
		case strings.HasSuffix(file, ".md") && middle != "md":
			p.Translations = append(p.Translations, middle)
		}
	}
	fs.WalkDir(p.Files, "attachments", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
			p.Attachments = append(p.Attachments, file)
		}
		return nil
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
// statement, an attachment, or a picture that a visible document mentions.
func (v View) Offers(p *Problem, file string) bool {
	if file == "" || file == p.HTML || file == p.PDF || slices.Contains(p.Attachments, file) {
		return file != ""
	}
	if !slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".css"}, strings.ToLower(path.Ext(file))) {
		return false
	}
	page, _ := fs.ReadFile(p.Files, p.HTML)
	documents := string(page)
	for _, lang := range append([]string{""}, p.Translations...) {
		documents += p.Document("statement", lang) + v.Editorial(p, lang)
	}
	return strings.Contains(documents, file)
}
