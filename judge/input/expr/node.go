package expr

import (
	"math"
	"slices"
)

// Op is what a [Node] computes. Truth is 1 and falsehood 0.
type Op uint8

const (
	Const  Op = iota // Value
	Ref              // Var, at the current row
	Elem             // Var, with Args as the indices of its innermost dimensions
	Pos              // the index of the current row of Dim
	Digits           // the big integer Var, or else the one in Set; only under Compare

	Add
	Sub
	Mul
	Div // rounds down
	Mod // has the sign of the divisor
	Pow
	Min
	Max
	GCD
	LE
	EQ
	And
	Or
	Not
	Abs
	Prime
	In      // whether Args[0] is in Set
	Compare // -1, 0 or 1, for two Digits
	Among   // whether Args[0] is one of Args[1], which is a Members
	Earlier // the sum of Args[0], which looks one row back, from the second row of Dim to the current one

	// The aggregates reduce the rows of Over to a value for each row of Dim.
	Sum
	Least
	Greatest
	MaxCount
	Text       // a number that stands for the whole sequence
	Members    // the values as a set; only under Among
	Structured // whether Structure holds of its arrays; a graph has its first and last vertex after them
)

// A Node is an immutable expression over the variables of a schema.
type Node struct {
	Op    Op
	Args  []*Node
	Value int64
	Var   *Var
	Set   []int64 // ascending, for In
	Dim   *Dim    // the innermost dimension that the value varies with; nil for a constant
	Over  *Dim

	Structure *Structure
}

// Int returns the constant x.
func Int(x int64) *Node { return &Node{Op: Const, Value: x} }

// Value returns the value of v at the current row.
func Value(v *Var) *Node { return &Node{Op: Ref, Var: v, Dim: v.Dim} }

// Position returns the index of the current row of d.
func Position(d *Dim) *Node { return &Node{Op: Pos, Dim: d} }

// Plus returns n + c.
func Plus(n *Node, c int64) *Node { return New(Add, n, Int(c)) }

// AtMost returns whether a <= b.
func AtMost(a, b *Node) *Node { return New(LE, a, b) }

// Equals returns whether v is x at the current row.
func (v *Var) Equals(x int64) *Node { return New(EQ, Value(v), Int(x)) }

// Member returns whether n is in the set.
func Member(n *Node, set []int64) *Node {
	return &Node{Op: In, Args: []*Node{n}, Set: slices.Compact(slices.Sorted(slices.Values(set))), Dim: n.Dim}
}

// Element returns v with indices for its innermost dimensions.
func Element(v *Var, indices ...*Node) *Node {
	outer, current := v.Dim, true
	for _, index := range slices.Backward(indices) {
		current = current && index.Op == Pos && index.Dim == outer
		outer = outer.Parent
	}
	if current {
		return Value(v)
	}
	return &Node{Op: Elem, Var: v, Args: indices, Dim: innermost(outer, indices)}
}

// New applies an operator from Add to Prime. It folds constants, and keeps a
// constant term outermost so that [Node.Offset] finds it.
func New(op Op, args ...*Node) *Node {
	a, b := args[0], args[len(args)-1]
	if a.Op == Const && b.Op == Const {
		if x, fault := apply(op, a.Value, b.Value); fault == "" {
			return Int(x)
		}
	} else if simpler := simplify(op, a, b); simpler != nil {
		return simpler
	}
	return &Node{Op: op, Args: args, Dim: innermost(nil, args)}
}

// Fold joins one or more nodes with a binary operator, from the left.
func Fold(op Op, nodes []*Node) *Node {
	n := nodes[0]
	for _, next := range nodes[1:] {
		n = New(op, n, next)
	}
	return n
}

func simplify(op Op, a, b *Node) *Node {
	switch {
	case (op == Add || op == Mul) && a.Op == Const:
		return New(op, b, a)
	case op == Sub && b.Op == Const && b.Value != math.MinInt64:
		return Plus(a, -b.Value)
	case op == Add && b.Is(0), (op == Mul || op == Div) && b.Is(1):
		return a
	case op == Add && b.Op == Const:
		if base, c := a.Offset(); c != 0 {
			if sum, fault := apply(Add, c, b.Value); fault == "" {
				return Plus(base, sum)
			}
		}
	case op == LE:
		left, x := a.Offset()
		if right, y := b.Offset(); left.Equal(right) {
			return New(LE, Int(x), Int(y))
		}
	case op == Not && a.Op == Not:
		return a.Args[0]
	}
	return nil
}

// Reduce applies an aggregate to the rows of over.
func Reduce(op Op, over *Dim, args ...*Node) *Node {
	switch term := args[0]; {
	case op != Sum:
	case !term.Dim.Within(over):
		product := New(Mul, over.Len, term)
		if over.Choice {
			return Reduce(Sum, over.Parent, product)
		}
		return product
	case term.Op == Sum:
		// Flat, so that the generator sees which values make up the total.
		return &Node{Op: Sum, Args: term.Args, Over: term.Over, Dim: over.Outer()}
	}
	return &Node{Op: op, Args: args, Over: over, Dim: over.Outer()}
}

func innermost(d *Dim, nodes []*Node) *Dim {
	for _, n := range nodes {
		if n.Dim != nil && (d == nil || n.Dim.Depth > d.Depth) {
			d = n.Dim
		}
	}
	return d
}

// Is reports whether n is the constant x.
func (n *Node) Is(x int64) bool { return n.Op == Const && n.Value == x }

// Offset splits n into base + c.
func (n *Node) Offset() (base *Node, c int64) {
	if n.Op == Add && n.Args[1].Op == Const {
		return n.Args[0], n.Args[1].Value
	}
	return n, 0
}

// Equal reports whether two nodes are the same expression.
func (n *Node) Equal(m *Node) bool {
	return n == m || n.Op == m.Op && n.Value == m.Value && n.Var == m.Var && n.Dim == m.Dim && n.Over == m.Over &&
		n.Structure == m.Structure && slices.Equal(n.Set, m.Set) && slices.EqualFunc(n.Args, m.Args, (*Node).Equal)
}

// Find returns the first node in n, outermost first, that matches, or nil.
func (n *Node) Find(match func(*Node) bool) *Node {
	if match(n) {
		return n
	}
	for _, arg := range n.Args {
		if found := arg.Find(match); found != nil {
			return found
		}
	}
	return nil
}

// Walk visits every node in n, outermost first.
func (n *Node) Walk(visit func(*Node)) { n.Find(func(m *Node) bool { visit(m); return false }) }

// Any reports whether some node in n matches.
func (n *Node) Any(match func(*Node) bool) bool { return n.Find(match) != nil }

// Uses reports whether v occurs in n.
func (n *Node) Uses(v *Var) bool { return n.Any(func(m *Node) bool { return m.Var == v }) }

// Vars returns the variables in n, each once.
func (n *Node) Vars() []*Var {
	var vars []*Var
	n.Walk(func(m *Node) {
		if m.Var != nil && !slices.Contains(vars, m.Var) {
			vars = append(vars, m.Var)
		}
	})
	return vars
}

// Aggregate reports whether n reduces a dimension.
func (n *Node) Aggregate() bool { return n.Op >= Sum }

// Rewrite returns n with every node for which replace returns non-nil replaced.
func (n *Node) Rewrite(replace func(*Node) *Node) *Node {
	if m := replace(n); m != nil {
		return m
	}
	args := make([]*Node, len(n.Args))
	for i, arg := range n.Args {
		args[i] = arg.Rewrite(replace)
	}
	switch {
	case slices.Equal(args, n.Args):
		return n
	case n.Op == Elem:
		return Element(n.Var, args...)
	case n.Op == In:
		return Member(args[0], n.Set)
	case n.Structure != nil || n.Op == Earlier:
		return &Node{Op: n.Op, Args: args, Dim: n.Dim, Over: n.Over, Structure: n.Structure}
	case n.Aggregate():
		m := Reduce(n.Op, n.Over, args...)
		for d := n.Over.Outer(); d != n.Dim; d = d.Outer() {
			m = Reduce(Sum, d, m)
		}
		return m
	}
	return New(n.Op, args...)
}
