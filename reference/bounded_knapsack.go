package reference

// A Stock is a number of copies of one item.
type Stock struct {
	Item
	Copies int
}

// BoundedKnapsack is [Knapsack] with several copies of each item.
//
// Copies are tied into bundles of 1, 2, 4, ... and the rest. Some of these add
// up to any count, so each is offered once. O(capacity·Σ log copies) time,
// O(capacity) space.
func BoundedKnapsack(capacity int, stocks []Stock) int {
	best := make([]int, capacity+1)
	for _, stock := range stocks {
		left := min(stock.Copies, capacity/stock.Weight)
		for size := 1; left > 0; size *= 2 {
			bundle := min(size, left)
			offerOnce(best, Item{bundle * stock.Weight, bundle * stock.Value})
			left -= bundle
		}
	}
	return best[capacity]
}

func solveBoundedKnapsack(in *scanner) int {
	stocks, capacity := make([]Stock, in.int()), in.int()
	for i := range stocks {
		stocks[i] = Stock{Item{Value: in.int(), Weight: in.int()}, in.int()}
	}
	return BoundedKnapsack(capacity, stocks)
}
