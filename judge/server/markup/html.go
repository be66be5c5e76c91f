package markup

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// Formulas converts the maths of an HTML statement, which Polygon leaves to a script.
func Formulas(page []byte) []byte {
	return regexp.MustCompile(`\${6}[^$<]+\${6}|\${3}[^$<]+\${3}`).ReplaceAllFunc(page, func(formula []byte) []byte {
		return []byte(mathML(html.UnescapeString(strings.Trim(string(formula), "$")), formula[3] == '$'))
	})
}

// rawHTML renders the HTML within Markdown. To drop it would silently lose
// part of a statement, such as the end of vector<int>.
type rawHTML struct{ base string }

func (r rawHTML) RegisterFuncs(to renderer.NodeRendererFuncRegisterer) {
	render := func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
		if block, ok := n.(*ast.HTMLBlock); ok && entering {
			raw := string(block.Lines().Value(source))
			if block.HasClosure() {
				raw += string(block.ClosureLine.Value(source))
			}
			w.WriteString(r.tame(raw))
		} else if entering {
			w.WriteString(r.tame(string(n.(*ast.RawHTML).Segments.Value(source))))
		}
		return ast.WalkSkipChildren, nil
	}
	to.Register(ast.KindHTMLBlock, render)
	to.Register(ast.KindRawHTML, render)
}

// tame rebuilds the few tags that it knows, without their attributes, drops
// comments and layout, and makes text of the rest.
func (r rawHTML) tame(raw string) string {
	pieces := regexp.MustCompile(`(?s)<!--.*?(?:-->|$)|<(/?)(\w+)(?:\s[^<>]*=[^<>]*)?\s*/?>|<|[^<]+`)
	picture := regexp.MustCompile(`(?i)^<img\b[^>]*\ssrc=(?:"([^"]*)"|'([^']*)'|([^\s>]+))`)
	layout := strings.Fields("center div span font thead tbody")
	var b strings.Builder
	for _, piece := range pieces.FindAllStringSubmatch(raw, -1) {
		switch name, src := strings.ToLower(piece[2]), picture.FindStringSubmatch(piece[0]); {
		case src != nil:
			link := rebase([]byte(strings.Join(src[1:], "")), r.base)
			b.WriteString(`<img alt="" src="` + html.EscapeString(string(link)) + `">`)
		case slices.Contains(strings.Fields("b i u em strong sub sup br p pre code kbd ul ol li table tr th td"), name):
			b.WriteString("<" + piece[1] + name + ">")
		case !strings.HasPrefix(piece[0], "<!--") && !slices.Contains(layout, name):
			b.WriteString(html.EscapeString(html.UnescapeString(piece[0])))
		}
	}
	return b.String()
}
