package generate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"grader/judge/input/expr"
)

// A Dictionary holds the constants of programs. A program's behaviour changes at them.
type Dictionary struct {
	Numbers []int64
	Words   []string
}

// NewDictionary collects the integers and the short string literals in source code of any language.
func NewDictionary(sources ...[]byte) (d Dictionary) {
	const longest = 1 << 20 // of a source; more is a ready executable or a table
	number := regexp.MustCompile(`\b(\d+)(?:[lLuU]* *(e|\*\*|<<) *(\d+))?`)
	literal := regexp.MustCompile(`"([^"\\\n]*)"|'([^'\\\n]*)'`)
	for _, source := range sources {
		source = source[:min(len(source), longest)]
		for _, parts := range number.FindAllSubmatch(source, -1) {
			if x, ok := constantOf(string(parts[1]), string(parts[2]), string(parts[3])); ok {
				d.Numbers = append(d.Numbers, x)
			}
		}
		for _, parts := range literal.FindAllSubmatch(source, -1) {
			for word := range strings.FieldsSeq(string(parts[1]) + string(parts[2])) {
				if len(word) <= 64 {
					d.Words = append(d.Words, word)
				}
			}
		}
	}
	slices.Sort(d.Numbers)
	slices.Sort(d.Words)
	return Dictionary{slices.Compact(d.Numbers), slices.Compact(d.Words)}
}

// constantOf evaluates a literal such as 100, 2e5, 10**9 or 1 << 20.
func constantOf(digits, operator, exponent string) (int64, bool) {
	x, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || operator == "" {
		return x, err == nil
	}
	n, _ := strconv.ParseInt(exponent, 10, 64)
	base, factor := map[string]int64{"e": 10, "<<": 2, "**": x}[operator], x
	if operator == "**" {
		factor = 1
	}
	power, fits := expr.Apply(expr.Pow, base, n)
	x, ok := expr.Apply(expr.Mul, factor, power)
	return x, ok && fits
}
