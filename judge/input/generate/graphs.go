package generate

import (
	"slices"

	"grader/judge/input/expr"
)

// A treeShape is a way to choose each vertex's parent among the earlier ones.
// A graph that is not a tree has one as its first edges.
type treeShape uint8

const (
	anyTree treeShape = iota
	randomTree
	path
	star
	caterpillar
	binary
	broom
	deep
	treeShapeCount
)

func (t treeShape) String() string {
	return [...]string{"any", "random", "path", "star", "caterpillar", "binary", "broom", "deep"}[t]
}

// parent returns the parent of vertex child among 0..n-1.
func (f *filler) parent(t treeShape, child, n int) int {
	switch spine := (n + 1) / 2; {
	case t == path, (t == caterpillar || t == broom) && child < spine:
		return child - 1
	case t == caterpillar:
		return child - spine
	case t == broom:
		return spine - 1
	case t == star:
		return 0
	case t == binary:
		return (child - 1) / 2
	case t == deep:
		return child - 1 - f.below(min(child, 4))
	}
	return f.below(child)
}

func sequence(s interval) []int64 {
	values := make([]int64, s.width()+1)
	for i := range values {
		values[i] = s.lo + int64(i)
	}
	return values
}

// vertices returns the interval that a graph predicate gives as its last two arguments.
func (f *filler) vertices(rule *expr.Node) interval {
	first, _ := f.Eval(rule.Args[len(rule.Args)-2])
	last, _ := f.Eval(rule.Args[len(rule.Args)-1])
	return interval{first, last}
}

func (f *filler) draftParents(s *step, run []int64) bool {
	vertices := f.vertices(s.parents)
	unlisted := int(vertices.width()) + 1 - len(run) // the first vertex, if it is the root
	if unlisted != 0 && unlisted != 1 {
		return false
	}
	// A rule such as p < i needs the vertices in order.
	labels := sequence(vertices)
	if len(s.inner) == 0 && !f.oneIn(4) {
		f.shuffle(labels[unlisted:])
	}
	t := choose(f, f.style.tree, randomTree, treeShapeCount)
	for child := unlisted; child < len(labels); child++ {
		parent := vertices.lo - 1
		if child > 0 {
			parent = labels[f.parent(t, child, len(labels))]
		}
		run[int(labels[child]-vertices.lo)-unlisted] = parent
	}
	return true
}

// edges is the state of a graph being drawn. Its vertices are numbered from 0
// so that every edge of the tree, and of an acyclic graph, goes upwards.
type edges struct {
	u, v     *step
	vertices interval
	labels   []int64 // nil to keep the order
	tree     treeShape
	spanning int // how many of the first edges form a tree
	required bool

	acyclic, rooted, fromFirst, loopless bool
}

func (f *filler) planEdges(g *group, rows, try int) *edges {
	e := &edges{tree: choose(f, f.style.tree, randomTree, treeShapeCount), vertices: interval{1, 0},
		required: g.has(expr.Spanning), acyclic: g.has(expr.Acyclic),
		rooted: g.has(expr.ChildFirst), fromFirst: g.has(expr.FromFirst), loopless: g.has(expr.Loopless)}
	for _, rule := range g.rules {
		if !rule.Has(expr.Graph) {
			continue
		}
		e.u, e.v = f.plan.stepOf[rule.Args[0].Var.ID], f.plan.stepOf[rule.Args[1].Var.ID]
		if len(rule.Args) == 4 {
			e.vertices = f.vertices(rule)
		}
	}
	if e.u == nil {
		return nil
	}
	if e.vertices.empty() {
		e.vertices = f.within(e.u.interval, e.u.outer).hull(f.within(e.v.interval, e.v.outer))
	}
	if e.required || e.tree != randomTree && try < 2 {
		e.spanning = int(min(uint64(rows), e.vertices.width()))
	}
	// A rule such as u < v may need the labels in one order or the other.
	if e.vertices.width() < uint64(8*rows+1024) && try != 1 && (try > 0 || !f.oneIn(4)) {
		e.labels = sequence(e.vertices)
		if free := e.labels[expr.Truth(e.fromFirst):]; try == 2 {
			slices.Reverse(free)
		} else {
			f.shuffle(free)
		}
	}
	return e
}

func (e *edges) label(vertex uint64) int64 {
	if e.labels == nil {
		return e.vertices.lo + int64(vertex)
	}
	return e.labels[vertex]
}

// directed reports whether the ends of the ith edge must stay in their order.
func (e *edges) directed(i int) bool { return e.acyclic || e.rooted || e.fromFirst && i < e.spanning }

// drawEdge returns the ith edge of the tree, or else a random one.
func (f *filler) drawEdge(e *edges, i int) (u, v int64) {
	var a, b uint64
	if i < e.spanning {
		a, b = uint64(f.parent(e.tree, i+1, e.spanning+1)), uint64(i+1)
	} else if a, b = f.upTo(e.vertices.width()), f.upTo(e.vertices.width()); a > b {
		a, b = b, a
	}
	ends, first := [2]uint64{a, b}, 0
	if e.rooted {
		first = 1
	} else if !e.directed(i) {
		first = f.below(2) // as an index, since a branch would be mispredicted
	}
	return e.label(ends[first]), e.label(ends[1-first])
}

// fillGroup fills the rows from..to of several columns, drawing a row again
// while it is illegal or repeats another.
func (f *filler) fillGroup(g *group, from, to, try int) bool {
	r := rowFiller{filler: f, group: g, from: from, to: to}
	if f.target == nil {
		r.edges = f.planEdges(g, to-from, try)
	}
	for _, s := range g.steps {
		legal, stayNear, ok := f.within(s.interval, s.outer), false, true
		if !r.isEnd(s) {
			legal, stayNear, ok = f.propose(s, from, to, try)
		}
		if !ok {
			return false
		}
		r.legal, r.stayNear = append(r.legal, legal), append(r.stayNear, stayNear)
	}
	f.counts, f.cap = nil, noHigh
	for _, rule := range g.rules {
		if rule.Has(expr.Distinct) {
			r.seen = append(r.seen, expr.NewRowSet(r.runs(columns(rule)), to-from, rule.Has(expr.Undirected)))
		}
	}
	if e := r.edges; e != nil && e.required && e.spanning == to-from && r.plain() {
		r.fillTree()
		if to-from > largeTree {
			return true
		}
	} else if !r.fillRows() {
		return false
	}
	if r.edges != nil && r.movable() && !f.oneIn(8) {
		var vars []*expr.Var
		for _, s := range g.steps {
			vars = append(vars, s.v)
		}
		f.shuffle(r.runs(vars)...)
	}
	return true
}

type rowFiller struct {
	*filler
	*group
	from, to int
	edges    *edges
	legal    []interval // for each step of the group
	stayNear []bool
	seen     []*expr.RowSet
}

func (r *rowFiller) isEnd(s *step) bool { return r.edges != nil && (s == r.edges.u || s == r.edges.v) }

func (r *rowFiller) runs(vars []*expr.Var) (runs [][]int64) {
	for _, v := range vars {
		runs = append(runs, r.Columns[v.ID][r.from:r.to])
	}
	return runs
}

// plain reports whether the group is just the two ends, and any edge will do.
func (r *rowFiller) plain() bool {
	return !slices.ContainsFunc(r.steps, func(s *step) bool { return !r.isEnd(s) || len(s.inner)+len(s.filters) > 0 })
}

// movable reports whether a row is as legal in one place as in another.
func (r *rowFiller) movable() bool {
	fixed := func(n *expr.Node) bool {
		return n != nil && n.Any(func(m *expr.Node) bool {
			outside := m.Op == expr.Ref && m.Dim == r.steps[0].v.Dim && r.plan.stepOf[m.Var.ID].group != r.group
			return outside || m.Op == expr.Pos || isElem(m)
		})
	}
	return !slices.ContainsFunc(r.steps, func(s *step) bool {
		return slices.ContainsFunc(s.filters, fixed) ||
			slices.ContainsFunc(s.inner, func(b bound) bool { return fixed(b.limit) || fixed(b.when) })
	})
}

// Past largeTree edges a shuffle misses the cache, and scattering by a stride takes its place.
const largeTree = 1 << 16

// fillTree is the fast path for a tree whose edges have no other rules.
func (r *rowFiller) fillTree() {
	e, stride := r.edges, 1
	if e.spanning > largeTree {
		stride = r.stride(e.spanning)
	}
	r.Columns[e.u.v.ID], r.Columns[e.v.v.ID] = r.Columns[e.u.v.ID][:r.to], r.Columns[e.v.v.ID][:r.to]
	u, v := r.Columns[e.u.v.ID][r.from:], r.Columns[e.v.v.ID][r.from:]
	unlabelled := *e
	unlabelled.labels, unlabelled.vertices.lo = nil, 0
	for row, i := 0, 0; row < len(u); row++ {
		u[row], v[row] = r.drawEdge(&unlabelled, i)
		if i += stride; i >= len(u) {
			i -= len(u)
		}
	}
	// In a loop of their own, the cache misses overlap.
	for row := range u {
		u[row], v[row] = e.label(uint64(u[row])), e.label(uint64(v[row]))
	}
}

func (r *rowFiller) fillRows() bool {
	// Finding the last few free tuples takes about n log n draws in all.
	spare := 30*(r.to-r.from) + 30
	for row := r.from; row < r.to; row++ {
		for again := false; !r.fillRow(row, again); again = true {
			r.work++
			inTree := r.edges != nil && r.edges.required && row-r.from < r.edges.spanning
			if spare--; spare < 0 || r.target != nil || inTree {
				return false
			}
		}
	}
	return true
}

func (r *rowFiller) fillRow(row int, again bool) bool {
	var u, v int64
	e, i := r.edges, row-r.from
	if e != nil {
		if again {
			i = e.spanning
		}
		if u, v = r.drawEdge(e, i); u == v && e.loopless {
			return false
		}
	}
	if !r.place(row, u, v, again) && (e == nil || e.directed(i) || !r.place(row, v, u, again)) {
		return false
	}
	return !slices.ContainsFunc(r.seen, func(set *expr.RowSet) bool { return !set.Add(row - r.from) })
}

func (r *rowFiller) place(row int, u, v int64, again bool) bool {
	r.Seek(r.steps[0].v.Dim, row)
	for i, s := range r.steps {
		r.Columns[s.v.ID] = r.Columns[s.v.ID][:row+1]
		if r.isEnd(s) {
			x := u
			if s == r.edges.v {
				x = v
			}
			if !r.admits(s, row, r.within(r.legal[i], s.inner), x) {
				return false
			}
			continue
		}
		if again && s.order == 0 {
			r.Columns[s.v.ID][row] = r.in(r.legal[i])
		}
		if !r.makeLegal(s, row, r.legal[i], r.to-1-row, r.stayNear[i] && !again) {
			return false
		}
	}
	return true
}
