package input

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"grader/judge/input/expr"
)

// Read parses and validates an input. Values must be on their lines, but any
// spaces and tabs, CRLF, a byte order mark and blank lines at the end are
// allowed. The error is a [*Violation].
func (d *Description) Read(text []byte) (*Case, error) {
	return d.read(bytes.TrimPrefix(text, []byte("\ufeff")), false)
}

// ReadStrict is like Read, but demands single spaces, LF after every line and
// numbers without a needless sign or leading zero.
func (d *Description) ReadStrict(text []byte) (*Case, error) { return d.read(text, true) }

func (d *Description) read(text []byte, strict bool) (*Case, error) {
	r := d.newReader(text, strict)
	malformed := r.all()
	// Even in a malformed input a broken bound is the better message: a line
	// is short of values because its count is absurd.
	broken := d.brokenRules(r.Table, malformed != nil, true)
	if broken == nil && malformed != nil {
		return nil, malformed
	} else if broken == nil {
		return d.NewCase(r.Table), nil
	}
	// Reading again to find the place spares legal inputs the cost of keeping it.
	again := d.newReader(text, strict)
	again.wanted = broken
	if v := again.all(); v != nil && v.Constraint != "" {
		return nil, v
	}
	return nil, broken[0].Violation
}

// A reader gives up by panicking with a *Violation.
type reader struct {
	*expr.Env
	layout    *layout
	text      []byte
	strict    bool
	at        int
	word      int // where the last word began
	lineStart int
	wanted    []brokenRule // stop at the first of these
}

func (d *Description) newReader(text []byte, strict bool) *reader {
	return &reader{Env: expr.NewEnv(d.schema.NewTable()), layout: d.layout, text: text, strict: strict}
}

func (r *reader) all() (violation *Violation) {
	defer expr.Catch(&violation)
	r.lines(r.layout.lines)
	if !r.ended() {
		r.at = len(r.text) - len(bytes.TrimLeft(r.text[r.at:], " \t\r\n"))
		r.fail(r.rawWord(), "expected the end of the input")
	}
	return nil
}

func (r *reader) stop(v *Violation, at int) {
	v.Line = bytes.Count(r.text[:at], []byte("\n")) + 1
	v.Column = at - bytes.LastIndexByte(r.text[:at], '\n')
	panic(v)
}

// fail reports the word just read, or the lack of one.
func (r *reader) fail(word []byte, format string, args ...any) {
	if len(word) > 40 {
		word = append(word[:37:37], "..."...)
	}
	found := fmt.Sprintf("%q", word)
	switch {
	case len(word) > 0:
	case r.at == len(r.text):
		found = "the end of the input"
	case r.text[r.at] == '\n':
		found = "the end of the line"
	default:
		found = fmt.Sprintf("%q", r.text[r.at:r.at+1])
	}
	r.stop(&Violation{Value: string(word), Message: fmt.Sprintf(format, args...) + ", found " + found}, r.word)
}

func blank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' }

func (r *reader) ended() bool {
	return r.at == len(r.text) || !r.strict && len(bytes.TrimLeft(r.text[r.at:], " \t\r\n")) == 0
}

// skip moves to where the next word of the line should be.
func (r *reader) skip() {
	if r.strict {
		if r.at > r.lineStart && r.at < len(r.text) && r.text[r.at] == ' ' {
			r.at++
		}
		return
	}
	for r.at < len(r.text) && blank(r.text[r.at]) {
		r.at++
	}
}

func (r *reader) rawWord() []byte {
	for r.word = r.at; r.at < len(r.text) && !blank(r.text[r.at]) && r.text[r.at] != '\n'; r.at++ {
	}
	return r.text[r.word:r.at]
}

func (r *reader) next() []byte {
	r.skip()
	return r.rawWord()
}

func (r *reader) peek() []byte {
	at := r.at
	word := r.next()
	r.at = at
	return word
}

func (r *reader) endLine() {
	if !r.strict {
		empty := r.at == r.lineStart
		if r.skip(); r.at == len(r.text) || empty && r.text[r.at] != '\n' {
			r.lineStart = r.at
			return // the line of an empty array may be left out
		}
	}
	if r.at == len(r.text) || r.text[r.at] != '\n' {
		if len(r.peek()) > 0 {
			r.skip()
		}
		r.fail(r.rawWord(), "expected the end of the line")
	}
	r.at++
	r.lineStart = r.at
}

func (r *reader) lines(lines []line) {
	for i := range lines {
		switch l := &lines[i]; {
		case l.count != nil:
			r.openBlock(l)
			continue
		case l.dim != nil:
			from, to := r.layOut(l.dim)
			for row := from; row < to; row++ {
				r.At[l.dim.ID] = row
				r.lines(l.body)
			}
			continue
		case l.tag != nil:
			r.choice(l)
		default:
			r.fields(l.fields)
		}
		r.endLine()
	}
}

// layOut returns the rows of d under the current row of its parent.
func (r *reader) layOut(d *expr.Dim) (from, to int) {
	parent := r.At[d.Parent.ID]
	if len(r.Starts[d.ID]) == parent+1 {
		// A row takes a byte of text, but for blank lines trimmed from the end.
		// That bounds the time and memory that an absurd count can cost.
		const trimmed = 1 << 16
		length, ok := r.Eval(d.Len)
		switch {
		case !ok || length < 0:
			r.stop(&Violation{Message: "the length of what follows is negative or cannot be computed"}, r.at)
		case length > int64(len(r.text)+trimmed-r.Rows(d)):
			message := fmt.Sprintf("the input is too short for the %d values or rows that should follow", length)
			r.stop(&Violation{Message: message}, r.at)
		}
		r.Starts[d.ID] = append(r.Starts[d.ID], r.Rows(d)+int(length))
	}
	return r.Starts[d.ID][parent], r.Starts[d.ID][parent+1]
}

// open starts a run of rows of d whose length is found by reading, and returns
// the function that adds a row to it. A later array may share them, by len.
func (r *reader) open(d *expr.Dim, count *expr.Var) (grow func()) {
	r.Starts[d.ID] = append(r.Starts[d.ID], r.Rows(d))
	r.word = r.at
	r.store(count, 0)
	end, length := &r.Starts[d.ID][len(r.Starts[d.ID])-1], &r.Columns[count.ID][len(r.Columns[count.ID])-1]
	return func() {
		r.At[d.ID] = *end
		*end++
		*length++
	}
}

func (r *reader) openBlock(l *line) {
	grow := r.open(l.dim, l.count)
	for l.until != nil || !r.ended() {
		if l.until != nil && r.ending(l.until) {
			return
		}
		before := r.at
		grow()
		if r.lines(l.body); r.at == before {
			r.fail(r.next(), "expected another row")
		}
	}
}

// ending consumes the line if it consists of the given words.
func (r *reader) ending(words []string) bool {
	if r.ended() {
		r.at = len(r.text)
		r.fail(r.next(), "expected the line %q", strings.Join(words, " "))
	}
	at := r.at
	if slices.ContainsFunc(words, func(word string) bool { return string(r.next()) != word }) || len(r.peek()) > 0 {
		r.at = at
		return false
	}
	r.endLine()
	return true
}

func (r *reader) choice(l *line) {
	word := r.next()
	i := slices.IndexFunc(l.alternatives, func(a alternative) bool { return a.word == string(word) })
	if i < 0 {
		var words []string
		for _, a := range l.alternatives {
			words = append(words, a.word)
		}
		r.fail(word, "expected one of %s", strings.Join(words, ", "))
	}
	r.store(l.tag, l.tag.Tags[i])
	for _, a := range l.alternatives {
		r.At[a.dim.ID], _ = r.layOut(a.dim)
	}
	r.fields(l.alternatives[i].fields)
}

func (r *reader) fields(fields []field) {
	for i := range fields {
		switch f := &fields[i]; {
		case f.v == nil:
			if word := r.next(); string(word) != f.word {
				r.fail(word, "expected %q", f.word)
			}
		case !f.array:
			r.value(f.v)
		case !f.list():
			r.characters(f.v, f.count)
		case f.count != nil:
			grow := r.open(f.dim(), f.count)
			for len(r.peek()) > 0 && (i+1 == len(fields) || string(r.peek()) != fields[i+1].word) {
				grow()
				r.element(f)
			}
		default:
			from, to := r.layOut(f.dim())
			for row := from; row < to; row++ {
				if f.wordLength != nil {
					r.At[f.wordLength.Dim.ID] = row
				}
				r.element(f)
			}
		}
	}
}

// element reads the next element of a list.
func (r *reader) element(f *field) {
	switch {
	case f.wordLength == nil:
		r.value(f.v)
	case len(r.peek()) == 0:
		r.fail(r.next(), "expected another word of %s", f.v.Name)
	default:
		r.characters(f.v, f.wordLength)
	}
}

func (r *reader) characters(v, count *expr.Var) {
	word := r.peek()
	if count != nil {
		grow := r.open(v.Dim, count)
		for range word {
			grow()
		}
	}
	from, to := r.layOut(v.Dim)
	if from == to {
		return
	}
	r.next()
	if len(word) != to-from {
		r.fail(word, "expected %d characters of %s", to-from, v.Name)
	}
	for _, c := range word {
		r.store(v, int64(c))
		r.word++
	}
}

func (r *reader) value(v *expr.Var) {
	r.skip()
	// The fast path: a plain integer that cannot overflow.
	text, at, x := r.text, r.at, int64(0)
	if at < len(text) && text[at] == '-' {
		at++
	}
	first := at
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		x = x*10 + int64(text[at]-'0')
	}
	if v.Kind == expr.Integer && first < at && at-first <= 18 && at < len(text) &&
		(text[at] == ' ' || text[at] == '\n') && (text[first] != '0' || at-r.at == 1) {
		if first > r.at {
			x = -x
		}
		r.word, r.at = r.at, at
		r.store(v, x)
		return
	}
	word := r.rawWord()
	x, expected := parseValue(v, word, r.strict)
	if expected != "" {
		r.fail(word, "expected %s for %s", expected, label(r.Env, v, len(r.Columns[v.ID])))
	}
	r.store(v, x)
}

func (r *reader) store(v *expr.Var, x int64) {
	column := &r.Columns[v.ID]
	for i := range r.wanted {
		if b := &r.wanted[i]; b.v == v && b.row == len(*column) {
			r.stop(b.Violation, r.word)
		}
	}
	if len(*column) == cap(*column) {
		*column = slices.Grow(*column, max(r.Rows(v.Dim)-len(*column), len(*column), 1))
	}
	*column = append(*column, x)
}
