// Package mutate lists small mistakes that could be made in a program, each an
// edit of one token. It runs nothing. Start at [Edits].
package mutate

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"
)

// An Edit replaces one token. The result may not compile.
type Edit struct {
	Kind     Kind
	Offset   int // in bytes
	From, To string
}

// Apply returns the code with the edit made.
func (e Edit) Apply(code []byte) []byte {
	return slices.Concat(code[:e.Offset], []byte(e.To), code[e.Offset+len(e.From):])
}

// Locate returns the edit's line and column in the code, counted from 1, and that line as edited.
func (e Edit) Locate(code []byte) (line, column int, edited string) {
	start := bytes.LastIndexByte(code[:e.Offset], '\n') + 1
	edited, _, _ = strings.Cut(string(e.Apply(code)[start:]), "\n")
	line, column = bytes.Count(code[:start], []byte("\n"))+1, utf8.RuneCount(code[start:e.Offset])+1
	return line, column, strings.TrimSpace(edited)
}

// Edits lists the edits of code in the language of an extension: .c, .cpp, .py,
// .java or .go. There are none for any other. The kinds take turns, each in an
// order that follows from the seed, so the first few are a fair sample.
func Edits(code []byte, extension string, seed uint64) (edits []Edit) {
	s, ok := syntaxOf(extension)
	if !ok {
		return nil
	}
	byKind, total := s.edits(s.tokenize(string(code))), 0
	kinds := []Kind{Bound, Comparison, Size, Width}
	random := rand.New(rand.NewPCG(seed, 0))
	for _, kind := range kinds {
		list := byKind[kind]
		random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		total += len(list)
	}
	for turn := 0; len(edits) < total; turn++ {
		for _, kind := range kinds {
			if turn < len(byKind[kind]) {
				edits = append(edits, byKind[kind][turn])
			}
		}
	}
	return edits
}

func (s syntax) edits(tokens []token) map[Kind][]Edit {
	// Editing the brackets of a type would only waste a compile.
	bracket := make([]bool, len(tokens))
	for i := 0; s.generics && i < len(tokens); i++ {
		for j := range typeArguments(tokens[i:]) {
			bracket[i+j] = strings.Trim(tokens[i+j].text, "<>") == ""
		}
	}
	edits := map[Kind][]Edit{}
	for _, r := range append(commonRules(), s.widths...) {
		replacement := r.compile()
		for i, t := range tokens {
			neighbours := tokens[max(i-1, 0)].text + " " + tokens[min(i+1, len(tokens)-1)].text
			if to := replacement(t.text, neighbours); to != "" && !bracket[i] {
				edits[r.kind] = append(edits[r.kind], Edit{r.kind, t.offset, t.text, to})
			}
		}
	}
	return edits
}
