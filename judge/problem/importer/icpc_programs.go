package importer

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"grader/judge/problem"
)

// putProgram puts a program, which is a file or a folder, at a native path.
func (r *icpcReader) putProgram(native, program string) string {
	for _, file := range r.walk(program) {
		r.put(native+strings.TrimPrefix(file, program), file)
	}
	return native
}

func (r *icpcReader) hasScripts(program string) bool {
	return r.isDir(program) && (r.has(program+"/build") || r.has(program+"/run"))
}

func isCompiled(file string) bool {
	return slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ".c++"}, path.Ext(file))
}

func (r *icpcReader) readOutputValidator() {
	programs := r.list("output_validators")
	if inside := r.list("output_validator"); len(inside) == 1 {
		programs = inside
	} else if len(inside) > 1 {
		programs = []string{"output_validator"}
	}
	special := r.domjudge("special_compare") != "" || r.domjudge("special_run") != ""
	wanted := r.is("custom") || r.is("interactive") || special
	switch {
	case !wanted && len(programs) == 0:
		r.refuseCheckers(slices.DeleteFunc(r.list("."), r.isDir), "make an output validator of it")
		return
	case !wanted && r.legacy:
		if !r.has("problem.yaml") {
			r.failf("nothing says whether %s is to be used", programs[0]).
				WithHint("add problem.yaml, with validation: custom")
		}
		return
	case len(programs) == 0:
		r.failf("it needs an output validator, and has none").
			WithHint("add it, in output_validator or output_validators")
		return
	case r.domjudge("special_run") != "" && !r.is("interactive"):
		r.refuse("domjudge-problem.ini", "special_run")
	case len(programs) > 1 && !slices.ContainsFunc(programs, r.isDir) &&
		slices.ContainsFunc(programs, problem.IsHeader):
		programs = []string{path.Dir(programs[0])}
	case len(programs) > 1:
		r.refuse("output_validators", "more than one output validator")
	}
	if r.hasScripts(programs[0]) {
		r.refuse(programs[0], "build and run scripts")
	}
	native := r.putProgram("programs/"+path.Base(programs[0]), programs[0])
	checker := &problem.Checker{Program: native, Protocol: problem.ICPC}
	if r.is("interactive") {
		r.Interactor = checker
	} else {
		r.Checker = checker
	}
}

// readValidators reads the input validators, less those that are grammars or need scripts: no verdict depends on them.
func (r *icpcReader) readValidators() {
	for _, program := range slices.Concat(r.list("input_validators"), r.list("input_format_validators")) {
		if problem.IsHeader(program) {
			r.put("validators/"+path.Base(program), program)
		}
		if r.hasScripts(program) || !slices.ContainsFunc(r.walk(program), func(file string) bool {
			return isCompiled(file) || path.Ext(file) == ".py" || path.Ext(file) == ".java"
		}) {
			continue
		}
		native := r.putProgram("validators/"+path.Base(program), program)
		var calls []problem.Validation
		tests := map[string][]*test{}
		for _, leaf := range r.leaves {
			args := slices.Concat(r.argsFor(program, leaf.InputFlags), r.argsFor(program, leaf.InputArgs))
			key := fmt.Sprintf("%q", args)
			if tests[key] == nil {
				calls = append(calls, problem.Validation{Program: native, Args: args})
			}
			tests[key] = append(tests[key], leaf.test)
		}
		if len(calls) == 1 && len(calls[0].Args) == 0 && r.Validator == "" {
			r.Validator = native
			continue
		}
		for _, call := range calls {
			call.Tests = r.patterns(tests[fmt.Sprintf("%q", call.Args)])
			r.Validators = append(r.Validators, call)
		}
	}
}

// argsFor reads arguments that are given for every validator, or by its name.
func (r *icpcReader) argsFor(program string, written yaml.Node) (args words) {
	var byName map[string]words
	if written.IsZero() || written.Decode(&args) == nil {
		return args
	} else if written.Decode(&byName) != nil {
		r.failf("the input validators' arguments on line %d of a group's settings are not a list or a map",
			written.Line)
	}
	name := stem(path.Base(program))
	if only := byName["name"]; len(only) == 1 && stem(only[0]) == name {
		return byName["flags"]
	}
	if args, ok := byName[path.Base(program)]; ok {
		return args
	}
	return byName[name]
}

func (r *icpcReader) readIncluded() {
	for _, dir := range r.list("include") {
		language := path.Base(dir)
		r.Include = "include"
		for _, file := range r.list(dir) {
			if r.isDir(file) {
				r.refuse(file, "a folder among the included files")
			} else if problem.DefinesMain(r.read(file)) {
				r.refuse(file, "a driver that the submission is linked with")
			}
			r.put(path.Join("include", strings.Replace(language, "python3", "python", 1), path.Base(file)), file)
		}
	}
}

// expectation is an entry of submissions.yaml.
type expectation struct {
	Permitted, Required words
	Score               words
	Language            string
	UseForTimeLimit     string `yaml:"use_for_time_limit"`
}

// readSolutions reads the jury's solutions, and returns those from which a time limit follows.
func (r *icpcReader) readSolutions() (timely []string) {
	var listed yaml.Node
	decodeYAML(r.folder, "submissions/submissions.yaml", &listed)
	for _, dir := range r.list("submissions") {
		for _, program := range r.list(dir) {
			folder, name := path.Base(dir), path.Base(program)
			if name[0] == '-' || path.Ext(name) == "" && !r.isDir(program) {
				continue
			}
			e := r.expect(listed, folder, name)
			verdicts := e.Required
			if len(verdicts) == 0 {
				verdicts = e.Permitted
			}
			// ICPC has no verdicts of its own for too much memory or output.
			label := strings.Replace(strings.Join(verdicts, "-"), "RTE", "RE-MLE-OLE", 1)
			if label == "" {
				name = folder + "-" + name
			} else if len(e.Score) == 1 {
				label += fmt.Sprint("-", r.number("submissions.yaml: score", e.Score[0]))
			}
			if path.Ext(name) == ".py" && !r.isDir(program) && (isPython2(r.read(program)) || e.Language == "python2") {
				name += "2"
			}
			native := r.putProgram(r.solutionPath(strings.ReplaceAll(label, "/", ""), name), program)
			right := slices.Equal(verdicts, words{"AC"})
			mayTimeOut := slices.Contains(e.Permitted, "TLE")
			failsInTime := (folder == "wrong_answer" || folder == "run_time_error") && !mayTimeOut
			inTime := right || !r.legacy && failsInTime
			if inTime && e.UseForTimeLimit != "false" || e.UseForTimeLimit == "lower" {
				timely = append(timely, native)
			}
			// With a reference, an input description is all that stress needs.
			if right && isCompiled(name) && r.Interactor == nil && r.Include == "" {
				r.Reference = cmp.Or(r.Reference, native)
			}
		}
	}
	return timely
}

func isPython2(code []byte) bool {
	first, _, _ := bytes.Cut(code, []byte("\n"))
	return bytes.HasPrefix(first, []byte("#!")) && bytes.Contains(first, []byte("python2"))
}

// expect is what a solution's folder means, as changed by the entries of submissions.yaml that match it.
func (r *icpcReader) expect(listed yaml.Node, folder, name string) expectation {
	e := expectation{Required: map[string]words{
		"accepted": {"AC"}, "wrong_answer": {"WA"}, "time_limit_exceeded": {"TLE"}, "run_time_error": {"RTE"},
		"partially_accepted": {"PARTIAL"}, "rejected": {"FAIL"}, "brute_force": {"TLE", "RTE"},
	}[folder]}
	if len(listed.Content) == 0 {
		return e
	}
	for entry := range slices.Chunk(listed.Content[0].Content, 2) {
		pattern := problem.Patterns{entry[0].Value}
		if len(entry) == 2 && (pattern.Match(folder) || pattern.Match(folder+"/"+name)) {
			if err := entry[1].Decode(&e); err != nil {
				r.malformed("submissions/submissions.yaml", err.Error())
			}
		}
	}
	return e
}
