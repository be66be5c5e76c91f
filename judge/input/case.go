package input

import (
	"slices"
	"strings"

	"grader/judge/input/expr"
)

// A Case is one input, as values. It is immutable.
type Case struct {
	layout *layout
	table  expr.Table
}

// NewCase wraps a filled table of d's schema, leaving out any hidden values. It
// does not check the constraints.
func (d *Description) NewCase(t expr.Table) *Case {
	printed := d.layout.schema
	return &Case{d.layout, expr.Table{Columns: t.Columns[:len(printed.Vars)], Starts: t.Starts[:len(printed.Dims)]}}
}

// Table returns the values, which must not be changed.
func (c *Case) Table() expr.Table { return c.table }

// Size returns the number of printed values, counting each character of a string.
func (c *Case) Size() int { return c.layout.schema.Size(c.table) }

// String returns the canonical text.
func (c *Case) String() string { return string(c.Append(nil)) }

// Append appends the canonical text: single spaces, and a newline after each line.
func (c *Case) Append(dst []byte) []byte {
	// Guessing from a few values spares a large case being copied as it grows.
	room := 8 // appendInt writes a whole word
	for _, v := range c.layout.schema.Vars {
		column, width := c.table.Columns[v.ID], 1
		for i := 0; i < len(column) && !textual(v); i += len(column)/8 + 1 {
			var text [24]byte
			width = max(width, len(appendValue(text[:0], v, column[i]))+1)
		}
		room += width*len(column) + len(c.table.Starts[v.Dim.ID])
	}
	return c.appendLines(slices.Grow(dst, room), c.layout.lines, 0)
}

func (c *Case) appendLines(dst []byte, lines []line, row int) []byte {
	for i := range lines {
		l, start := &lines[i], len(dst)
		switch {
		case l.dim != nil:
			starts := c.table.Starts[l.dim.ID]
			dst = c.appendRows(dst, l.body, starts[row], starts[row+1])
			if l.until == nil {
				continue
			}
			dst = append(append(dst, strings.Join(l.until, " ")...), ' ')
		case l.tag != nil:
			a := &l.alternatives[slices.Index(l.tag.Tags, c.table.Columns[l.tag.ID][row])]
			dst = c.appendFields(append(append(dst, a.word...), ' '), a.fields, c.table.Starts[a.dim.ID][row])
		default:
			dst = c.appendFields(dst, l.fields, row)
		}
		// The newline takes the place of the space after the last word.
		dst = append(dst[:max(start, len(dst)-1)], '\n')
	}
	return dst
}

func (c *Case) appendRows(dst []byte, body []line, from, to int) []byte {
	// The fast path is for rows that are one line of integers, such as edges.
	var room [4][]int64
	columns := room[:0]
	for _, f := range body[0].fields {
		if f.v != nil && f.v.Kind == expr.Integer && !f.array {
			columns = append(columns, c.table.Columns[f.v.ID])
		}
	}
	plain := len(body) == 1 && len(columns) > 0 && len(columns) == len(body[0].fields)
	for row := from; row < to; row++ {
		if !plain {
			dst = c.appendLines(dst, body, row)
			continue
		}
		for _, column := range columns {
			dst = append(appendInt(dst, column[row]), ' ')
		}
		dst[len(dst)-1] = '\n'
	}
	return dst
}

func (c *Case) appendFields(dst []byte, fields []field, row int) []byte {
	for i := range fields {
		f := &fields[i]
		if f.v == nil {
			dst = append(append(dst, f.word...), ' ')
			continue
		}
		if f.wordLength != nil {
			starts := c.table.Starts[f.dim().ID]
			for word := starts[row]; word < starts[row+1]; word++ {
				dst = c.appendFields(dst, []field{{v: f.v, array: true}}, word)
			}
			continue
		}
		from, to := row, row+1
		if f.array {
			from, to = c.table.Starts[f.v.Dim.ID][row], c.table.Starts[f.v.Dim.ID][row+1]
		}
		values := c.table.Columns[f.v.ID][from:to]
		if !textual(f.v) {
			for _, x := range values {
				dst = append(appendValue(dst, f.v, x), ' ')
			}
		} else if from < to {
			for _, x := range values {
				dst = append(dst, byte(x))
			}
			dst = append(dst, ' ')
		}
	}
	return dst
}
