package evaluate

import (
	"grader/judge/text"
	"grader/judge/verdict"
)

// fitHeap runs a program with the usual size of heap, which is 0 if it has no
// such setting. If it is out of memory, fitHeap looks for a size with which it
// is not. A collector fills whatever heap it is given with garbage, and only
// the run shows how much the stacks and the runtime need beside it.
func fitHeap(usual int64, limit text.Size, try func(heap int64) (verdict.Case, error)) (verdict.Case, error) {
	first, err := try(usual)
	if err != nil || first.Verdict != verdict.MLE {
		return first, err
	}
	// The largest array is smaller than the heap, so a heap above the limit may serve too.
	low, high := int64(0), usual*7/5
	for c, heap := first, usual; ; {
		if c.Memory > limit {
			high = heap
		} else {
			low = heap
		}
		if high-low <= usual/8 {
			return first, nil
		}
		heap = (low + high) / 2
		c, err = try(heap)
		// A heap that is all but full can also spend the time on collecting.
		if err != nil || c.Verdict != verdict.MLE && c.Verdict != verdict.TLE {
			return c, err
		}
	}
}
