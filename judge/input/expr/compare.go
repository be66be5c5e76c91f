package expr

import (
	"fmt"
	"slices"
)

// A valueType is what an expression stands for. All are held as integers, so only
// this keeps s == 1 from being compiled as a test for the character with code 1.
type valueType uint8

const (
	anyType valueType = iota // a tag, or arithmetic on characters
	numberType
	characterType
	textType
)

func (t valueType) String() string { return [...]string{"", "a number", "a character", "text"}[t] }

func (c *compiler) typeOf(s *syntax) valueType {
	switch {
	case s.form == quoted && len(s.text) == 1, c.is(s, Char, String), c.is(s, Big) && s.args != nil:
		return characterType
	case s.form == quoted, s.calls("text"):
		return textType
	case c.is(s, Tag):
		return anyType
	case s.calls("min", "max"):
		return c.typeOf(s.args[0])
	case s.is("+", "-", "*", "/", "%") || s.calls("sum", "running_sum"):
		if slices.ContainsFunc(s.args, func(arg *syntax) bool { return c.typeOf(arg) != numberType }) {
			return anyType
		}
	}
	return numberType
}

// is reports whether s names a variable of one of the kinds.
func (c *compiler) is(s *syntax, kinds ...Kind) bool {
	return s.form == name && !c.isIndex(s) && slices.Contains(kinds, c.variable(s).Kind)
}

// comparable refuses operands of different types.
func (c *compiler) comparable(s, a, b *syntax) {
	if x, y := c.typeOf(a), c.typeOf(b); x != y && (x != anyType && y != anyType || max(x, y) == textType) {
		s.fail("a character is written '0', and a string's length len(s)",
			"%s is %v, and cannot be compared with %s", c.source(a), max(x, numberType), c.source(b))
	}
}

// comparison compiles a comparison other than "in".
func (c *compiler) comparison(s *syntax) *Node {
	op, sides := s.text, slices.Clone(s.args)
	if op[0] == '>' {
		op = "<" + op[1:]
		slices.Reverse(sides)
	}
	for i := 0; i < 2 && op[0] != '<'; i++ {
		x, word := sides[i], sides[1-i]
		oneLetter := word.form == quoted && len(word.text) == 1 && c.text[word.start] == '"'
		if s == c.whole && oneLetter && c.isOpenString(x) {
			s.fail(fmt.Sprintf("write '%s' for each character, or text(%s) for the whole string", word.text, x.text),
				"%s could be a character or a word", c.source(word))
		}
		if n := c.oneOfWords(x, []*syntax{word}, s == c.whole && op == "=="); n != nil && op == "!=" {
			return New(Not, n)
		} else if n != nil {
			return n
		}
	}
	c.comparable(s, s.args[0], s.args[1])
	var args []*Node
	if slices.ContainsFunc(sides, c.isBig) {
		args, op = c.compareBig(s, op, sides)
	} else {
		terms := c.terms(sides)
		for i := 0; i < 2 && op[0] == '<'; i++ {
			terms[i] = terms[i].rounded(terms[1-i], (op == "<") == (i == 1))
		}
		args, _ = c.scale(sides, terms)
	}
	if args[0].Equal(args[1]) && s.has(c.isIndex) {
		s.fail("compare a[i] with a[i+1], or write distinct(a), max_count(a) or max(a)",
			"%s compares each element with itself", c.source(s))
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

// rounded returns a constant bound with no more decimals than the value that it
// bounds. Scaling the value up instead could overflow, as in 1e-12 <= x <= 1e9.
func (t term) rounded(value term, up bool) term {
	for t.Op == Const && value.Op != Const && t.places > value.places {
		x, _ := apply(Div, t.Value, 10)
		t = term{Node: Int(x + Truth(up && t.Value%10 != 0)), places: t.places - 1}
	}
	return t
}

func (c *compiler) isOpenString(s *syntax) bool {
	if !c.is(s, String) || s.args != nil {
		return false
	}
	length := c.variable(s).Dim.Len
	return length.Op == Ref && length.Var.Kind == Length
}

// oneOfWords compiles the condition that a tag or a whole string is one of the
// literals. It returns nil for other operands. If the condition must hold, it
// also states the lengths and the alphabet that follow.
func (c *compiler) oneOfWords(x *syntax, words []*syntax, mustHold bool) *Node {
	all := func(forms ...form) bool {
		return !slices.ContainsFunc(words, func(s *syntax) bool { return !slices.Contains(forms, s.form) })
	}
	long := slices.ContainsFunc(words, func(s *syntax) bool { return len(s.text) != 1 })
	if x.calls("text") && len(x.args) == 1 {
		x, long = x.args[0], true
	}
	switch {
	case c.is(x, Tag) && all(quoted, number):
		var values []int64
		for _, word := range words {
			value := TagValue(word.text)
			if !slices.Contains(c.variable(x).Tags, value) {
				word.fail("", "no alternative starts with %s", word.text)
			}
			values = append(values, value)
		}
		if len(values) == 1 {
			return New(EQ, c.integer(x), Int(values[0]))
		}
		return Member(c.integer(x), values)
	case c.is(x, String) && x.args == nil && long && all(quoted):
		v, either := c.variable(x), Int(0)
		var lengths, letters []int64
		for _, word := range words {
			either, lengths = New(Or, either, Spells(v, word.text)), append(lengths, int64(len(word.text)))
			letters = append(letters, Codes(word.text)...)
		}
		if mustHold && letters != nil {
			c.implied = append(c.implied, Member(v.Dim.Len, lengths), Member(Value(v), letters))
		}
		return either
	}
	return nil
}

// Spells returns whether the string v is the word.
func Spells(v *Var, word string) *Node {
	n := New(EQ, v.Dim.Len, Int(int64(len(word))))
	for i, letter := range []byte(word) {
		n = New(And, n, New(EQ, Element(v, Int(v.Dim.Base+int64(i))), Int(int64(letter))))
	}
	return n
}

// member compiles "in" with a set or an alphabet.
func (c *compiler) member(s *syntax) *Node {
	x, list := s.args[0], s.args[1]
	switch {
	case list.form == quoted && c.is(x, Tag):
		var tags []*syntax
		for _, letter := range alphabet(list) {
			tags = append(tags, &syntax{quoted, string(rune(letter)), nil, list.start, list.end})
		}
		return c.oneOfWords(x, tags, s == c.whole)
	case list.form == quoted:
		if t := c.typeOf(x); t == numberType || t == textType {
			x.fail("give it a type, as in s[n]:string or c:char", "%s is %v, not a character", c.source(x), t)
		}
		return Member(c.integer(x), alphabet(list))
	case !list.is("{"):
		list.fail("", "expected a range 1..n, a set {1, 2} or an alphabet \"a-z\"")
	}
	if n := c.oneOfWords(x, list.args, s == c.whole); n != nil {
		return n
	}
	nodes, _ := c.align(append([]*syntax{x}, list.args...)...)
	var set []int64
	for i, n := range nodes[1:] {
		c.comparable(list.args[i], x, list.args[i])
		if n.Op != Const {
			list.args[i].fail("write x == a || x == b", "a set holds only constants")
		}
		set = append(set, n.Value)
	}
	return Member(nodes[0], set)
}

// checkTypes refuses the uses of text and characters that would compute with their codes.
func (c *compiler) checkTypes(s *syntax) {
	for _, arg := range s.args {
		switch {
		case arg.calls("text") && !s.is("==", "!=", "in") && !s.calls("distinct", "max_count"):
			arg.fail("", "text can only be compared with == or !=, or counted by distinct or max_count")
		case s.calls("sum", "running_sum", "abs", "gcd", "prime") && c.typeOf(arg) == characterType:
			arg.fail("write count(s == '1') or sum(s - '0')", "%s is a character, not a number", c.source(arg))
		}
	}
}
