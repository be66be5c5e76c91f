package testset

import (
	"context"
	"crypto/sha256"
	"slices"

	"grader/judge/problem"
)

// makeEnough adds tests for each quota that has too few distinct inputs, and fails
// if it still has too few, unless they are all that there are.
func (s *Set) makeEnough(ctx context.Context, tests []*Test) ([]*Test, error) {
	ends := map[*problem.Quota]int{}
	for i, t := range tests {
		ends[t.Quota] = i + 1
	}
	// Going backwards, an insertion moves none of the tests that are still to be visited.
	for end := len(tests); end > 0; end-- {
		quota := tests[end-1].Quota
		if quota == nil || ends[quota] != end || distinct(tests, quota) >= quota.Enough {
			continue
		}
		listed, all := quota.More()
		more, err := s.prepareAll(ctx, listed)
		if err != nil {
			return nil, err
		}
		tests = slices.Insert(tests, end, more...)
		if found := distinct(tests, quota); found < quota.Enough && (!all || found == 0) {
			return nil, quota.TooFew(found)
		}
	}
	return tests, nil
}

// distinct counts the different inputs that count for a quota.
func distinct(tests []*Test, quota *problem.Quota) (count int) {
	seen := map[[sha256.Size]byte]bool{}
	for _, t := range tests {
		shared := t.Make == nil && !t.Sample && quota.Shares != nil && quota.Shares(t.Subtasks)
		switch {
		case t.dropped || t.blank || t.Quota != quota && !shared:
		case t.File != "":
			count++
		default:
			seen[t.digest] = true
		}
	}
	return count + len(seen)
}
