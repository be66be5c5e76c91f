package verify_test

import (
	"testing"
	"time"

	"grader/judge/judgetest"
	"grader/judge/problem"
	"grader/judge/verify"
)

func TestCatalogueKillsEveryRefutableMutant(t *testing.T) {
	if !*thorough {
		t.Skip("it takes minutes; add -thorough")
	}
	judgetest.Need(t, "cpp")
	options := verify.Options{
		Seed: 1, StressTime: time.Second, Untimed: true, Mutants: verify.AllMutants, Progress: func(string) {},
	}
	for _, entry := range problem.Catalogue() {
		t.Run(entry.Name, func(t *testing.T) {
			task := builtIn(t, entry.Name, 1)
			defer task.Close()
			report := must(verify.Run(t.Context(), task, options))
			for _, f := range report.Findings {
				if f.Level != verify.Passed {
					t.Error(f.Message)
				} else if f.Check == "mutants" {
					t.Log(f.Message)
				}
			}
			if report.Mutation == nil || report.Mutation.Killed == 0 {
				t.Fatal("no mutant was killed")
			}
			for _, m := range report.Mutation.Refuted {
				t.Errorf("%s\ngets %v on %.200q", m.Code, m.Counterexample.Verdict, m.Counterexample.Input)
			}
		})
	}
}
