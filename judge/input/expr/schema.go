// Package expr is the constraint language of input descriptions, and the
// table of values that constraints are evaluated against.
//
// Start with [Schema] and [Table]: an input is a tree of dimensions, and each
// variable is one flat column with a value for every row of its dimension.
// [Schema.Compile] turns a constraint's text into [Rule] values, each a [Node]
// that must hold at every row of one dimension, and an [Env] evaluates them.
//
// A new structure, such as tree or permutation, is one entry in the table in structures.go.
package expr

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strconv"
)

// A Dim is a dimension: a repeated block, or the length of an array or string.
// The root has one row. Any other has Len rows for each row of its parent.
type Dim struct {
	ID     int
	Parent *Dim
	Depth  int
	Len    *Node
	Base   int64 // the index of the first row
	Choice bool  // one alternative of a line, so Len is 0 or 1
}

// Outer returns the dimension that is left when d is reduced. An alternative
// is reduced together with the rows that choose it.
func (d *Dim) Outer() *Dim {
	if d.Choice {
		d = d.Parent
	}
	return cmp.Or(d.Parent, d)
}

// Within reports whether d is outer or lies inside it. Nil, the dimension of a
// constant, encloses everything.
func (d *Dim) Within(outer *Dim) bool {
	for ; d != nil; d = d.Parent {
		if d == outer {
			return true
		}
	}
	return outer == nil
}

// Alternative returns the alternative that d is or lies inside, or nil.
func (d *Dim) Alternative() *Dim {
	for d != nil && !d.Choice {
		d = d.Parent
	}
	return d
}

// Kind says how a variable's values are written.
type Kind uint8

const (
	Integer Kind = iota
	Real         // stored multiplied by 10^Places
	Char         // a character that stands alone
	String       // characters with nothing between them
	Big          // the digits of a natural number of any length
	Tag          // which alternative a line takes
	Length       // the length of a dimension that no printed value gives
)

// A Var is a named column of values.
type Var struct {
	ID     int
	Name   string
	Dim    *Dim
	Kind   Kind
	Places int
	Rank   int     // how many of the dimensions around it are its own, as both are in a[n][m]
	Tags   []int64 // the values that a Tag can have
	Hidden bool
}

// A Schema lists dimensions and variables by ID, in the order of the format.
type Schema struct {
	Dims []*Dim
	Vars []*Var
}

// NewSchema returns a schema that has only the root dimension.
func NewSchema() *Schema { return &Schema{Dims: []*Dim{{}}} }

// Root returns the dimension of the values that occur once.
func (s *Schema) Root() *Dim { return s.Dims[0] }

// Clone returns a schema that can be added to without changing s.
func (s *Schema) Clone() *Schema { return &Schema{slices.Clip(s.Dims), slices.Clip(s.Vars)} }

// AddDim adds d, unless there is a dimension with the same parent and indices:
// arrays of one length share rows, so constraints and the shrinker pair them up.
func (s *Schema) AddDim(d Dim) *Dim {
	for _, old := range s.Dims[1:] {
		if old.Parent == d.Parent && old.Base == d.Base && old.Len.Equal(d.Len) {
			return old
		}
	}
	d.ID, d.Depth = len(s.Dims), d.Parent.Depth+1
	s.Dims = append(s.Dims, &d)
	return &d
}

// AddVar adds v.
func (s *Schema) AddVar(v Var) *Var {
	v.ID = len(s.Vars)
	s.Vars = append(s.Vars, &v)
	return &v
}

// Named returns the variables called name. There are several only where
// alternatives of one line share the name.
func (s *Schema) Named(name string) []*Var {
	return slices.DeleteFunc(slices.Clone(s.Vars), func(v *Var) bool { return v.Name != name })
}

// Word returns the value of a quoted literal: a character's code, or a number
// that stands for a longer word.
func Word(text string) int64 {
	if len(text) == 1 {
		return int64(text[0])
	}
	h := fnv.New64a()
	h.Write([]byte(text))
	return int64(h.Sum64() >> 2)
}

// TagValue returns the value of a tag that is written as word.
func TagValue(word string) int64 {
	if x, err := strconv.ParseInt(word, 10, 64); err == nil {
		return x
	}
	return Word(word)
}

// A Table holds the values of one input.
type Table struct {
	// Columns has each variable's values, by variable ID.
	Columns [][]int64
	// Starts lays out each dimension, by ID: the rows under the parent's row p
	// are Starts[id][p] up to Starts[id][p+1].
	Starts [][]int
}

// NewTable returns a table in which only the root is laid out.
func (s *Schema) NewTable() Table {
	t := Table{make([][]int64, len(s.Vars)), make([][]int, len(s.Dims))}
	// One allocation has room for every dimension directly under the root.
	cells := make([]int, 2*len(s.Dims))
	for id := range t.Starts {
		t.Starts[id] = cells[2*id : 2*id+1 : 2*id+2]
	}
	t.Starts[0] = append(t.Starts[0], 1)
	return t
}

// Size returns the number of values in t that are printed, counting each character of a string.
func (s *Schema) Size(t Table) (size int) {
	for _, v := range s.Vars {
		if v.Kind != Length {
			size += len(t.Columns[v.ID])
		}
	}
	return size
}

// Rows returns how many rows d has in all.
func (t Table) Rows(d *Dim) int { return t.Starts[d.ID][len(t.Starts[d.ID])-1] }

// Span returns the rows of d that lie under the given row of outer.
func (t Table) Span(d, outer *Dim, row int) (from, to int) {
	if d == outer {
		return row, row + 1
	}
	from, to = t.Span(d.Parent, outer, row)
	return t.Starts[d.ID][from], t.Starts[d.ID][to]
}

// Clone returns a copy that shares nothing with t.
func (t Table) Clone() Table {
	c := Table{slices.Clone(t.Columns), slices.Clone(t.Starts)}
	for id := range c.Columns {
		c.Columns[id] = slices.Clone(c.Columns[id])
	}
	for id := range c.Starts {
		c.Starts[id] = slices.Clone(c.Starts[id])
	}
	return c
}
