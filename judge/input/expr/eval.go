package expr

import (
	"cmp"
	"slices"
	"sort"
)

// An Env evaluates nodes at a current row of each dimension of a table. The
// table may be partly filled: a value that is not there yet is undefined, as is
// an index out of range. It is not safe for concurrent use.
type Env struct {
	Table
	// At is the current row, by dimension ID.
	At []int
	// Fault says why the last evaluation failed, if its arithmetic did.
	Fault string
	// Defect says why the last structure was false.
	Defect Defect

	undefined bool
	memos     []memo
}

// A memo keeps an aggregate's value, so that a <= sum(a) / 2 takes linear time.
type memo struct {
	node      *Node
	row       int
	value     int64
	undefined bool
	fault     string
	members   []int64
}

// NewEnv returns an Env at the first row of everything.
func NewEnv(t Table) *Env { return &Env{Table: t, At: make([]int, len(t.Starts))} }

// Forget must be called after changing values that an aggregate has read.
func (e *Env) Forget() { e.memos = e.memos[:0] }

// Seek makes row the current row of d, and the rows that hold it current too.
func (e *Env) Seek(d *Dim, row int) {
	for ; d.Depth > 1; d = d.Parent {
		e.At[d.ID] = row
		starts, parent := e.Starts[d.ID], e.At[d.Parent.ID]
		switch {
		case parent+1 < len(starts) && starts[parent] <= row && row < starts[parent+1]:
		case parent+2 < len(starts) && starts[parent+1] <= row && row < starts[parent+2]:
			parent++
		default:
			parent = sort.SearchInts(starts, row+1) - 1
		}
		row = parent
	}
	e.At[d.ID] = row
}

// Eval returns the value of n, or false if it is undefined or has a Fault.
func (e *Env) Eval(n *Node) (int64, bool) {
	e.undefined, e.Fault = false, ""
	x := e.eval(n)
	return x, !e.undefined && e.Fault == ""
}

// Holds reports whether n is true. A condition that needs an undefined value
// holds, which is how a[i] < a[i+1] passes over the last element.
func (e *Env) Holds(n *Node) bool {
	x, ok := e.Eval(n)
	return e.undefined || ok && x != 0
}

// Broken returns the first row of n's dimension at which n does not hold, and
// leaves it current, or returns -1.
func (e *Env) Broken(n *Node) int {
	if n.Dim == nil {
		return int(Truth(!e.Holds(n))) - 1
	}
	rows := e.Rows(n.Dim)
	for row := e.skipLegal(n); row < rows; row++ {
		if e.Seek(n.Dim, row); !e.Holds(n) {
			return row
		}
	}
	return -1
}

// skipLegal is the fast path for an alphabet, and for a bound that is the same
// along a whole array. It returns a row before which n holds everywhere.
func (e *Env) skipLegal(n *Node) int {
	if n.Op == In && n.Args[0].Op == Ref && n.Set[0] >= 0 && n.Set[len(n.Set)-1] < 256 {
		var legal [256]bool
		for _, x := range n.Set {
			legal[x] = true
		}
		column := e.Columns[n.Args[0].Var.ID]
		for row, x := range column {
			if uint64(x) > 255 || !legal[x] {
				return row
			}
		}
		return len(column)
	}
	if n.Op != LE || n.Dim.Parent == nil {
		return 0
	}
	value, limit, flip := n.Args[0], n.Args[1], int64(0)
	if limit.Dim == n.Dim {
		value, limit, flip = limit, value, -1 // complementing both sides reverses their order
	}
	if value.Op != Ref || limit.Dim == n.Dim {
		return 0
	}
	column, outer := e.Columns[value.Var.ID], n.Dim
	for ; outer.Parent != nil && outer != limit.Dim; outer = outer.Parent {
		if len(column) < e.Rows(n.Dim) || len(e.Starts[outer.ID]) <= e.Rows(outer.Parent) {
			return 0 // partly filled
		}
	}
	for parent := range e.Rows(outer) {
		from, to := e.Span(n.Dim, outer, parent)
		e.Seek(outer, parent)
		bound, ok := e.Eval(limit)
		for i, x := range column[from:to] {
			if x^flip > bound^flip || !ok {
				return from + i
			}
		}
	}
	return len(column)
}

func (e *Env) eval(n *Node) int64 {
	switch n.Op {
	case Const:
		return n.Value
	case Ref:
		return e.cell(n.Var, e.At[n.Dim.ID])
	case Elem:
		return e.cell(n.Var, e.locate(n.Var.Dim, n.Args))
	case Pos:
		return n.Dim.Base + int64(e.At[n.Dim.ID]-e.Starts[n.Dim.ID][e.At[n.Dim.Parent.ID]])
	case LE:
		return Truth(e.eval(n.Args[0]) <= e.eval(n.Args[1]))
	case EQ:
		return Truth(e.eval(n.Args[0]) == e.eval(n.Args[1]))
	case And:
		return Truth(e.eval(n.Args[0]) != 0 && e.eval(n.Args[1]) != 0)
	case Or:
		return Truth(e.eval(n.Args[0]) != 0 || e.eval(n.Args[1]) != 0)
	case Not:
		return Truth(e.eval(n.Args[0]) == 0)
	case Abs, Prime:
		return e.apply(n.Op, e.eval(n.Args[0]), 0)
	case In:
		_, found := slices.BinarySearch(n.Set, e.eval(n.Args[0]))
		return Truth(found)
	case Among:
		_, found := slices.BinarySearch(e.Members(n.Args[1]), e.eval(n.Args[0]))
		return Truth(found)
	case Earlier:
		return e.earlier(n)
	case Compare:
		a, b := e.Digits(n.Args[0]), e.Digits(n.Args[1])
		return int64(cmp.Or(cmp.Compare(len(a), len(b)), slices.Compare(a, b)))
	}
	if n.Aggregate() {
		return e.memoised(n)
	}
	return e.apply(n.Op, e.eval(n.Args[0]), e.eval(n.Args[1]))
}

func (e *Env) apply(op Op, a, b int64) int64 {
	x, fault := apply(op, a, b)
	if fault != "" {
		e.Fault = fault
	}
	return x
}

func (e *Env) cell(v *Var, row int) int64 {
	if column := e.Columns[v.ID]; uint(row) < uint(len(column)) {
		return column[row]
	}
	e.undefined = true
	return 0
}

// Row returns the row that a Ref or an Elem refers to, or -1.
func (e *Env) Row(n *Node) int { return e.locate(n.Var.Dim, n.Args) }

func (e *Env) locate(d *Dim, indices []*Node) int {
	if len(indices) == 0 {
		return e.At[d.ID]
	}
	parent, starts := e.locate(d.Parent, indices[:len(indices)-1]), e.Starts[d.ID]
	offset := e.eval(indices[len(indices)-1]) - d.Base
	if parent < 0 || parent+1 >= len(starts) || offset < 0 || offset >= int64(starts[parent+1]-starts[parent]) {
		return -1
	}
	return starts[parent] + int(offset)
}

// Digits returns the characters of a big integer.
func (e *Env) Digits(n *Node) []int64 {
	if n.Var == nil {
		return n.Set
	}
	from, to := e.Span(n.Var.Dim, n.Dim, e.At[n.Dim.ID])
	return e.Columns[n.Var.ID][from:to]
}

// Members returns the different values under a Members node, ascending. They must not be changed.
func (e *Env) Members(n *Node) []int64 {
	i, row := e.memoOf(n), e.At[n.Dim.ID]
	if e.memos[i].row != row {
		from, to := e.Span(n.Over, n.Dim, row)
		column := e.Columns[n.Args[0].Var.ID]
		members := slices.Clone(column[min(from, len(column)):min(to, len(column))])
		slices.Sort(members)
		e.memos[i].row, e.memos[i].members = row, slices.Compact(members)
	}
	return e.memos[i].members
}

// memoOf returns the index of a node's memo, which it adds if there is none.
func (e *Env) memoOf(n *Node) int {
	i := slices.IndexFunc(e.memos, func(m memo) bool { return m.node == n })
	if i < 0 {
		i, e.memos = len(e.memos), append(e.memos, memo{node: n, row: -1})
	}
	return i
}

func (e *Env) memoised(n *Node) int64 {
	i := e.memoOf(n)
	if row := e.At[n.Dim.ID]; e.memos[i].row != row {
		// The caller may itself be at a row of a dimension that is run over.
		var room [16]int
		undefined, fault, at := e.undefined, e.Fault, append(room[:0], e.At...)
		e.undefined, e.Fault = false, ""
		x := e.aggregate(n, row)
		e.memos[i] = memo{n, row, x, e.undefined, e.Fault, nil}
		e.undefined, e.Fault = undefined, fault
		copy(e.At, at)
	}
	m := &e.memos[i]
	e.undefined, e.Fault = e.undefined || m.undefined, cmp.Or(e.Fault, m.fault)
	return m.value
}
