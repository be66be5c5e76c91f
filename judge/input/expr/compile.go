package expr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Rule is one indivisible part of a constraint. It must hold at every row of
// its node's dimension.
type Rule struct {
	*Node
	Text   string // this part alone, such as "l <= r" from "1 <= l <= r <= n"
	Source int    // which constraint it comes from; negative for the format
	Bound  bool   // it was written with <, <=, > or >=, and its node is an LE

	Premises []Premise
}

// A Premise is a condition without which a rule, or a part of it, says nothing:
// an index is in range, or the left side of an implication holds.
type Premise struct {
	*Node
	Never Error // what to say if it cannot be true
}

// Compile turns a constraint into rules.
func (s *Schema) Compile(text string) (rules []Rule, err *Error) {
	defer Catch(&err)
	c := &compiler{schema: s, text: text}
	c.constraint(c.parse((*parser).constraint))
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
	whole := c.parse((*parser).interval)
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
	schema   *Schema
	text     string
	rules    []Rule
	implied  []*Node
	premises []Premise
	choice   *Dim             // the alternative in which a shared name is looked up
	indices  map[string]*Node // what i, j and k stand for
	whole    *syntax          // the rule being compiled; a part of it need not itself be true
}

// A term is a compiled expression with its type.
type term struct {
	*Node
	places  int // it stands for Node / 10^places
	boolean bool
}

func (c *compiler) source(s *syntax) string { return c.text[s.start:s.end] }

func (c *compiler) constraint(s *syntax) {
	if s.is("&&") {
		c.constraint(s.args[0])
		c.constraint(s.args[1])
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
	c.implied, c.premises, c.whole = nil, nil, s
	c.bind(s)
	s.walk(c.checkTypes)
	node := c.condition(s)
	text := c.source(s)
	if s.isComparison() && !s.is("in") {
		text = c.source(s.args[0]) + " " + s.text + " " + c.source(s.args[1])
	}
	for _, n := range c.implied {
		c.rules = append(c.rules, Rule{Node: n, Text: text})
	}
	bound := node.Op == LE && s.is("<", "<=", ">", ">=")
	c.rules = append(c.rules, Rule{Node: node, Text: text, Bound: bound, Premises: c.premises})
	return nil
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
	return "the format defines " + cmp.Or(List(names), "no name before this")
}

// List joins words as a sentence does: "a, b and c".
func List(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

func (c *compiler) condition(s *syntax) *Node {
	t, source := c.term(s), c.source(s)
	hint := "compare it with something, as in " + source + " <= 100"
	if len(source) == 3 && strings.Trim(source, "0123456789") == "" {
		hint = "a comma ends a constraint; write thousands as in 100_000 or 10^5"
	}
	if !t.boolean {
		s.fail(hint, "%s is not a condition", source)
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
	return c.scale(list, c.terms(list))
}

func (c *compiler) terms(list []*syntax) []term {
	terms := make([]term, len(list))
	for i, s := range list {
		terms[i] = c.term(s)
	}
	return terms
}

func (c *compiler) scale(list []*syntax, terms []term) (nodes []*Node, places int) {
	for _, t := range terms {
		places = max(places, t.places)
	}
	for i, t := range terms {
		if places > 0 {
			c.checkExact(list[i])
		}
		scale := c.apply(list[i], Pow, Int(10), Int(int64(places-t.places)))
		nodes = append(nodes, c.apply(list[i], Mul, t.Node, scale))
	}
	return nodes, places
}

// checkExact refuses a quotient that would be rounded down on its way to meet a real, as in p <= 1/2.
// Deeper in a formula, a quotient of variables is taken to be meant so.
func (c *compiler) checkExact(s *syntax) {
	if s.is("/") && !New(Mod, c.integer(s.args[0]), c.integer(s.args[1])).Is(0) {
		s.fail("write a decimal such as 0.5, or multiply both sides", "%s rounds down, beside a real", c.source(s))
	}
	for i := 0; i < len(s.args) && s.is("+", "-", "*"); i++ {
		if !s.args[i].is("/") || !s.args[i].varies() {
			c.checkExact(s.args[i])
		}
	}
}

var operations = map[string]Op{"+": Add, "-": Sub, "/": Div, "%": Mod, "&&": And, "||": Or, "min": Min, "max": Max}

func (c *compiler) term(s *syntax) term {
	switch s.form {
	case number:
		return literal(s)
	case quoted:
		if len(s.text) != 1 {
			s.fail("a word can only equal a tag or a whole string", "%s is not one character", c.source(s))
		}
		return term{Node: Int(int64(s.text[0]))}
	case name:
		return c.reference(s)
	case call:
		return c.call(s)
	}
	switch s.text {
	case "+", "-":
		args, places := c.align(s.args...)
		return term{Node: c.apply(s, operations[s.text], args...), places: places}
	case "*":
		a, b := c.term(s.args[0]), c.term(s.args[1])
		if a.places+b.places > 0 {
			c.checkExact(s)
		}
		return term{Node: c.apply(s, Mul, a.Node, b.Node), places: a.places + b.places}
	case "/", "%":
		return term{Node: c.apply(s, operations[s.text], c.integer(s.args[0]), c.integer(s.args[1]))}
	case "^":
		base, exponent := c.term(s.args[0]), c.integer(s.args[1])
		if exponent.Op == Const && exponent.Value < 0 {
			if !base.Is(10) || base.places > 0 || exponent.Value < -maxDigits {
				s.fail("", "an exponent is negative")
			}
			return term{Node: Int(1), places: int(-exponent.Value)}
		}
		if base.places > 0 && (exponent.Op != Const || exponent.Value > 18) {
			s.fail("", "the exponent of a real must be a small constant")
		}
		return term{Node: c.apply(s, Pow, base.Node, exponent), places: base.places * int(exponent.Value)}
	case "|":
		function := "abs"
		if c.is(s.args[0], String) {
			function = "len"
		}
		return c.call(&syntax{call, function, s.args, s.start, s.end})
	case "{", "..":
		s.fail("", "a set or range can only follow \"in\"")
	}
	return term{Node: c.logic(s), boolean: true}
}

func (c *compiler) logic(s *syntax) *Node {
	switch s.text {
	case "!":
		return New(Not, c.condition(s.args[0]))
	case "&&", "||":
		return c.apply(s, operations[s.text], c.condition(s.args[0]), c.condition(s.args[1]))
	case "->":
		when := c.condition(s.args[0])
		c.presume(s.args[0], when, "", "%s is never true, so the constraint never applies")
		return c.apply(s, Or, New(Not, when), c.condition(s.args[1]))
	case "in":
		return c.member(s)
	}
	return c.comparison(s)
}

// presume records a premise. The message is a format for the text of s.
func (c *compiler) presume(s *syntax, premise *Node, hint, message string) {
	c.premises = append(c.premises, Premise{premise, Error{s.start, s.end, fmt.Sprintf(message, c.source(s)), hint}})
}
