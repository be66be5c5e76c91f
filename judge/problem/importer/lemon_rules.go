package importer

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"grader/judge/language"
	"grader/judge/text"
)

// Rules are how LemonLime finds and builds a task's sources. The contest's file
// has only the names of compilers and their configurations; what those mean is
// what LemonLime's wizard sets up.
type Rules struct {
	SubFolderCheck        *bool             // sources are TASK/TASK.EXT, or else TASK.EXT; nil allows both
	CompilerConfiguration map[string]string // such as "g++": "C++14 O2"
}

// LemonMaxSource is the size past which LemonLime ignores a source.
const LemonMaxSource = 50 * text.KiB

// Rules returns the rules of a task as [Contest.Problems] names it, or nil if it is none of the contest's.
func (c *Contest) Rules(problem string) *Rules {
	name, own := strings.CutPrefix(problem, c.dir+":")
	if i := findTask(c.tasks, name); own && i >= 0 {
		return &c.tasks[i].Rules
	}
	return nil
}

// A lemonCompiler is one of the wizard's.
type lemonCompiler struct {
	name       string
	otherNames string // a pattern for what people call a compiler of the same language
	standard   string // the compiler's own default
	timeFactor float64
	memory     language.Exam
}

// lemonCompilers has them by the extension of a language's source.
func lemonCompilers() map[string]lemonCompiler {
	native := language.Exam{Static: true, Reserved: true}
	return map[string]lemonCompiler{
		".c":    {"gcc", `^(gcc|clang|c)($|[^a-z+#])`, "gnu17", 1, native},
		".cpp":  {"g++", `\+\+|cpp`, "gnu++17", 1, native},
		".pas":  {"fpc", `fpc|pascal`, "", 1, native},
		".java": {"jdk", `jdk|java($|[^s])`, "", 5, language.Exam{LeastMemory: text.GiB}},
		".py":   {"python", `^py`, "", 10, language.Exam{MemoryFactor: 5}},
	}
}

const (
	lemonDefault  = "default"
	lemonDisabled = "disable"
)

// configuration prefers the wizard's own compiler, and any that is enabled to one that is not.
func (r *Rules) configuration(c lemonCompiler) string {
	chosen := lemonDefault
	for _, name := range append([]string{c.name}, slices.Sorted(maps.Keys(r.CompilerConfiguration))...) {
		configuration, listed := r.CompilerConfiguration[name]
		if listed && regexp.MustCompile("(?i)"+c.otherNames).MatchString(name) {
			if chosen = configuration; chosen != lemonDisabled {
				break
			}
		}
	}
	return chosen
}

// Language returns l as the task has it, or nil if the task disables it. The
// user's own flags and time factor still hold. The note, if any, is for the user.
func (r *Rules) Language(l language.Language) (_ *language.Language, note string) {
	c, known := lemonCompilers()[path.Ext(l.Source)]
	if !known {
		return &l, ""
	}
	configuration := r.configuration(c)
	if configuration == lemonDisabled {
		return nil, ""
	}
	l.Exam = c.memory
	if l.TimeFactor == 1 {
		l.TimeFactor = c.timeFactor
	}
	if !c.memory.Static { // the others have no flags
		return &l, ""
	}
	flags, rest := c.flags(configuration)
	l.Flags = flags + " " + l.Flags
	if rest != "" {
		note = fmt.Sprintf("%s's configuration %q is not one of LemonLime's own, so it is taken as %s",
			c.name, configuration, flags)
	}
	return &l, note
}

// flags reads a configuration's name, and returns also what it could not read.
// Only the digits that it finds reach the compiler, since the file may be anybody's.
func (c lemonCompiler) flags(configuration string) (flags, rest string) {
	rest = strings.ToLower(configuration)
	take := func(pattern string) []string {
		re := regexp.MustCompile(pattern)
		match := re.FindStringSubmatch(rest)
		rest = re.ReplaceAllString(rest, "")
		return match
	}
	standard, level := c.standard, "0"
	years := map[string]string{"gcc": `(89|90|99|11|17)`, "g++": `\+\+ ?(98|03|11|14|17|20|23)`}[c.name]
	if match := take(`(?:std=)?\b(c|gnu)` + years); years != "" && match != nil {
		// Older compilers know the newer standards only by their draft names.
		year := strings.NewReplacer("20", "2a", "23", "2b").Replace(match[2])
		standard = match[1] + strings.TrimSuffix(strings.TrimPrefix(c.standard, "gnu"), "17") + year
	}
	if match := take(`o([0-3])\b`); match != nil {
		level = match[1]
	}
	// The checks of "UB Catching" print warnings, and change no verdict.
	take(lemonDefault + `|ub catching|-lm\b|-static\b|-wall\b`)
	if rest = strings.Trim(rest, " -_,()"); rest != "" && level == "0" && !strings.Contains(configuration, "O0") {
		level = "2" // exams optimise, and a guess must not cost anybody points
	}
	if standard == "" {
		return "-O" + strings.Replace(level, "0", "-", 1), rest // as Free Pascal spells it
	}
	return "-O" + level + " -std=" + standard, rest
}
