package reference

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func cheeseByEveryOrder(at Point, points []Point) float64 {
	if len(points) == 0 {
		return 0
	}
	best := math.Inf(1)
	for i, p := range points {
		best = min(best, math.Hypot(p.X-at.X, p.Y-at.Y)+cheeseByEveryOrder(p, slices.Concat(points[:i], points[i+1:])))
	}
	return best
}

func TestCheeseAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		points := make([]Point, 1+random.IntN(7))
		for i := range points {
			points[i] = Point{float64(random.IntN(41)-20) / 4, float64(random.IntN(41)-20) / 4}
		}
		if got, want := Cheese(points), cheeseByEveryOrder(Point{}, points); !(math.Abs(got-want) < 1e-9) {
			t.Fatalf("Cheese(%v) = %v, want %v", points, got, want)
		}
	}
}
