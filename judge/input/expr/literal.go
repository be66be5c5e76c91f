package expr

import (
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxDigits bounds the constants that big integers are compared with.
const maxDigits = 1_000_001

// decimal returns a number token as digits / 10^places.
func decimal(s *syntax) (digits string, places int) {
	mantissa, exponent, scaled := strings.Cut(strings.ToLower(strings.ReplaceAll(s.text, "_", "")), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	shift, err := strconv.Atoi(exponent)
	if scaled && (err != nil || Magnitude(int64(shift)) > maxDigits) || strings.Contains(fraction, ".") {
		s.fail("", "%s is not a number", s.text)
	}
	fraction = strings.TrimRight(fraction, "0")
	places = len(fraction) - shift
	return whole + fraction + strings.Repeat("0", max(-places, 0)), max(places, 0)
}

func literal(s *syntax) term {
	digits, places := decimal(s)
	x, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		s.fail("a value that large is declared in the format as x:big", "%s does not fit in 64 bits", s.text)
	}
	return term{Node: Int(x), places: places}
}

var (
	// notAlphabet matches nothing at all, a regular expression, or two characters with a separator.
	notAlphabet = regexp.MustCompile(`^$|^\^?\[.*\w.*\]|^\\[dws]|^\w(-\w)?[,|/]\w(-\w)?$`)
	// naturalRange matches the ends of a range that holds no surprise, as A-z and +-/ do.
	naturalRange = regexp.MustCompile(`\d\d|[a-z]{2}|[A-Z]{2}|!.|.~`)
)

// alphabet expands "a-z_" into character codes. A dash at either end is itself.
func alphabet(s *syntax) []int64 {
	if notAlphabet.MatchString(s.text) {
		s.fail(`list only the characters, as in "a-z" or "01"`, "%q is not an alphabet", s.text)
	}
	var set []int64
	for text := s.text; text != ""; text = text[1:] {
		first, last := text[0], text[0]
		if len(text) > 2 && text[1] == '-' {
			last, text = text[2], text[2:]
		}
		if first <= ' ' || last > '~' || first > last || first < last && !naturalRange.Match([]byte{first, last}) {
			s.fail("use visible ASCII characters and ranges such as a-z; put a dash first or last to mean itself",
				"%q is not an alphabet", s.text)
		}
		for c := first; c <= last; c++ {
			if slices.Contains(set, int64(c)) {
				s.fail(`list each character once, as in "a-z" or "01"`, "the alphabet has %q twice", c)
			}
			set = append(set, int64(c))
		}
	}
	return set
}

// Codes returns the bytes of text as values.
func Codes(text string) (codes []int64) {
	for _, c := range []byte(text) {
		codes = append(codes, int64(c))
	}
	return codes
}

func (c *compiler) isBig(s *syntax) bool { return s.args == nil && c.is(s, Big) }

// compareBig turns a comparison of big integers into one of small ones.
func (c *compiler) compareBig(s *syntax, op string, sides []*syntax) ([]*Node, string) {
	var numbers, lengths [2]*Node
	for i, side := range sides {
		if c.isBig(side) {
			v := c.variable(side)
			numbers[i], lengths[i] = &Node{Op: Digits, Var: v, Dim: v.Dim.Parent}, v.Dim.Len
			continue
		}
		x := bigConstant(side)
		if op == "<" { // so that the constant is itself a legal value
			x.Add(x, big.NewInt(int64(1-2*i)))
			op = "<="
		}
		if x.Sign() < 0 {
			side.fail("", "a big integer is never negative")
		}
		numbers[i] = &Node{Op: Digits, Set: Codes(x.String())}
		lengths[i] = Int(int64(len(numbers[i].Set)))
	}
	order := &Node{Op: Compare, Args: numbers[:], Dim: c.related(s, numbers[:]...)}
	if s == c.whole && op == "==" {
		c.implied = append(c.implied, New(EQ, lengths[:]...))
	} else if s == c.whole && op != "!=" {
		c.implied = append(c.implied, New(LE, lengths[:]...))
	}
	return []*Node{order, Int(0)}, op
}

func bigConstant(s *syntax) *big.Int {
	if s.form == number {
		if digits, places := decimal(s); places == 0 {
			x, _ := new(big.Int).SetString(digits, 10)
			return x
		}
	}
	if !s.is("+", "-", "*", "^") {
		s.fail("", "a big integer can only be compared with a whole constant or with another one")
	}
	a, b := bigConstant(s.args[0]), bigConstant(s.args[1])
	const maxBits = 4 * maxDigits
	switch {
	case s.text == "+":
		return a.Add(a, b)
	case s.text == "-":
		return a.Sub(a, b)
	case s.text == "*" && a.BitLen()+b.BitLen() <= maxBits:
		return a.Mul(a, b)
	case s.text == "^" && b.Sign() >= 0 && b.BitLen() < 32 && int64(a.BitLen())*b.Int64() <= maxBits:
		return a.Exp(a, b, nil)
	}
	s.fail("", "the constant is not a whole number of at most a million digits")
	return nil
}
