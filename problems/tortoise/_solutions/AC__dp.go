// Correct: memoised recursion over the cards that are left.
package main

import "fmt"

var (
	score [350]int
	left  [5]int
	known [41][41][41][41]int32 // the best total from here, plus one
)

func best(at int) int {
	entry := &known[left[1]][left[2]][left[3]][left[4]]
	if *entry == 0 {
		rest := 0
		for card := 1; card <= 4; card++ {
			if left[card] > 0 {
				left[card]--
				rest = max(rest, best(at+card))
				left[card]++
			}
		}
		*entry = int32(score[at] + rest + 1)
	}
	return int(*entry) - 1
}

func main() {
	var n, m, card int
	fmt.Scan(&n, &m)
	for i := range n {
		fmt.Scan(&score[i])
	}
	for range m {
		fmt.Scan(&card)
		left[card]++
	}
	fmt.Println(best(0))
}
