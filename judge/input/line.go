package input

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"grader/judge/input/expr"
)

const tagHint = `write 1 x y | 2 x, or "add" x | "pop", or op=1 x y | op=2 x to name the tag`

// alternativesPattern matches a line that has a | outside quotes.
var alternativesPattern = regexp.MustCompile(`^([^|\n;}#"']|"[^"]*"|'[^']*')*\|`)

func (p *formatParser) line(d *expr.Dim) line {
	p.peek()
	start := p.at
	name := p.name()
	tagged := name != "" && p.take('=') || name == "" && alternativesPattern.MatchString(p.text[p.at:])
	p.at = start
	if tagged {
		return p.choice(d)
	}
	fields := p.fields(d)
	if p.peek() == '|' {
		p.fail(start, tagHint, "an alternative must start with a number or a quoted word")
	}
	l := line{fields: fields}
	// a[n][m] is n lines that each hold a[m].
	for _, f := range fields {
		if !f.array {
			continue
		}
		for rows := f.dim().Parent; rows != d; rows = rows.Parent {
			if len(fields) > 1 {
				p.fail(start, "", "a grid must be alone on its line")
			}
			l = line{dim: rows, body: []line{l}}
		}
	}
	return l
}

func (p *formatParser) choice(d *expr.Dim) line {
	var l line
	for more := true; more; more = p.take('|') {
		start := p.at
		name := p.name()
		if name != "" && !p.take('=') {
			p.fail(start, tagHint, "an alternative must start with a number or a quoted word")
		}
		if l.tag == nil {
			l.tag = p.variable(expr.Var{Name: name, Dim: d, Kind: expr.Tag}, start)
		} else if name != "" && name != l.tag.Name {
			p.fail(start, "", "the first alternative does not call the tag %s", name)
		}
		a := alternative{word: p.word()}
		value := expr.TagValue(a.word)
		if slices.Contains(l.tag.Tags, value) {
			p.fail(start, "", "two alternatives start with %s", a.word)
		}
		l.tag.Tags = append(l.tag.Tags, value)
		a.dim = p.d.schema.AddDim(expr.Dim{Parent: d, Base: 1, Choice: true, Len: l.tag.Equals(value)})
		a.fields = p.fields(a.dim)
		if slices.ContainsFunc(a.fields, func(f field) bool { return f.array && f.dim().Parent != a.dim }) {
			p.fail(start, "", "a grid must be alone on its line")
		}
		l.alternatives = append(l.alternatives, a)
	}
	p.imply(expr.Member(expr.Value(l.tag), l.tag.Tags), "the line starts with one of its tags")
	return l
}

// word reads a whole number or a quoted word.
func (p *formatParser) word() string {
	quote, start := p.peek(), p.at
	if quote == '"' || quote == '\'' {
		p.at++
		word, _ := p.upTo(quote)
		if word == "" || strings.ContainsAny(word, " \t\r") {
			p.fail(start, "", "expected one word between the quotes")
		}
		return word
	}
	p.take('-')
	p.at = len(p.text) - len(strings.TrimLeft(p.text[p.at:], "0123456789"))
	word := p.text[start:p.at]
	if _, err := strconv.Atoi(word); err != nil {
		p.fail(start, "a line lists names, as in: n m a[n]", "expected a name, a number or a quoted word")
	}
	return word
}

func (p *formatParser) fields(d *expr.Dim) []field {
	var fields []field
	for strings.IndexByte("\n;}|", p.peek()) < 0 {
		start := p.at
		var f field
		if name := p.name(); name != "" {
			f = p.field(d, name, start)
		} else {
			f.word = p.word()
		}
		if len(fields) > 0 && (f.v == nil || fields[len(fields)-1].v == nil) && p.text[start-1] > ' ' {
			p.fail(start, "arithmetic belongs in a length, as in a[n-1]", "expected a space before this")
		}
		if last := len(fields) - 1; last >= 0 && fields[last].count != nil && fields[last].list() {
			open := fields[last].v
			if f.v != nil {
				p.fail(start, "", "only a fixed ending can follow %s[] on its line", open.Name)
			}
			if textual(open) {
				p.imply(expr.New(expr.Not, expr.Spells(open, f.word)), open.Name+" != "+f.word)
			} else if x, problem := parseValue(open, []byte(f.word), false); problem == "" {
				p.imply(expr.New(expr.Not, open.Equals(x)), open.Name+" != "+f.word)
			}
		}
		fields = append(fields, f)
	}
	// An empty string among other values could not be read back.
	for _, f := range fields {
		if f.v != nil && f.v.Kind == expr.String && f.count != nil && !f.list() && (len(fields) > 1 || d.Choice) {
			p.imply(expr.AtMost(expr.Int(1), expr.Value(f.count)), f.v.Name+" is not empty")
		}
	}
	return fields
}

// field reads what follows a name: its lengths, then its type.
func (p *formatParser) field(d *expr.Dim, name string, start int) field {
	var f field
	outer := d
	for f.count == nil && p.take('[') {
		text, at := p.upTo(']')
		d, f.count = p.dimension(d, text, at)
		f.array = true
	}
	v := expr.Var{Name: name}
	if typed := p.take(':'); typed && p.keyword("word") {
		v.Kind = expr.String
		if f.array {
			d, f.wordLength = p.dimension(d, "", start)
		}
	} else if typed {
		v.Kind, v.Places = p.kind()
	}
	if v.Kind == expr.Big && f.array {
		p.fail(start, "write repeat n { "+name+":big }", "big integers cannot form an array")
	}
	if textual(&v) && !f.array {
		d, f.count = p.dimension(d, "", start)
		f.array = true
	}
	v.Dim, v.Rank = d, d.Depth-outer.Depth
	f.v = p.variable(v, start)
	if f.count != nil {
		f.count.Name = "len(" + name + ")"
	}
	if f.wordLength != nil {
		f.wordLength.Name = "len(" + name + ")"
		p.imply(expr.AtMost(expr.Int(1), d.Len), name+" is not empty")
		if f.count != nil {
			f.count.Name = "len(len(" + name + "))"
		}
	}
	switch v.Kind {
	case expr.Char, expr.String:
		p.imply(expr.AtMost(expr.Int('!'), expr.Value(f.v)), name+" has no control characters")
	case expr.Big:
		single := expr.AtMost(d.Len, expr.Int(1))
		first := expr.Element(f.v, expr.Int(1))
		p.imply(expr.AtMost(expr.Int(1), d.Len), name+" has digits")
		p.imply(expr.Member(expr.Value(f.v), expr.Codes("0123456789")), name+" has only digits")
		p.imply(expr.New(expr.Or, single, expr.AtMost(expr.Int('1'), first)), name+" has no leading zero")
	}
	return f
}

var kinds = map[string]expr.Kind{
	"int": expr.Integer, "real": expr.Real, "char": expr.Char, "string": expr.String, "big": expr.Big,
}

func (p *formatParser) kind() (kind expr.Kind, places int) {
	start := p.at
	kind, known := kinds[p.name()]
	if !known {
		p.fail(start, "the types are int, real(2), char, string, word and big", "unknown type")
	}
	if kind == expr.Real && p.take('(') {
		text, _ := p.upTo(')')
		places, _ = strconv.Atoi(text)
	}
	if kind == expr.Real && (places < 1 || places > 15) {
		p.fail(start, "write real(2) for two decimals", "a real needs its number of decimals, from 1 to 15")
	}
	return kind, places
}

func (p *formatParser) variable(v expr.Var, start int) *expr.Var {
	switch {
	case v.Name == "":
		v.Name = "the tag"
	case expr.Reserved(v.Name) || v.Name == "repeat":
		p.fail(start, "", "%s cannot be a name", v.Name)
	default:
		for _, old := range p.d.schema.Named(v.Name) {
			if a, b := old.Dim.Alternative(), v.Dim.Alternative(); a == nil || b == nil || a == b {
				p.fail(start, "", "%s is defined twice", v.Name)
			}
		}
	}
	if len(p.d.schema.Vars) >= MaxNames {
		p.fail(start, "", "the format has more than %d names", MaxNames)
	}
	v.Hidden = p.hidden
	return p.d.schema.AddVar(v)
}
