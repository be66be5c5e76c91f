package importer

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"grader/judge/problem"
	"grader/judge/text"
)

const (
	millisecond = text.Duration(time.Millisecond)
	second      = text.Duration(time.Second)

	// The limits where a package gives none.
	usualTime   = second
	usualMemory = 256 * text.MiB
)

// settleLimits makes the widest of the tests' limits the problem's, and lists the exceptions.
func (r *reader) settleLimits() {
	base, users := limits{r.TimeLimit, r.MemoryLimit}, map[limits][]*test{}
	r.TimeLimit, r.MemoryLimit = 0, 0
	var anyTime, anyMemory bool
	for _, t := range r.tests {
		given := t.limits.or(base)
		anyTime, anyMemory = anyTime || given.time > 0, anyMemory || given.memory > 0
		t.limits = given.or(limits{usualTime, usualMemory})
		r.TimeLimit, r.MemoryLimit = max(r.TimeLimit, t.limits.time), max(r.MemoryLimit, t.limits.memory)
	}
	r.Package.AssumedTime, r.Package.AssumedMemory = !anyTime, !anyMemory
	widest := limits{r.TimeLimit, r.MemoryLimit}
	for _, t := range r.tests {
		if t.limits != widest {
			users[t.limits] = append(users[t.limits], t)
		}
	}
	for _, own := range slices.SortedFunc(maps.Keys(users), func(a, b limits) int {
		return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.memory, b.memory))
	}) {
		limit := problem.Limit{Tests: r.patterns(users[own]), TimeLimit: own.time, MemoryLimit: own.memory}
		r.Limits = append(r.Limits, limit)
	}
}

// limits are a test's own. A zero one is not given.
type limits struct {
	time   text.Duration
	memory text.Size
}

func (l limits) or(outer limits) limits {
	return limits{cmp.Or(l.time, outer.time), cmp.Or(l.memory, outer.memory)}
}

// scaled converts a number of units, and refuses what no limit can be. Zero is not given.
func scaled[T ~int64](f *folder, what string, n float64, unit T) T {
	if product := n * float64(unit); 0 <= product && product < 1<<60 {
		return T(product + 0.5)
	}
	f.failf("%s cannot be %v", what, n).WithHint("give a positive number")
	return 0
}

// limitsIn converts a timeLimit in milliseconds and a memoryLimit in some unit, as several formats write them.
func (f *folder) limitsIn(milliseconds, memory float64, unit text.Size) limits {
	return limits{scaled(f, "timeLimit", milliseconds, millisecond), scaled(f, "memoryLimit", memory, unit)}
}
