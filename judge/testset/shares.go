package testset

import (
	"slices"

	"grader/judge/problem"
)

// payOnce takes tests out of the subtasks that share their score among them,
// where they belong to a narrower subtask. A small test meets the constraints
// of the large subtask too, but must not earn the large subtask's points.
//
// A subtask keeps the tests that its patterns name, and keeps all if it would have none left.
func (s *Set) payOnce(tests []*Test) {
	yields := func(i int) bool {
		return s.problem.Subtasks[i].Scoring == problem.Each && len(s.problem.Subtasks[i].Tests) == 0
	}
	common := map[[2]int]int{} // the number of tests that two subtasks both have
	for _, t := range tests {
		paying := s.paying(t)
		for _, a := range paying {
			for _, b := range paying {
				common[[2]int{a, b}]++
			}
		}
	}
	narrower := func(a, b int) bool {
		both := common[[2]int{a, b}]
		return both == common[[2]int{a, a}] && both < common[[2]int{b, b}]
	}
	home, hasOwn := map[*Test]int{}, map[int]bool{}
	for _, t := range tests {
		paying := s.paying(t)
		for _, a := range paying {
			if !slices.ContainsFunc(paying, func(b int) bool { return narrower(b, a) }) {
				home[t], hasOwn[a] = a, true
				break
			}
		}
	}
	for t, own := range home {
		t.Subtasks = slices.DeleteFunc(t.Subtasks, func(i int) bool { return i != own && yields(i) && hasOwn[i] })
	}
}

// paying lists a test's subtasks that have points. A sample has none, since it earns no share.
func (s *Set) paying(t *Test) []int {
	return slices.DeleteFunc(slices.Clone(t.Subtasks), func(i int) bool {
		return t.Sample || s.problem.Subtasks[i].Score == 0
	})
}
