package expr

import "slices"

const functionNames = "the functions are abs, gcd, prime, min, max, len, sum, count, max_count, text, distinct, permutation, " +
	"sorted, increasing, decreasing, non_increasing, tree, rooted_tree, simple, connected and acyclic"

func isPredicate(name string) bool {
	return slices.Contains([]string{"prime", "distinct", "permutation", "sorted", "non_decreasing", "increasing",
		"decreasing", "non_increasing", "tree", "rooted_tree", "simple", "connected", "acyclic"}, name)
}

// call compiles a function. Unless it is nested, a predicate also states the
// bounds that it implies, which is all that the generator knows of them.
func (c *compiler) call(s *syntax, nested bool) term {
	arity := func(least, most int, usage string) {
		if len(s.args) < least || len(s.args) > most {
			s.fail("write "+s.text+usage, "wrong number of arguments for %s", s.text)
		}
	}
	switch s.text {
	case "abs":
		arity(1, 1, "(x)")
		t := c.term(s.args[0])
		return term{Node: c.apply(s, Abs, t.Node), places: t.places}
	case "gcd":
		arity(2, 2, "(a, b)")
		return term{Node: c.apply(s, GCD, c.integer(s.args[0]), c.integer(s.args[1]))}
	case "prime":
		arity(1, 1, "(x)")
		return term{Node: New(Prime, c.integer(s.args[0])), boolean: true}
	case "min", "max":
		args, places := c.align(s.args...)
		if len(args) == 1 {
			return term{Node: c.reduce(s, map[string]Op{"min": Least, "max": Greatest}[s.text], args...), places: places}
		}
		n := args[0]
		for _, arg := range args[1:] {
			n = c.apply(s, map[string]Op{"min": Min, "max": Max}[s.text], n, arg)
		}
		return term{Node: n, places: places}
	case "len":
		arity(1, 1, "(a)")
		if arg := s.args[0]; arg.form == call { // len(len(s)) counts the strings
			if d := c.term(arg).Dim; d != nil && d.Parent != nil && !d.Choice {
				return term{Node: d.Len}
			}
		}
		return term{Node: c.sequence(s.args[0]).Dim.Len}
	case "sum":
		arity(1, 1, "(a)")
		t := c.term(s.args[0])
		return term{Node: c.reduce(s, Sum, t.Node), places: t.places}
	case "count":
		arity(1, 1, "(a == 1)")
		return term{Node: c.reduce(s, Sum, c.condition(s.args[0]))}
	case "max_count", "text":
		arity(1, 1, "(a)")
		return term{Node: c.reduce(s, map[string]Op{"max_count": MaxCount, "text": Text}[s.text], c.term(s.args[0]).Node)}
	case "distinct":
		args, _ := c.align(s.args...)
		return term{Node: c.reduce(s, Distinct, args...), boolean: true}
	case "sorted", "non_decreasing", "increasing", "decreasing", "non_increasing":
		arity(1, 1, "(a)")
		return term{Node: c.ordered(s, nested), boolean: true}
	case "permutation":
		arity(1, 2, "(p) or permutation(p, 0..n-1)")
	case "simple", "acyclic":
		arity(2, 3, "(u, v, n)")
	case "tree":
		arity(2, 3, "(u, v, n) for edges or tree(p, n) for parents")
	case "connected", "rooted_tree":
		arity(3, 3, "(u, v, n)")
	default:
		s.fail(functionNames, "unknown function %q", s.text)
	}
	if nested {
		s.fail("", "%s must be a constraint by itself", s.text)
	}
	if s.text == "permutation" {
		return term{Node: c.permutation(s), boolean: true}
	}
	return term{Node: c.graph(s), boolean: true}
}

func (c *compiler) reduce(s *syntax, op Op, args ...*Node) *Node {
	over := c.related(s, args...)
	if over == nil || over.Parent == nil || over.Choice && over.Depth == 1 {
		s.fail("", "%s needs an array or a repeated value", s.text)
	}
	s.walk(func(t *syntax) {
		if t.form == name && over.Choice && len(c.schema.Named(t.text)) > 1 {
			t.fail("give it a different name in each", "%s cannot be gathered from several alternatives", t.text)
		}
	})
	return Reduce(op, over, args...)
}

// sequence resolves the name of an array, a string or a repeated value.
func (c *compiler) sequence(s *syntax) *Var {
	v := c.variable(s)
	if v.Dim.Parent == nil || v.Dim.Choice || s.args != nil {
		s.fail("", "%s is not an array, a string or a value in every row of a block", c.source(s))
	}
	return v
}

// ordered compiles sorted(a) and its kin as a rule between neighbours.
func (c *compiler) ordered(s *syntax, nested bool) *Node {
	v := c.sequence(s.args[0])
	if v.Kind == Big {
		s.fail("", "a big integer can only be compared with a constant or with another one")
	}
	low, high := Element(v, Plus(Position(v.Dim), -1)), Value(v)
	if s.text == "decreasing" || s.text == "non_increasing" {
		low, high = high, low
	}
	if s.text == "increasing" || s.text == "decreasing" {
		low = Plus(low, 1)
	}
	if nested {
		return New(EQ, Reduce(Sum, v.Dim, New(Not, New(LE, low, high))), Int(0))
	}
	return New(LE, low, high)
}

// labels compiles the range that the columns' values lie in, and states that they do.
func (c *compiler) labels(s *syntax, columns ...*Node) (first, last, count *Node) {
	first, last = c.interval(s)
	if outer := columns[0].Dim.Outer(); !outer.Within(first.Dim) || !outer.Within(last.Dim) {
		s.fail("", "%s must be the same for every row", c.source(s))
	}
	for _, column := range columns {
		c.implied = append(c.implied, New(LE, first, column), New(LE, column, last))
	}
	return first, last, Plus(New(Sub, last, first), 1)
}

func (c *compiler) permutation(s *syntax) *Node {
	p := Value(c.sequence(s.args[0]))
	if len(s.args) == 1 {
		c.implied = append(c.implied, New(LE, Int(1), p), New(LE, p, p.Dim.Len))
	} else {
		_, _, count := c.labels(s.args[1], p)
		c.implied = append(c.implied, New(EQ, p.Dim.Len, count))
	}
	return Reduce(Distinct, p.Dim, p)
}

func (c *compiler) graph(s *syntax) *Node {
	u := Value(c.sequence(s.args[0]))
	edges := u.Dim.Len
	if s.text == "tree" && len(s.args) == 2 {
		first, last, count := c.labels(s.args[1], u)
		if edges.Equal(count) { // the root is listed too, with the parent first-1
			c.implied[0] = New(LE, Plus(first, -1), u)
			c.implied = append(c.implied, New(LE, Int(1), count))
		} else {
			c.implied = append(c.implied, New(EQ, edges, Plus(count, -1)))
		}
		return Reduce(Parents, u.Dim, u, first, last)
	}
	v := Value(c.sequence(s.args[1]))
	if u.Dim != v.Dim || u.Var == v.Var {
		s.fail("", "the ends of an edge must be two values of the same row")
	}
	op := map[string]Op{"simple": Simple, "acyclic": Acyclic, "connected": Connected, "tree": Tree, "rooted_tree": Rooted}[s.text]
	if len(s.args) == 2 {
		return Reduce(op, u.Dim, u, v)
	}
	first, last, count := c.labels(s.args[2], u, v)
	switch op {
	case Connected:
		c.implied = append(c.implied, New(LE, Plus(count, -1), edges))
	case Tree, Rooted:
		c.implied = append(c.implied, New(EQ, edges, Plus(count, -1)))
	}
	return Reduce(op, u.Dim, u, v, first, last)
}
