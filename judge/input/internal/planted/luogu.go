package planted

import (
	"fmt"
	"slices"
	"testing"

	"grader/judge/input/internal/formats"
	"grader/reference"
)

// Problems returns every problem with its bugs.
func Problems(t testing.TB) []Problem {
	return []Problem{tortoise(t), minesweeper(t), diameter(), shortestPath(),
		occurrences(), bestSegment(), inversions()}
}

type board struct {
	score []int
	cards [4]int
}

func onBoard(solve func(board) int) Solver {
	return func(w *Words) int64 {
		n, m := w.int(), w.int()
		b := board{score: w.ints(n)}
		for _, card := range w.ints(m) {
			b.cards[card-1]++
		}
		return int64(solve(b))
	}
}

func (b board) best() int {
	var cards []int
	for kind, count := range b.cards {
		cards = append(cards, slices.Repeat([]int{kind + 1}, count)...)
	}
	return reference.Tortoise(b.score, cards)
}

func tortoise(t testing.TB) Problem {
	p := Problem{Format: formats.Named(t, "tortoise"), Correct: onBoard(board.best)}
	add := func(name string, smallest int, solve func(board) int) {
		p.Bugs = append(p.Bugs, Bug{Name: name, Smallest: smallest, Solve: onBoard(solve)})
	}
	add("skips the first square", 2, func(b board) int { b.score[0] = 0; return b.best() })
	add("greedy", 5, func(b board) int {
		at, total := 0, b.score[0]
		for at < len(b.score)-1 {
			pick := 0
			for x := 1; x <= 4; x++ {
				if b.cards[x-1] > 0 && (pick == 0 || b.score[at+x] > b.score[at+pick]) {
					pick = x
				}
			}
			b.cards[pick-1]--
			at += pick
			total += b.score[at]
		}
		return total
	})
	add("ignores card counts", 4, func(b board) int {
		best := slices.Repeat([]int{-1e9}, len(b.score))
		best[0] = b.score[0]
		for i := range best {
			for x := 1; x <= min(i, 4); x++ {
				if b.cards[x-1] > 0 {
					best[i] = max(best[i], best[i-x]+b.score[i])
				}
			}
		}
		return best[len(best)-1]
	})
	for kind := range 4 {
		add(fmt.Sprintf("39 cards of length %d", kind+1), 1+40*(kind+1), func(b board) int {
			b.cards[kind] = min(b.cards[kind], 39)
			return b.best()
		})
	}
	add("board one too short", 350, func(b board) int {
		if len(b.score) == 350 {
			b.score[349] = 0
		}
		return b.best()
	})
	add("total capped at 12000", 238, func(b board) int { return min(b.best(), 11999) })
	return p
}

// ZeroMeansUnknown reports whether the tortoise solver that takes a stored 0
// for "not yet computed" needs more than the given number of calls.
func ZeroMeansUnknown(text []byte, calls int) bool {
	onBoard(func(b board) int {
		memo := new([41][41][41][41]int32)
		var best func(at int) int
		best = func(at int) int {
			seen := &memo[b.cards[0]][b.cards[1]][b.cards[2]][b.cards[3]]
			if calls--; calls < 0 || *seen > 0 {
				return int(*seen)
			}
			rest := 0
			for kind := range b.cards {
				if b.cards[kind] > 0 {
					b.cards[kind]--
					rest = max(rest, best(at+kind+1))
					b.cards[kind]++
				}
			}
			*seen = int32(rest + b.score[at])
			return int(*seen)
		}
		return best(0)
	})(split(text))
	return calls < 0
}

// layouts tries both values of the first cell, which decides all the others.
func layouts(clues []int, least int, checkEnd bool) (ways int64) {
	for first := range 2 {
		before, here, fits := 0, first, true
		for _, clue := range clues {
			before, here = here, clue-here-before
			fits = fits && least <= here && here <= 1
		}
		if fits && (here == 0 || !checkEnd) {
			ways++
		}
	}
	return ways
}

func minesweeper(t testing.TB) Problem {
	beyond := func(rows int, most int64) Solver {
		return func(w *Words) int64 {
			clues := w.array()
			if len(clues) > rows {
				return min(layouts(clues, 0, true), most)
			}
			return layouts(clues, 0, true)
		}
	}
	return Problem{formats.Named(t, "minesweeper"), beyond(0, 2), []Bug{
		{Name: "mine past the end", Smallest: 1, Solve: func(w *Words) int64 { return layouts(w.array(), 0, false) }},
		{Name: "negative cells", Smallest: 2, Solve: func(w *Words) int64 { return layouts(w.array(), -1e9, true) }},
		{Name: "never two", Smallest: 2, Solve: beyond(0, 1)},
		{Name: "never zero", Smallest: 1, Solve: func(w *Words) int64 { return max(layouts(w.array(), 0, true), 1) }},
		{Name: "long board never two", Smallest: 101, Solve: beyond(100, 1)},
		{Name: "gives up on long boards", Smallest: 9001, Solve: beyond(9000, 0)},
		{Name: "array one too short", Smallest: 10000, Solve: beyond(9999, 0)},
	}}
}
