package reference

// Tortoise returns the best total of the squares visited when all the cards,
// of lengths 1 to 4, are played from the first square. They must reach no
// further than the last, and no score may be negative.
//
// The state is how many cards of each length have been used, which also fixes
// the square. Only the layer for the current number of 4s is kept: each entry
// still holds the value for one 4 fewer when it is reached. O(c1·c2·c3·c4)
// time and O(c1·c2·c3) space, for ck cards of length k.
func Tortoise(scores, cards []int) int {
	var count [5]int
	for _, card := range cards {
		count[card]++
	}
	// Each axis has a border of zeros at index 0, for "no such card was used".
	per2 := count[1] + 2
	per3 := per2 * (count[2] + 2)
	best := make([]int32, per3*(count[3]+2))
	for fours := range count[4] + 1 {
		for threes := range count[3] + 1 {
			for twos := range count[2] + 1 {
				at := (threes+1)*per3 + (twos+1)*per2 + 1
				squares := scores[4*fours+3*threes+2*twos:][:count[1]+1]
				row := best[at:][:len(squares)]
				less2, less3 := best[at-per2:][:len(squares)], best[at-per3:][:len(squares)]
				less1 := int32(0)
				for ones, score := range squares {
					less1 = max(less1, less2[ones], less3[ones], row[ones]) + int32(score)
					row[ones] = less1
				}
			}
		}
	}
	return int(best[len(best)-1])
}

func solveTortoise(in *scanner) int {
	n, m := in.int(), in.int()
	return Tortoise(in.ints(n), in.ints(m))
}
