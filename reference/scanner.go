package reference

import (
	"slices"
	"strconv"
)

// A scanner takes tokens from the front of an input.
type scanner struct{ rest []byte }

// more reports whether a token is left.
func (s *scanner) more() bool {
	return slices.ContainsFunc(s.rest, func(c byte) bool { return c > ' ' })
}

// word returns the next token, which is empty at the end.
func (s *scanner) word() []byte {
	start := 0
	for start < len(s.rest) && s.rest[start] <= ' ' {
		start++
	}
	end := start
	for end < len(s.rest) && s.rest[end] > ' ' {
		end++
	}
	word := s.rest[start:end]
	s.rest = s.rest[end:]
	return word
}

func (s *scanner) int() int {
	n, err := strconv.Atoi(string(s.word()))
	if err != nil {
		panic(err)
	}
	return n
}

func (s *scanner) float() float64 {
	x, err := strconv.ParseFloat(string(s.word()), 64)
	if err != nil {
		panic(err)
	}
	return x
}

func (s *scanner) ints(n int) []int {
	values := make([]int, n)
	for i := range values {
		values[i] = s.int()
	}
	return values
}
