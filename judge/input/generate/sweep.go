package generate

import (
	"fmt"

	"grader/judge/input"
)

// Sweep returns many small tests that cost little: the very smallest cases,
// whatever the seed, and then mutated ones in which values are related.
func (g *Generator) Sweep(seed uint64) (tests []Test) {
	const tiniest, mixed = 40, 80
	for c := range g.Smallest(tiniest) {
		tests = append(tests, Test{Name: fmt.Sprintf("tiniest-%02d", len(tests)+1), Make: ready(c)})
	}
	reaches := [...]uint64{4, 8, 6, 12, 8, 30, 100}
	for i := range uint64(mixed) {
		scope := Scope{Reach: reaches[i%uint64(len(reaches))], Wide: i%3 == 2}
		create := func() (*input.Case, error) { return g.Varied(seed, i, scope, int(i%4), Dictionary{}), nil }
		tests = append(tests, Test{Name: fmt.Sprintf("mixed-%02d", i+1), Make: create})
	}
	return tests
}
