package export

import (
	"fmt"
	"io/fs"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"grader/judge/cache"
	"grader/judge/compare"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/problem/importer"
	"grader/judge/testset"
	"grader/judge/verdict"
)

type icpcSettings struct {
	Version  string            `yaml:"problem_format_version"`
	Type     []string          `yaml:"type,flow"`
	Name     map[string]string `yaml:"name"`
	UUID     string            `yaml:"uuid"`
	Keywords []string          `yaml:"keywords,omitempty,flow"`
	Limits   icpcLimits        `yaml:"limits"`
}

type icpcLimits struct {
	Time   float64 `yaml:"time_limit,omitempty"`
	Memory int64   `yaml:"memory"`
	Output int64   `yaml:"output"`
}

type icpcGroup struct {
	MaxScore    *int     `yaml:"max_score,omitempty"`
	Aggregation string   `yaml:"score_aggregation,omitempty"`
	RequirePass []string `yaml:"require_pass,omitempty,flow"`
	Args        []string `yaml:"output_validator_args,omitempty,flow"`
}

// planICPC plans a package of either version.
func (e *export) planICPC() {
	e.refuseIf(e.InputFile != "" || e.OutputFile != "", "an input or output file")
	e.refuseIf(len(e.Limits) > 0, "limits that differ between tests")
	if e.checker().RoundDown && e.format == ICPC {
		e.notes = append(e.notes, "an ICPC package does not round part of a test's score down")
	}
	id := cache.Key(e.Name, e.Title)
	s := icpcSettings{
		Version: "2025-09", Type: []string{"pass-fail"}, Name: map[string]string{},
		UUID:   id[:8] + "-" + id[8:12] + "-8" + id[13:16] + "-8" + id[17:20] + "-" + id[20:],
		Limits: icpcLimits{time.Duration(e.TimeLimit).Seconds(), mebibytes(e.MemoryLimit), mebibytes(e.OutputLimit)},
	}
	if e.scored() {
		s.Type[0] = "scoring"
	}
	if e.Interactor != nil {
		s.Type = append(s.Type, "interactive")
	}
	if !e.PyPy {
		s.Keywords = []string{importer.CPythonKeyword}
	}
	for _, lang := range e.planStatements() {
		s.Name[lang] = e.Title
	}
	e.files[".timelimit"] = fmt.Appendln(nil, s.Limits.Time) // DOMjudge's
	args, groups := e.planValidator(), e.planData()
	e.planSolutions()
	if e.format == Legacy {
		e.planLegacySettings(s, args, groups)
		return
	}
	putYAML(e, "problem.yaml", s)
	e.planGroups(args, groups)
}

func (e *export) scored() bool { return len(e.Subtasks) > 1 || e.Subtasks[0].Scoring == problem.Each }

// byVersion chooses between a name in 2025-09 and the one that it replaced.
func (e *export) byVersion(current, legacy string) string {
	if e.format == Legacy {
		return legacy
	}
	return current
}

// planStatements returns their languages.
func (e *export) planStatements() (languages []string) {
	statements := e.byVersion("statement", "problem_statement")
	translations, _ := fs.Glob(e.Files, "statement.*.*")
	for _, file := range append(translations, "statement.en.md") {
		lang := strings.Split(file, ".")[1]
		if slices.Contains(languages, lang) {
			continue
		}
		languages = append(languages, lang)
		if shown := e.StatementFile(lang); shown == "" || path.Ext(shown) == ".md" {
			e.files[statements+"/problem."+lang+".md"] = []byte(e.Statement(lang))
		} else {
			e.copy(statements+"/problem."+lang+path.Ext(shown), shown)
		}
	}
	for _, name := range e.Attachments() {
		dir := "attachments"
		if problem.IsPicture(name) {
			dir = statements
		}
		e.copy(path.Join(dir, name), path.Join(problem.AttachmentsDir, name))
	}
	if editorial := e.Document("editorial", "en"); editorial != "" && e.format == ICPC {
		e.files["solution/solution.en.md"] = []byte(editorial)
	}
	return languages
}

// needsValidator reports whether the default validator will not do. It cannot compare lines.
func (e *export) needsValidator() bool {
	mode := e.Rule().Effective()
	return !e.NeedsAnswers() || mode == compare.Lines || mode == compare.Strict || e.CollapseBlanks
}

// planValidator returns the output validator's arguments.
func (e *export) planValidator() (args []string) {
	if !e.needsValidator() {
		rule := e.Rule()
		if !rule.IgnoreCase {
			args = append(args, "case_sensitive")
		}
		if rule.Effective() == compare.Exact {
			args = append(args, "space_change_sensitive")
		}
		if rule.Absolute > 0 {
			args = append(args, "float_absolute_tolerance", fmt.Sprint(rule.Absolute))
		}
		if rule.Relative > 0 {
			args = append(args, "float_relative_tolerance", fmt.Sprint(rule.Relative))
		}
		return args
	}
	s, checker := e.checkerSource(), e.checker()
	dir := e.byVersion("output_validator/", "output_validators/validator/")
	e.planProgram(dir, s)
	e.refuseIf(checker.Protocol == problem.Lemon, "a Lemon checker")
	e.refuseIf(e.format == Legacy && e.scored() && problem.GivesPoints(s.Text), "a checker that gives part of a score")
	if checker.Protocol == problem.Testlib {
		e.planAdapter(dir, s)
	}
	return checker.Args
}

// planAdapter makes an output validator of the testlib checker or interactor in dir.
func (e *export) planAdapter(dir string, s language.Source) {
	interactive, scored := e.Interactor != nil, e.scored() && !e.NeedsAnswers() && e.format == ICPC
	percentAbove := e.checker().Points.PercentAbove()
	switch extension := path.Ext(s.Name); extension {
	case ".c", ".cc", ".cpp", ".cxx":
		extension = strings.NewReplacer(".cc", ".cpp", ".cxx", ".cpp").Replace(extension)
		e.files[dir+"adapter"+extension] = shipped("adapter.c",
			"#include <stdbool.h>\nstatic const bool interactive = %v, scored = %v;\n"+
				"static const double percent_above = %v;\n\n", interactive, scored, percentAbove)
	case ".py":
		e.files[dir+"referee.py"], e.files[dir+"__init__.py"] = s.Text, []byte{}
		if name := path.Base(s.Name); name != "referee.py" {
			delete(e.files, dir+name)
		}
		python := map[bool]string{false: "False", true: "True"}
		e.files[dir+e.byVersion("__main__.py", "main.py")] = shipped("adapter.py",
			"INTERACTIVE, SCORED, PERCENT_ABOVE = %s, %s, %v\n\n", python[interactive], python[scored], percentAbove)
	default:
		e.refuseIf(true, "a testlib checker or interactor that is not in C, C++ or Python")
	}
}

// planProgram puts a program's files in dir, which ends in a slash.
func (e *export) planProgram(dir string, s language.Source) {
	e.files[dir+path.Base(s.Name)] = s.Text
	for name, data := range s.Beside {
		e.files[dir+name] = data
	}
}

// planData returns the groups, if the problem is scored. Each has a copy of its
// tests, since not every system follows links.
func (e *export) planData() (groups []group) {
	names := map[*testset.Test]string{}
	unsafe := regexp.MustCompile(`[^a-zA-Z0-9_-]+`)
	onlySamples := !slices.ContainsFunc(e.tests, func(t *testset.Test) bool { return !t.Sample })
	for i, t := range e.tests {
		names[t] = numbered(i+1, len(e.tests)) + "-" + unsafe.ReplaceAllString(t.Name, "-")
		if t.Sample {
			e.copies[t] = []string{"data/sample/" + names[t]}
		}
		if !e.scored() && (!t.Sample || onlySamples) {
			e.copies[t] = append(e.copies[t], "data/secret/"+names[t])
		}
	}
	if e.scored() {
		groups = e.groups(false)
	}
	for _, g := range groups {
		for _, t := range g.tests {
			e.copies[t] = append(e.copies[t], path.Join("data", e.groupName(g.number), names[t]))
		}
	}
	return groups
}

func (e *export) groupName(number int) string {
	return "secret/group" + numbered(number, len(e.Subtasks))
}

func (e *export) planGroups(args []string, groups []group) {
	put := func(name string, settings icpcGroup) {
		settings.Args = args
		if settings.MaxScore != nil || len(args) > 0 {
			putYAML(e, "data/"+name+"/test_group.yaml", settings)
		}
	}
	whole := func(score float64) *int {
		e.refuseIf(score != math.Trunc(score), "a subtask whose score is not a whole number")
		return new(int(score))
	}
	var secret icpcGroup
	for _, g := range groups {
		own := icpcGroup{MaxScore: whole(g.Score), Aggregation: "pass-fail"}
		needed := slices.ContainsFunc(groups, func(other group) bool { return slices.Contains(other.Needs, g.number) })
		if g.Scoring == problem.Each {
			own.Aggregation = "sum"
		} else if !e.NeedsAnswers() && !needed { // require_pass may name only pass-fail groups
			own.Aggregation = "min"
		}
		for _, number := range g.Needs {
			own.RequirePass = append(own.RequirePass, e.groupName(number))
		}
		put(e.groupName(g.number), own)
		secret.MaxScore = whole(e.MaxScore().Float())
	}
	put("sample", icpcGroup{})
	put("secret", secret)
}

// numbered pads a number so that lexical order is numeric order.
func numbered(n, most int) string { return fmt.Sprintf("%0*d", len(fmt.Sprint(most)), n) }

// planSolutions leaves out those that may be either accepted or not, for which there is no folder.
func (e *export) planSolutions() {
	entries, _ := fs.ReadDir(e.Files, problem.SolutionsDir)
	type expectation struct{ Score float64 }
	scores := map[string]expectation{}
	for _, entry := range entries {
		label, ok := problem.ParseLabel(entry.Name())
		either := len(label.Verdicts) > 1 && slices.Contains(label.Verdicts, verdict.AC)
		if !ok || either || slices.Contains(label.Verdicts, verdict.CE) {
			continue
		}
		folders := map[verdict.Verdict]string{
			verdict.AC: "accepted", verdict.WA: "wrong_answer", verdict.TLE: "time_limit_exceeded",
			verdict.RE: "run_time_error", verdict.MLE: "run_time_error", verdict.OLE: "run_time_error",
		}
		folder := folders[label.Verdicts[0]]
		if slices.ContainsFunc(label.Verdicts, func(v verdict.Verdict) bool { return folders[v] != folder }) {
			folder = "rejected"
		}
		someScore := label.Partial || label.Score != nil && *label.Score > 0
		if e.format == Legacy && e.scored() && folder != "accepted" && someScore {
			folder = "partially_accepted"
		}
		_, name, _ := strings.Cut(entry.Name(), "__")
		if e.files[path.Join("submissions", folder, name)] != nil {
			name = entry.Name()
		}
		name = path.Join(folder, name)
		if s := e.source(path.Join(problem.SolutionsDir, entry.Name())); entry.IsDir() || len(s.Beside) > 0 {
			e.planProgram("submissions/"+name+"/", s)
		} else {
			e.files["submissions/"+name] = s.Text
		}
		if label.Score != nil && e.scored() && e.format == ICPC {
			scores[name] = expectation{*label.Score}
		}
	}
	if len(scores) > 0 {
		putYAML(e, "submissions/submissions.yaml", scores)
	}
}
