package reference

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func lcsByEverySubsequence(p, q []int) (best int) {
	for i, x := range p {
		if j := slices.Index(q, x); j >= 0 {
			best = max(best, 1+lcsByEverySubsequence(p[i+1:], q[j+1:]))
		}
	}
	return best
}

func TestLCSAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		n := 1 + random.IntN(12)
		p, q := random.Perm(n), random.Perm(n)
		for i := range n {
			p[i]++
			q[i]++
		}
		if got, want := LCS(p, q), lcsByEverySubsequence(p, q); got != want {
			t.Fatalf("LCS(%v, %v) = %d, want %d", p, q, got, want)
		}
	}
}
