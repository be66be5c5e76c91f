package generate

import (
	"math/bits"
	"math/rand/v2"

	"grader/judge/input/expr"
)

// random draws from PCG by integer arithmetic of its own, so that a seed gives
// the same values on every machine and with every version of Go.
type random struct{ rand.PCG }

// seed starts the stream for one purpose. PCG's streams for neighbouring seeds
// begin alike, so the seeds are scrambled first.
func (r *random) seed(seed, stream uint64) {
	r.Seed(seed, 0x9e3779b97f4a7c15)
	r.Seed(r.Uint64()+stream, r.Uint64()^stream*0xbf58476d1ce4e5b9)
}

// upTo returns a number in 0..n.
func (r *random) upTo(n uint64) uint64 {
	x := r.Uint64()
	if n+1 != 0 {
		x, _ = bits.Mul64(x, n+1)
	}
	return x
}

func (r *random) below(n int) int     { return int(r.upTo(uint64(n - 1))) }
func (r *random) oneIn(n int) bool    { return r.below(n) == 0 }
func (r *random) in(s interval) int64 { return s.lo + int64(r.upTo(s.width())) }

// stride returns a step, at most n, that visits all of 0..n-1 modulo n.
func (r *random) stride(n int) int {
	for {
		step := 1 + r.below(n)
		if gcd, _ := expr.Apply(expr.GCD, int64(step), int64(n)); gcd == 1 {
			return step
		}
	}
}

// shuffle permutes the columns, all in the same way.
func (r *random) shuffle(columns ...[]int64) {
	// Drawing a batch of places first lets the cache misses of the swaps overlap.
	var places [32]int
	for top := len(columns[0]) - 1; top > 0; top -= len(places) {
		batch := places[:min(top, len(places))]
		for i := range batch {
			batch[i] = r.below(top - i + 1)
		}
		for _, column := range columns {
			for i, j := range batch {
				column[top-i], column[j] = column[j], column[top-i]
			}
		}
	}
}

// fullLevel is the level of the largest cases; level 0 is that of the smallest.
const fullLevel = 1024

// scale returns about (width+1)^(level/fullLevel) - 1, with the logarithm taken
// as linear between powers of two.
func scale(width uint64, level int) uint64 {
	const point = 16
	if level >= fullLevel {
		return width
	}
	x := min(width, 1<<63-1) + 1
	whole := bits.Len64(x) - 1
	log := (uint64(whole)<<point | x<<(64-whole)>>(64-point)) * uint64(level) / fullLevel
	high, low := bits.Mul64(1<<point|log&(1<<point-1), 1<<(log>>point))
	return min(width, (high<<(64-point)|(low>>(point-1)+1)>>1)-1)
}
