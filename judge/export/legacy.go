package export

import (
	"fmt"
	"strings"

	"grader/judge/problem"
)

type legacySettings struct {
	Name       string     `yaml:"name"`
	UUID       string     `yaml:"uuid"`
	Type       string     `yaml:"type"`
	Keywords   string     `yaml:"keywords,omitempty"`
	Validation string     `yaml:"validation"`
	Flags      string     `yaml:"validator_flags,omitempty"`
	Limits     icpcLimits `yaml:"limits"`
}

type legacyGroup struct {
	OnReject    string  `yaml:"on_reject"`
	AcceptScore float64 `yaml:"accept_score"`
	Range       string  `yaml:"range"`
	Flags       string  `yaml:"grader_flags"`
}

// planLegacySettings says in the older version's keys what current says in the newer one's.
func (e *export) planLegacySettings(current icpcSettings, args []string, groups []group) {
	for _, arg := range args {
		e.refuseIf(len(strings.Fields(arg)) != 1, "a checker's argument with spaces")
	}
	s := legacySettings{
		Name: e.Title, UUID: current.UUID, Type: current.Type[0], Keywords: strings.Join(current.Keywords, " "),
		Validation: "default", Flags: strings.Join(args, " "),
		Limits: icpcLimits{Memory: current.Limits.Memory, Output: current.Limits.Output},
	}
	if e.Interactor != nil {
		s.Validation = "custom interactive"
	} else if e.needsValidator() {
		s.Validation = "custom"
	}
	putYAML(e, "problem.yaml", s)
	if !e.scored() {
		return
	}
	put := func(dir string, each, most float64, onReject, flags string) {
		putYAML(e, dir+"/testdata.yaml", legacyGroup{onReject, each, fmt.Sprint("0 ", most), flags})
	}
	const lenient = "first_error accept_if_any_accepted"
	put("data", 0, e.MaxScore().Float(), "continue", "ignore_sample")
	put("data/sample", 0, 0, "continue", "first_error")
	put("data/secret", 0, e.MaxScore().Float(), "continue", lenient)
	for _, g := range groups {
		e.refuseIf(len(g.Needs) > 0, "a subtask that needs another")
		dir := "data/" + e.groupName(g.number)
		if g.Scoring == problem.Each {
			put(dir, g.Score, g.Score, "continue", lenient+" avg")
		} else {
			put(dir, g.Score, g.Score, "break", "min")
		}
	}
}
