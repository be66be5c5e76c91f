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
		d := v.Dim
		for range unindexed(t, v) {
			d = d.Parent
		}
		for i := len(t.args) - 1; i >= 0 && d.Parent != nil; i, d = i-1, d.Parent {
			index, offset := t.args[i], int64(0)
			if index.is("+", "-") && index.args[1].form == number {
				offset, _ = apply(operations[index.text], 0, literal(index.args[1]).Value)
				index = index.args[0]
			}
			if c.isIndex(index) {
				uses[index.text] = append(uses[index.text], subscript{v, d, offset})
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
	// The indices that a grid is given are its first ones, so g[1] is a row.
	outer, indices := v.Dim, make([]*Node, len(s.args)+unindexed(s, v))
	dims := make([]*Dim, len(indices))
	for i := range slices.Backward(indices) {
		if outer.Parent == nil || outer.Choice {
			s.fail("", "%s has too many indices", s.text)
		}
		dims[i], indices[i], outer = outer, Position(outer), outer.Parent
	}
	for i, arg := range s.args {
		d, index := dims[i], c.integer(arg)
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

// unindexed returns how many of a grid's dimensions are left after the indices in s.
func unindexed(s *syntax, v *Var) int {
	if s.args == nil {
		return 0
	}
	return max(v.Rank-len(s.args), 0)
}
