package reference

import (
	"math/rand/v2"
	"testing"
)

func windyOneByOne(a, b int) (count int) {
	for x := a; x <= b; x++ {
		rest := x
		for rest >= 10 && max(rest%10-rest/10%10, rest/10%10-rest%10) >= 2 {
			rest /= 10
		}
		if rest < 10 {
			count++
		}
	}
	return count
}

func TestWindyAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		a := 1 + random.IntN(2e9>>random.IntN(31))
		b := a + random.IntN(20000>>random.IntN(14))
		if got, want := Windy(a, b), windyOneByOne(a, b); got != want {
			t.Fatalf("Windy(%v, %v) = %d, want %d", a, b, got, want)
		}
	}
}
