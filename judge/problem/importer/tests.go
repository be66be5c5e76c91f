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

// add returns the test as the problem has it. Where several groups list or
// link to the same files, they share one test, which is then run once.
func (d *draft) add(t test) *test {
	if t.infos[0] = d.stat(t.input); t.answer != "" {
		t.infos[1] = d.stat(t.answer)
	}
	if d.err != nil {
		return &t
	}
	key := [2]int64{t.infos[0].Size(), t.infos[0].ModTime().UnixNano()}
	if i := slices.IndexFunc(d.bySize[key], func(other *test) bool {
		return other.limits == t.limits && os.SameFile(other.infos[0], t.infos[0]) && os.SameFile(other.infos[1], t.infos[1])
	}); i >= 0 && !t.distinct {
		return d.bySize[key][i]
	}
	d.bySize[key] = append(d.bySize[key], &t)

	dir, prefix := "tests/", ""
	if t.sample {
		dir, prefix = "samples/", "sample-"
	}
	// A name that begins with a dot would hide the test.
	wanted := strings.ReplaceAll("/"+t.name, "/.", "/_")[1:]
	name := wanted
	for n := 2; d.names[strings.ToLower(prefix+name)]; n++ {
		name = fmt.Sprint(wanted, "~", n)
	}
	if d.link(dir+name+".in", t.input); t.answer != "" {
		d.link(dir+name+".ans", t.answer)
	}
	t.name = prefix + name
	return d.register(&t)
}

func (d *draft) register(t *test) *test {
	if d.names[strings.ToLower(t.name)], d.tests = true, append(d.tests, t); len(d.tests) > maxTests {
		d.failf("it has more than %d tests", maxTests)
	}
	return t
}

const maxTests = 20_000

// patterns choose exactly these tests, by their folder where that is the same thing.
func (d *draft) patterns(tests []*test) (patterns problem.Patterns) {
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace
	if len(tests) == 1 {
		return problem.Patterns{escape(tests[0].name)}
	}
	chosen, partly := map[*test]bool{}, map[string]bool{}
	for _, t := range tests {
		chosen[t] = true
	}
	if len(chosen) == len(d.tests) {
		return nil
	}
	for _, t := range d.tests {
		partly[path.Dir(t.name)] = partly[path.Dir(t.name)] || !chosen[t]
	}
	for _, t := range d.tests {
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
		shares = append(shares, &share{score: total(scores[start:end]), tests: tests[start:end], each: score > 0 && end-start > 1})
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
func (d *draft) score(shares []*share) {
	numbers := map[*share]int{}
	var number func(s *share) int
	number = func(s *share) int {
		if n, met := numbers[s]; met || d.err != nil {
			if n == 0 {
				d.failf("its groups of tests depend on each other in a circle").
					WithHint("remove one of the dependencies")
			}
			return n
		}
		numbers[s] = 0
		if len(s.tests) == 0 {
			d.failf("one of its groups has no tests").WithHint("add the tests, or remove the group")
		}
		subtask := problem.Subtask{Score: s.score, Tests: d.patterns(s.tests)}
		if s.each {
			subtask.Scoring = problem.Each
			if subtask.Tests == nil && len(shares) > 1 { // unless it names them, it gives up the tests that others have
				subtask.Tests = slices.Concat(d.patterns(s.tests[:1]), d.patterns(s.tests[1:]))
			}
		}
		for _, needed := range s.needs {
			subtask.Needs = append(subtask.Needs, number(needed))
		}
		d.Subtasks = append(d.Subtasks, subtask)
		numbers[s] = len(d.Subtasks)
		return numbers[s]
	}
	for _, s := range shares {
		number(s)
	}
}
