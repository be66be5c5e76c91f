package expr

import "cmp"

// runningSum returns the sum of a term over the rows up to the current one. The
// current row's part stands apart, so that the generator can solve for it.
func runningSum(term *Node) *Node {
	return New(Add, &Node{Op: Earlier, Args: []*Node{Shift(term, term.Dim, -1)}, Dim: term.Dim}, term)
}

// running compiles a call of running_sum or running_count.
func (c *compiler) running(s *syntax, term *Node) *Node {
	if term.Dim == nil || term.Dim.Parent == nil || term.Dim.Choice {
		s.fail("", "%s needs an array, or a value in every row of a block", s.text)
	}
	if term.Any(func(n *Node) bool { return n.Dim == term.Dim && n.Op >= Compare }) {
		s.fail("", "%s cannot add up totals or comparisons of big integers", s.text)
	}
	return runningSum(term)
}

// earlier evaluates an Earlier node, in constant time if the rows are visited in order.
// Its memo is the sum before memo.row, and stays behind the values that the generator may still change.
func (e *Env) earlier(n *Node) int64 {
	row, i := e.At[n.Dim.ID], e.memoOf(n)
	second, m := e.Starts[n.Dim.ID][e.At[n.Dim.Parent.ID]]+1, e.memos[i]
	if m.row < second || m.row > row {
		m = memo{node: n, row: second}
	}
	undefined, fault, sum := e.undefined, e.Fault, m.value
	e.Fault = m.fault
	for at := m.row; at <= row; at++ {
		if at < row {
			m.row, m.value, m.fault = at, sum, e.Fault
		}
		before := e.Fault
		e.At[n.Dim.ID], e.undefined = at, false
		if x := e.eval(n.Args[0]); e.undefined {
			e.Fault = before
		} else {
			sum = e.apply(Add, sum, x)
		}
	}
	e.memos[i], e.At[n.Dim.ID] = m, row
	e.undefined, e.Fault = undefined, cmp.Or(fault, e.Fault)
	return sum
}
