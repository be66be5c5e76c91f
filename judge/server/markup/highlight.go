package markup

import (
	"html"
	"html/template"
	"regexp"
	"strings"
)

// maxHighlighted is the size past which a source is shown plain.
const maxHighlighted = 64 << 10

const keywords = `abstract and as assert async auto await begin bool boolean break byte case catch chan char class
	const constexpr continue def default defer del delete do double downto elif else end enum except extends extern
	false False final finally float fn for from func function go goto if impl implements import in inline int int64
	integer interface is lambda let long longint loop map match mod mut namespace new nil None not null nullptr of
	operator or package pass private procedure program protected pub public raise range repeat return self short signed
	sizeof static string struct switch template then this throw throws trait true True try type typedef typename
	unsigned until use using var void while with yield`

// Highlight marks the comments, strings, numbers and keywords of a source in
// the language with the given id. Each line is an element of class "line".
func Highlight(source, language string) template.HTML {
	comment, text := `//[^\n]*|/\*[\s\S]*?\*/`, `"(?:\\.|[^"\\\n])*"|'(?:\\[^'\n]+|\\'|[^'\\\n])'`
	switch language {
	case "python", "pypy", "executable":
		comment, text = `#[^\n]*`, `"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`
	case "pascal":
		comment, text = `//[^\n]*|\{[^}]*\}|\(\*[\s\S]*?\*\)`, `'[^'\n]*'`
	case "javascript", "go":
		text += "|'(?:\\\\.|[^'\\\\\\n])*'|`[^`]*`"
	}
	tokens := regexp.MustCompile(`(?P<comment>` + comment + `)|(?P<string>` + text + `)|` +
		`(?P<number>\d[\w.]*)|(?P<keyword>#?[\pL_][\pL\w]*)`)
	known := map[string]bool{}
	for word := range strings.FieldsSeq(keywords) {
		known[word] = true
	}

	var b strings.Builder
	write := func(class, text string) {
		for i, line := range strings.Split(html.EscapeString(text), "\n") {
			if i > 0 {
				b.WriteString("\n</span><span class=line>")
			}
			if class != "" {
				line = "<span class=" + class + ">" + line + "</span>"
			}
			b.WriteString(line)
		}
	}
	source, done := strings.ToValidUTF8(strings.TrimRight(source, "\n"), "\ufffd"), 0
	for _, match := range tokens.FindAllStringSubmatchIndex(source[:min(len(source), maxHighlighted)], -1) {
		token, group := source[match[0]:match[1]], 1
		for match[2*group] < 0 {
			group++
		}
		if class := tokens.SubexpNames()[group]; class != "keyword" || known[token] || token[0] == '#' {
			write("", source[done:match[0]])
			write(class, token)
			done = match[1]
		}
	}
	write("", source[done:])
	return template.HTML("<span class=line>" + b.String() + "</span>")
}
