// Package reference solves the built-in problems by dynamic programming. Each
// solver has a file, takes typed values and may be used as a library. [Lookup]
// gives a solver as the grader uses it, from input text to output text.
package reference

import (
	"fmt"
	"maps"
	"slices"
)

// A Solver answers a legal input. It may panic on any other.
type Solver func(input []byte) []byte

func solvers() map[string]func(*scanner) string {
	return map[string]func(*scanner) string{
		"bounded-knapsack": oneNumber(solveBoundedKnapsack),
		"cheese":           solveCheese,
		"edit-distance":    oneNumber(solveEditDistance),
		"kings":            oneNumber(solveKings),
		"knapsack":         oneNumber(solveKnapsack),
		"lcs":              oneNumber(solveLCS),
		"minesweeper":      oneNumber(solveMinesweeper),
		"missiles":         solveMissiles,
		"party":            oneNumber(solveParty),
		"stones":           solveStones,
		"tortoise":         oneNumber(solveTortoise),
		"triangle":         oneNumber(solveTriangle),
		"two-paths":        oneNumber(solveTwoPaths),
		"windy":            oneNumber(solveWindy),
	}
}

// oneNumber prints the answer of a solver whose output is a single integer.
func oneNumber[T int | int64](solve func(*scanner) T) func(*scanner) string {
	return func(in *scanner) string { return fmt.Sprintln(solve(in)) }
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
