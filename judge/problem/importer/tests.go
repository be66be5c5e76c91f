package importer

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"

	"grader/judge/problem"
)

// A test is a pair of the package's files.
type test struct {
	name          string // as the problem will call it
	input, answer string // the answer may be empty
	sample        bool
	limits        limits
	distinct      bool // it is not to be merged with a test of the same files

	infos [2]fs.FileInfo
}

// pair returns a test that is named for its input.
func pair(input, answer string) test {
	return test{name: stem(path.Base(input)), input: input, answer: answer}
}

// add returns the test as the problem has it. Where several groups list or
// link to the same files, they share one test, which is then run once.
func (r *reader) add(t test) *test {
	t.infos[0] = r.stat(t.input)
	if t.answer != "" {
		t.infos[1] = r.stat(t.answer)
	}
	if r.err != nil {
		return &t
	}
	key := [2]int64{t.infos[0].Size(), t.infos[0].ModTime().UnixNano()}
	for _, other := range r.byStamp[key] {
		sameFiles := os.SameFile(other.infos[0], t.infos[0]) && os.SameFile(other.infos[1], t.infos[1])
		if sameFiles && other.limits == t.limits && !t.distinct {
			return other
		}
	}
	r.byStamp[key] = append(r.byStamp[key], &t)

	dir, prefix := "tests/", ""
	if t.sample {
		dir, prefix = "samples/", "sample-"
	}
	// A name that begins with a dot would hide the test.
	wanted := strings.ReplaceAll("/"+t.name, "/.", "/_")[1:]
	name := wanted
	for n := 2; r.names[strings.ToLower(prefix+name)]; n++ {
		name = fmt.Sprint(wanted, "~", n)
	}
	r.link(dir+name+".in", t.input)
	if t.answer != "" {
		r.link(dir+name+".ans", t.answer)
	}
	t.name = prefix + name
	return r.register(&t)
}

func (r *reader) register(t *test) *test {
	r.names[strings.ToLower(t.name)], r.tests = true, append(r.tests, t)
	if len(r.tests) > maxTests {
		r.failf("it has more than %d tests", maxTests)
	}
	return t
}

const maxTests = 20_000

// patterns choose exactly these tests, by their folder where that is the same thing.
func (r *reader) patterns(tests []*test) (patterns problem.Patterns) {
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace
	if len(tests) == 1 {
		return problem.Patterns{escape(tests[0].name)}
	}
	chosen, partly := map[*test]bool{}, map[string]bool{}
	for _, t := range tests {
		chosen[t] = true
	}
	if len(chosen) == len(r.tests) {
		return nil
	}
	for _, t := range r.tests {
		partly[path.Dir(t.name)] = partly[path.Dir(t.name)] || !chosen[t]
	}
	for _, t := range r.tests {
		if dir := path.Dir(t.name); chosen[t] && (partly[dir] || dir == ".") {
			patterns = append(patterns, escape(t.name))
		} else if chosen[t] {
			patterns = append(patterns, path.Join(escape(dir), "*"))
		}
	}
	return slices.Compact(patterns)
}

// A share of the score becomes a subtask.
type share struct {
	score float64
	tests []*test
	each  bool // split evenly among the tests
	needs []*share
}

// separately gives each test its own score. Neighbours with the same one make one share.
func separately(tests []*test, scores []float64) (shares []*share) {
	for start, end := 0, 0; start < len(tests); start = end {
		// A subtask that is scored by each test leaves out samples, and counts a test once.
		score, met := scores[start], map[*test]bool{}
		for end < len(tests) && scores[end] == score && (score == 0 || !tests[end].sample && !met[tests[end]]) {
			met[tests[end]] = true
			end++
		}
		end = max(end, start+1)
		each := score > 0 && end-start > 1
		shares = append(shares, &share{score: total(scores[start:end]), tests: tests[start:end], each: each})
	}
	return shares
}

// evenly splits a score among the tests.
func evenly(tests []*test, score float64) []*share {
	return separately(tests, slices.Repeat([]float64{score / float64(len(tests))}, len(tests)))
}

// total drops the noise of binary fractions, so that seven sevenths of 100 are 100.
func total(scores []float64) (sum float64) {
	for _, score := range scores {
		sum += score
	}
	return math.Round(sum*1e6) / 1e6
}

// require makes each of the shares depend on all that are needed.
func require(shares, needed []*share) {
	for _, s := range shares {
		s.needs = append(s.needs, needed...)
	}
}

// score makes the subtasks, each after those that it needs. All the tests must have been added.
func (r *reader) score(shares []*share) {
	numbers := map[*share]int{}
	var number func(s *share) int
	number = func(s *share) int {
		if n, met := numbers[s]; met || r.err != nil {
			if n == 0 {
				r.failf("its groups of tests depend on each other in a circle").
					WithHint("remove one of the dependencies")
			}
			return n
		}
		numbers[s] = 0
		if len(s.tests) == 0 {
			r.failf("one of its groups has no tests").WithHint("add the tests, or remove the group")
		}
		subtask := problem.Subtask{Score: s.score, Tests: r.patterns(s.tests)}
		if s.each {
			subtask.Scoring = problem.Each
			if subtask.Tests == nil && len(shares) > 1 { // unless it names them, it gives up the tests that others have
				subtask.Tests = slices.Concat(r.patterns(s.tests[:1]), r.patterns(s.tests[1:]))
			}
		}
		for _, needed := range s.needs {
			subtask.Needs = append(subtask.Needs, number(needed))
		}
		r.Subtasks = append(r.Subtasks, subtask)
		numbers[s] = len(r.Subtasks)
		return numbers[s]
	}
	for _, s := range shares {
		number(s)
	}
}
