package expr

import (
	"fmt"
	"slices"
	"strings"
)

// A Rule is one indivisible part of a constraint. It must hold at every row of
// its node's dimension.
type Rule struct {
	*Node
	Text    string // this part alone, such as "l <= r" from "1 <= l <= r <= n"
	Source  int    // which constraint it comes from; negative for the format
	Implied bool   // it follows from another part and was not written
	Bound   bool   // it was written with <, <=, > or >=, and its node is an LE
}

// Compile turns a constraint into rules.
func (s *Schema) Compile(text string) (rules []Rule, err *Error) {
	defer Catch(&err)
	c := &compiler{schema: s, text: text}
	c.constraint(parse(text, (*parser).constraint))
	return c.rules, nil
}

// CompileLength compiles "n" or "2..n" as a dimension inside parent, where the
// index i is the parent's.
func (s *Schema) CompileLength(text string, parent *Dim) (d Dim, err *Error) {
	defer Catch(&err)
	c := &compiler{schema: s, text: text, choice: parent, indices: map[string]*Node{}}
	if parent.Parent != nil {
		c.indices["i"] = Position(parent)
	}
	whole := parse(text, (*parser).interval)
	first, last := c.interval(whole)
	if first.Op != Const || Magnitude(first.Value) > 1<<30 {
		whole.fail("write the number of values instead", "the first index must be a small constant")
	}
	length := Plus(last, 1-first.Value)
	if !parent.Within(length.Dim) {
		whole.fail("a length can use the values before it in its own block, and in the blocks around that",
			"the length has more than one value here")
	}
	return Dim{Parent: parent, Len: length, Base: first.Value}, nil
}

type compiler struct {
	schema  *Schema
	text    string
	rules   []Rule
	implied []*Node
	choice  *Dim             // the alternative in which a shared name is looked up
	indices map[string]*Node // what i, j and k stand for
	nested  bool             // compiling something that need not itself be true
}

// A term is a compiled expression with its type.
type term struct {
	*Node
	places  int // it stands for Node / 10^places
	boolean bool
}

func (c *compiler) source(s *syntax) string { return c.text[s.start:s.end] }

func (c *compiler) constraint(s *syntax) {
	switch {
	case s.is("&&"):
		c.constraint(s.args[0])
		c.constraint(s.args[1])
		return
	case s.is("in") && s.args[1].is(".."):
		c.constraint(join("<=", s.args[1].args[0], s.args[0]))
		c.constraint(join("<=", s.args[0], s.args[1].args[1]))
		return
	}
	// A name shared by alternatives gets a rule in each one that has all the names.
	choices := []*Dim{nil}
	s.walk(func(t *syntax) {
		if vars := c.schema.Named(t.text); t.form == name && len(vars) > 1 {
			choices = nil
			for _, v := range vars {
				choices = append(choices, v.Dim)
			}
		}
	})
	var err *Error
	before := len(c.rules)
	for _, c.choice = range choices {
		err = c.rule(s)
	}
	if len(c.rules) == before {
		panic(err)
	}
}

func (c *compiler) rule(s *syntax) (err *Error) {
	defer Catch(&err)
	c.implied, c.nested = nil, false
	c.bind(s)
	node := c.condition(s)
	text := c.source(s)
	if s.is("<", "<=", ">", ">=", "==", "!=") {
		text = c.source(s.args[0]) + " " + s.text + " " + c.source(s.args[1])
	}
	for _, n := range c.implied {
		c.rules = append(c.rules, Rule{Node: n, Text: text, Implied: true})
	}
	c.rules = append(c.rules, Rule{Node: node, Text: text, Bound: node.Op == LE && s.is("<", "<=", ">", ">=")})
	return nil
}

func (c *compiler) isIndex(s *syntax) bool {
	return s.form == name && len(s.text) == 1 && strings.Contains("ijk", s.text) && c.schema.Named(s.text) == nil
}

// bind decides which dimension each index runs over: that of the array which
// is generated last among those it subscripts, or else the innermost in use.
func (c *compiler) bind(s *syntax) {
	c.indices = map[string]*Node{}
	owners := map[string]*Var{}
	var deepest *Dim
	s.walk(func(t *syntax) {
		if t.form != name || c.isIndex(t) {
			return
		}
		v := c.variable(t)
		deepest = innermost(deepest, []*Node{Value(v)})
		d := v.Dim
		for _, subscript := range slices.Backward(t.args) {
			if subscript.is("+", "-") && subscript.args[1].form == number {
				subscript = subscript.args[0]
			}
			if d.Parent == nil {
				break
			}
			old := owners[subscript.text]
			if c.isIndex(subscript) && (old == nil || old.Hidden && !v.Hidden || old.Hidden == v.Hidden && v.ID > old.ID) {
				owners[subscript.text], c.indices[subscript.text] = v, Position(d)
			}
			d = d.Parent
		}
	})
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

func (c *compiler) variable(s *syntax) *Var {
	if s.form != name {
		s.fail("", "expected a name from the format")
	}
	vars := c.schema.Named(s.text)
	if len(vars) == 0 {
		s.fail(c.schema.names(), "unknown name %q", s.text)
	}
	for _, v := range vars {
		if len(vars) == 1 || v.Dim.Alternative() == c.choice.Alternative() {
			return v
		}
	}
	s.fail("", "%s belongs to other alternatives than the rest of the constraint", s.text)
	return nil
}

func (s *Schema) names() string {
	var names []string
	for _, v := range s.Vars {
		if NameLength(v.Name) == len(v.Name) && !slices.Contains(names, v.Name) {
			names = append(names, v.Name)
		}
	}
	if len(names) == 0 {
		return "the format defines no name before this"
	}
	return "the format defines " + List(names)
}

// List joins words as a sentence does: "a, b and c".
func List(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

func (c *compiler) condition(s *syntax) *Node {
	t := c.term(s)
	if source := c.source(s); len(source) == 3 && strings.Trim(source, "0123456789") == "" {
		s.fail("a comma ends a constraint; write thousands as in 100_000 or 10^5", "%s is not a condition", source)
	} else if !t.boolean {
		s.fail(fmt.Sprintf("compare it with something, as in %s <= 100", c.source(s)), "%s is not a condition", c.source(s))
	}
	return t.Node
}

func (c *compiler) integer(s *syntax) *Node {
	t := c.term(s)
	if t.places > 0 {
		s.fail("", "%s must be an integer", c.source(s))
	}
	return t.Node
}

// interval compiles "a..b", or "n" as 1..n.
func (c *compiler) interval(s *syntax) (first, last *Node) {
	if s.is("..") {
		return c.integer(s.args[0]), c.integer(s.args[1])
	}
	return Int(1), c.integer(s)
}

// apply is New, but refuses operands that share no rows and constants that fail.
func (c *compiler) apply(s *syntax, op Op, args ...*Node) *Node {
	c.related(s, args...)
	n := New(op, args...)
	if a, b := args[0], args[len(args)-1]; n.Op != Const && a.Op == Const && b.Op == Const {
		_, fault := apply(op, a.Value, b.Value)
		s.fail("", "%s", fault)
	}
	return n
}

func (c *compiler) related(s *syntax, nodes ...*Node) *Dim {
	d := innermost(nil, nodes)
	for _, n := range nodes {
		if !d.Within(n.Dim) {
			s.fail("reduce one of them with min, max or sum, or pair them with an index: a[i] <= b[i]",
				"%s mixes values of different lengths or alternatives", c.source(s))
		}
	}
	return d
}

// align compiles expressions and scales them to the same number of decimals.
func (c *compiler) align(list ...*syntax) (nodes []*Node, places int) {
	terms := make([]term, len(list))
	for i, s := range list {
		terms[i] = c.term(s)
		places = max(places, terms[i].places)
	}
	for i, t := range terms {
		scale := c.apply(list[i], Pow, Int(10), Int(int64(places-t.places)))
		nodes = append(nodes, c.apply(list[i], Mul, t.Node, scale))
	}
	return nodes, places
}

func (c *compiler) term(s *syntax) term {
	nested := c.nested
	c.nested = true
	switch s.form {
	case number:
		return literal(s)
	case quoted:
		return term{Node: Int(Word(s.text))}
	case name:
		return c.reference(s)
	case call:
		return c.call(s, nested)
	}
	switch s.text {
	case "+", "-":
		args, places := c.align(s.args...)
		return term{Node: c.apply(s, map[string]Op{"+": Add, "-": Sub}[s.text], args...), places: places}
	case "*":
		a, b := c.term(s.args[0]), c.term(s.args[1])
		return term{Node: c.apply(s, Mul, a.Node, b.Node), places: a.places + b.places}
	case "/", "%":
		return term{Node: c.apply(s, map[string]Op{"/": Div, "%": Mod}[s.text], c.integer(s.args[0]), c.integer(s.args[1]))}
	case "^":
		base, exponent := c.term(s.args[0]), c.integer(s.args[1])
		if base.places > 0 && (exponent.Op != Const || exponent.Value > 18) {
			s.fail("", "the exponent of a real must be a small constant")
		}
		return term{Node: c.apply(s, Pow, base.Node, exponent), places: base.places * int(exponent.Value)}
	case "|":
		function := "abs"
		if arg := s.args[0]; arg.form == name && !c.isIndex(arg) && c.variable(arg).Kind == String {
			function = "len"
		}
		return c.call(&syntax{call, function, s.args, s.start, s.end}, true)
	case "{", "..":
		s.fail("", "a set or range can only follow \"in\"")
	}
	return term{Node: c.logic(s, nested), boolean: true}
}

func (c *compiler) logic(s *syntax, nested bool) *Node {
	switch s.text {
	case "!":
		return New(Not, c.condition(s.args[0]))
	case "&&":
		return c.apply(s, And, c.condition(s.args[0]), c.condition(s.args[1]))
	case "||":
		return c.apply(s, Or, c.condition(s.args[0]), c.condition(s.args[1]))
	case "->":
		return c.apply(s, Or, New(Not, c.condition(s.args[0])), c.condition(s.args[1]))
	case "in":
		return c.member(s)
	}
	op, sides := s.text, slices.Clone(s.args)
	if op[0] == '>' {
		op = "<" + op[1:]
		slices.Reverse(sides)
	}
	var args []*Node
	if slices.ContainsFunc(sides, c.isBig) {
		args, op = c.compareBig(s, op, sides, nested)
	} else {
		args, _ = c.align(sides...)
	}
	switch {
	case op == "==":
		return c.apply(s, EQ, args...)
	case op == "!=":
		return New(Not, c.apply(s, EQ, args...))
	case op == "<" && args[1].Op == Const:
		return c.apply(s, LE, args[0], c.apply(s, Sub, args[1], Int(1)))
	case op == "<":
		return c.apply(s, LE, c.apply(s, Add, args[0], Int(1)), args[1])
	}
	return c.apply(s, LE, args...)
}

func (c *compiler) reference(s *syntax) term {
	if position := c.indices[s.text]; position != nil && c.isIndex(s) && s.args == nil {
		return term{Node: position}
	}
	v := c.variable(s)
	if c.isBig(s) {
		s.fail("", "a big integer can only be compared with a constant or with another one")
	}
	outer, indices := v.Dim, make([]*Node, len(s.args))
	for i, arg := range s.args {
		if outer.Parent == nil || outer.Choice {
			s.fail("", "%s has too many indices", s.text)
		}
		outer, indices[i] = outer.Parent, c.integer(arg)
	}
	c.related(s, append(indices, Position(outer))...)
	return term{Node: Element(v, indices...), places: v.Places}
}

func (c *compiler) member(s *syntax) *Node {
	x, list := s.args[0], s.args[1]
	var set []int64
	var value *Node
	switch {
	case list.is(".."):
		return c.logic(join("&&", join("<=", list.args[0], x), join("<=", x, list.args[1])), true)
	case list.form == quoted:
		if value, set = c.integer(x), alphabet(list); value.Var != nil && value.Var.Kind == Integer {
			x.fail(fmt.Sprintf("give it a type in the format, as in %s[n]:string or %[1]s:char", x.text), "%s is a number, not text", x.text)
		}
	case list.is("{"):
		nodes, _ := c.align(append([]*syntax{x}, list.args...)...)
		value = nodes[0]
		for i, n := range nodes[1:] {
			if n.Op != Const {
				list.args[i].fail("write x == a || x == b", "a set holds only constants")
			}
			set = append(set, n.Value)
		}
	default:
		list.fail("", "expected a range 1..n, a set {1, 2} or an alphabet \"a-z\"")
	}
	slices.Sort(set)
	return Member(value, slices.Compact(set))
}
