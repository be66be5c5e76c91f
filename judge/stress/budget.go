package stress

import (
	"math/bits"
	"time"

	"grader/judge/input"
	"grader/judge/input/generate"
)

// A class is cases that are likely to cost about the same.
type class int

// The classes that no scope has. Cases of class 0 are the smallest, and are always run.
const (
	programClass class = 62 + iota
	fullSizeClass
)

func classOf(scope generate.Scope) class {
	if scope.Reach >= input.MaxValues {
		return fullSizeClass
	}
	c := class(bits.Len64(max(scope.Reach, 4)-1)-2) * 2
	if scope.Wide {
		c++
	}
	return c
}

// A budget shares the time of a search among the classes, so that no slow one crowds the others out.
type budget struct {
	total    time.Duration
	cheapest time.Duration // of all cases; a class pays only for what it takes beyond a few times that
	spent    [fullSizeClass + 1]time.Duration
	running  map[int]running // by the trial's index
}

type running struct {
	class class
	since time.Time
}

func (b *budget) begin(t trial) { b.running[t.index] = running{t.class, time.Now()} }

func (b *budget) end(t trial, judged bool) {
	cost := time.Since(b.running[t.index].since)
	delete(b.running, t.index)
	if b.total += cost; judged {
		b.cheapest = min(b.cheapest, cost)
	}
	b.spent[t.class] += max(0, cost-4*b.cheapest)
}

// affords reports whether a class is within its share. The first moments are
// free, so that a search of quick programs is the same every time.
func (b *budget) affords(c class) bool {
	share, spent := 250*time.Millisecond+b.total/25, b.spent[c]
	if c >= programClass {
		share *= 5
	}
	for _, r := range b.running {
		// One long run of a class is enough, or all the workers could be held up.
		if r.class == c && time.Since(r.since) > 20*time.Millisecond+4*b.cheapest {
			spent += share
		}
	}
	return c == 0 || spent <= share
}
