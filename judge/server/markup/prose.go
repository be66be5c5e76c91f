package markup

import (
	"regexp"
	"strings"
)

var (
	texSigns = regexp.MustCompile(`[\\^_{}=<>]`)
	// In Chinese and Japanese no spaces show where a formula could end.
	words        = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}]|(^|\s)(\pL{3,}|or|to)(\s|$)`)
	openEnded    = regexp.MustCompile(`[\s(\[,/~–—-]$`)
	alphanumeric = regexp.MustCompile(`^[[:alnum:]\\]`)
	endsInDigit  = regexp.MustCompile(`\d$`)
	amount       = regexp.MustCompile(`^\.?\d`)
)

// isProse reports whether what stands between two dollar signs is text and no
// formula, as in "$5 and $6". After is the rest of the line.
//
// A space inside the signs does not settle it, since statements have "$ n $".
// The second sign must look like the start of something, or else words lie between.
func isProse(between, after string) bool {
	padded := strings.HasPrefix(between, " ")
	switch {
	case strings.Contains(between, "`"):
		return true // the second sign is in a piece of code
	case !padded && openEnded.MatchString(between) && amount.MatchString(after):
		return true
	case texSigns.MatchString(between):
		return false
	case amount.MatchString(between) && amount.MatchString(after):
		return true
	case !padded && openEnded.MatchString(between) && alphanumeric.MatchString(after):
		return true
	}
	// An amount follows the first sign, or comes before the second: "5$ or 6$".
	return words.MatchString(between) && (amount.MatchString(between) || padded && endsInDigit.MatchString(between))
}

// ReplaceFormulas replaces each $formula$ in a line, with its dollar signs, by what convert makes of it.
func ReplaceFormulas(line string, convert func(string) string) string {
	parts := strings.Split(line, "$")
	var b strings.Builder
	b.WriteString(parts[0])
	for i := 1; i < len(parts); i++ {
		escaped := strings.HasSuffix(parts[i-1], `\`)
		if escaped || parts[i] == "" || i == len(parts)-1 || isProse(parts[i], parts[i+1]) {
			b.WriteString("$" + parts[i])
		} else {
			b.WriteString(convert(parts[i]) + parts[i+1])
			i++
		}
	}
	return b.String()
}
