// Package markup turns statements and sources into HTML that needs no script.
// Start at [Markdown] and [Highlight]. Whatever goes in comes out as text.
package markup

import (
	"bytes"
	"html/template"
	"net/url"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Markdown renders a document with tables and $maths$. Of raw HTML only
// pictures and simple emphasis work. Relative links and pictures are taken from
// beneath base, which ends in a slash.
func Markdown(source, base string) template.HTML {
	tables := extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	md := goldmark.New(
		goldmark.WithExtensions(tables, extension.Strikethrough),
		goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(dollars{}, 150))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(rawHTML{base}, 1))),
	)
	document := md.Parser().Parse(text.NewReader([]byte(source)))
	ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		switch n := n.(type) {
		case *ast.Image:
			n.Destination = rebase(n.Destination, base)
		case *ast.Link:
			n.Destination = rebase(n.Destination, base)
		}
		return ast.WalkContinue, nil
	})
	var b strings.Builder
	md.Renderer().Render(&b, []byte(source), document) // a Builder cannot fail
	return template.HTML(b.String())
}

func rebase(link []byte, base string) []byte {
	if u, err := url.Parse(string(link)); err == nil && !u.IsAbs() && u.Path != "" && link[0] != '/' {
		return append([]byte(base), link...)
	}
	return link
}

// dollars parses $inline$ and $$displayed$$ formulas, and Polygon's $$$inline$$$.
type dollars struct{}

func (dollars) Trigger() []byte { return []byte{'$'} }

func (dollars) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	fence := line[:min(3, len(line)-len(bytes.TrimLeft(line, "$")))]
	block.Advance(len(fence))
	var formula []byte
	for line, _ := block.PeekLine(); line != nil; line, _ = block.PeekLine() {
		for i := 0; i < len(line); i++ {
			if line[i] == '\\' {
				i++
			} else if bytes.HasPrefix(line[i:], fence) {
				formula = append(formula, line[:i]...)
				if len(fence) == 1 && isProse(string(formula), string(line[i+1:])) {
					return nil
				}
				block.Advance(i + len(fence))
				node := ast.NewString([]byte(mathML(string(formula), len(fence) == 2)))
				node.SetCode(true) // written as it is
				return node
			}
		}
		formula = append(formula, line...)
		block.AdvanceLine()
	}
	return nil
}
