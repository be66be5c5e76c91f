package compare

import (
	"bytes"

	"grader/judge/verdict"
)

// lines skips what the two streams share, a buffer at a time, and looks closely
// only where they part.
func (c *Comparer) lines() *verdict.Difference {
	answer, output := &c.answer, &c.output
	// The shared text just before the place, and what each has from there on.
	var before, expected, got []byte
	for {
		a, o := answer.peek(excerpt+1), output.peek(excerpt+1)
		if n := commonPrefix(a, o, c.IgnoreCase); n > 0 {
			output.line += bytes.Count(o[:n], []byte("\n"))
			before = append(before, o[max(0, n-excerpt-1):n]...)
			before = before[:copy(before, before[max(0, len(before)-excerpt-1):])]
			answer.Discard(n)
			output.Discard(n)
			continue
		}
		midLine := len(before) > 0 && before[len(before)-1] != '\n'
		lastNewline := midLine && len(a)+len(o) == 1 && string(a)+string(o) == "\n"
		if len(a)+len(o) == 0 || c.Mode == Strict && lastNewline {
			return nil
		}
		expected = append(expected[:0], a[:min(len(a), excerpt+1)]...)
		got = append(got[:0], o[:min(len(o), excerpt+1)]...)
		d := verdict.Difference{Line: output.line, AnswerEnded: len(a) == 0, OutputEnded: len(o) == 0}
		if c.Mode != Exact && c.Mode != Strict {
			if skipCR(answer) || skipCR(output) {
				continue
			}
			d.AnswerEnded, d.OutputEnded = answer.skip(isBlank), output.skip(isBlank)
			if atLineEnd(answer) && atLineEnd(output) {
				if !d.AnswerEnded && !d.OutputEnded {
					continue
				}
				d.AnswerEnded, d.OutputEnded = answer.skip(isSpace), output.skip(isSpace)
				if d.AnswerEnded && d.OutputEnded {
					return nil
				}
				d.Line, before, expected, got = output.line, nil, answer.peek(excerpt+1), output.peek(excerpt+1)
			}
		}
		d.Expected, d.Got = around(before, expected), around(before, got)
		if d.Expected == d.Got { // only a final newline is at stake
			d.Expected, d.Got = "", ""
		}
		d.AnswerEnded, d.OutputEnded = d.AnswerEnded && d.Expected == "", d.OutputEnded && d.Got == ""
		return &d
	}
}

func skipCR(s *stream) bool {
	next := s.peek(1)
	if len(next) == 0 || next[0] != '\r' {
		return false
	}
	s.Discard(1)
	return true
}

func atLineEnd(s *stream) bool {
	next := s.peek(1)
	return len(next) == 0 || next[0] == '\n'
}

// around is the part of a line on both sides of a place.
func around(before, after []byte) string {
	before = before[bytes.LastIndexByte(before, '\n')+1:]
	after, _, _ = bytes.Cut(after, []byte("\n"))
	if len(before) > excerpt {
		return "..." + string(before[len(before)-excerpt:]) + cut(after)
	}
	return string(before) + cut(after)
}

func cut(text []byte) string {
	if len(text) > excerpt {
		return string(text[:excerpt]) + "..."
	}
	return string(text)
}
