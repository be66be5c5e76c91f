package evaluate

import (
	"bufio"
	"fmt"
	"strings"

	"grader/judge/run"
	"grader/judge/verdict"
)

// The shape of an excerpt that is not the start of its text.
const (
	nearStart  = 12  // lines, within which a difference is seen without leaving any out
	linesAbove = 3   // the difference
	lineWidth  = 200 // bytes
)

// Excerpt returns the part of an answer or an output that shows why a case failed. That is its start, or else the
// lines around a difference further on, after one that says where they begin. What cannot be read is left out.
func Excerpt(data run.Opener, why verdict.Reason) string {
	start, at := run.Excerpt(data), why.Difference.Line
	cut := len(start) == verdict.ExcerptSize && strings.Count(start, "\n") < at-1
	if at <= nearStart && !cut {
		return start
	}
	file, err := plainText{data}.Open()
	if err != nil {
		return start
	}
	defer file.Close()
	var excerpt strings.Builder
	lines, first := bufio.NewReaderSize(file, lineWidth), max(1, at-linesAbove)
	if first > 1 {
		fmt.Fprintf(&excerpt, "... from line %d:\n", first)
	}
	for number := 1; excerpt.Len() < verdict.ExcerptSize-2*lineWidth; number++ {
		line, long, err := lines.ReadLine()
		if err != nil {
			return excerpt.String()
		}
		if number >= first && long {
			fmt.Fprintf(&excerpt, "%s ...\n", line)
		} else if number >= first {
			fmt.Fprintf(&excerpt, "%s\n", line)
		}
		for long {
			_, long, _ = lines.ReadLine()
		}
	}
	return excerpt.String() + "...\n"
}
