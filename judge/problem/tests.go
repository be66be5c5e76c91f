package problem

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strconv"
	"strings"

	"grader/judge/input"
	"grader/judge/input/generate"
	"grader/judge/text"
)

// A Test is one input of a test set. It comes from a file, the description or
// a generator program.
type Test struct {
	Name   string // no other test's, in any letter case
	Wanted string // the name that it would have, if an earlier test has that
	Sample bool

	File          string // in the problem's folder
	Input, Answer Data   // the answer may be absent

	Make  func() (*input.Case, error)
	Quota *Quota // nil for a fixed test
	Sweep bool   // it is one of the many small ones

	Generator string
	Args      []string
	Scripted  bool // it is a fixed test all the same
}

// Tests lists the test set for a seed, in the order of judging: samples, fixed
// tests, the description's tests for each subtask, then the generators'.
// Generated tests may turn out to be the same as earlier ones.
func (p *Problem) Tests(seed uint64) ([]Test, error) {
	samples, err := p.Samples()
	if err != nil {
		return nil, err
	}
	fixed, err := p.fixed("tests")
	if err != nil {
		return nil, err
	}
	for _, line := range p.Script {
		fixed = append(fixed, Test{Name: line.Test, Generator: line.Program, Args: line.Args, Scripted: true})
	}
	p.sort(fixed)
	tests := slices.Concat(samples, fixed)
	if p.HasOracle() {
		described, err := p.described(seed)
		if err != nil {
			return nil, err
		}
		tests = slices.Concat(tests, described, p.fromGenerators(seed))
	}
	if len(tests) == 0 {
		return nil, p.Faultf("the problem has no tests").
			WithHint("add tests/1.in and tests/1.ans, or [input] and a reference")
	}
	nameApart(tests)
	return tests, nil
}

// nameApart adds ~2, ~3 and so on to each name that an earlier test has, since names become files.
func nameApart(tests []Test) {
	taken := map[string]bool{}
	var later []*Test
	for i := range tests {
		key := strings.ToLower(tests[i].Name)
		if taken[key] {
			later = append(later, &tests[i])
		}
		taken[key] = true
	}
	for _, t := range later {
		t.Wanted = t.Name
		for n := 2; taken[strings.ToLower(t.Name)]; n++ {
			t.Name = fmt.Sprint(t.Wanted, "~", n)
		}
		taken[strings.ToLower(t.Name)] = true
	}
}

// described returns the suite of each subtask that has constraints, then that of
// the whole problem if some subtask takes any input. The last ends in the sweep.
func (p *Problem) described(seed uint64) (tests []Test, err error) {
	if p.Description == nil {
		return nil, nil
	}
	if err := generate.CheckRecipes(p.Description, p.Input.Recipes); err != nil {
		return nil, p.descriptionFault("input", err)
	}
	// Where tests share a score, so many small ones would hand most of it to a brute force.
	sweep := !slices.ContainsFunc(p.Subtasks, func(s Subtask) bool { return s.Scoring == Each })
	open := slices.Contains(p.narrowed, nil)
	for i, d := range p.narrowed {
		if d != nil {
			suite, err := p.suite(d, seed, i, sweep && !open && i == len(p.narrowed)-1)
			if err != nil {
				return nil, err
			}
			tests = append(tests, suite...)
		}
	}
	if !open {
		return tests, nil
	}
	suite, err := p.suite(p.Description, seed, -1, sweep)
	return append(tests, suite...), err
}

func (p *Problem) fromGenerators(seed uint64) (tests []Test) {
	made := map[string]int{}
	for i, g := range p.Generators {
		stem := strings.TrimSuffix(path.Base(cleanPath(g.Program)), path.Ext(g.Program))
		count := cmp.Or(g.Count, 20)
		quota := p.programQuota(i, count)
		for k := range count {
			made[stem]++
			tests = append(tests, Test{
				Name: fmt.Sprintf("%s-%02d", stem, made[stem]), Generator: g.Program,
				Args: g.Command(seed, uint64(i*maxGenerated+k)), Quota: quota,
			})
		}
	}
	return tests
}

// Command is the arguments for one of a seed's cases. The last fits a 32-bit int.
func (g Generator) Command(seed, index uint64) []string {
	return append(slices.Clip(g.Args), strconv.FormatUint(rand.NewPCG(seed, index).Uint64()>>33, 10))
}

// LimitsOf returns the limits on the test of that name.
func (p *Problem) LimitsOf(test string) (text.Duration, text.Size) {
	for _, l := range p.Limits {
		if l.Tests.Match(test) {
			return cmp.Or(l.TimeLimit, p.TimeLimit), cmp.Or(l.MemoryLimit, p.MemoryLimit)
		}
	}
	return p.TimeLimit, p.MemoryLimit
}

// HasConstrainedSubtasks reports whether [Problem.SubtasksOf] needs the parsed input.
func (p *Problem) HasConstrainedSubtasks() bool {
	return slices.ContainsFunc(p.narrowed, func(d *input.Description) bool { return d != nil })
}

// SubtasksOf lists the subtasks, from 0, that a test counts for. A generated
// test that no pattern names goes to the last, or a wrong solution could have full marks.
func (p *Problem) SubtasksOf(t Test, parsed *input.Case) (subtasks []int) {
	generated := t.Make != nil || t.Generator != "" && !t.Scripted
	for i, s := range p.Subtasks {
		named := s.Tests.Match(t.Name) || s.Tests.Match(cmp.Or(t.Wanted, t.Name))
		named = named || generated && subtasks == nil && i == len(p.Subtasks)-1
		if named && !(t.Sample && s.Scoring == Each) && (p.narrowed[i] == nil || p.narrowed[i].Check(parsed) == nil) {
			subtasks = append(subtasks, i)
		}
	}
	return subtasks
}

// DefaultSeed gives the test set that everybody gets.
const DefaultSeed = 1
