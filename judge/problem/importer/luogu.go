package importer

import (
	"maps"
	"slices"
	"strings"

	"grader/judge/text"
)

// A LuoguCase is an entry of Luogu's config.yml, whose keys are the tests' files.
type LuoguCase struct {
	Milliseconds int64     `yaml:"timeLimit,omitempty"`
	KiB          int64     `yaml:"memoryLimit,omitempty"`
	Score        *float64  `yaml:"score,omitempty"`
	Subtask      int       `yaml:"subtaskId"`
	Other        otherKeys `yaml:",inline"`
}

// readLuogu reads the data in dir. It has to tell how a subtask adds up, which Luogu keeps outside the
// file. Authors who score it by its worst test give each test the whole
// subtask's score, so that the scores come to 100 only when counted that way.
func (r *reader) readLuogu(dir, file string) {
	var config map[string]LuoguCase
	decodeYAML(r.folder, file, &config)
	r.adoptChecker(r.besideTests(dir))
	var tests []*test
	var given []*float64
	members := map[int][]int{}
	for i, t := range r.pairs(dir) {
		input, answer := strings.TrimPrefix(t.input, dir+"/"), strings.TrimPrefix(t.answer, dir+"/")
		c, listed := config[input]
		if !listed {
			c = config[answer]
		}
		r.refuseKeys(file, c.Other, "isPretest")
		delete(config, input)
		delete(config, answer)
		t.distinct, t.limits = true, r.limitsIn(float64(c.Milliseconds), float64(c.KiB), text.KiB)
		tests, given = append(tests, r.add(t)), append(given, c.Score)
		members[c.Subtask] = append(members[c.Subtask], i)
	}
	if len(config) > 0 {
		r.failf("%s lists %s, which is not a test's file", file, slices.Min(slices.Collect(maps.Keys(config)))).
			WithHint("add the test, or remove the entry")
	}
	scores := fill(given, 100)
	var bundled, added []*share
	var bundledTotal float64
	even := true
	for _, id := range slices.Sorted(maps.Keys(members)) {
		var own []*test
		var ownScores []float64
		for _, i := range members[id] {
			own, ownScores = append(own, tests[i]), append(ownScores, scores[i])
		}
		bundled = append(bundled, &share{score: ownScores[0], tests: own})
		added = append(added, separately(own, ownScores)...)
		bundledTotal, even = bundledTotal+ownScores[0], even && slices.Min(ownScores) == slices.Max(ownScores)
	}
	if even && bundledTotal == 100 {
		r.score(bundled)
		return
	}
	r.score(added)
	if len(members) > 1 {
		r.Package.Notes = append(r.Package.Notes,
			"Luogu's data does not say how a subtask adds up, so each test has its own score")
	}
}
