// Package reference solves the built-in problems by dynamic programming. Each
// solver has a file, takes typed values and may be used as a library. [Lookup]
// gives a solver as the grader uses it, from input text to output text.
package reference

import (
	"maps"
	"slices"
)

// A Solver answers a legal input. It may panic on any other.
type Solver func(input []byte) []byte

func solvers() map[string]func(*scanner) string {
	return map[string]func(*scanner) string{
		"bounded-knapsack": solveBoundedKnapsack,
		"cheese":           solveCheese,
		"edit-distance":    solveEditDistance,
		"kings":            solveKings,
		"knapsack":         solveKnapsack,
		"lcs":              solveLCS,
		"minesweeper":      solveMinesweeper,
		"missiles":         solveMissiles,
		"party":            solveParty,
		"stones":           solveStones,
		"tortoise":         solveTortoise,
		"triangle":         solveTriangle,
		"two-paths":        solveTwoPaths,
		"windy":            solveWindy,
	}
}

// Lookup returns the solver of that name, or nil.
func Lookup(name string) Solver {
	solve := solvers()[name]
	if solve == nil {
		return nil
	}
	return func(input []byte) []byte { return []byte(solve(&scanner{input})) }
}

// Names lists the solvers in order.
func Names() []string { return slices.Sorted(maps.Keys(solvers())) }
