package importer

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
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

// besideTests gives the files beneath dir that are not named as inputs and answers are.
func (f *folder) besideTests(dir string) []string {
	classify := classifier()
	return slices.DeleteFunc(f.walk(dir), func(file string) bool {
		_, role := classify(file)
		return role != "" || f.has(file+".a")
	})
}
