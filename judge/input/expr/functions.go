package expr

import (
	"maps"
	"slices"
	"strings"
)

// signatures has the functions other than the structures, with examples of their arguments; nil is any number.
var signatures = map[string][]string{
	"abs": {"x"}, "gcd": {"a", "b"}, "prime": {"x"}, "min": nil, "max": nil,
	"len": {"a"}, "sum": {"a"}, "count": {"a == 1"}, "max_count": {"a"}, "text": {"s"},
	"running_sum": {"a"}, "running_count": {"a == 1"},
}

var aggregates = map[string]Op{"sum": Sum, "min": Least, "max": Greatest, "max_count": MaxCount, "text": Text}

func isPredicate(name string) bool { return name == "prime" || len(structuresNamed(name)) > 0 }

// call compiles a function.
func (c *compiler) call(s *syntax) term {
	if wanted, known := signatures[s.text]; !known {
		return term{Node: c.structure(s), boolean: true}
	} else if wanted != nil && len(wanted) != len(s.args) {
		s.fail("write "+s.text+"("+strings.Join(wanted, ", ")+")", "wrong number of arguments for %s", s.text)
	}
	arg := s.args[0]
	switch s.text {
	case "abs":
		t := c.term(arg)
		return term{Node: c.apply(s, Abs, t.Node), places: t.places}
	case "gcd":
		return term{Node: c.apply(s, GCD, c.integer(arg), c.integer(s.args[1]))}
	case "prime":
		return term{Node: New(Prime, c.integer(arg)), boolean: true}
	case "min", "max":
		args, places := c.align(s.args...)
		if len(args) == 1 {
			return term{Node: c.reduce(s, aggregates[s.text], args...), places: places}
		}
		c.related(s, args...)
		return term{Node: Fold(operations[s.text], args), places: places}
	case "len":
		if arg.form == call { // len(len(s)) counts the strings
			if d := c.term(arg).Dim; d != nil && d.Parent != nil && !d.Choice {
				return term{Node: d.Len}
			}
		}
		return term{Node: c.sequence(arg).Dim.Len}
	case "sum":
		t := c.term(arg)
		return term{Node: c.reduce(s, Sum, t.Node), places: t.places}
	case "running_sum":
		t := c.term(arg)
		return term{Node: c.running(s, t.Node), places: t.places}
	case "running_count":
		return term{Node: c.running(s, c.condition(arg))}
	case "count":
		return term{Node: c.reduce(s, Sum, c.condition(arg))}
	}
	return term{Node: c.reduce(s, aggregates[s.text], c.term(arg).Node)}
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
	if op != Structured {
		c.checkPairing(s, over)
	}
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

// lookUp returns the structure that s calls.
func lookUp(s *syntax) *Structure {
	var usages []string
	for _, entry := range structuresNamed(s.text) {
		if entry.takes(len(s.args)) {
			return entry
		}
		usages = append(usages, entry.usage)
	}
	if usages != nil {
		s.fail("write "+strings.Join(usages, " or "), "wrong number of arguments for %s", s.text)
	}
	names := slices.Sorted(maps.Keys(signatures))
	for _, entry := range structures {
		names = append(names, entry.name())
	}
	s.fail("the functions are "+List(slices.Compact(names)), "unknown function %q", s.text)
	return nil
}

// structure compiles a call of a [Structure], and states the rules that it implies.
func (c *compiler) structure(s *syntax) *Node {
	entry := lookUp(s)
	if s != c.whole && entry.implies != nil {
		s.fail("", "%s must be a constraint by itself", s.text)
	}
	o := c.operands(s, entry)
	if entry.implies != nil {
		c.implied = append(c.implied, entry.implies(o)...)
	}
	if entry.neighbours != nil {
		a := o.arrays[0]
		rule := entry.neighbours(Element(a.Var, Plus(Position(a.Dim), -1)), a)
		if s != c.whole {
			return New(EQ, Reduce(Sum, a.Dim, New(Not, rule)), Int(0))
		}
		return rule
	}
	if entry.check == nil {
		return Int(1)
	}
	n := c.reduce(s, Structured, o.arrays...)
	n.Structure = entry
	if n.Has(Graph) && o.first != nil {
		n.Args = append(n.Args, o.first, o.last)
	}
	return n
}

func (c *compiler) operands(s *syntax, entry *Structure) (o operands) {
	arrays := entry.arrays
	if arrays == 0 {
		o.arrays, _ = c.align(s.args...)
		return o
	}
	for i, arg := range s.args[:arrays] {
		c.sequence(arg)
		o.arrays = append(o.arrays, c.term(arg).Node)
		switch a, b := o.arrays[0], o.arrays[i]; {
		case entry.characters && c.typeOf(arg) != characterType:
			arg.fail("give it a type, as in s[n]:string", "%s is not a string", c.source(arg))
		case i == 0:
		case entry.traits&Graph != 0 && (a.Dim != b.Dim || a.Var == b.Var):
			s.fail("", "the ends of an edge must be two values of the same row")
		case a.Dim.Parent != b.Dim.Parent || a.Var == b.Var || a.Var.Places != b.Var.Places:
			s.fail("", "%s needs two arrays of the same block and type", s.text)
		default:
			c.comparable(s, s.args[0], arg)
		}
	}
	if len(s.args) > arrays {
		o.first, o.last = c.interval(s.args[arrays])
		if outer := o.arrays[0].Dim.Outer(); !outer.Within(o.first.Dim) || !outer.Within(o.last.Dim) {
			s.args[arrays].fail("", "%s must be the same for every row", c.source(s.args[arrays]))
		}
	}
	return o
}
