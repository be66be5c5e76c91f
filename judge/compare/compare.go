// Package compare finds the first difference between an output and its answer,
// holding no more than a token of each. Start at [Comparer.Compare].
package compare

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"

	"grader/judge/verdict"
)

// A Mode says which spacing matters.
type Mode string

// The modes.
const (
	Lines  Mode = "lines"  // all but CR, spaces at line ends and blank lines at the end
	Tokens Mode = "tokens" // none
	Exact  Mode = "exact"  // all
	Strict Mode = "strict" // all but whether the last line has its newline
)

// UnmarshalText refuses an unknown mode.
func (m *Mode) UnmarshalText(data []byte) error {
	if *m = Mode(data); !slices.Contains([]Mode{Lines, Tokens, Exact, Strict}, *m) {
		return fmt.Errorf(`%q is not "lines", "tokens", "exact" or "strict"`, data)
	}
	return nil
}

// A Rule says when an output is right. The zero rule compares lines, or tokens
// if it has a tolerance.
type Rule struct {
	Mode           Mode
	IgnoreCase     bool // of ASCII letters
	CollapseBlanks bool // spacing within a line is free
	// A finite decimal number in the answer may be missed by either of these.
	Absolute, Relative float64
}

func (r Rule) tolerant() bool { return r.Absolute > 0 || r.Relative > 0 }

// Effective is the mode that outputs are compared in, with the default spelled out.
func (r Rule) Effective() Mode {
	if r.tolerant() {
		return Tokens
	}
	return cmp.Or(r.Mode, Lines)
}

// A Comparer applies a rule, and keeps its buffers from one use to the next.
type Comparer struct {
	Rule
	answer, output stream
}

// Compare returns nil if the output is right.
func (c *Comparer) Compare(answer, output io.Reader) (*verdict.Difference, error) {
	if c.CollapseBlanks {
		answer, output = &blankCollapser{Reader: answer}, &blankCollapser{Reader: output}
	}
	c.answer.reset(answer)
	c.output.reset(output)
	var d *verdict.Difference
	if c.Effective() == Tokens {
		d = c.tokens()
	} else {
		d = c.lines()
	}
	if c.answer.err != nil {
		return nil, c.answer.err
	}
	return d, c.output.err
}

// excerpt is the most that a Difference shows on each side of the place.
const excerpt = 32

// A stream is a buffered reader that keeps its error for the end.
type stream struct {
	*bufio.Reader
	err   error
	line  int
	token []byte
}

func (s *stream) reset(r io.Reader) {
	if s.Reader == nil {
		s.Reader = bufio.NewReaderSize(nil, 64<<10)
	}
	s.Reset(r)
	s.err, s.line = nil, 1
}

// peek returns at least n bytes, unless the stream ends first.
func (s *stream) peek(n int) []byte {
	data, err := s.Peek(max(n, s.Buffered()))
	if err != nil && err != io.EOF {
		s.err = err
	}
	return data
}

// skip passes the bytes that are in set, and reports whether the stream ends there.
func (s *stream) skip(set func(byte) bool) (ended bool) {
	for data := s.peek(1); len(data) > 0; data = s.peek(1) {
		for i, c := range data {
			if !set(c) {
				s.Discard(i)
				return false
			}
			if c == '\n' {
				s.line++
			}
		}
		s.Discard(len(data))
	}
	return true
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' }
func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// commonPrefix is the length of the start that a and b share.
func commonPrefix(a, b []byte, ignoreCase bool) int {
	n := min(len(a), len(b))
	if string(a[:n]) == string(b[:n]) {
		return n
	}
	for i := range n {
		if lower := a[i] | 0x20; a[i] != b[i] && !(ignoreCase && lower == b[i]|0x20 && 'a' <= lower && lower <= 'z') {
			return i
		}
	}
	return n
}
