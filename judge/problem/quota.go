package problem

import (
	"fmt"
	"slices"

	"grader/judge/input"
	"grader/judge/input/generate"
	"grader/judge/text"
)

// A Quota is how many distinct inputs must come from the description, a
// subtask's constraints, a recipe or a generator program. Passing generated
// tests is evidence only if enough of them differ.
type Quota struct {
	Enough int // distinct inputs
	// More returns further tests, and whether there is then no input left to find.
	More func() (tests []Test, all bool)
	// Shares reports whether an author's own test in these subtasks counts towards Enough.
	Shares func(subtasks []int) bool

	fault *text.Fault
}

// enoughInputs is how many distinct inputs a description must give.
const enoughInputs = 10

// TooFew returns the fault of having only so many distinct inputs.
func (q *Quota) TooFew(found int) error {
	fault := *q.fault
	fault.Message += fmt.Sprintf(": too few distinct inputs to judge by (found %d, need %d)", found, q.Enough)
	return &fault
}

// suite returns the tests of a description under the constraints of a subtask, or of none if that is -1.
func (p *Problem) suite(d *input.Description, seed uint64, subtask int, sweep bool) ([]Test, error) {
	key, prefix := "input", ""
	if subtask >= 0 {
		key, prefix = fmt.Sprintf("subtasks[%d]", subtask), fmt.Sprintf("sub%d-", subtask+1)
	}
	g, err := generate.New(d, p.Input.Recipes)
	if err != nil {
		return nil, p.descriptionFault(key, err)
	}
	quotas := map[string]*Quota{}
	convert := func(generated []generate.Test) (tests []Test) {
		for _, t := range generated {
			tests = append(tests, Test{Name: prefix + t.Name, Make: t.Make, Quota: quotas[t.Recipe]})
		}
		return tests
	}
	for _, recipe := range append(g.Recipes(), "") {
		quota := &Quota{Enough: enoughInputs, fault: p.Faultf("%s", key), More: func() ([]Test, bool) {
			more, all := g.More(seed, recipe)
			return convert(more), all
		}}
		quotas[recipe] = quota
		if recipe == "" {
			quota.Shares = func(subtasks []int) bool { return subtask < 0 || slices.Contains(subtasks, subtask) }
		} else {
			quota.Enough, quota.fault = 3, p.Faultf("%s: recipe %q", key, recipe)
		}
		quota.fault.Hint = "chance seldom meets the constraints or the validator; " +
			"build such inputs from hidden values in a recipe, or add a generator program"
	}
	tests := convert(g.Suite(seed))
	if sweep {
		for _, t := range convert(g.Sweep(seed)) {
			t.Sweep = true
			tests = append(tests, t)
		}
	}
	return tests, nil
}

// programQuota returns the quota of a generator program that is run count times.
func (p *Problem) programQuota(index, count int) *Quota {
	quota := &Quota{Enough: min(count, max(2, count/4), enoughInputs/2)}
	quota.fault = p.Faultf("generators[%d] (%s)", index, p.Generators[index].Program).
		WithHint("its output must depend on the seed, its last argument; for one fixed input, set count = 1")
	quota.More = func() ([]Test, bool) {
		g, err := p.Generator() // the description's own tests hold all of so few inputs
		if err != nil {
			return nil, false
		}
		_, few := g.Count(enoughInputs)
		return nil, few
	}
	return quota
}
