package input

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"grader/judge/input/expr"
)

// A layout is a parsed format. Descriptions narrowed from one another share it.
type layout struct {
	text   string
	schema *expr.Schema
	lines  []line
}

// A line is a row of fields, a choice between such rows, or a repeated block.
type line struct {
	fields []field

	tag          *expr.Var
	alternatives []alternative // in the order of tag.Tags

	dim   *expr.Dim
	body  []line
	count *expr.Var // set if the input does not give the number of repeats
	until []string  // the words of the line that then ends the block, if any
}

type alternative struct {
	word   string
	dim    *expr.Dim
	fields []field
}

// A field is a fixed word, one value, or an array or string of them.
type field struct {
	word       string
	v          *expr.Var
	array      bool
	count      *expr.Var // set if the input does not give the length
	wordLength *expr.Var // set for an array of words
}

// dim returns the dimension that an array has along its line.
func (f field) dim() *expr.Dim { return cmp.Or(f.wordLength, f.v).Dim }

// list reports whether the field is an array with spaces between its elements.
func (f field) list() bool { return f.array && (!textual(f.v) || f.wordLength != nil) }

// formatParser gives up by panicking with an *expr.Error whose span is in text.
type formatParser struct {
	d      *Description
	text   string
	at     int
	hidden bool
}

// declare parses a format, adding its names and implied rules to d.
func (d *Description) declare(format string, part Part) ([]line, error) {
	p := &formatParser{d: d, text: format, hidden: part == InHidden}
	lines, err := p.parse()
	if err == nil {
		return lines, nil
	}
	start := strings.LastIndexByte(format[:err.Start], '\n') + 1
	source, _, _ := strings.Cut(format[start:], "\n")
	return nil, &Error{part, strings.Count(format[:start], "\n"), source,
		err.Start - start, min(err.End-start, len(source)), err.Message, err.Hint}
}

func (p *formatParser) parse() (lines []line, err *expr.Error) {
	defer expr.Catch(&err)
	lines = p.block(p.d.schema.Root())
	if p.at < len(p.text) {
		p.fail(p.at, "", "this } closes nothing")
	}
	if len(lines) == 0 && !p.hidden {
		p.fail(0, "name the values line by line, as in: n; a[n]", "the format is empty")
	}
	return lines, nil
}

// fail reports the text from start to the current place, or one byte of it.
func (p *formatParser) fail(start int, hint, format string, args ...any) {
	end := min(max(p.at, start+1), len(p.text))
	panic(&expr.Error{Start: start, End: end, Message: fmt.Sprintf(format, args...), Hint: hint})
}

// peek skips spaces and comments and returns the next byte; the end is a newline.
func (p *formatParser) peek() byte {
	for comment := false; p.at < len(p.text); p.at++ {
		c := p.text[p.at]
		if comment = comment || c == '#'; c == '\n' || !comment && !blank(c) {
			return c
		}
	}
	return '\n'
}

func (p *formatParser) take(c byte) bool {
	if p.peek() != c || p.at == len(p.text) {
		return false
	}
	p.at++
	return true
}

func (p *formatParser) name() string {
	p.peek()
	name := p.text[p.at:][:expr.NameLength(p.text[p.at:])]
	p.at += len(name)
	return name
}

func (p *formatParser) keyword(word string) bool {
	start := p.at
	if p.name() == word {
		return true
	}
	p.at = start
	return false
}

// upTo returns the text before the closer, which it consumes, and where that starts.
func (p *formatParser) upTo(closer byte) (text string, start int) {
	start = p.at
	for depth := 0; p.at < len(p.text) && p.text[p.at] != '\n'; p.at++ {
		switch c := p.text[p.at]; {
		case c == closer && depth == 0:
			p.at++
			return p.text[start : p.at-1], start
		case c == '[' && closer == ']':
			depth++
		case c == closer:
			depth--
		}
	}
	p.fail(start-1, "", "expected %c on this line", closer)
	return
}

func (p *formatParser) block(d *expr.Dim) []line {
	var lines []line
	for {
		for p.take('\n') || p.take(';') {
		}
		if p.peek() == '}' || p.at == len(p.text) {
			return lines
		}
		if last := len(lines) - 1; last >= 0 && lines[last].count != nil && lines[last].until == nil {
			p.fail(p.at, "give the block a count, or an ending: repeat until 0 { ... }",
				"nothing can follow a block that runs to the end of the input")
		}
		if p.keyword("repeat") {
			lines = append(lines, p.repeat(d))
		} else {
			lines = append(lines, p.line(d))
		}
	}
}

func (p *formatParser) repeat(parent *expr.Dim) line {
	var l line
	until := p.keyword("until")
	text, start := p.upTo('{')
	if until {
		l.until, text = p.ending(text, start), ""
	}
	if l.dim, l.count = p.dimension(parent, text, start); l.count != nil && l.until == nil && parent.Parent != nil {
		p.fail(start, "give it a count, or an ending: repeat until 0 { ... }",
			"a block inside another cannot run to the end of the input")
	}
	opened, first := p.at-1, len(p.d.schema.Vars)
	l.body = p.block(l.dim)
	if !p.take('}') {
		p.at = opened
		p.fail(opened, "", "this { is never closed")
	}
	if first == len(p.d.schema.Vars) {
		p.fail(opened, "", "the block has no values")
	}
	if l.count != nil {
		l.count.Name = "len(" + p.d.schema.Vars[first].Name + ")"
		p.unlike(l.body[0], l.until, opened)
	}
	return l
}

// ending returns the words after "until", or nil for the end of the input.
func (p *formatParser) ending(text string, start int) []string {
	words := strings.Fields(text)
	if len(words) == 1 && strings.EqualFold(words[0], "EOF") {
		return nil
	}
	if has := strings.ContainsAny; !has(text, `"'`) && has(text, "=<>,") && has(text, "0123456789") {
		p.fail(start, "write repeat until 0 0 { ... }", "the ending is the last line itself, not a condition")
	}
	words = strings.Fields(strings.NewReplacer(`"`, " ", "'", " ").Replace(text))
	if len(words) == 0 {
		p.fail(start, "write repeat until 0 0 { ... }", "the ending is missing")
	}
	return words
}

// unlike states that the first line of a block can be told from its ending.
func (p *formatParser) unlike(first line, ending []string, at int) {
	if first.dim != nil || ending != nil && slices.ContainsFunc(first.fields, field.list) {
		p.fail(at, "", "the first line of this block could not be told from its end")
	}
	isEnding := func(a alternative) bool { return a.word == ending[0] }
	if ending != nil && slices.ContainsFunc(first.alternatives, isEnding) {
		p.fail(at, "", "the ending starts with one of the tags")
	}
	if len(first.fields) > 0 && first.fields[0].array {
		p.imply(expr.AtMost(expr.Int(1), first.fields[0].dim().Len), "the line is not empty")
	}
	if len(first.fields) != len(ending) || ending == nil {
		return
	}
	same := expr.Int(1)
	for i, f := range first.fields {
		switch {
		case f.v == nil:
			if f.word != ending[i] {
				return
			}
		case textual(f.v):
			same = expr.New(expr.And, same, expr.Spells(f.v, ending[i]))
		default:
			x, problem := parseValue(f.v, []byte(ending[i]), false)
			if problem != "" {
				return
			}
			same = expr.New(expr.And, same, f.v.Equals(x))
		}
	}
	p.imply(expr.New(expr.Not, same), "no row is "+strings.Join(ending, " "))
}

func textual(v *expr.Var) bool { return v.Kind == expr.String || v.Kind == expr.Big }

func (p *formatParser) imply(n *expr.Node, text string) {
	p.d.rules = append(p.d.rules, expr.Rule{Node: n, Text: text, Source: -1})
}

// dimension adds a dimension whose length is text, or a new variable if text is blank.
func (p *formatParser) dimension(parent *expr.Dim, text string, start int) (d *expr.Dim, count *expr.Var) {
	if parent.Depth >= MaxNesting {
		p.fail(start, "", "nested more than %d deep", MaxNesting)
	}
	dim := expr.Dim{Parent: parent, Base: 1}
	if strings.TrimSpace(text) == "" {
		count = p.d.schema.AddVar(expr.Var{Name: "len()", Dim: parent, Kind: expr.Length, Hidden: p.hidden})
		dim.Len = expr.Value(count)
	} else {
		var err *expr.Error
		if dim, err = p.d.schema.CompileLength(text, parent); err != nil {
			err.Start, err.End = err.Start+start, err.End+start
			panic(err)
		}
		// Reading has not yet reached the end of an enclosing block.
		unread := func(n *expr.Node) bool { return n.Aggregate() && parent.Within(n.Over) || n.Op == expr.Compare }
		if dim.Len.Any(unread) {
			p.fail(start, "", "a length cannot depend on all the rows of a block around it")
		}
		if dim.Len.Op == expr.Const && dim.Len.Value < 0 {
			p.fail(start, "", "the length is negative")
		}
	}
	known := len(p.d.schema.Dims)
	if d = p.d.schema.AddDim(dim); d.ID == known {
		p.imply(expr.AtMost(expr.Int(0), d.Len), "no length is negative")
	}
	return d, count
}
