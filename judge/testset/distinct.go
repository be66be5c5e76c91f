package testset

import (
	"context"
	"crypto/sha256"
	"slices"

	"grader/judge/problem"
)

// makeEnough adds tests to each pool that has too few distinct inputs, and fails
// if it still has too few, unless they are all that there are.
func (s *Set) makeEnough(ctx context.Context, tests []*Test) ([]*Test, error) {
	ends := map[*problem.Pool]int{}
	for i, t := range tests {
		ends[t.Pool] = i + 1
	}
	// Going backwards, an insertion moves none of the tests that are still to be visited.
	for end := len(tests); end > 0; end-- {
		pool := tests[end-1].Pool
		if pool == nil || ends[pool] != end || distinct(tests, pool) >= pool.Enough {
			continue
		}
		listed, all := pool.More()
		more, err := s.prepareAll(ctx, listed)
		if err != nil {
			return nil, err
		}
		tests = slices.Insert(tests, end, more...)
		if found := distinct(tests, pool); found < pool.Enough && (!all || found == 0) {
			return nil, pool.TooFew(found)
		}
	}
	return tests, nil
}

// distinct counts the different inputs that count for a pool.
func distinct(tests []*Test, pool *problem.Pool) (count int) {
	seen := map[[sha256.Size]byte]bool{}
	for _, t := range tests {
		shared := t.Make == nil && !t.Sample && pool.Shares != nil && pool.Shares(t.Subtasks)
		switch {
		case t.dropped || t.blank || t.Pool != pool && !shared:
		case t.File != "":
			count++
		default:
			seen[t.digest] = true
		}
	}
	return count + len(seen)
}
