package expr

import (
	"math/bits"
	"slices"
)

func (e *Env) aggregate(n *Node, row int) int64 {
	from, to := e.Span(n.Over, n.Dim, row)
	if n.Structure != nil {
		return e.structure(n, from, to)
	}
	values := e.values(n.Args[0], n.Over, from, to)
	var x int64
	switch {
	case n.Op == Text:
		return Fingerprint(values)
	case len(values) == 0:
		e.undefined = n.Op == Least || n.Op == Greatest
	case n.Op == Least:
		return slices.Min(values)
	case n.Op == Greatest:
		return slices.Max(values)
	case n.Op == Sum:
		for _, value := range values {
			x = e.apply(Add, x, value)
		}
	case n.Op == MaxCount:
		counts := NewCounter(slices.Min(values), slices.Max(values), len(values))
		for _, value := range values {
			x = max(x, counts.Add(value, 1))
		}
	}
	return x
}

// values evaluates n at the given rows, leaving out those where it is undefined.
func (e *Env) values(n *Node, d *Dim, from, to int) []int64 {
	if n.Op == Ref && n.Dim == d {
		return e.Columns[n.Var.ID][from:to]
	}
	values := make([]int64, 0, to-from)
	for row := from; row < to; row++ {
		e.Seek(d, row)
		fault := e.Fault
		if x := e.eval(n); e.undefined {
			e.undefined, e.Fault = false, fault
		} else {
			values = append(values, x)
		}
	}
	return values
}

func (e *Env) structure(n *Node, from, to int) int64 {
	var c contents
	for _, array := range n.Arrays() {
		c.columns = append(c.columns, e.values(array, n.Over, from, to))
	}
	if vertices := n.Args[len(c.columns):]; len(vertices) > 0 {
		c.first, c.last = e.eval(vertices[0]), e.eval(vertices[1])
	}
	e.Defect = n.Structure.check(c)
	return Truth(e.Defect.Reason == "")
}

func repeatedRow(c contents) Defect { return repeated(c.columns, false) }

func repeated(columns [][]int64, unordered bool) Defect {
	rows := len(slices.MinFunc(columns, func(a, b []int64) int { return len(a) - len(b) }))
	seen := NewRowSet(columns, rows, unordered)
	for row := range rows {
		if !seen.Add(row) {
			return Defect{row, "it repeats an earlier one"}
		}
	}
	return Defect{}
}

func mix(hash uint64, x int64) uint64 {
	high, low := bits.Mul64(hash^uint64(x)^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
	return high ^ low
}

// Fingerprint returns the value of text(values): 62 bits that stand for them all.
func Fingerprint(values []int64) int64 {
	hash := uint64(len(values)) << 32
	for _, x := range values {
		hash = mix(mix(hash, x), 0)
	}
	return int64(hash >> 2)
}

// A RowSet finds rows that are equal in every column. It stores row numbers
// only, which makes it several times faster than a map of tuples.
type RowSet struct {
	columns   [][]int64
	unordered bool
	slots     []int32 // a row plus one
}

// NewRowSet returns a set with room for the given number of rows. If unordered,
// there are two columns and (a, b) equals (b, a).
func NewRowSet(columns [][]int64, rows int, unordered bool) *RowSet {
	return &RowSet{columns, unordered, make([]int32, 2<<bits.Len(uint(rows)))}
}

// Add adds a row, or reports false if an equal one is there.
func (s *RowSet) Add(row int) bool {
	var hash uint64
	for _, column := range s.columns {
		if s.unordered {
			hash += mix(0, column[row])
		} else {
			hash = mix(hash, column[row])
		}
	}
	for hash = mix(hash, 0); ; hash++ {
		slot := &s.slots[hash&uint64(len(s.slots)-1)]
		if *slot == 0 {
			*slot = int32(row + 1)
			return true
		}
		if s.equal(row, int(*slot-1)) {
			return false
		}
	}
}

func (s *RowSet) equal(a, b int) bool {
	if s.unordered && s.columns[0][a] == s.columns[1][b] && s.columns[1][a] == s.columns[0][b] {
		return true
	}
	for _, column := range s.columns {
		if column[a] != column[b] {
			return false
		}
	}
	return true
}

// A Counter counts how often each value occurs. A nil one counts nothing.
type Counter struct {
	lo     int64
	dense  []int32
	sparse map[int64]int32
}

// NewCounter returns a counter for about n values, all in lo..hi.
func NewCounter(lo, hi int64, n int) *Counter {
	if width := uint64(hi - lo); width < uint64(8*n+128) {
		return &Counter{lo: lo, dense: make([]int32, width+1)}
	}
	return &Counter{sparse: make(map[int64]int32, n)}
}

// Add changes the count of x by delta, and returns the new count.
func (c *Counter) Add(x int64, delta int32) int64 {
	switch {
	case c == nil:
		return 0
	case c.sparse == nil:
		c.dense[x-c.lo] += delta
		return int64(c.dense[x-c.lo])
	case delta != 0:
		c.sparse[x] += delta
	}
	return int64(c.sparse[x])
}
