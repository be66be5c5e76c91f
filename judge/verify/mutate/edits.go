package mutate

import (
	"regexp"
	"strconv"
)

// A Kind is the sort of mistake that an edit makes.
type Kind string

// The kinds.
const (
	Bound      Kind = "bound"
	Comparison Kind = "comparison"
	Width      Kind = "width"
	Size       Kind = "size"
)

// A syntax is what mutation needs to know of a language.
type syntax struct {
	comments, literals string // patterns
	operators          string // a pattern for its own, ending in |
	generics           bool   // < may open a list of types
	widths             []rule
}

func syntaxOf(extension string) (s syntax, ok bool) {
	switch extension {
	case ".c", ".cpp":
		return syntax{
			comments: splicedLine + "|" + blockComment + "|" + directive, literals: rawStringHead + "|" + quoted,
			generics: extension == ".cpp",
			widths: []rule{
				{kind: Width, token: `long(\s+long)?(\s+int)?|ll|LL|i64`, to: "int"},
				{kind: Width, token: `(u?int)64_t`, to: "${1}32_t"},
				{kind: Width, token: `__int128(_t)?`, to: "long long"},
				{kind: Width, token: `(\d+)(ll|LL)`, to: "$1"},
				// Only declarations: a narrow counter or parameter nearly always does the same.
				{kind: Width, token: `int`, to: "short", unless: `^[(<,] |^unsigned | main$`},
				{kind: Width, token: `(INT|LLONG)_(MAX|MIN)`, to: "SHRT_$2"},
				{kind: Width, token: `long\s+double`, to: "double"},
				{kind: Width, token: `double`, to: "float"},
			},
		}, true
	case ".java":
		return syntax{
			comments: comment, literals: doubleTriple + "|" + quoted, generics: true,
			widths: []rule{
				{kind: Width, token: `long`, to: "int"},
				{kind: Width, token: `(\d+)L`, to: "$1"},
				{kind: Width, token: `double`, to: "float"},
			},
		}, true
	case ".go":
		return syntax{
			comments: comment, literals: backquoted + "|" + quoted, operators: `<-|`,
			widths: []rule{{kind: Width, token: `(u?int|float)64`, to: "${1}32"}},
		}, true
	case ".py":
		return syntax{comments: `#.*`, literals: doubleTriple + "|" + singleTriple + "|" + quoted}, true
	}
	return s, false
}

// A rule replaces a token that matches a pattern. The patterns when and unless
// are for its neighbours: the token before, a space, and the token after.
type rule struct {
	kind         Kind
	token        string
	to           string          // may name the pattern's groups
	number       func(n int) int // in place of to
	when, unless string
}

// commonRules are those of every language. Each makes a slip that most inputs
// forgive, since a gross one is killed by any test and so measures nothing.
func commonRules() []rule {
	const small, large = `\d`, `[1-9]\d{1,17}`
	return []rule{
		{kind: Comparison, token: `[<>]`, to: "$0="},
		{kind: Comparison, token: `([<>])=`, to: "$1"},
		{kind: Comparison, token: `==`, to: "<="},
		{kind: Comparison, token: `==`, to: ">="},
		{kind: Comparison, token: `!=`, to: "<"},
		{kind: Comparison, token: `!=`, to: ">"},
		{kind: Comparison, token: `lower_bound`, to: "upper_bound"},
		{kind: Comparison, token: `upper_bound`, to: "lower_bound"},

		{kind: Bound, token: `<`, to: "+ 1 <"},
		{kind: Bound, token: `>`, to: "- 1 >"},
		{kind: Bound, token: small, number: func(n int) int { return n + 1 }, unless: `^return ;$`},
		{kind: Bound, token: `[1-9]|` + large, number: func(n int) int { return n - 1 }},

		{kind: Size, token: large, number: func(n int) int { return n / 2 }},
		{kind: Size, token: `[A-Z][A-Z_\d]*|(?i:max_?[a-z])`, to: "$0 / 2", when: `^\[ [\]+]$`},
		{kind: Size, token: `[1-9]e\d+`, to: "$0 / 2"},
		{kind: Size, token: `([1-9])e1\d`, to: "${1}e9"},
	}
}

// compile returns a function that gives the rule's replacement for a token, or "".
func (r rule) compile() func(text, neighbours string) string {
	token := regexp.MustCompile(`^(?:` + r.token + `)$`)
	when, unless := regexp.MustCompile(r.when), regexp.MustCompile(r.unless)
	return func(text, neighbours string) string {
		excepted := r.unless != "" && unless.MatchString(neighbours)
		if excepted || !token.MatchString(text) || !when.MatchString(neighbours) {
			return ""
		} else if r.number == nil {
			return token.ReplaceAllString(text, r.to)
		}
		n, _ := strconv.Atoi(text)
		return strconv.Itoa(r.number(n))
	}
}
