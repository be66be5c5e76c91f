// Package planted holds solutions with known bugs, with which the tests measure
// how strong a generated test set is and how far the shrinker gets.
package planted

import (
	"strconv"
	"strings"

	"grader/judge/input/internal/formats"
)

// A Solver computes an answer from the words of an input.
type Solver func(*Words) int64

// A Problem is a format with a correct solver and wrong ones.
type Problem struct {
	formats.Format
	Correct Solver
	Bugs    []Bug
}

// A Bug is a wrong solver.
type Bug struct {
	Name  string
	Solve Solver
	// Smallest is the least size, by the problem's own measure, at which it
	// fails: the first number of the input, or in a multi-test the second.
	// It is 0 for a bug that is used only to test a test set.
	Smallest int
	// Rare marks a bug that needs a coincidence, which a search must find but
	// a compact test set need not.
	Rare bool
}

// Fails reports whether the bug shows on an input.
func (p Problem) Fails(bug Bug, text []byte) bool {
	words := split(text)
	again := *words
	return p.Correct(words) != bug.Solve(&again)
}

func split(text []byte) *Words { return &Words{strings.Fields(string(text))} }

// Words is the unread part of an input.
type Words struct{ rest []string }

func (w *Words) word() string {
	word := w.rest[0]
	w.rest = w.rest[1:]
	return word
}

func (w *Words) int() int {
	x, err := strconv.Atoi(w.word())
	if err != nil {
		panic(err)
	}
	return x
}

func (w *Words) array() []int { return w.ints(w.int()) }

func (w *Words) ints(n int) []int {
	values := make([]int, n)
	for i := range values {
		values[i] = w.int()
	}
	return values
}
