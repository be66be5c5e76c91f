package importer

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"grader/judge/problem"
)

// otherKeys are the keys of a YAML mapping that its reader has no field for.
type otherKeys = map[string]yaml.Node

// refuseKeys refuses each key that has a value, unless it is known to decide no verdict.
func (f *folder) refuseKeys(file string, keys otherKeys, harmless ...string) {
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		value := keys[key]
		empty := len(value.Content) == 0 && (value.Value == "" || value.ShortTag() == "!!null")
		if !empty && !slices.Contains(harmless, key) {
			f.refuse(file, "the setting %s", key)
		}
	}
}

// judgingWords are those by which settings of an unknown kind show that they bear on verdicts.
var judgingWords = regexp.MustCompile(`(?i)time|mem[o_]|limit|\b[tm]l\b|score|scoring|points|subtask|group|` +
	`check|spj|judge|interact|grader|compar|validat|toleran|\beps|precision|input|output|` +
	`时间|时限|内存|空间|分值|子任务`)

// refuseSettings refuses the files that look like settings, where none are read.
func (f *folder) refuseSettings(files []string) {
	systems := map[string]string{
		"problem.conf": "UOJ", "data.yml": "SYZOJ", "data.yaml": "SYZOJ", "init.yml": "DMOJ", "task.yaml": "CMS",
		"info.toml": "Library Checker", "subtasks.json": "TPS", "dataconf.xml": "Cena",
	}
	for _, file := range files {
		if system := systems[strings.ToLower(path.Base(file))]; system != "" {
			f.refuse(file, "the packages of %s", system)
		}
	}
	byName := regexp.MustCompile(`(?i)^\.?((time|mem|memory)?[-_]?limits?|subtasks?|scores?|scoring|points|groups|` +
		`mapping|config|settings)(\.txt|\.csv)?$`)
	byExtension := regexp.MustCompile(`(?i)\.(json|ya?ml|toml|xml|ini|conf|config|cfg|properties)$|^info$|^(?-i:GEN)$`)
	for _, file := range files {
		name := path.Base(file)
		structured := byExtension.MatchString(name) && !isToolFile(name)
		if byName.MatchString(name) || structured && f.mentions(file, judgingWords) {
			f.failf("%s: not supported: settings of an unknown system", file).
				WithHint("move it away to judge by the tests alone, or write a problem.toml")
		}
	}
}

// isToolFile reports whether settings of this name belong to this program or to an editor.
func isToolFile(name string) bool { return name == "judge.toml" || name == "compile_commands.json" }

// mentions reports whether a file's text matches. A broken link has none.
func (f *folder) mentions(file string, pattern *regexp.Regexp) bool {
	return f.has(file) && !f.isDir(file) && pattern.Match(f.read(file))
}

// These tell a program that takes part in judging from a solution, a generator or an input validator.
var (
	// A word that may be the name of a problem as well counts only by itself.
	refereeName = regexp.MustCompile(`(?i)(checker|chk|spj|interactor|grader|scorer|special_?judge)s?([^a-z]|$)|` +
		`output[-_]?validator|interactive_lib|(^|[^a-z])(check|judger?)([^a-z]|$)|` +
		`(^|/)(interact|interactive|interaction|manager|stub|implementer|compare|comparator|verifier|correttore)[./]`)
	refereeCode = regexp.MustCompile(`register(TestlibCmd|Interaction|LemonChecker|Checker|Manager|Scorer)\s*\(|` +
		`["']user_out["']|(open|ifstream\s*\w*)\s*\(\s*(sys\.)?argv\[[23]\]`)
	testlibChecker = regexp.MustCompile(`registerTestlibCmd\s*\(\s*\w+\s*,`)
	otherProtocol  = regexp.MustCompile(`register(Interaction|LemonChecker)\s*\(\s*\w+\s*,|["']user_out["']|` +
		`main\s*\(\s*(void)?\s*\)|argv\[[56]\]|(return|exit)\W*4[23]\b`)
)

func isSource(file string) bool {
	others := []string{".py", ".java", ".kt", ".go", ".rs", ".pas", ".js", ".rb", ".pl", ".cs"}
	return isCompiled(strings.ToLower(file)) || slices.Contains(others, strings.ToLower(path.Ext(file)))
}

// referees picks the files that look like a checker, an interactor or a grader.
func (f *folder) referees(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		switch strings.ToLower(path.Ext(file)) {
		case ".sh", ".bat", ".cmd": // check.sh and judge.sh run the tests
			return !refereeName.MatchString(file) || slices.Contains([]string{"check", "judge"}, stem(path.Base(file)))
		case "", ".exe", ".jar", ".class", ".bin", ".so", ".o", ".h", ".hpp":
			return !refereeName.MatchString(file + ".")
		}
		return !isSource(file) || !refereeName.MatchString(file) && !f.mentions(file, refereeCode)
	})
}

// refuseReferees refuses the files that look like referees, where the settings call none.
func (f *folder) refuseReferees(files []string, hint string) {
	if found := f.referees(files); len(found) > 0 {
		f.failf("%s looks like a checker, an interactor or a grader, but nothing says how to call it", found[0]).
			WithHint("%s; if it is none of these, move it away", hint)
	}
}

// adoptChecker takes up a testlib checker that no settings name, as on Luogu, and refuses any other referee.
func (d *draft) adoptChecker(files []string) {
	found := d.referees(files)
	if i := slices.IndexFunc(found, d.isTestlibChecker); i >= 0 {
		source := found[i]
		d.Checker = &problem.Checker{Program: d.program(source)}
		d.headers(".")
		d.headers(path.Dir(source))
		// What was compiled from it lies beside it.
		found = slices.DeleteFunc(found, func(file string) bool {
			return file == source || problem.IsHeader(file) || stem(file) == stem(source) && !isSource(file)
		})
	}
	d.refuseReferees(found, "keep one testlib checker, called checker.cpp, or write a problem.toml")
}

// isTestlibChecker takes checker.cpp for one even without testlib, unless its code shows otherwise.
func (f *folder) isTestlibChecker(file string) bool {
	if !isCompiled(strings.ToLower(file)) {
		return false
	}
	named := strings.EqualFold(path.Base(file), "checker.cpp")
	return f.mentions(file, testlibChecker) || named && !f.mentions(file, otherProtocol)
}

// besideTests gives the files beneath dir that are not named as inputs and answers are.
func (f *folder) besideTests(dir string) []string {
	classify := classifier()
	return slices.DeleteFunc(f.walk(dir), func(file string) bool {
		_, role := classify(file)
		return role != "" || f.has(file+".a")
	})
}
