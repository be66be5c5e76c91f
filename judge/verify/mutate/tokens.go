package mutate

import (
	"regexp"
	"strings"
)

// A token is a word, number, operator or literal of a source.
type token struct {
	text   string
	offset int
}

// Patterns for the text that is never edited.
const (
	quoted        = `"(?:\\\r\n|\\(?s:.)|[^"\\\n])*"|'(?:\\\r\n|\\(?s:.)|[^'\\\n])*'`
	blockComment  = `/\*(?s:.*?)\*/`
	comment       = `//.*|` + blockComment
	splicedLine   = `//(?:\\\r?\n|.)*`
	directive     = `#(?:\\\r?\n|` + splicedLine + `|` + blockComment + `|` + quoted + `|.)*`
	doubleTriple  = `"""(?s:\\.|.)*?"""`
	singleTriple  = `'''(?s:\\.|.)*?'''`
	backquoted    = "`[^`]*`"
	rawStringHead = `(?:u8|[uUL])?R"(?P<delimiter>[^\s()\\"]*)\(`
)

// Patterns for the rest. A type of several words is one token, and so is each
// operator that holds a comparison's characters.
const (
	number   = `\.?\d(?:[eEpP][+-]|'\w|[\w.])*`
	word     = `long[ \t]+(?:long(?:[ \t]+int)?|int|double)\b|[\pL_$][\pL\pN_$]*`
	operator = `<=>|<<=?|>>>?=?|->|[<>=!]=|::|\S`
)

// tokenize splits code into tokens, leaving out its comments and preprocessor lines.
func (s syntax) tokenize(code string) (tokens []token) {
	kinds := []string{"(?P<comment>" + s.comments + ")", s.literals, number, word, s.operators + operator}
	pattern := regexp.MustCompile(strings.Join(kinds, "|"))
	commentAt, delimiterAt := 2*pattern.SubexpIndex("comment"), 2*pattern.SubexpIndex("delimiter")
	for end := 0; ; {
		rest := code[end:]
		match := pattern.FindStringSubmatchIndex(rest)
		if match == nil {
			return tokens
		}
		if delimiterAt > 0 && match[delimiterAt] >= 0 {
			// No pattern can find the end of a C++ raw string, which repeats its start.
			_, after, _ := strings.Cut(rest[match[1]:], ")"+rest[match[delimiterAt]:match[delimiterAt+1]]+`"`)
			match[1] = len(rest) - len(after)
		}
		if match[commentAt] < 0 {
			tokens = append(tokens, token{rest[match[0]:match[1]], end + match[0]})
		}
		end += match[1]
	}
}

// typeArguments returns how many of the tokens make up a list such as
// <int, pair<int, int>> at their start, or 0 if they begin in another way.
func typeArguments(tokens []token) int {
	depth := 0
	for i, t := range tokens {
		switch {
		case t.text == "<":
			depth++
		case depth == 0:
			return 0
		case strings.Trim(t.text, ">") == "":
			if depth -= len(t.text); depth <= 0 {
				return i + 1
			}
		case strings.ContainsAny(t.text, ";(){}=&|?") || t.text == ":":
			return 0
		}
	}
	return 0
}
