package generate_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestFullSizeCasesHaveEveryKind(t *testing.T) {
	const ending = "s:string @ 2 <= len(s) <= 20 @ s in \"a-z\" @ "
	for description, patterns := range map[string][]string{
		"s:string @ len(s) <= 900 @ balanced(s)": {`^\({450}\){450}$`, `^(\(\)){450}$`, `\(\(\)\(\(\)\)\)\(`},
		"n; a[n]; b[n] @ n <= 3 @ 1 <= a, b <= 6 @ increasing(a) @ increasing(b) @ disjoint(a, b)": {
			"1 2 3\n4 5 6", "4 5 6\n1 2 3", "1 . 6\n",
		},
		"n; repeat n { u v } @ n == 4 @ reachable(u, v, n)": {"\n. 1", "\n4 2", "(?s)1 2.*1 3.*1 4"},
		ending + "s[|s|-1] == 'e' && s[|s|] == 'r' || s[|s|-2] == 'i' && s[|s|-1] == 's' && s[|s|] == 't'": {
			".{18}er$", ".{17}ist$",
		},
		ending + "s[|s|-1] == 'e' && s[|s|] == 'r' || s[|s|] == 't' @ " +
			"s[|s|] == 't' -> s[|s|-1] == 's' @ s[|s|] == 't' -> s[|s|-2] == 'i'": {".{18}er$", ".{17}ist$"},
	} {
		g := format(description).Generator(t)
		var texts []string
		for index := range uint64(300) {
			c, _ := g.Case(1, index, 1)
			texts = append(texts, strings.TrimSpace(c.String()))
		}
		for _, pattern := range patterns {
			if !slices.ContainsFunc(texts, regexp.MustCompile(pattern).MatchString) {
				t.Errorf("%s: no case matches %q", description, pattern)
			}
		}
	}
}
