package expr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func (c *compiler) isIndex(s *syntax) bool {
	return s.form == name && len(s.text) == 1 && strings.Contains("ijk", s.text) && len(c.schema.Named(s.text)) == 0
}

// A subscript is a use of an index, such as the i in a[i+1].
type subscript struct {
	v      *Var
	dim    *Dim
	offset int64
}

// position returns what an index with these uses stands for. It runs over the
// array that is generated last.
func position(uses []subscript) *Node {
	owner := slices.MaxFunc(uses, func(a, b subscript) int {
		return cmp.Or(int(Truth(b.v.Hidden)-Truth(a.v.Hidden)), a.v.ID-b.v.ID)
	})
	plain := slices.DeleteFunc(slices.Clone(uses), func(u subscript) bool { return u.offset != 0 })
	own := slices.ContainsFunc(plain, func(u subscript) bool { return u.dim == owner.dim })
	// In b[i] == a[i-1] the index must reach every element of a, whatever a's own indices are.
	if !own && (len(plain) > 0 || 0 < owner.offset && owner.offset < owner.dim.Base) {
		return Plus(Position(owner.dim), -owner.offset)
	}
	return Position(owner.dim)
}

// bind decides which dimension each index runs over: that of an array which it
// subscripts, or else the innermost in use.
func (c *compiler) bind(s *syntax) {
	c.indices = map[string]*Node{}
	uses := map[string][]subscript{}
	var deepest *Dim
	s.walk(func(t *syntax) {
		if t.form != name || c.isIndex(t) {
			return
		}
		v := c.variable(t)
		deepest = innermost(deepest, []*Node{Value(v)})
		dims := indexed(t, v)
		for i, index := range slices.Backward(t.args) {
			var offset int64
			if index.is("+", "-") && index.args[1].form == number {
				offset, _ = apply(operations[index.text], 0, literal(index.args[1]).Value)
				index = index.args[0]
			}
			if c.isIndex(index) {
				uses[index.text] = append(uses[index.text], subscript{v, dims[i], offset})
			}
		}
	})
	for index, list := range uses {
		c.indices[index] = position(list)
	}
	s.walk(func(t *syntax) {
		if !c.isIndex(t) {
			return
		}
		if c.indices[t.text] == nil && deepest != nil && deepest.Parent != nil {
			if deepest.Choice {
				deepest = deepest.Parent
			}
			c.indices[t.text] = Position(deepest)
		}
		for other, position := range c.indices {
			if mine := c.indices[t.text]; mine != nil && other != t.text && position.Dim == mine.Dim {
				t.fail("use distinct or sorted, or compare a[i] with a[i+1]", "two indices run over the same array")
			}
		}
	})
}

func (c *compiler) reference(s *syntax) term {
	if position := c.indices[s.text]; position != nil && c.isIndex(s) && s.args == nil {
		return term{Node: position}
	}
	v := c.variable(s)
	if c.isBig(s) {
		s.fail("", "a big integer can only be compared with a constant or with another one")
	}
	if s.args == nil {
		return term{Node: Value(v), places: v.Places}
	}
	dims := indexed(s, v)
	outer, indices := dims[0].Parent, make([]*Node, len(dims))
	for i, d := range dims {
		if i >= len(s.args) {
			indices[i] = Position(d)
			continue
		}
		index := c.integer(s.args[i])
		indices[i] = index
		inRange := New(LE, Int(d.Base), index)
		if outer.Within(d.Len.Dim) { // else the length is that of another row
			inRange = New(And, inRange, New(LE, index, Plus(d.Len, d.Base-1)))
		}
		hint := fmt.Sprintf("the first index of %s is %d; a format such as a[0..n-1] gives another", s.text, d.Base)
		c.presume(s, inRange, hint, "%s is never in range, so the constraint never applies")
	}
	c.related(s, append(indices, Position(outer))...)
	return term{Node: Element(v, indices...), places: v.Places}
}

// indexed returns the dimensions that the indices in s belong to, followed by any
// that a grid has left: its indices are its first ones, so g[1] is a row.
func indexed(s *syntax, v *Var) []*Dim {
	dims, d := make([]*Dim, max(len(s.args), v.Rank)), v.Dim
	for i := range slices.Backward(dims) {
		if d.Parent == nil || d.Choice {
			s.fail("", "%s has too many indices", s.text)
		}
		dims[i], d = d, d.Parent
	}
	return dims
}

// checkPairing refuses an aggregate such as count(a == a[i]). It reads as if i
// stood still while a ran over the rows, but the two would move together.
// An index that only weighs the elements, as in sum(a * i), has one reading.
func (c *compiler) checkPairing(s *syntax, over *Dim) {
	if over.Choice {
		over = over.Parent
	}
	index := func(t *syntax) bool { return c.isIndex(t) && c.indices[t.text] != nil && c.indices[t.text].Dim == over }
	element := func(t *syntax) bool { return t.form == name && c.inArguments(t, index) }
	bare := func(t *syntax) bool {
		if t.form != name || c.isIndex(t) {
			return false
		}
		v := c.variable(t)
		return v.Dim.Within(over) && !slices.Contains(indexed(t, v)[:len(t.args)], over)
	}
	usedOutside := c.whole != nil && c.inArguments(c.whole, index)
	weighs := !s.calls("count") && !usedOutside && !c.inArguments(s, element)
	if c.inArguments(s, bare) && c.inArguments(s, index) && !weighs {
		s.fail("to pair the elements, give every array its index; to limit repeats, write max_count(a) or distinct(a)",
			"%s has both an index and an array without one, and cannot compare each element with all", c.source(s))
	}
}

// inArguments reports whether anything in the arguments of s matches, other than inside an aggregate.
func (c *compiler) inArguments(s *syntax, match func(*syntax) bool) bool {
	return slices.ContainsFunc(s.args, func(t *syntax) bool {
		aggregate := t.calls("len", "count") || t.form == call && aggregates[t.text] != 0 && len(t.args) == 1 ||
			t.is("|") && c.is(t.args[0], String)
		return !aggregate && (match(t) || c.inArguments(t, match))
	})
}

// Shift returns n as seen from another row of d.
func Shift(n *Node, d *Dim, by int64) *Node {
	return n.Rewrite(func(m *Node) *Node {
		switch {
		case m.Aggregate():
			return m
		case m.Op == Pos && m.Dim == d:
			return Plus(m, by)
		case m.Op != Ref && m.Op != Elem || !m.Var.Dim.Within(d):
			return nil
		}
		var indices []*Node
		for inner := m.Var.Dim; inner.Depth >= d.Depth || len(indices) < len(m.Args); inner = inner.Parent {
			index := Position(inner)
			if given := len(m.Args) - 1 - len(indices); given >= 0 {
				index = m.Args[given]
			}
			indices = append(indices, Shift(index, d, by))
		}
		slices.Reverse(indices)
		return Element(m.Var, indices...)
	})
}
