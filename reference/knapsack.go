package reference

// An Item is something to put in a knapsack. Its weight is positive.
type Item struct{ Weight, Value int }

// Knapsack returns the greatest total value of items, each taken at most once,
// that weigh no more than capacity together.
//
// best[c] is the answer for capacity c with the items so far. O(n·capacity)
// time, O(capacity) space.
func Knapsack(capacity int, items []Item) int {
	best := make([]int, capacity+1)
	for _, item := range items {
		offerOnce(best, item)
	}
	return best[capacity]
}

// offerOnce goes downwards, so that it builds on entries that lack the item.
func offerOnce(best []int, item Item) {
	if item.Weight >= len(best) {
		return
	}
	// Two views of one length spare the loop its bounds checks.
	with := best[item.Weight:]
	without := best[:len(with)]
	for c := len(with) - 1; c >= 0; c-- {
		with[c] = max(with[c], without[c]+item.Value)
	}
}

func solveKnapsack(in *scanner) int {
	capacity, items := in.int(), make([]Item, in.int())
	for i := range items {
		items[i] = Item{Weight: in.int(), Value: in.int()}
	}
	return Knapsack(capacity, items)
}
