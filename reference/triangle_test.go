package reference

import (
	"math/rand/v2"
	"testing"
)

func triangleByEveryPath(rows [][]int, at int) int {
	if len(rows) == 0 {
		return 0
	}
	return rows[0][at] + max(triangleByEveryPath(rows[1:], at), triangleByEveryPath(rows[1:], at+1))
}

func TestTriangleAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		rows := make([][]int, 1+random.IntN(9))
		for i := range rows {
			rows[i] = randomInts(random, i+1, 0, 100)
		}
		if got, want := Triangle(rows), triangleByEveryPath(rows, 0); got != want {
			t.Fatalf("Triangle(%v) = %d, want %d", rows, got, want)
		}
	}
}
