package reference

import "math/rand/v2"

func randomInts(random *rand.Rand, n, least, most int) []int {
	values := make([]int, n)
	for i := range values {
		values[i] = least + random.IntN(most-least+1)
	}
	return values
}
