package reference

import (
	"fmt"
	"math"
	"math/bits"
)

// A Point is a place in the plane.
type Point struct{ X, Y float64 }

// Cheese returns the length of the shortest route that starts at the origin,
// visits every point and ends anywhere.
//
// rest[left][at] is the shortest way to visit the set left from point at. O(2ⁿ·n²)
// time, O(2ⁿ·n) space.
func Cheese(points []Point) float64 {
	n := len(points)
	places := append(points[:n:n], Point{}) // the origin is place n, and in no set
	distance := table[float64](n+1, n)
	for i, p := range places {
		for j, q := range points {
			distance[i][j] = math.Hypot(p.X-q.X, p.Y-q.Y)
		}
	}
	rest := table[float64](1<<n, n+1)
	for left := uint(1); left < 1<<n; left++ {
		best := rest[left]
		for at := range best {
			best[at] = math.Inf(1)
		}
		for choices := left; choices != 0; choices &= choices - 1 {
			next := bits.TrailingZeros(choices)
			after := rest[left&^(1<<next)][next]
			for at := range best {
				best[at] = min(best[at], distance[at][next]+after)
			}
		}
	}
	return rest[1<<n-1][n]
}

// solveCheese prints two decimals, or three for a length halfway between two
// hundredths, where rounding errors decide which way a right solution goes. With
// a tolerance just above 0.005, both ways then pass, and otherwise only one.
func solveCheese(in *scanner) string {
	points := make([]Point, in.int())
	for i := range points {
		points[i] = Point{in.float(), in.float()}
	}
	length := Cheese(points)
	if math.Abs(math.Mod(length, 0.01)-0.005) < 1e-7 {
		return fmt.Sprintf("%.3f\n", length)
	}
	return fmt.Sprintf("%.2f\n", length)
}
