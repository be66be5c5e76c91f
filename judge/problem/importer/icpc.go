package importer

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"grader/judge/compare"
	"grader/judge/problem"
	"grader/judge/text"
)

// icpcSettings is problem.yaml, in either version.
type icpcSettings struct {
	Version        string    `yaml:"problem_format_version"`
	Type           words     `yaml:"type"`
	Name           yaml.Node `yaml:"name"`
	Keywords       words     `yaml:"keywords"`
	Validation     words     `yaml:"validation"`
	ValidatorFlags words     `yaml:"validator_flags"`
	Constants      map[string]yaml.Node
	Grading        struct{ Objective string }
	Scoring        struct{ Objective string }
	Limits         struct {
		Memory, Output float64
		Time           float64 `yaml:"time_limit"`
		Resolution     float64 `yaml:"time_resolution"`
		Multiplier     float64 `yaml:"time_multiplier"`
		Multipliers    struct {
			Accepted float64 `yaml:"ac_to_time_limit"`
		} `yaml:"time_multipliers"`
		Other otherKeys `yaml:",inline"`
	}
	Other otherKeys `yaml:",inline"`
}

// CPythonKeyword in a package's keywords says that its limits are not meant
// for PyPy, which is what ICPC systems run Python with.
const CPythonKeyword = "cpython"

// An icpcReader reads an ICPC or Kattis package.
type icpcReader struct {
	*reader
	settings  icpcSettings
	legacy    bool
	constants []string // each {{name}}, then its value
	leaves    []*node  // the tests, each as often as it occurs
}

func isICPC(f *folder) bool {
	return f.has("problem.yaml") && !f.has("config.yaml") && !isHydroExport(f) || f.isDir("data/secret")
}

func readICPC(base *reader) {
	r := &icpcReader{reader: base}
	decodeYAML(r.folder, "problem.yaml", &r.settings)
	switch version := r.settings.Version; version {
	case "", "legacy", "legacy-icpc":
		r.legacy = true
	case "2023-07-draft", "2023-07", "2025-09-draft", "2025-09":
	default:
		r.refuse("problem.yaml", "problem_format_version %s", version)
	}
	for _, kind := range slices.Concat(r.settings.Type, r.settings.Validation) {
		if !slices.Contains([]string{"pass-fail", "scoring", "interactive", "default", "custom", "score"}, kind) {
			r.refuse("problem.yaml", "%s problems", kind)
		}
	}
	if r.settings.Grading.Objective == "min" || r.settings.Scoring.Objective == "min" {
		r.refuse("problem.yaml", "a score that is to be minimised")
	}
	if r.has("static_validator") {
		r.refuse("static_validator", "static validators")
	}
	r.refuseOtherSettings()
	r.readConstants()
	r.Title, r.LexicalOrder = r.title(), true
	r.PyPy = !slices.Contains(r.settings.Keywords, CPythonKeyword)
	r.readOutputValidator()
	root := r.readGroup("data", groupSettings{AcceptScore: 1})
	r.readValidatorArgs()
	if r.is("scoring") && r.err == nil {
		r.score(r.shares(root))
	}
	r.readValidators()
	r.readIncluded()
	r.readLimits(r.readSolutions())
	r.readStatements()
}

// refuseOtherSettings refuses unknown keys, except those that only describe the problem, which vary by contest.
func (r *icpcReader) refuseOtherSettings() {
	maps.DeleteFunc(r.settings.Other, func(key string, _ yaml.Node) bool { return !judgingWords.MatchString(key) })
	r.refuseKeys("problem.yaml", r.settings.Other)
	r.refuseKeys("problem.yaml: limits", r.settings.Limits.Other, "time_safety_margin", "code", "compilation_time",
		"compilation_memory", "validation_time", "validation_memory", "validation_output", "validation_passes")
	if r.domjudge("special_compare_args") != "" {
		r.refuse("domjudge-problem.ini", "special_compare_args")
	}
}

func (r *icpcReader) is(kind string) bool {
	return slices.Contains(r.settings.Type, kind) || slices.Contains(r.settings.Validation, kind)
}

func (r *icpcReader) title() string {
	var names map[string]string
	if r.settings.Name.Decode(&names) != nil || len(names) == 0 {
		return cmp.Or(r.settings.Name.Value, r.domjudge("name"))
	}
	return cmp.Or(names["en"], names[slices.Min(slices.Collect(maps.Keys(names)))])
}

// domjudge returns the value of a key in DOMjudge's own file, or "".
func (r *icpcReader) domjudge(key string) string {
	const file = "domjudge-problem.ini"
	if !r.has(file) {
		return ""
	}
	// A value is quoted, or else ends at a comment.
	const value = `(?:"(.*?)"|'(.*)'|(.*?))[\t\pZ]*(?:;.*|[\t ]#.*)?$`
	entry := regexp.MustCompile(`(?im)^[\t\pZ]*` + key + `[\t\pZ]*=[\t\pZ]*` + value)
	if m := entry.FindStringSubmatch(string(r.read(file))); m != nil {
		return cmp.Or(m[1:]...)
	}
	return ""
}

func (r *icpcReader) readConstants() {
	for _, name := range slices.Sorted(maps.Keys(r.settings.Constants)) {
		node := r.settings.Constants[name]
		forms := map[string]string{"value": node.Value}
		if node.Kind == yaml.MappingNode && node.Decode(&forms) != nil {
			r.failf("problem.yaml: the constant %s is not a number or a string", name)
		}
		r.constants = append(r.constants, "{{"+name+"}}", forms["value"])
		for form, value := range forms {
			r.constants = append(r.constants, "{{"+name+"."+form+"}}", value)
		}
	}
}

// substitute is a file's text with the constants' values in it.
func (r *icpcReader) substitute(data []byte) []byte {
	out := &cappedBuffer{}
	if _, err := strings.NewReplacer(r.constants...).WriteString(out, string(data)); err != nil {
		r.failf("its constants make a file larger than %v", maxText)
	}
	return out.data
}

type cappedBuffer struct{ data []byte }

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if len(b.data)+len(p) > int(maxText) {
		return 0, bytes.ErrTooLarge
	}
	b.data = append(b.data, p...)
	return len(p), nil
}

// put is [reader.link] for a file in which constants count.
func (r *icpcReader) put(native, file string) {
	r.link(native, file)
	if len(r.constants) > 0 && path.Ext(file) != ".pdf" {
		if data := r.read(file); bytes.Contains(data, []byte("{{")) {
			r.write(native, r.substitute(data))
		}
	}
}

// readValidatorArgs gives the output validator its arguments, or does as the default one would with them.
func (r *icpcReader) readValidatorArgs() {
	if len(r.leaves) == 0 {
		return
	}
	own := func(n *node) []string { return slices.Concat(n.OutputFlags, n.OutputArgs) }
	for _, leaf := range r.leaves {
		if !slices.Equal(own(leaf), own(r.leaves[0])) {
			r.refuse(leaf.path, "output validator arguments that differ between tests")
		}
	}
	args := slices.Concat(r.settings.ValidatorFlags, own(r.leaves[0]))
	if checker := r.CheckerOrInteractor(); checker != nil {
		checker.Args = args
		return
	}
	r.Compare, r.IgnoreCase = compare.Tokens, true
	for ; len(args) > 0; args = args[1:] {
		switch flag := args[0]; flag {
		case "case_sensitive":
			r.IgnoreCase = false
		case "space_change_sensitive":
			r.Compare = compare.Exact
		case "float_tolerance", "float_absolute_tolerance", "float_relative_tolerance":
			if len(args) == 1 {
				r.failf("the validator flag %s has no number", flag).WithHint("write, for example, %s 1e-6", flag)
				return
			}
			args = args[1:]
			// A tolerance of 0 still compares numbers as numbers.
			tolerance := max(r.number(flag, args[0]), 1e-300)
			if flag != "float_relative_tolerance" {
				r.AbsoluteTolerance = tolerance
			}
			if flag != "float_absolute_tolerance" {
				r.RelativeTolerance = tolerance
			}
		default:
			r.refuse("problem.yaml", "the default validator's flag %s", flag)
		}
	}
	if r.Compare == compare.Exact && r.AbsoluteTolerance+r.RelativeTolerance > 0 {
		r.refuse("problem.yaml", "space_change_sensitive together with a tolerance")
	}
}

func (f *folder) number(what, written string) float64 {
	n, err := strconv.ParseFloat(strings.TrimSpace(written), 64)
	if err != nil || !(n >= 0) {
		f.failf("%s: %q is not a number of 0 or more", what, written).WithHint("write it like 2, 0.5 or 1e-6")
	}
	return n
}

// timingCeiling is how long a jury's solution may take while the limit is being derived.
const timingCeiling = 60 * second

// readLimits reads the limits, or the rule by which the time limit follows from the timely solutions.
func (r *icpcReader) readLimits(timely []string) {
	l := r.settings.Limits
	r.MemoryLimit = scaled(r.folder, "limits.memory", cmp.Or(l.Memory, 2048), text.MiB)
	r.OutputLimit = scaled(r.folder, "limits.output", cmp.Or(l.Output, 8), text.MiB)
	if written := r.domjudge("timelimit"); l.Time == 0 && written != "" {
		l.Time = r.number("timelimit", written)
	} else if l.Time == 0 && r.has(".timelimit") {
		l.Time = r.number(".timelimit", string(r.read(".timelimit")))
	}
	if r.TimeLimit = scaled(r.folder, "the time limit", l.Time, second); r.TimeLimit > 0 {
		return
	}
	timing := &Timing{Solutions: timely, Factor: cmp.Or(l.Multiplier, 5), Step: time.Second}
	if !r.legacy {
		timing.Factor = cmp.Or(l.Multipliers.Accepted, 2)
		resolution := scaled(r.folder, "limits.time_resolution", cmp.Or(l.Resolution, 1), time.Second)
		timing.Step = max(time.Millisecond, resolution)
	}
	if !(1 <= timing.Factor && timing.Factor <= 1000) {
		r.failf("problem.yaml: the time multiplier %v is not between 1 and 1000", timing.Factor)
	}
	r.TimeLimit, r.Package.Timing = timingCeiling, timing
}

func (r *icpcReader) readStatements() {
	r.attachAll("attachments")
	var statements, editorials []document
	forms := []string{".md", ".html", ".pdf", ".tex", ".txt"}
	language := func(file string) string { return strings.TrimPrefix(path.Ext(stem(file)), ".") }
	for _, file := range slices.Concat(r.list("statement"), r.list("problem_statement"), r.list(".")) {
		name := path.Base(file)
		switch {
		case r.isDir(file) || name == "problem.yaml":
		case strings.HasPrefix(name, "problem.") && slices.Contains(forms, path.Ext(name)):
			statements = append(statements, document{language(file), file})
		case name != file && problem.IsPicture(name):
			r.attach(name, file)
		}
	}
	for _, file := range r.list("solution") {
		if strings.HasPrefix(path.Base(file), "solution.") && path.Ext(file) == ".md" {
			editorials = append(editorials, document{language(file), file})
		}
	}
	// The samples are shown after the statement, wherever it asks for them.
	r.constants = append(r.constants, "{{nextsample}}", "", "{{remainingsamples}}", "")
	r.documents("statement", statements, r.put)
	r.documents("editorial", editorials, r.put)
}
