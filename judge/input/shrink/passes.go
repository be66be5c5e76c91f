package shrink

import (
	"slices"

	"grader/judge/input/expr"
)

// small is the most items on which the passes that try every one are run.
const small = 40

// chunks calls edit on ever shorter chunks of length() things, from the end
// backwards, so that what is removed does not move what is still to be tried.
func (s *shrinker) chunks(length func() int, edit func(from, to int) bool) {
	for size := length(); size > 0 && (!s.coarse || size >= length()/8); size = min(size-1, (size+1)/2, length()) {
		// Where nearly everything matters, trying every chunk would spend the budget.
		patience := 128
		if length() > 512 {
			patience = 12
		}
		for to, misses := length(), 0; to > 0 && misses < patience && !s.done(); to = min(to-size, length()) {
			misses++
			if edit(max(to-size, 0), to) {
				misses = 0
			}
		}
	}
}

// eachCount calls visit for every value of every count, with a function that
// returns what that value now is.
func (s *shrinker) eachCount(visit func(c *count, row int, items func() int)) {
	for _, c := range s.counts {
		for row := 0; row < s.best.Table().Rows(c.v.Dim) && !s.done(); row++ {
			visit(c, row, func() int {
				// A count that bounds only labels can be too large to list.
				column := s.best.Table().Columns[c.v.ID]
				if row < len(column) && column[row] <= int64(s.best.Size())+1<<18 {
					return int(max(column[row], 0))
				}
				return 0
			})
		}
	}
}

func (s *shrinker) tryRemove(d candidate, c *count, row int, mapping []int) bool {
	most := s.best.Size() - 1
	if c.dims == nil { // fewer vertices are simpler even with as many values
		most++
	}
	s.work += len(mapping)
	d.remove(c, row, mapping)
	return s.try(d, most)
}

// removeItems deletes chunks of whatever each count counts.
func (s *shrinker) removeItems() {
	s.eachCount(func(c *count, row int, items func() int) {
		remove := func(from, to int) bool {
			mapping := identity(items())
			for item := from; item < to; item++ {
				mapping[item] = deleted
			}
			return s.tryRemove(s.edit(), c, row, mapping)
		}
		s.chunks(items, remove)
		// A pattern may break unless a whole period of it goes, at the right place.
		for size := 2; size <= 3; size++ {
			for to := items(); to >= size && items() <= small; to = min(to-1, items()) {
				remove(to-size, to)
			}
		}
	})
}

// removePairs deletes an item from each of two counts at once, as when a
// pattern and a text can only lose a letter together.
func (s *shrinker) removePairs() {
	s.eachCount(func(c *count, row int, items func() int) {
		for _, other := range s.counts[slices.Index(s.counts, c)+1:] {
			alike := other.v.Dim == c.v.Dim
			for item := items() - 1; item >= 0 && alike && s.best.Size() <= small; item = min(item, items()) - 1 {
				d, theirs := s.edit(), s.best.Table().Columns[other.v.ID][row]
				if theirs < 1 || theirs > small {
					break
				}
				d.remove(other, row, allBut(int(theirs), min(item, int(theirs)-1)))
				s.tryRemove(d, c, row, allBut(items(), item))
			}
		}
	})
}

// contractEdges merges the ends of chunks of edges, which keeps a graph connected.
func (s *shrinker) contractEdges() {
	s.eachCount(func(c *count, row int, items func() int) {
		for _, g := range c.graphs {
			edges := func() int {
				if items() == 0 {
					return 0
				}
				return len(under(s.best.Table(), g.parent, c.v.Dim, row))
			}
			s.chunks(edges, func(from, to int) bool {
				t := s.best.Table()
				return s.tryRemove(s.edit(), c, row, contraction(t, c, g, row, from, to, false)) ||
					to-from == 1 && s.tryRemove(s.edit(), c, row, contraction(t, c, g, row, from, to, true))
			})
		}
	})
}

// itemVars returns the variables that have one value for each item of c.
func (s *shrinker) itemVars(c *count) []*expr.Var {
	return slices.DeleteFunc(slices.Clone(s.values), func(v *expr.Var) bool {
		return v.Dim.Parent != c.v.Dim || !v.Dim.Len.Equal(expr.Value(c.v))
	})
}

// mergeNeighbours replaces two elements by their sum, which keeps totals as they are.
func (s *shrinker) mergeNeighbours() {
	s.eachCount(func(c *count, row int, items func() int) {
		for _, v := range s.itemVars(c) {
			worthwhile := func() bool { return items() <= 4*small && v.Kind <= expr.Real && !s.done() }
			for item := items() - 1; item > 0 && worthwhile(); item = min(item, items()) - 1 {
				d, mapping := s.edit(), identity(items())
				values := under(d.Table, v, c.v.Dim, row)
				if sum, ok := expr.Apply(expr.Add, values[item-1], values[item]); ok {
					values[item-1], mapping[item] = sum, item-1
					s.tryRemove(d, c, row, mapping)
				}
			}
		}
	})
}

// relabel exchanges the names of two vertices, and their values with them.
func (s *shrinker) relabel() {
	s.eachCount(func(c *count, row int, items func() int) {
		hasEdges := slices.ContainsFunc(c.graphs, func(g graph) bool { return g.child != nil })
		for a := 0; a+1 < items() && items() <= small && hasEdges; a++ {
			d := s.edit()
			for _, l := range c.labels {
				values := under(d.Table, l.v, c.v.Dim, row)
				for i, x := range values {
					if offset := x - l.first - int64(a); offset == 0 || offset == 1 {
						values[i] += 1 - 2*offset
					}
				}
			}
			s.swap(d, c, row, a)
		}
	})
}

// sortRows exchanges neighbouring items, to put the simpler first.
func (s *shrinker) sortRows() {
	s.eachCount(func(c *count, row int, items func() int) {
		for a := 0; a+1 < items() && items() <= small; a++ {
			s.swap(s.edit(), c, row, a)
		}
	})
}

func (s *shrinker) swap(d candidate, c *count, row, a int) {
	for _, v := range s.itemVars(c) {
		values := under(d.Table, v, c.v.Dim, row)
		values[a], values[a+1] = values[a+1], values[a]
	}
	s.try(d, s.best.Size())
}
