package expr

import (
	"slices"
	"strings"
)

// A Structure is a predicate on whole arrays, such as tree(u, v, n). Its entry in
// the table below is all that the parser, validator, generator and shrinker know of it.
type Structure struct {
	usage    string // how it is written, starting with its name
	arrays   int    // how many arguments are arrays; 0 for any number of expressions
	optional bool   // the argument after them, n or first..last for the range of the values, may be left out
	traits   Trait

	characters bool // the arrays must be strings

	// implies returns the plain rules that follow from it. They are validated, and the generator solves them.
	implies func(operands) []*Node
	// check finds what else can be wrong, if anything can. What the traits do not promise, the generator meets by
	// trial and error.
	check func(contents) Defect
	// neighbours takes the place of check where the structure is a rule between each element and the next.
	neighbours func(previous, next *Node) *Node
}

// structures is the table of structures. Entries with one name differ in their number of arguments.
var structures = []*Structure{
	{usage: "distinct(a)", traits: Distinct, check: repeatedRow},
	{usage: "permutation(p, 0..n-1)", arrays: 1, optional: true, traits: Distinct,
		implies: eachLabelOnce, check: repeatedRow},
	{usage: "disjoint(a, b)", arrays: 2, implies: nothingShared},
	{usage: "balanced(s)", arrays: 1, characters: true, implies: bracketsMatch},
	{usage: "sorted(a)", arrays: 1, neighbours: AtMost},
	{usage: "non_decreasing(a)", arrays: 1, neighbours: AtMost},
	{usage: "increasing(a)", arrays: 1, neighbours: func(a, b *Node) *Node { return AtMost(Plus(a, 1), b) }},
	{usage: "decreasing(a)", arrays: 1, neighbours: func(a, b *Node) *Node { return AtMost(Plus(b, 1), a) }},
	{usage: "non_increasing(a)", arrays: 1, neighbours: func(a, b *Node) *Node { return AtMost(b, a) }},
	{usage: "tree(u, v, n)", arrays: 2, traits: Graph | Spanning, implies: treeSize, check: treeDefect},
	{usage: "tree(p, n)", arrays: 1, traits: Graph | Parents, implies: parentsSize, check: parentsDefect},
	{usage: "rooted_tree(child, parent, n)", arrays: 2, traits: Graph | Spanning | ChildFirst,
		implies: treeSize, check: rootedTreeDefect},
	{usage: "simple(u, v, n)", arrays: 2, optional: true, traits: Graph | Loopless | Distinct | Undirected,
		implies: operands.inRange, check: simpleDefect},
	{usage: "connected(u, v, n)", arrays: 2, traits: Graph | Spanning,
		implies: enoughEdges, check: func(c contents) Defect { return connectionDefect(c, true) }},
	{usage: "reachable(u, v, n)", arrays: 2, traits: Graph | Spanning | FromFirst,
		implies: enoughEdges, check: reachDefect},
	{usage: "acyclic(u, v, n)", arrays: 2, optional: true, traits: Graph | Loopless | Acyclic,
		implies: operands.inRange, check: cycleDefect},
}

// A Trait is a property of a structure that the generator builds in and the shrinker keeps.
type Trait uint16

const (
	Distinct   Trait = 1 << iota // no row repeats another
	Graph                        // the values are vertices, and the rows are edges
	Parents                      // a row holds only its own vertex's parent
	Undirected                   // (u, v) repeats (v, u)
	Loopless                     // the ends of an edge differ
	Acyclic                      // no directed cycle
	Spanning                     // the first edges drawn form a tree, which reaches every vertex if there are enough
	ChildFirst                   // an edge of that tree names the child before the parent
	FromFirst                    // the edges of that tree lead away from the first vertex
)

// Has reports whether n is a structure with all the given traits.
func (n *Node) Has(traits Trait) bool {
	return n.Structure != nil && n.Structure.traits&traits == traits
}

// Arrays returns the arguments of a structure, without the range of its vertices.
func (n *Node) Arrays() []*Node {
	if n.Has(Graph) {
		return n.Args[:n.Structure.arrays]
	}
	return n.Args
}

func (s *Structure) name() string { return s.usage[:strings.IndexByte(s.usage, '(')] }

func (s *Structure) takes(arguments int) bool {
	inUsage := strings.Count(s.usage, ",") + 1
	return s.arrays == 0 || arguments == inUsage || arguments == s.arrays && s.optional
}

func structuresNamed(name string) []*Structure {
	return slices.DeleteFunc(slices.Clone(structures), func(s *Structure) bool { return s.name() != name })
}

// operands are the compiled arguments of a structure.
type operands struct {
	arrays      []*Node
	first, last *Node // nil if no range is given
}

func (o operands) rows() *Node  { return o.arrays[0].Dim.Len }
func (o operands) count() *Node { return Plus(New(Sub, o.last, o.first), 1) }

func (o operands) inRange() (rules []*Node) {
	for i := 0; i < len(o.arrays) && o.first != nil; i++ {
		rules = append(rules, AtMost(o.first, o.arrays[i]), AtMost(o.arrays[i], o.last))
	}
	return rules
}

func eachLabelOnce(o operands) []*Node {
	if o.first == nil {
		return operands{o.arrays, Int(1), o.rows()}.inRange()
	}
	return append(o.inRange(), New(EQ, o.rows(), o.count()))
}

// nothingShared has a rule for each array, since the generator can meet only that of the one it fills last.
func nothingShared(o operands) (rules []*Node) {
	for i, a := range o.arrays {
		other := o.arrays[1-i]
		rules = append(rules, New(Not, New(Among, a, Reduce(Members, other.Dim, other))))
	}
	return rules
}

// bracketsMatch keeps the depth between zero and the number of brackets still to come.
func bracketsMatch(o operands) []*Node {
	s := o.arrays[0]
	depth := runningSum(New(Sub, Int('('+')'), New(Mul, s, Int(2)))) // the codes are neighbours, so this is 1 or -1
	toCome := New(Sub, Plus(o.rows(), s.Dim.Base-1), Position(s.Dim))
	even := New(EQ, New(Mod, o.rows(), Int(2)), Int(0))
	return []*Node{Member(s, Codes("()")), even, AtMost(Int(0), depth), AtMost(depth, toCome)}
}

func treeSize(o operands) []*Node { return append(o.inRange(), New(EQ, o.rows(), Plus(o.count(), -1))) }
func enoughEdges(o operands) []*Node {
	return append(o.inRange(), AtMost(Plus(o.count(), -1), o.rows()))
}

func parentsSize(o operands) []*Node {
	if o.rows().Equal(o.count()) { // the root is listed too, with the parent first-1
		return append(operands{o.arrays, Plus(o.first, -1), o.last}.inRange(), AtMost(Int(1), o.count()))
	}
	return treeSize(o)
}

// contents are the values of a structure's arrays in one input, and its first and last vertex if it gives them.
type contents struct {
	columns     [][]int64
	first, last int64
}

// A Defect is why a structure does not hold. Its zero value is no defect.
type Defect struct {
	Row    int // counted from the first row examined; negative for none in particular
	Reason string
}
