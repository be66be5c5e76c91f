package expr

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// The longest expression in bytes, and the deepest nesting within one.
const (
	MaxLength = 1000
	maxDepth  = 50
)

// An Error is a fault in the text of an expression.
type Error struct {
	Start, End    int // a byte span of the text
	Message, Hint string
}

func (e *Error) Error() string { return e.Message }

// Catch turns a panic with an E, which is how the recursive parsers give up,
// into a result. Call it deferred.
func Catch[E error](err *E) {
	switch r := recover().(type) {
	case nil:
	case E:
		*err = r
	default:
		panic(r)
	}
}

type form uint8

const (
	number form = iota
	quoted
	name     // args are its subscripts
	call     // text is the function
	operator // text is the operator; "{" makes a set and "|" a size
	end
)

// syntax is a token, or an expression whose names are not yet resolved.
type syntax struct {
	form       form
	text       string
	args       []*syntax
	start, end int
}

func (s *syntax) is(operators ...string) bool {
	return s.form == operator && slices.Contains(operators, s.text)
}

func (s *syntax) calls(functions ...string) bool {
	return s.form == call && slices.Contains(functions, s.text)
}

func (s *syntax) fail(hint, format string, args ...any) {
	panic(&Error{s.start, s.end, fmt.Sprintf(format, args...), hint})
}

func (s *syntax) walk(visit func(*syntax)) { s.has(func(t *syntax) bool { visit(t); return false }) }

func join(op string, a, b *syntax) *syntax {
	return &syntax{operator, op, []*syntax{a, b}, min(a.start, b.start), max(a.end, b.end)}
}

// NameLength returns the length of the name that text starts with, or 0.
func NameLength(text string) int { return len(namePattern.FindString(text)) }

var (
	namePattern   = regexp.MustCompile(`^[\pL_][\pL\p{Nd}_]*`)
	numberPattern = regexp.MustCompile(`^\d+([._]\d+|[eE][-+]?\d+)*`)
	quotedPattern = regexp.MustCompile(`^(("[^"]*")+|('[^']*')+)`)
	symbolPattern = regexp.MustCompile(`^([<>=!]=|&&|\|\||->|\.\.|\*\*|.)`)
)

// synonyms maps the spellings found in statements to the operator they mean.
var synonyms = map[string]string{
	"≤": "<=", "≥": ">=", "≠": "!=", "=": "==", "×": "*", "·": "*", "−": "-", "**": "^",
	"and": "&&", "or": "||", "not": "!",
}

var operators = strings.Fields("in <= >= == != && || -> .. + - * / % ^ < > ! | , ( ) [ ] { }")

// Reserved reports whether word is an operator, and so cannot be a name.
func Reserved(word string) bool { return synonyms[word] != "" || slices.Contains(operators, word) }

func scan(text string) (tokens []*syntax) {
	for rest := text; ; {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		at := len(text) - len(rest)
		word := cmp.Or(numberPattern.FindString(rest), quotedPattern.FindString(rest),
			namePattern.FindString(rest), symbolPattern.FindString(rest))
		t := &syntax{operator, cmp.Or(synonyms[word], word), nil, at, at + len(word)}
		tokens, rest = append(tokens, t), rest[len(word):]
		switch {
		case word == "":
			t.form = end
			return tokens
		case Reserved(word):
		case numberPattern.MatchString(word):
			t.form = number
		case quotedPattern.MatchString(word):
			t.form, t.text = quoted, strings.ReplaceAll(word[1:len(word)-1], word[:1]+word[:1], word[:1])
		case NameLength(word) > 0:
			t.form = name
		case word == `"` || word == "'":
			t.end = len(text)
			t.fail("", "the quote is never closed")
		default:
			t.fail("", "unexpected %q", word)
		}
	}
}

type parser struct {
	schema *Schema
	tokens []*syntax
	depth  int
}

// parse reads all of text with the given rule of the grammar.
func (c *compiler) parse(rule func(*parser) *syntax) *syntax {
	text := c.text
	if len(text) > MaxLength {
		panic(&Error{0, len(text), fmt.Sprintf("longer than %d bytes", MaxLength), "split it up"})
	}
	p := &parser{schema: c.schema, tokens: scan(text)}
	s := rule(p)
	if t := p.next(); t.form != end {
		hint := ""
		if t.form != operator || t.is("(") {
			hint = "an operator is missing; a product is written 2 * n"
		}
		t.fail(hint, "unexpected %q", text[t.start:t.end])
	}
	return s
}

func (p *parser) next() *syntax {
	t := *p.tokens[0] // a copy, so that the token can be read again
	if t.form != end {
		p.tokens = p.tokens[1:]
	}
	return &t
}

func (p *parser) take(operators ...string) *syntax {
	if p.tokens[0].is(operators...) {
		return p.next()
	}
	return nil
}

func (p *parser) expect(closer string) int {
	t := p.next()
	if !t.is(closer) {
		t.fail("", "expected %q", closer)
	}
	return t.end
}

func (p *parser) left(operand func() *syntax, operators ...string) *syntax {
	s := operand()
	for t := p.take(operators...); t != nil; t = p.take(operators...) {
		s = join(t.text, s, operand())
	}
	return s
}

func (p *parser) constraint() *syntax {
	s := p.implication()
	for last := s; p.tokens[0].is(","); s = join("&&", s, last) {
		comma, conditional := p.next(), last.is("->")
		if last = p.implication(); conditional && !last.is("->") {
			comma.fail("write && to keep what follows under the condition, or make it a constraint of its own",
				"it is not clear whether the condition reaches past this comma")
		}
	}
	return s
}

func (p *parser) implication() *syntax {
	s := p.left(func() *syntax { return p.left(p.negation, "&&") }, "||")
	if p.take("->") != nil {
		return join("->", s, p.implication())
	}
	return s
}

func (p *parser) negation() *syntax {
	if t := p.take("!"); t != nil {
		s := p.negation()
		return &syntax{operator, "!", []*syntax{s}, t.start, s.end}
	}
	return p.chain()
}

func (p *parser) interval() *syntax {
	s := p.sum()
	if p.take("..") != nil {
		return join("..", s, p.sum())
	}
	return s
}

func (p *parser) sum() *syntax {
	return p.left(func() *syntax { return p.left(p.signed, "*", "/", "%") }, "+", "-")
}

func (p *parser) signed() *syntax {
	if p.depth++; p.depth > maxDepth {
		p.tokens[0].fail("", "nested more than %d deep", maxDepth)
	}
	defer func() { p.depth-- }()
	if t := p.take("-"); t != nil {
		return join("-", &syntax{number, "0", nil, t.start, t.end}, p.signed())
	}
	s := p.primary()
	if p.take("^") != nil {
		return join("^", s, p.signed())
	}
	return s
}

func (p *parser) primary() *syntax {
	t := p.next()
	switch {
	case t.form == name && p.take("(") != nil:
		t.form = call
		p.arguments(t, ")")
	case t.form == name:
		for p.take("[") != nil {
			p.arguments(t, "]")
		}
	case t.is("{"):
		p.arguments(t, "}")
	case t.is("|"):
		t.args = []*syntax{p.sum()}
		t.end = p.expect("|")
	case t.is("("):
		s := p.implication()
		s.start, s.end = t.start, p.expect(")")
		return s
	case t.form == operator || t.form == end:
		t.fail("", "expected a number or a name")
	}
	return t
}

func (p *parser) arguments(s *syntax, closer string) {
	for more := true; more; more = p.take(",") != nil {
		s.args = append(s.args, p.implication())
	}
	s.end = p.expect(closer)
}
