package importer

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// groupSettings is testdata.yaml or test_group.yaml, as inherited.
type groupSettings struct {
	InputFlags  yaml.Node `yaml:"input_validator_flags"`
	InputArgs   yaml.Node `yaml:"input_validator_args"`
	OutputFlags words     `yaml:"output_validator_flags"`
	OutputArgs  words     `yaml:"output_validator_args"`
	Args        words     `yaml:"args"`

	OnReject    string  `yaml:"on_reject"`
	Grading     string  `yaml:"grading"`
	GraderFlags words   `yaml:"grader_flags"`
	AcceptScore float64 `yaml:"accept_score"`
	RejectScore float64 `yaml:"reject_score"`
	Range       words   `yaml:"range"`

	ownScoring `yaml:",inline"`
	Other      otherKeys `yaml:",inline"`
}

// ownScoring is the keys of 2025-09, and of its draft, that are not inherited.
type ownScoring struct {
	MaxScore    string `yaml:"max_score"`
	Aggregation string `yaml:"score_aggregation"`
	RequirePass words  `yaml:"require_pass"`
	Draft       struct {
		Score, Aggregation string
		RequirePass        words `yaml:"require_pass"`
	} `yaml:"scoring"`
}

// A node is a test or a folder of them.
type node struct {
	groupSettings
	path       string
	configured bool  // it has a settings file
	test       *test // nil for a folder
	children   []*node
}

func (n *node) tests() (tests []*test) {
	if n.test != nil {
		return []*test{n.test}
	}
	for _, child := range n.children {
		tests = append(tests, child.tests()...)
	}
	return tests
}

func (r *icpcReader) configure(n *node, file string) {
	if !r.has(file) {
		return
	}
	n.configured = true
	r.checkSyntax(file, unmarshalYAML(r.substitute(r.read(file)), &n.groupSettings))
	r.refuseKeys(file, n.Other,
		"full_feedback", "hint", "description", "input_visualizer_args", "output_visualizer_args")
	if len(n.Args) > 0 {
		r.refuse(file, "arguments for the submission")
	}
}

func (r *icpcReader) readGroup(dir string, inherited groupSettings) *node {
	inherited.ownScoring = ownScoring{}
	group := &node{groupSettings: inherited, path: dir}
	r.configure(group, dir+"/testdata.yaml")
	r.configure(group, dir+"/test_group.yaml")
	for _, file := range r.list(dir) {
		name, extension := path.Base(file), path.Ext(file)
		switch {
		case name[0] == '-':
		case dir == "data" && name != "sample" && name != "secret":
			r.refuseStrayTests(file)
		case extension == ".files":
			r.refuse(file, "files that come with a test")
		case r.isDir(file):
			if child := r.readGroup(file, group.groupSettings); len(child.children) > 0 {
				group.children = append(group.children, child)
			}
		case extension == ".in":
			group.children = append(group.children, r.readTest(stem(file), group.groupSettings))
		case strings.EqualFold(extension, ".ans") && !r.has(stem(file)+".in"):
			r.failf("%s has no input", file).WithHint("add its .in file, or remove it")
		case extension == ".interaction" && dir == "data/sample":
			r.attach("sample-"+name, file)
		case extension == "":
			r.stat(file) // it may be a link to a folder outside
		}
	}
	return group
}

// refuseStrayTests refuses tests that are neither samples nor secret, unless they are for trying the validators.
func (r *icpcReader) refuseStrayTests(dir string) {
	name := path.Base(dir)
	if strings.Contains(name, "valid") || slices.Contains([]string{"bad", "fuzz", "testing_tool_test"}, name) {
		return
	}
	if slices.ContainsFunc(r.walk(dir), func(file string) bool { return path.Ext(file) == ".in" }) {
		r.refuse(dir, "tests outside data/sample and data/secret")
	}
}

func (r *icpcReader) readTest(base string, inherited groupSettings) *node {
	leaf := &node{groupSettings: inherited, path: base}
	if !r.legacy {
		r.configure(leaf, base+".yaml")
	}
	t := test{name: strings.TrimPrefix(base, "data/"), input: base + ".in", answer: base + ".ans"}
	t.distinct = r.validatorScores()
	if !r.has(t.answer) {
		r.failf("%s has no answer", t.input).WithHint("add its .ans file")
	}
	// An interactive problem's input is the interactor's secret, even in a sample.
	if name, sample := strings.CutPrefix(t.name, "sample/"); sample && r.Interactor == nil {
		t.name, t.sample = name, true
	}
	leaf.test = r.add(t)
	r.leaves = append(r.leaves, leaf)
	return leaf
}

// validatorScores reports whether the output validator may give a test's score
// in points, which then mean something else in each group.
func (r *icpcReader) validatorScores() bool {
	return r.is("score") || !r.legacy && r.is("scoring") && r.CheckerOrInteractor() != nil
}

// shares converts the scoring. Packages of the draft version use either version's keys.
func (r *icpcReader) shares(root *node) []*share {
	hasLegacyKeys := func(n *node) bool { return n.OnReject != "" || len(n.GraderFlags) > 0 }
	if r.legacy || slices.ContainsFunc(r.leaves, hasLegacyKeys) {
		return r.legacyShares(root)
	}
	var all []*share
	byName := map[string][]*share{}
	secret := root
	for _, child := range root.children {
		if child.path == "data/sample" {
			byName["sample"] = []*share{{tests: child.tests()}}
		} else {
			secret = child
		}
	}
	notGroup := func(n *node) bool { return n.test != nil || !n.configured }
	groups := slices.DeleteFunc(slices.Clone(secret.children), notGroup)
	if len(groups) > 0 && len(groups) < len(secret.children) {
		r.failf("%s holds both groups and other tests", secret.path).
			WithHint("give each of its folders a test_group.yaml, and leave no tests beside them")
	}
	needs := func(n *node, shares []*share) {
		for _, name := range slices.Concat(n.RequirePass, n.Draft.RequirePass) {
			if byName[name] == nil && name != "sample" {
				r.failf("%s: require_pass: %s is not an earlier group", n.path, name).
					WithHint("name it like secret/group1")
			}
			require(shares, byName[name])
		}
	}
	for _, group := range groups {
		shares := r.groupShares(group, "pass-fail", "unbounded")
		needs(group, shares)
		byName[strings.TrimPrefix(group.path, "data/")], all = shares, append(all, shares...)
	}
	if way := cmp.Or(secret.Aggregation, secret.Draft.Aggregation, "sum"); len(groups) == 0 || way == "pass-fail" {
		all = r.groupShares(secret, "sum", "100")
	} else if way != "sum" {
		r.refuse(secret.path, "the %s of groups", way)
	}
	needs(secret, all)
	return all
}

func (r *icpcReader) groupShares(n *node, usualWay, usualScore string) []*share {
	written := cmp.Or(n.MaxScore, n.Draft.Score, usualScore)
	if written == "unbounded" {
		r.refuse(n.path, "an unbounded score")
	}
	score := r.number(n.path+": max_score", written)
	switch way := cmp.Or(n.Aggregation, n.Draft.Aggregation, usualWay); {
	case way == "pass-fail" || way == "min":
		return []*share{{score: score, tests: n.tests()}}
	case way == "sum" && n.Draft.Score != "":
		r.refuse(n.path, "scoring.score with sum, whose meaning changed between drafts")
	case way != "sum":
		r.refuse(n.path, "score_aggregation %s", way)
	}
	return evenly(n.tests(), score)
}

// legacyShares does what the default grader would. A group that is rejected
// scores nothing, so one that has to pass whole is a single share.
func (r *icpcReader) legacyShares(n *node) []*share {
	way, lenient := r.graderFlags(n)
	var parts [][]*share
	for _, child := range n.children {
		var part []*share
		if child.test == nil {
			part = r.legacyShares(child)
		} else {
			part = []*share{{score: r.legacyWorth(n, way), tests: child.tests()}}
		}
		scoreless := slices.Contains(child.GraderFlags, "always_accept") && child.AcceptScore == 0
		if child.path != "data/sample" || !scoreless && !slices.Contains(n.GraderFlags, "ignore_sample") {
			parts = append(parts, part)
		}
	}
	whole := func(part []*share) bool { return len(part) == 1 && !part[0].each }
	allWhole := !slices.ContainsFunc(parts, func(part []*share) bool { return !whole(part) })
	shares, scores := slices.Concat(parts...), []float64(nil)
	for _, s := range shares {
		if way == "avg" {
			s.score /= float64(len(parts))
		}
		scores = append(scores, s.score)
	}
	adds := way == "sum" || way == "avg"
	switch {
	case len(parts) <= 1 || r.err != nil:
	case lenient && adds && n.OnReject == "continue":
		if len(n.tests()) == len(shares) && allWhole {
			return separately(n.tests(), scores)
		}
	case lenient && adds && allWhole:
		for i := 1; i < len(parts); i++ {
			require(parts[i], parts[i-1])
		}
	case !lenient && adds && len(parts) == 2 && whole(parts[0]) && scores[0] == 0 &&
		(!allWhole || r.validatorScores()):
		require(parts[1], parts[0])
	case allWhole && (way == "min" || !lenient && (!r.validatorScores() || total(scores) == 0)):
		sum := total(scores)
		byWay := map[string]float64{"sum": sum, "avg": sum, "min": slices.Min(scores), "max": slices.Max(scores)}
		merged := &share{score: byWay[way]}
		for _, s := range shares {
			merged.tests = append(merged.tests, s.tests...)
		}
		return []*share{merged}
	case n.path == "data" && !n.configured:
		r.failf("data: not supported: samples that add to the score of groups that may fail").
			WithHint("if they are not meant to score, add data/testdata.yaml with grader_flags: ignore_sample")
	default:
		r.refuse(n.path, "a score that is the %s of its parts, with on_reject %s and grader_flags %q",
			way, cmp.Or(n.OnReject, "break"), strings.Join(n.GraderFlags, " "))
	}
	return shares
}

// graderFlags says how a group's scores combine, and whether it survives a failure.
func (r *icpcReader) graderFlags(n *node) (way string, lenient bool) {
	if n.Grading == "custom" {
		r.refuse(n.path, "a custom grader")
	} else if n.RejectScore != 0 {
		r.refuse(n.path, "reject_score")
	}
	way, always := "sum", false
	for _, flag := range n.GraderFlags {
		switch flag {
		case "sum", "avg", "min", "max":
			way = flag
		case "always_accept", "worst_error", "first_error":
			always = flag == "always_accept"
		case "accept_if_any_accepted":
			lenient = true
		case "ignore_sample":
		default:
			r.refuse(n.path, "the grader flag %s", flag)
		}
	}
	return way, lenient || always
}

// legacyWorth is the most that one of a group's tests can score.
func (r *icpcReader) legacyWorth(group *node, way string) float64 {
	if !r.is("score") {
		return group.AcceptScore
	}
	most := math.Inf(1)
	if len(group.Range) == 2 {
		most = r.number(group.path+": range", group.Range[1])
	}
	if math.IsInf(most, 1) {
		r.refuse(group.path, "an unbounded score")
	} else if way == "sum" {
		most /= float64(len(group.children))
	}
	return most
}
