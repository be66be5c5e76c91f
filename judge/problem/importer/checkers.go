package importer

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"grader/judge/compare"
	"grader/judge/problem"
)

// stockChecker compares as one of the checkers that come with testlib does.
func (r *reader) stockChecker(file, name string) {
	r.Compare = compare.Tokens
	switch name {
	case "wcmp", "ncmp", "icmp", "hcmp":
	case "yesno", "nyesno":
		r.IgnoreCase = true
	case "lcmp":
		r.Compare, r.CollapseBlanks = compare.Lines, true
	case "acmp", "rcmp":
		r.AbsoluteTolerance = 1.5e-6
	case "rncmp":
		r.AbsoluteTolerance = 1.5e-5
	case "rcmp4", "rcmp6", "rcmp9", "dcmp":
		r.Tolerance = map[string]float64{"rcmp4": 1e-4, "rcmp6": 1e-6, "rcmp9": 1e-9, "dcmp": 1e-6}[name]
	default:
		r.refuse(file, "the stock checker %s", name)
	}
}

// givesPoints reports whether a checker, which may be nil, looks able to give part of a test's score.
func (r *reader) givesPoints(checker *problem.Checker) bool {
	return checker != nil && problem.GivesPoints(r.read(r.native.sources[checker.Program]))
}

// These tell a program that takes part in judging from a solution, a generator or an input validator.
var (
	// A word that may be the name of a problem as well counts only by itself.
	checkerName = regexp.MustCompile(`(?i)(checker|chk|spj|interactor|grader|scorer|special_?judge)s?([^a-z]|$)|` +
		`output[-_]?validator|interactive_lib|(^|[^a-z])(check|judger?)([^a-z]|$)|` +
		`(^|/)(interact|interactive|interaction|manager|stub|implementer|compare|comparator|verifier|correttore)[./]`)
	checkerCode = regexp.MustCompile(`register(TestlibCmd|Interaction|LemonChecker|Checker|Manager|Scorer)\s*\(|` +
		`["']user_out["']|(open|ifstream\s*\w*)\s*\(\s*(sys\.)?argv\[[23]\]`)
	testlibChecker = regexp.MustCompile(`registerTestlibCmd\s*\(\s*\w+\s*,`)
	otherProtocol  = regexp.MustCompile(`register(Interaction|LemonChecker)\s*\(\s*\w+\s*,|["']user_out["']|` +
		`main\s*\(\s*(void)?\s*\)|argv\[[56]\]|(return|exit)\W*4[23]\b`)
)

func isSource(file string) bool {
	others := []string{".py", ".java", ".kt", ".go", ".rs", ".pas", ".js", ".rb", ".pl", ".cs"}
	return isCompiled(strings.ToLower(file)) || slices.Contains(others, strings.ToLower(path.Ext(file)))
}

// checkers picks the files that look like a checker, an interactor or a grader.
func (f *folder) checkers(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		switch strings.ToLower(path.Ext(file)) {
		case ".sh", ".bat", ".cmd": // check.sh and judge.sh run the tests
			return !checkerName.MatchString(file) || slices.Contains([]string{"check", "judge"}, stem(path.Base(file)))
		case "", ".exe", ".jar", ".class", ".bin", ".so", ".o", ".h", ".hpp":
			return !checkerName.MatchString(file + ".")
		}
		return !isSource(file) || !checkerName.MatchString(file) && !f.mentions(file, checkerCode)
	})
}

// refuseCheckers refuses the files that look like checkers, where the settings call none.
func (f *folder) refuseCheckers(files []string, hint string) {
	if found := f.checkers(files); len(found) > 0 {
		f.failf("%s looks like a checker, an interactor or a grader, but nothing says how to call it", found[0]).
			WithHint("%s; if it is none of these, move it away", hint)
	}
}

// adoptChecker takes up a testlib checker that no settings name, as on Luogu, and refuses any other.
func (r *reader) adoptChecker(files []string) {
	found := r.checkers(files)
	if i := slices.IndexFunc(found, r.isTestlibChecker); i >= 0 {
		source := found[i]
		r.Checker = &problem.Checker{Program: r.program(source)}
		r.headers(".")
		r.headers(path.Dir(source))
		// What was compiled from it lies beside it.
		found = slices.DeleteFunc(found, func(file string) bool {
			return file == source || problem.IsHeader(file) || stem(file) == stem(source) && !isSource(file)
		})
	}
	r.refuseCheckers(found, "keep one testlib checker, called checker.cpp, or write a problem.toml")
}

// isTestlibChecker takes checker.cpp for one even without testlib, unless its code shows otherwise.
func (f *folder) isTestlibChecker(file string) bool {
	if !isCompiled(strings.ToLower(file)) {
		return false
	}
	named := strings.EqualFold(path.Base(file), "checker.cpp")
	return f.mentions(file, testlibChecker) || named && !f.mentions(file, otherProtocol)
}
