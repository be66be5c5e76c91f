package stress

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"grader/judge/input"
	"grader/judge/input/generate"
)

// maxBred is the greatest reach of a case that is kept to be mutated.
const maxBred = 64

// A corpus keeps a few cases for each kind of answer. Picking among the kinds
// gives a rare one, such as the only "Yes" in a thousand, as many mutants as a common one.
//
// It learns of cases in the order in which they were scheduled, and a fixed number
// behind, so it is the same whatever the number of jobs.
type corpus struct {
	words    []string
	kinds    [][]specimen
	place    map[string]int // of each kind in kinds
	expected []chan specimen
}

// A specimen is a case that passed. The zero value stands for one that did not.
type specimen struct {
	*input.Case
	scope  generate.Scope
	answer []byte
}

func newCorpus(d generate.Dictionary) *corpus {
	return &corpus{words: d.Words, place: map[string]int{}}
}

// expect returns the channel for a new case's outcome, having waited for an old one's.
func (c *corpus) expect() chan<- specimen {
	const lag = 32
	if len(c.expected) == lag {
		c.add(<-c.expected[0])
		c.expected = c.expected[1:]
	}
	c.expected = append(c.expected, make(chan specimen, 1))
	return c.expected[len(c.expected)-1]
}

func (c *corpus) add(s specimen) {
	const mostKinds, each = 200, 16
	if s.Case == nil {
		return
	}
	kind := c.kindOf(s.answer)
	i, known := c.place[kind]
	if !known && len(c.kinds) == mostKinds {
		return
	} else if !known {
		i, c.place[kind], c.kinds = len(c.kinds), len(c.kinds), append(c.kinds, nil)
	}
	s.scope.Reach, s.answer = max(s.scope.Reach, 4), nil
	c.kinds[i] = append(c.kinds[i][max(0, len(c.kinds[i])-each+1):], s)
}

func (c *corpus) pick(random *rand.Rand) (_ specimen, ok bool) {
	a, b := random.Uint32(), random.Uint32() // drawn in any case, so that the other draws stay the same
	if len(c.kinds) == 0 {
		return specimen{}, false
	}
	kind := c.kinds[a%uint32(len(c.kinds))]
	return kind[b%uint32(len(kind))], true
}

// kindOf names the set of sorts of token that an answer has. A word of the
// programs' and a small number are each a sort of their own.
func (c *corpus) kindOf(answer []byte) string {
	var sorts []string
	for token := range strings.FieldsSeq(string(answer[:min(len(answer), 200)])) {
		_, literal := slices.BinarySearch(c.words, token)
		if _, err := strconv.ParseFloat(token, 64); err == nil && len(token) > 1 && token != "-1" {
			token = fmt.Sprint(token[0] == '-', bits.Len(uint(len(token))))
		} else if err == nil && token > "3" {
			token = "4"
		} else if err != nil && !literal {
			token = "word"
		}
		sorts = append(sorts, token)
	}
	slices.Sort(sorts)
	return strings.Join(slices.Compact(sorts), " ")
}
