package reference

// table returns rows of zeros that share one allocation.
func table[T any](rows, columns int) [][]T {
	t, cells := make([][]T, rows), make([]T, rows*columns)
	for i := range t {
		t[i] = cells[i*columns:][:columns]
	}
	return t
}
