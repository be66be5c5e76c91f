package compare

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"grader/judge/verdict"
)

// tokens compares a token at a time, after the whole ones that the buffers share.
func (c *Comparer) tokens() *verdict.Difference {
	answer, output := &c.answer, &c.output
	for {
		c.skipShared()
		expected := answer.next(math.MaxInt)
		limit := len(expected) + excerpt
		if c.tolerant() {
			limit = math.MaxInt // a number may be written at any length
		}
		got := output.next(limit)
		if len(expected) == 0 && len(got) == 0 {
			return nil
		}
		shared := commonPrefix(expected, got, c.IgnoreCase)
		if shared == len(expected) && shared == len(got) || c.near(expected, got) {
			continue
		}
		split := max(0, shared-excerpt/2)
		before := expected[:split]
		return &verdict.Difference{
			Line: output.line, Expected: around(before, expected[split:]), Got: around(before, got[split:]),
			AnswerEnded: len(expected) == 0, OutputEnded: len(got) == 0,
		}
	}
}

// skipShared passes the whole tokens that both buffers hold byte for byte.
func (c *Comparer) skipShared() {
	a, o := c.answer.peek(1), c.output.peek(1)
	n := commonPrefix(a, o, false)
	for n > 0 && !isSpace(o[n-1]) {
		n--
	}
	c.output.line += bytes.Count(o[:n], []byte("\n"))
	c.answer.Discard(n)
	c.output.Discard(n)
}

// next returns the next token, or a start of it that is longer than limit.
func (s *stream) next(limit int) []byte {
	s.skip(isSpace)
	s.token = s.token[:0]
	for data := s.peek(1); len(data) > 0 && len(s.token) <= limit; data = s.peek(1) {
		end := slices.IndexFunc(data, isSpace)
		if end >= 0 {
			data = data[:end]
		}
		s.token = append(s.token, data...)
		s.Discard(len(data))
		if end >= 0 {
			break
		}
	}
	return s.token
}

func (c *Comparer) near(expected, got []byte) bool {
	if !c.tolerant() {
		return false
	}
	want, have := decimal(expected), decimal(got)
	// The slack covers binary rounding: 0.31 is within 0.01 of 0.3.
	slack := math.Abs(want) * 0x1p-51
	return math.Abs(want-have) <= max(c.Absolute, c.Relative*math.Abs(want))+slack
}

// decimal returns NaN, which is near nothing, for all but a finite decimal number.
func decimal(token []byte) float64 {
	x, err := strconv.ParseFloat(string(token), 64)
	if err != nil || len(bytes.Trim(token, "0123456789+-.eE")) > 0 {
		return math.NaN()
	}
	return x
}
