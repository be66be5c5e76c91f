package importer

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"grader/judge/compare"
	"grader/judge/problem"
	"grader/judge/text"
)

// polygonProblem is problem.xml.
type polygonProblem struct {
	ShortName string `xml:"short-name,attr"`
	Names     []struct {
		Language string `xml:"language,attr"`
		Value    string `xml:"value,attr"`
	} `xml:"names>name"`
	Statements []struct {
		Language string `xml:"language,attr"`
		Path     string `xml:"path,attr"`
	} `xml:"statements>statement"`
	Judging struct {
		InputFile  string           `xml:"input-file,attr"`
		OutputFile string           `xml:"output-file,attr"`
		RunCount   int              `xml:"run-count,attr"`
		Percent    bool             `xml:"treat-points-from-checker-as-percent,attr"`
		Testsets   []polygonTestset `xml:"testset"`
	} `xml:"judging"`
	Resources []struct {
		polygonSource
		ForTypes string `xml:"for-types,attr"`
	} `xml:"files>resources>file"`
	Attachments []polygonSource `xml:"files>attachments>file"`
	Executables []polygonSource `xml:"files>executables>executable>source"`
	Checker     *polygonChecker `xml:"assets>checker"`
	Interactor  *polygonChecker `xml:"assets>interactor"`
	Scorer      *polygonChecker `xml:"assets>scorer"`
	Validators  []polygonSource `xml:"assets>validators>validator>source"`
	Solutions   []struct {
		Tag    string        `xml:"tag,attr"`
		Source polygonSource `xml:"source"`
	} `xml:"assets>solutions>solution"`
}

type polygonSource struct {
	Path string `xml:"path,attr"`
	Type string `xml:"type,attr"`
}

func (s polygonSource) file() string { return within(".", s.Path) }

type polygonChecker struct {
	Name   string        `xml:"name,attr"`
	Type   string        `xml:"type,attr"`
	Source polygonSource `xml:"source"`
}

type polygonTestset struct {
	Count   int     `xml:"test-count"`
	Name    string  `xml:"name,attr"`
	Time    float64 `xml:"time-limit"`
	Memory  float64 `xml:"memory-limit"`
	Inputs  string  `xml:"input-path-pattern"`
	Answers string  `xml:"answer-path-pattern"`
	Tests   []struct {
		Command  string  `xml:"cmd,attr"`
		FromFile string  `xml:"from-file,attr"`
		Sample   bool    `xml:"sample,attr"`
		Group    string  `xml:"group,attr"`
		Points   float64 `xml:"points,attr"`
	} `xml:"tests>test"`
	Groups []*polygonGroup `xml:"groups>group"`
}

type polygonGroup struct {
	Name         string  `xml:"name,attr"`
	Points       float64 `xml:"points,attr"`
	Policy       string  `xml:"points-policy,attr"`
	Dependencies []struct {
		Group string `xml:"group,attr"`
	} `xml:"dependencies>dependency"`

	testset string
	tests   []*test
	scores  []float64
}

// A polygonReader reads a Polygon package.
type polygonReader struct {
	*reader
	xml polygonProblem
}

const (
	polygonFile = "problem.xml"
	mainTestset = "tests"
)

func isPolygon(f *folder) bool { return f.has(polygonFile) }

func readPolygon(base *reader) {
	r := &polygonReader{reader: base}
	decoder := xml.NewDecoder(bytes.NewReader(r.read(polygonFile)))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	r.checkSyntax(polygonFile, decoder.Decode(&r.xml))
	judging := r.xml.Judging
	i := slices.IndexFunc(judging.Testsets, func(s polygonTestset) bool { return s.Name == mainTestset })
	if i < 0 {
		r.failf("%s has no testset called tests", polygonFile).WithHint("is it a package from Polygon?")
		return
	} else if judging.RunCount > 1 {
		r.refuse(polygonFile, "running a solution twice")
	}
	given := r.limits(judging.Testsets[i])
	r.TimeLimit, r.MemoryLimit = given.time, given.memory
	if judging.InputFile != "stdin" {
		r.InputFile = judging.InputFile
	}
	if judging.OutputFile != "stdout" {
		r.OutputFile = judging.OutputFile
	}
	r.readPrograms()
	var groups []*polygonGroup
	for _, set := range slices.Concat(judging.Testsets[i:i+1], judging.Testsets[:i], judging.Testsets[i+1:]) {
		groups = append(groups, r.readTests(set)...)
	}
	r.readScores(groups)
	r.readPoints()
	r.readValidators(groups)
	r.readStatements()
}

func (r *polygonReader) readValidators(groups []*polygonGroup) {
	for _, validator := range r.xml.Validators {
		program := r.program(validator.file())
		if len(groups) == 1 && groups[0].Name == "" && r.Validator == "" {
			r.Validator = program
			continue
		}
		for _, g := range groups {
			args := []string{"--testset", g.testset}
			if g.Name != "" {
				args = append(args, "--group", g.Name)
			}
			call := problem.Validation{Program: program, Args: args, Tests: r.patterns(g.tests)}
			r.Validators = append(r.Validators, call)
		}
	}
}

func (r *polygonReader) limits(set polygonTestset) limits {
	return limits{
		scaled(r.folder, "time-limit", set.Time, millisecond),
		scaled(r.folder, "memory-limit", set.Memory, text.Size(1)),
	}
}

// checker returns the checker or the interactor, or nil where the package has none.
func (r *polygonReader) checker(role string, listed *polygonChecker) *problem.Checker {
	switch {
	case listed == nil:
	case listed.Type != "" && listed.Type != "testlib":
		r.refuse(polygonFile, "the %s's type %s", role, listed.Type)
	case listed.Source.Path != "":
		return &problem.Checker{Program: r.program(listed.Source.file())}
	case strings.HasPrefix(listed.Name, "std::"):
		r.stockChecker(polygonFile, stem(strings.TrimPrefix(listed.Name, "std::")))
	default:
		r.failf("%s gives no source for the %s", polygonFile, role).WithHint("download the package again")
	}
	return nil
}

func (r *polygonReader) readPrograms() {
	for _, resource := range r.xml.Resources {
		if resource.ForTypes != "" {
			r.refuse(resource.Path, "a grader that the solution is linked with")
		} else if problem.IsHeader(resource.Path) {
			r.link(path.Base(resource.file()), resource.file())
		}
	}
	r.Checker, r.Interactor = r.checker("checker", r.xml.Checker), r.checker("interactor", r.xml.Interactor)
	if r.xml.Checker == nil {
		r.Compare = compare.Tokens
	}
	if r.xml.Scorer != nil {
		r.refuse(polygonFile, "a scorer")
	}
	for _, s := range r.xml.Solutions {
		label := map[string]string{
			"main": "AC", "accepted": "AC", "rejected": "FAIL", "failed": "RE",
			"wrong-answer": "WA", "presentation-error": "WA",
			"time-limit-exceeded": "TLE", "time-limit-exceeded-or-accepted": "TLE-AC",
			"memory-limit-exceeded": "MLE", "time-limit-exceeded-or-memory-limit-exceeded": "TLE-MLE",
		}[s.Tag]
		name := path.Base(s.Source.file())
		if strings.HasPrefix(s.Source.Type, "python.pypy3") {
			name = stem(name) + ".pypy"
		} else if s.Source.Type == "python.2" || s.Source.Type == "python.pypy2" {
			name = stem(name) + ".py2"
		}
		native := r.solutionPath(label, name)
		r.link(native, s.Source.file())
		if s.Tag == "main" {
			r.Reference = native
		}
	}
}

// readTests returns the groups, of which one with no name has the tests that are in no other.
func (r *polygonReader) readTests(set polygonTestset) (groups []*polygonGroup) {
	if set.Count > len(set.Tests) {
		r.failf("%s: the testset %s has %d tests, and lists %d", polygonFile, set.Name, set.Count, len(set.Tests)).
			WithHint("download the package again")
	}
	if len(set.Tests) == 0 {
		return nil
	}
	for _, pattern := range []string{set.Inputs, set.Answers} {
		if !regexp.MustCompile(`^[^%]*%0?\d?d[^%]*$`).MatchString(pattern) {
			r.failf("%s: %q is not a path pattern", polygonFile, pattern).WithHint("write it like tests/%%02d")
		}
	}
	answered := true
	for i, listed := range set.Tests {
		t := test{
			name: fmt.Sprintf("%02d", i+1), sample: listed.Sample && r.Interactor == nil, distinct: true,
			input: within(".", fmt.Sprintf(set.Inputs, i+1)), answer: within(".", fmt.Sprintf(set.Answers, i+1)),
		}
		t.limits = r.limits(set)
		if set.Name != mainTestset {
			t.name, t.sample = set.Name+"/"+t.name, false
		}
		generated := !r.has(t.input) && listed.Command != ""
		if generated || !r.has(t.answer) {
			t.answer, answered = "", false
		}
		var added *test
		if !generated {
			added = r.add(t)
		} else if listed.FromFile != "" {
			r.refuse(polygonFile, "a generator that writes several tests; download the full package")
		} else {
			r.script(t.name, listed.Command)
			added = r.register(&test{name: t.name, limits: t.limits})
		}
		named := func(g *polygonGroup) bool { return g.Name == listed.Group }
		at := slices.IndexFunc(groups, named)
		if at < 0 {
			g := &polygonGroup{Name: listed.Group}
			if described := slices.IndexFunc(set.Groups, named); described >= 0 {
				g = set.Groups[described]
			}
			g.testset = set.Name
			at, groups = len(groups), append(groups, g)
		}
		if r.err != nil {
			return nil
		}
		groups[at].tests, groups[at].scores = append(groups[at].tests, added), append(groups[at].scores, listed.Points)
	}
	if !answered && r.Reference == "" {
		r.failf("it has neither all the answers nor a main solution").WithHint("download the full package")
	}
	return groups
}

func (r *polygonReader) script(name, command string) {
	args := strings.Fields(command)
	called := func(s polygonSource) bool { return len(args) > 0 && stem(path.Base(s.file())) == stem(args[0]) }
	i := slices.IndexFunc(r.xml.Executables, called)
	if i < 0 {
		r.failf("test %s is made by %q, which is not among the executables", name, command).
			WithHint("download the full package")
	} else if strings.ContainsAny(command, `"'`) {
		r.refuse(polygonFile, "quotes in the command %s; download the full package", command)
	} else {
		program := r.program(r.xml.Executables[i].file())
		r.Script = append(r.Script, problem.ScriptLine{Test: name, Program: program, Args: args[1:]})
	}
}

func (r *polygonReader) readScores(groups []*polygonGroup) {
	if !slices.ContainsFunc(groups, (*polygonGroup).hasPoints) {
		return
	}
	var all []*share
	byName := map[[2]string][]*share{}
	for _, g := range groups {
		shares := separately(g.tests, g.scores)
		switch {
		case g.hasPoints() && g.testset != mainTestset:
			r.refuse(polygonFile, "points in a second testset, %s", g.testset)
		case g.Policy == "complete-group":
			shares = []*share{{score: cmp.Or(total(g.scores), g.Points), tests: g.tests}}
		case g.Policy != "" && g.Policy != "each-test":
			r.refuse(polygonFile, "the points-policy %s", g.Policy)
		}
		byName[[2]string{g.testset, g.Name}], all = shares, append(all, shares...)
	}
	for _, g := range groups {
		for _, dependency := range g.Dependencies {
			require(byName[[2]string{g.testset, g.Name}], byName[[2]string{g.testset, dependency.Group}])
		}
	}
	r.score(all)
}

// readPoints settles what a checker's points mean. Where they are percentages,
// Polygon also caps a group by those it depends on, which no subtask can say.
func (r *polygonReader) readPoints() {
	dependent := slices.ContainsFunc(r.Subtasks, func(s problem.Subtask) bool { return len(s.Needs) > 0 })
	for _, checker := range []*problem.Checker{r.Checker, r.Interactor} {
		if !r.givesPoints(checker) {
			continue
		}
		file := r.native.sources[checker.Program]
		if !r.xml.Judging.Percent {
			r.refuse(file, "points from a checker that are not percentages")
		} else if dependent {
			r.refuse(file, "points from a checker, where groups depend on each other")
		}
		checker.Points = problem.Percent
	}
}

func (g *polygonGroup) hasPoints() bool { return g.Points+total(g.scores) > 0 }

func (r *polygonReader) readStatements() {
	if strings.Contains(r.name, "$") && regexp.MustCompile(`^[\w-]+$`).MatchString(r.xml.ShortName) {
		r.name = r.xml.ShortName // it was downloaded as NAME-7$linux.zip
	}
	for _, name := range r.xml.Names {
		if r.Title == "" || name.Language == "english" {
			r.Title = name.Value
		}
	}
	var statements []document
	for _, s := range r.xml.Statements {
		file := within(".", s.Path)
		if !r.has(file) {
			continue
		}
		code := map[string]string{
			"english": "en", "chinese": "zh", "russian": "ru", "spanish": "es",
			"portuguese": "pt", "french": "fr", "german": "de", "japanese": "ja",
		}
		statements = append(statements, document{cmp.Or(code[s.Language], s.Language), file})
		for _, beside := range r.list(path.Dir(file)) {
			if problem.IsPicture(beside) || path.Ext(beside) == ".css" {
				r.attach(path.Base(beside), beside)
			}
		}
	}
	r.documents("statement", statements, r.link)
	for _, attachment := range r.xml.Attachments {
		r.attach(path.Base(attachment.file()), attachment.file())
	}
}
