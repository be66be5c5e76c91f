package judge

import "grader/judge/text"

// fitHeap runs a program with the usual size of heap, which is 0 if it has no
// such setting. If it is out of memory, fitHeap looks for a size with which it
// is not. A collector fills whatever heap it is given with garbage, and only
// the run shows how much the stacks and the runtime need beside it.
func fitHeap(usual int64, limit text.Size, run func(heap int64) (Case, error)) (Case, error) {
	first, err := run(usual)
	if err != nil || first.Verdict != MLE {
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
		c, err = run(heap)
		// A heap that is all but full can also spend the time on collecting.
		if err != nil || c.Verdict != MLE && c.Verdict != TLE {
			return c, err
		}
	}
}
