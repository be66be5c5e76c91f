package expr

import (
	"testing"

	"pgregory.net/rapid"
)

func TestPeelingAgreesWithUnionFind(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 5).Draw(t, "n")
		ends := rapid.SliceOfN(rapid.Int64Range(1, int64(n)), n-1, n-1)
		u, v := ends.Draw(t, "u"), ends.Draw(t, "v")
		parts, tree := NewPartition(n+1), true
		for i := range u {
			tree = parts.Join(int(u[i]), int(v[i])) && tree
		}
		if isTree(u, v, 1, int64(n)) != tree {
			t.Fatalf("peeling does not say %v", tree)
		}
	})
}
