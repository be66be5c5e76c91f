package planted

import (
	"slices"
	"strings"

	"grader/judge/input/internal/formats"
)

// distances returns the number of edges from start to each vertex, or -1.
func distances(next [][]int, start int) []int {
	distance := slices.Repeat([]int{-1}, len(next))
	distance[start] = 0
	for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
		for _, v := range next[queue[0]] {
			if distance[v] < 0 {
				distance[v], queue = distance[queue[0]]+1, append(queue, v)
			}
		}
	}
	return distance
}

func readGraph(w *Words, n, m int, directed bool) [][]int {
	next := make([][]int, n)
	for range m {
		u, v := w.int()-1, w.int()-1
		next[u] = append(next[u], v)
		if !directed {
			next[v] = append(next[v], u)
		}
	}
	return next
}

// diameter asks for the longest path in a tree.
func diameter() Problem {
	on := func(solve func(next [][]int, diameter int) int) Solver {
		return func(w *Words) int64 {
			n := w.int()
			next := readGraph(w, n, n-1, false)
			first := distances(next, 0)
			return int64(solve(next, slices.Max(distances(next, slices.Index(first, slices.Max(first))))))
		}
	}
	format := formats.Format{Name: "diameter", Format: "n; repeat n - 1 { u v }",
		Constraints: []string{"1 <= n <= 2000", "tree(u, v, n)"}}
	return Problem{format, on(func(_ [][]int, d int) int { return d }), []Bug{
		{Name: "one vertex", Smallest: 1, Solve: on(func(_ [][]int, d int) int { return max(d, 1) })},
		{Name: "starts at the root", Smallest: 3,
			Solve: on(func(next [][]int, _ int) int { return slices.Max(distances(next, 0)) })},
		{Name: "every inner vertex is on the path", Smallest: 7, Solve: on(func(next [][]int, _ int) int {
			inner := slices.DeleteFunc(slices.Clone(next), func(list []int) bool { return len(list) < 2 })
			return min(len(next)-1, 1+len(inner))
		})},
		{Name: "stack of 1500", Smallest: 1502, Solve: on(func(_ [][]int, d int) int { return min(d, 1500) })},
		{Name: "lists of 255", Smallest: 257, Solve: on(func(next [][]int, d int) int {
			if slices.ContainsFunc(next, func(list []int) bool { return len(list) > 255 }) {
				return -1
			}
			return d
		})},
	}}
}

// shortestPath asks for the fewest edges from the first vertex to the last.
func shortestPath() Problem {
	on := func(directed bool, solve func(next [][]int) int) Solver {
		return func(w *Words) int64 { return int64(solve(readGraph(w, w.int(), w.int(), directed))) }
	}
	breadth := func(next [][]int) int { return distances(next, 0)[len(next)-1] }
	format := formats.Format{Name: "shortest path", Format: "n m; repeat m { u v }",
		Constraints: []string{"2 <= n <= 1000", "m <= 2000", "simple(u, v)", "connected(u, v, n)"}}
	return Problem{format, on(false, breadth), []Bug{
		{Name: "directed", Smallest: 2, Solve: on(true, breadth)},
		{Name: "depth first", Smallest: 3, Solve: on(false, func(next [][]int) int {
			depth := make([]int, len(next))
			var visit func(v, d int)
			visit = func(v, d int) {
				depth[v] = d
				for _, u := range next[v] {
					if depth[u] == 0 {
						visit(u, d+1)
					}
				}
			}
			visit(0, 1)
			return depth[len(next)-1] - 1
		})},
		{Name: "three rounds", Smallest: 5, Solve: on(false, func(next [][]int) int { return min(breadth(next), 3) })},
	}}
}

// occurrences asks how often the second string occurs in the first.
func occurrences() Problem {
	on := func(solve func(s, t string) int) Solver {
		return func(w *Words) int64 { w.int(); return int64(solve(w.word(), w.word())) }
	}
	correct := func(s, t string) (count int) {
		for i := range s {
			if strings.HasPrefix(s[i:], t) {
				count++
			}
		}
		return count
	}
	format := formats.Format{Name: "occurrences", Format: "n; s[n]:string; t:string",
		Constraints: []string{"1 <= n <= 1000", "1 <= |t| <= min(n, 10)", `s, t in "a-z"`}}
	return Problem{format, on(correct), []Bug{
		{Name: "no overlaps", Smallest: 3, Solve: on(strings.Count)},
		{Name: "misses the last place", Smallest: 1,
			Solve: on(func(s, t string) int { return correct(s[:len(s)-1], t) })},
		{Name: "25 letters", Smallest: 1,
			Solve: on(func(s, t string) int { return correct(strings.ReplaceAll(s, "z", "?"), t) })},
		{Name: "restarts from nothing", Smallest: 4, Rare: true, Solve: on(func(s, t string) int {
			for i, matched := 0, 0; i < len(s); i++ {
				if s[i] != t[matched] {
					matched = 0
				}
				if s[i] == t[matched] {
					if matched++; matched == len(t) {
						return correct(s, t)
					}
				}
			}
			return 0
		})},
	}}
}

// bestSegment asks, for each of several arrays, for the greatest sum of a segment.
func bestSegment() Problem {
	on := func(floor int64, reset bool, wrap func(int64) int64) Solver {
		return func(w *Words) (answers int64) {
			var ending int64
			for range w.int() {
				if reset {
					ending = 0
				}
				best := floor
				for _, x := range w.array() {
					ending = wrap(max(ending, 0) + int64(x))
					best = max(best, ending)
				}
				answers = answers*1_000_003 + best
			}
			return answers
		}
	}
	same := func(x int64) int64 { return x }
	format := formats.Format{Name: "best segment", Format: "t; repeat t { n; a[n] }",
		Constraints: []string{"1 <= t <= 100", "1 <= n <= 2000", "sum(n) <= 2000", "-1e9 <= a <= 1e9"}}
	return Problem{format, on(-1e18, true, same), []Bug{
		{Name: "allows an empty segment", Smallest: 1, Solve: on(0, true, same)},
		{Name: "minus infinity too high", Smallest: 1, Solve: on(-1e9+1, true, same)},
		{Name: "keeps state between tests", Smallest: 1, Solve: on(-1e18, false, same)},
		{Name: "32 bits", Smallest: 3, Solve: on(-1e18, true, func(x int64) int64 { return int64(int32(x)) })},
	}}
}

// inversions asks how many pairs of a permutation are out of order.
func inversions() Problem {
	on := func(reach int, most int64) Solver {
		return func(w *Words) (count int64) {
			p := w.array()
			for i, x := range p {
				for _, y := range p[i:min(len(p), i+reach+1)] {
					if x > y {
						count++
					}
				}
			}
			return min(count, most)
		}
	}
	format := formats.Format{Name: "inversions", Format: "n; p[n]",
		Constraints: []string{"1 <= n <= 300", "permutation(p)"}}
	return Problem{format, on(300, 1e9), []Bug{
		{Name: "looks five ahead", Smallest: 7, Solve: on(5, 1e9)},
		{Name: "16 bits", Smallest: 257, Solve: on(300, 32767)},
	}}
}
