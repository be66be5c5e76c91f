package web

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"grader/judge/contest"
	"grader/judge/contest/standings"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/server/markup"
)

// A card is a problem on the overview.
type card struct {
	*contest.Problem
	Own     standings.Cell
	Solvers int
}

func (s *site) overview(v *visit) error {
	var data struct {
		Cards  []card
		Recent table
		ICPC   bool
	}
	board := v.Board()
	counts := solvers(board.Problems, board.Rows)
	for i, own := range v.OwnCells() {
		data.Cards = append(data.Cards, card{board.Problems[i], own, counts[i]})
	}
	own := slices.Collect(v.OwnSubmissions())
	data.Recent, data.ICPC = s.table(v, own[:min(5, len(own))]), board.ICPC()
	return render(s, v, "overview", "Problems", data)
}

func (s *site) problem(v *visit) error {
	p, err := v.Problem(v.r.PathValue("problem"))
	if err != nil {
		return err
	}
	data := struct {
		*contest.Problem
		Text, Editorial   template.HTML
		Framed, PDF       string // files
		Lang, Files, Last string
		Languages         []*language.Language
		Own               table
	}{Problem: p, Lang: v.translation(p), Files: "/problems/" + p.ID + "/files/"}
	data.Languages, data.Last = s.contest.Languages, v.Field("language")

	statement := p.Statement(data.Lang)
	if v.Settings.Rules == standings.ICPC && p.HasConstrainedSubtasks() {
		statement = statement[:strings.LastIndex(statement, "\n## ")] // subtasks come last, and earn nothing here
	}
	if file := p.StatementFile(data.Lang); file != "" {
		if pdf := strings.TrimSuffix(file, path.Ext(file)) + ".pdf"; slices.Contains(p.Statements, pdf) {
			data.PDF = pdf
		}
		if path.Ext(file) != ".md" {
			data.Framed = file
			statement = strings.TrimPrefix(statement, strings.TrimSpace(p.Document("statement", data.Lang)))
		}
	}
	data.Text = markup.Markdown(readable(statement), data.Files)
	data.Editorial = markup.Markdown(readable(v.Editorial(p, data.Lang)), data.Files)

	var own []contest.Submission
	for submission := range v.OwnSubmissions() {
		data.Last = cmp.Or(data.Last, submission.Language)
		if submission.Problem == p.ID && len(own) < 8 {
			own = append(own, submission)
		}
	}
	data.Last, data.Own = cmp.Or(data.Last, "cpp"), s.table(v, own)
	return render(s, v, "problem", p.Label+". "+p.Title, data)
}

// translation chooses a statement's language: the one asked for, or the browser's, or else the default.
func (v *visit) translation(p *contest.Problem) string {
	wanted, _, _ := strings.Cut(strings.ToLower(cmp.Or(v.Field("lang"), v.r.Header.Get("Accept-Language"))), ",")
	broadly, _, _ := strings.Cut(wanted, "-")
	for _, lang := range []string{wanted, broadly} {
		if slices.Contains(p.Translations, lang) {
			return lang
		}
	}
	return p.Original
}

// upload returns the chosen file or the text typed into a field. Given both, it cannot know which is meant.
func (v *visit) upload(field string) (name string, data []byte, err error) {
	typed := strings.ReplaceAll(v.Field(field), "\r\n", "\n")
	f, header, absent := v.r.FormFile("file")
	if absent != nil {
		return "", []byte(typed), nil
	}
	defer f.Close()
	if strings.TrimSpace(typed) != "" {
		const both = "Nothing was taken, since the form had both pasted text and the file %s. Send only one of them."
		return "", nil, contest.Refuse(contest.Invalid, both, header.Filename)
	}
	data, err = io.ReadAll(f)
	return header.Filename, data, err
}

func submit(v *visit) (next string, err error) {
	name, text, err := v.upload("source")
	if err != nil {
		return "", err
	}
	source := language.Source{Name: name, Language: v.Field("language"), Text: text}
	added, err := v.Submit(v.r.PathValue("problem"), source)
	return fmt.Sprint("/submissions/", added.Number), err
}

// download makes the browser save the reply.
func (v *visit) download(name, kind string) {
	v.w.Header().Set("Content-Type", kind)
	v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}

func problemFile(v *visit) error {
	p, err := v.Problem(v.r.PathValue("problem"))
	if err != nil {
		return err
	}
	file := v.r.PathValue("file")
	if slices.Contains(p.Attachments(), file) && !slices.Contains(p.Statements, file) {
		file = path.Join(problem.AttachmentsDir, file) // statements call them by name alone
	}
	if !v.Offers(p, file) {
		return contest.NotFound("file")
	}
	data, err := fs.ReadFile(p.Files, file)
	if err != nil {
		return contest.NotFound("file")
	}
	// No script runs, so sharing our origin lets it do nothing but load its pictures.
	policy := "sandbox allow-same-origin; default-src 'none'; img-src 'self' data:; " +
		"style-src 'self' 'unsafe-inline'; frame-ancestors 'self'"
	switch statement, extension := slices.Contains(p.Statements, file), strings.ToLower(path.Ext(file)); {
	case statement && extension == ".pdf":
		policy = "frame-ancestors 'self'" // a browser's own viewer does not start in a sandbox
	case statement && extension == ".html":
		data = markup.Formulas([]byte(readable(string(data))))
	case extension != ".css" && !strings.HasPrefix(mime.TypeByExtension(extension), "image/"):
		v.download(path.Base(file), "application/octet-stream")
	}
	v.w.Header().Set("Content-Security-Policy", policy)
	http.ServeContent(v.w, v.r, file, time.Time{}, bytes.NewReader(data))
	return nil
}

// Escaped makes a file's path part of an address.
func (*visit) Escaped(file string) string { return (&url.URL{Path: file}).EscapedPath() }
