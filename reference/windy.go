package reference

import "strconv"

// Windy counts the integers from a to b, for 1 <= a <= b, whose neighbouring
// decimal digits all differ by 2 or more. O(log b) time, O(1) space.
func Windy(a, b int) int { return windyBelow(b+1) - windyBelow(a) }

// windyBelow builds positive numbers from the left, a digit of limit at a time.
// below[d] counts the prefixes that end in d and are already less than limit's.
func windyBelow(limit int) (count int) {
	apart := func(x, y int) bool { return x-y >= 2 || y-x >= 2 }
	var below [10]int
	last, onLimit := -2, true // limit's own prefix: its last digit, and whether it is windy
	for i, char := range strconv.Itoa(limit) {
		digit := int(char - '0')
		var next [10]int
		for d := range next {
			for before, ways := range below {
				if apart(before, d) {
					next[d] += ways
				}
			}
			if i > 0 && d > 0 {
				next[d]++ // a shorter number starts here
			}
			if onLimit && d < digit && apart(last, d) && (i > 0 || d > 0) {
				next[d]++ // it parts from limit here
			}
		}
		below, last, onLimit = next, digit, onLimit && apart(last, digit)
	}
	for _, ways := range below {
		count += ways
	}
	return count
}

func solveWindy(in *scanner) int { return Windy(in.int(), in.int()) }
