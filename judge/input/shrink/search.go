package shrink

import (
	"slices"

	"grader/judge/input"
)

// The sizes asked of the generator are whole numbers of these parts, so that
// they are exact on every machine.
const sizeParts = 256

func (s *shrinker) generated(size int) *input.Case {
	s.drawn++
	c, _ := s.generator.Case(0, s.drawn, float64(size)/sizeParts) // it fails only for a negative size
	s.work += c.Size()
	return c
}

func (s *shrinker) trySmallest(limit int) bool {
	for c := range s.generator.Smallest(limit) {
		if s.offer(c) {
			return true
		}
	}
	return false
}

// searchUpwards offers a few cases from each recipe at every scale below the best case.
func (s *shrinker) searchUpwards() {
	if s.trySmallest(8) {
		return
	}
	for size, below := 0, true; size <= sizeParts && below && !s.done(); size += sizeParts / 16 {
		for range 2 + len(s.generator.Recipes()) {
			c := s.generated(size)
			if s.offer(c) {
				return
			}
			below = below && c.Size() < 2*s.best.Size()
		}
	}
}

// searchNearby offers cases a little smaller than the best, until many in a row pass.
func (s *shrinker) searchNearby() {
	if s.trySmallest(24) {
		return
	}
	runs, size := 200, 0
	if s.best.Size() > 8*small {
		runs = 40
	}
	// Draws that cost no run mean that there is little left that is smaller.
	for idle, last := 0, s.budget-runs; idle < 50 && s.budget > last && !s.done(); idle++ {
		c, budget := s.generated(size), s.budget
		// The size goes up and down so as to stay just under the best case.
		switch {
		case c.Size() > s.best.Size():
			size = max(size-2, 0)
		case c.Size() < s.best.Size()/4:
			size = min(size+8, sizeParts)
		default:
			size = min(size+1, sizeParts)
		}
		found := s.offer(c)
		for range 4 {
			found = found || s.best.Size() <= small && s.offer(s.perturbed())
		}
		if found {
			if s.best.Size() <= small {
				return // the passes are now cheap, and surer
			}
			last = s.budget - runs/4
		}
		if s.budget < budget {
			idle = 0
		}
	}
}

func (s *shrinker) below(n int) int { return int(s.random.Uint64() % uint64(n)) }

// perturbed returns the best case made smaller by one step and then given fresh
// values in some columns, or nil. A bug that needs, say, three values in a
// certain order may well show in less room, but not with the values in hand.
func (s *shrinker) perturbed() *input.Case {
	d, v := s.edit(), s.schema.Vars[s.below(len(s.schema.Vars))]
	column := d.Columns[v.ID]
	if len(column) == 0 {
		return nil
	}
	row := s.below(len(column))
	i := slices.IndexFunc(s.counts, func(c *count) bool { return c.v == v })
	if i >= 0 && 0 < column[row] && column[row] <= small {
		d.remove(s.counts[i], row, allBut(int(column[row]), s.below(int(column[row]))))
	} else {
		column[row]--
	}
	s.work += 100
	c := s.generator.Repair(d.Table, s.best.Size())
	if c == nil || c.Size() >= s.best.Size() {
		return nil
	}
	d.Table = c.Table().Clone()
	for _, other := range s.values {
		if values := d.Columns[other.ID]; other != v && len(values) > 0 && s.below(4) > 0 {
			least, spread := slices.Min(values), 2+s.below(2*len(values))
			for i := range values {
				values[i] = least + int64(s.below(spread))
			}
		}
	}
	return s.generator.Repair(d.Table, 0)
}
