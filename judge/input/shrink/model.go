package shrink

import (
	"slices"

	"grader/judge/input"
	"grader/judge/input/expr"
)

// A model is what the passes know of a description.
type model struct {
	schema *expr.Schema
	counts []*count           // outermost first
	values []*expr.Var        // the variables that are not counts
	summed map[*expr.Var]bool // the variables that some rule adds up
}

// A count is a variable that says how many items there are: elements, rows,
// vertices or test cases.
type count struct {
	v      *expr.Var
	dims   []*expr.Dim // those whose length is the count plus a constant
	labels []label
	graphs []graph
}

// A label is a variable whose values name items of a count.
type label struct {
	v     *expr.Var
	first int64 // the name of the first item
}

// A graph joins the items of a count. With parents alone, the child is the row.
type graph struct {
	child, parent *expr.Var
	first         int64
	unique        bool // no edge may repeat
}

func newModel(d *input.Description) *model {
	m := &model{schema: d.Schema(), summed: map[*expr.Var]bool{}}
	rules := d.Rules()
	for _, rule := range rules {
		if total := rule.Find(func(n *expr.Node) bool { return n.Op == expr.Sum }); total != nil {
			for _, v := range total.Vars() {
				m.summed[v] = true
			}
		}
	}
	for _, v := range m.schema.Vars {
		c := &count{v: v}
		for _, dim := range m.schema.Dims[1:] {
			if base, _ := dim.Len.Offset(); base.Op == expr.Ref && base.Var == v {
				c.dims = append(c.dims, dim)
			}
		}
		c.findLabels(rules, v, nil)
		c.findGraphs(rules)
		if c.dims != nil || c.graphs != nil {
			m.counts = append(m.counts, c)
		}
		if c.dims == nil {
			m.values = append(m.values, v)
		}
	}
	slices.SortStableFunc(m.counts, func(a, b *count) int { return a.v.Dim.Depth - b.v.Dim.Depth })
	return m
}

// findLabels collects the repeated values that are bounded by limit, which is
// the count or a label of it, as l is in l <= r <= n.
func (c *count) findLabels(rules []expr.Rule, limit *expr.Var, through *label) {
	for _, rule := range rules {
		if rule.Op != expr.LE {
			continue
		}
		low, x := rule.Args[0].Offset()
		high, y := rule.Args[1].Offset()
		known := slices.ContainsFunc(c.labels, func(l label) bool { return l.v == low.Var })
		if low.Op != expr.Ref || !high.Equal(expr.Value(limit)) || low.Dim == c.v.Dim || known {
			continue
		}
		// A permutation is better served by closing the gaps in its values.
		if slices.ContainsFunc(rules, func(r expr.Rule) bool {
			return r.Has(expr.Distinct) && len(r.Args) == 1 && r.Uses(low.Var) && slices.Contains(c.dims, r.Over)
		}) {
			continue
		}
		l := label{low.Var, 1 + y - x}
		if through != nil {
			l.first = through.first
		}
		c.labels = append(c.labels, l)
		c.findLabels(rules, l.v, &l)
	}
}

// findGraphs takes two labels side by side for the ends of an edge, whether or
// not a predicate says so, unless they are the ends of a range.
func (c *count) findGraphs(rules []expr.Rule) {
	for _, l := range c.labels {
		var stated, unique, parents, ordered bool
		other := slices.IndexFunc(c.labels, func(o label) bool { return o.v.Dim == l.v.Dim && o.v.ID == l.v.ID+1 })
		for _, rule := range rules {
			parents = parents || rule.Has(expr.Parents) && rule.Args[0].Var == l.v
			if other >= 0 && rule.Uses(l.v) && rule.Uses(c.labels[other].v) {
				stated, ordered = stated || rule.Has(expr.Graph), ordered || rule.Op == expr.LE
				unique = unique || rule.Has(expr.Distinct)
			}
		}
		switch {
		case l.v.Dim.Parent != c.v.Dim:
		case parents:
			c.graphs = append(c.graphs, graph{parent: l.v, first: l.first})
		case other >= 0 && (stated || unique || !ordered):
			c.graphs = append(c.graphs, graph{l.v, c.labels[other].v, l.first, unique})
		}
	}
}
