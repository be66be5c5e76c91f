package generate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"grader/judge/input"
	"grader/judge/input/expr"
)

// Slowest returns the full-size tests of the default set, and more that are made
// to slow hash tables and quicksort down. The likeliest to be slow come first.
func (g *Generator) Slowest(seed uint64) []Test {
	var first, rest []Test
	likely := regexp.MustCompile(`^max$|-(ascending|descending|constant|path|star)$`)
	for _, t := range g.Suite(seed) {
		if likely.MatchString(t.Name) {
			first = append(first, t)
		} else if strings.Contains(t.Name, "max") || t.Name == "large" {
			rest = append(rest, t)
		}
	}
	for name, kill := range map[string]func([]int64, interval){
		"colliding-primes": collidePrimes, "colliding-probes": collideProbes(1),
		"colliding-probe-runs": collideProbes(10),
		"middle-pivot":         defeatMiddlePivot,
	} {
		first = append(first, Test{Name: name, Make: func() (*input.Case, error) { return g.killer(seed, kill), nil }})
	}
	slices.SortStableFunc(first, func(a, b Test) int {
		return cmp.Or(len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name))
	})
	return append(first, rest...)
}

// killer returns a full-size case in which each long array of integers is as kill leaves it.
func (g *Generator) killer(seed uint64, kill func([]int64, interval)) *input.Case {
	src := g.sources[0]
	c := g.make(newFiller(src.plan, seed, 0), src, largest(uniform))
	wanted := c.Table().Clone()
	for _, s := range g.base.steps {
		if column := wanted.Columns[s.v.ID]; s.v.Kind == expr.Integer && !s.size && len(column) >= 1000 {
			kill(column, s.interval)
		}
	}
	return cmp.Or(g.Repair(wanted, 0), c)
}

// collidePrimes puts all the values in one bucket of a libstdc++ hash table,
// whose hash of an integer is the integer. It has as many buckets as the first
// of these primes that is not below the number of keys.
func collidePrimes(run []int64, legal interval) {
	prime := int64(541)
	for _, next := range []int64{1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933} {
		if next*next <= legal.hi && next <= int64(len(run)) {
			prime = next
		}
	}
	for i := range run {
		run[i] = prime * (1 + int64(i)%prime)
	}
}

// collideProbes fills the slots that CPython probes for the key 1, and then
// repeats that key. A dict tries one slot at each step, and a set ten in a row.
func collideProbes(slots int64) func([]int64, interval) {
	return func(run []int64, legal interval) {
		// A table of this size holds from a third to three fifths as many keys.
		size := int64(1 << 7)
		for 4*size < legal.hi && 4*size*2/5 < int64(len(run))*2/3 {
			size *= 4
		}
		keys, seen := []int64{size + 1}, map[int64]bool{1: true}
		for slot := int64(1); int64(len(keys)) < size*2/5; slot = (5*slot + 1) % size {
			for key := slot; key < slot+slots; key++ {
				if !seen[key] {
					keys, seen[key] = append(keys, key), true
				}
			}
		}
		for i := copy(run, keys); i < len(run); i++ {
			run[i] = 1
		}
	}
}

// defeatMiddlePivot puts the greatest value in the middle at every step of a quicksort.
func defeatMiddlePivot(run []int64, _ interval) {
	slices.Sort(run)
	for i := 2; i < len(run); i++ {
		run[i], run[i/2] = run[i/2], run[i]
	}
}
