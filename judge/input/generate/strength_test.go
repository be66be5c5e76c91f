package generate_test

import (
	"slices"
	"testing"

	"grader/judge/input/generate"
	"grader/judge/input/internal/formats"
	"grader/judge/input/internal/planted"
)

func TestSuiteCatchesPlantedBugs(t *testing.T) {
	for _, p := range planted.Problems(t) {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			g, lucky := p.Generator(t), map[string]int{}
			for seed := range uint64(20) {
				var texts [][]byte
				for _, test := range g.Suite(seed) {
					texts = append(texts, made(t, test).Append(nil))
				}
				for _, bug := range p.Bugs {
					// The test that caught it with the last seed is the one to try first.
					fails := func(text []byte) bool { return p.Fails(bug, text) }
					if bug.Rare || fails(texts[lucky[bug.Name]]) {
						continue
					}
					if lucky[bug.Name] = slices.IndexFunc(texts, fails); lucky[bug.Name] < 0 {
						t.Fatalf("seed %d misses %q", seed, bug.Name)
					}
				}
			}
		})
	}
}

func TestSuiteHasALargeBoardOfZeros(t *testing.T) {
	g := formats.Named(t, "tortoise").Generator(t)
	for seed := range uint64(20) {
		suite := g.Suite(seed)
		i := slices.IndexFunc(suite, func(test generate.Test) bool { return test.Name == "max-score-min" })
		// Memoising properly takes at most four calls for each of 31^4 states.
		if !planted.ZeroMeansUnknown(made(t, suite[i]).Append(nil), 5_000_000) {
			t.Errorf("seed %d is easy for a memo that takes 0 for unknown", seed)
		}
	}
}
