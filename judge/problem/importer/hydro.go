package importer

import (
	"cmp"
	"encoding"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"grader/judge/compare"
	"grader/judge/problem"
)

// HydroConfig is Hydro's config.yaml.
type HydroConfig struct {
	Type        string `yaml:"type,omitempty"`
	HydroLimits `yaml:",inline"`
	Filename    string         `yaml:"filename,omitempty"`
	CheckerType string         `yaml:"checker_type,omitempty"`
	Checker     HydroProgram   `yaml:"checker,omitempty"`
	Interactor  HydroProgram   `yaml:"interactor,omitempty"`
	Validator   HydroProgram   `yaml:"validator,omitempty"`
	ExtraFiles  []string       `yaml:"judge_extra_files,omitempty"`
	Score       float64        `yaml:"score,omitempty"` // of each of the cases
	Cases       []HydroCase    `yaml:"cases,omitempty"`
	Subtasks    []HydroSubtask `yaml:"subtasks,omitempty"`
	MultiPass   int            `yaml:"multi_pass,omitempty"`
	Other       otherKeys      `yaml:",inline"`
}

// HydroLimits are written like "1s" and "256m". A bare number is of milliseconds or MiB.
type HydroLimits struct {
	Time   string `yaml:"time,omitempty"`
	Memory string `yaml:"memory,omitempty"`
}

// A HydroSubtask scores its cases, if the subtasks with the ids in If are passed.
type HydroSubtask struct {
	ID          *int     `yaml:"id,omitempty"`
	Score       *float64 `yaml:"score,omitempty"`
	Type        string   `yaml:"type,omitempty"`
	If          []int    `yaml:"if,omitempty,flow"`
	HydroLimits `yaml:",inline"`
	Cases       []HydroCase `yaml:"cases"`
	Other       otherKeys   `yaml:",inline"`
}

// A HydroCase is a test.
type HydroCase struct {
	Input       string   `yaml:"input"`
	Output      string   `yaml:"output"`
	Score       *float64 `yaml:"score,omitempty"`
	HydroLimits `yaml:",inline"`
	Other       otherKeys `yaml:",inline"`
}

// A HydroProgram is a file's name.
type HydroProgram string

// UnmarshalYAML also reads the form {file, lang}.
func (p *HydroProgram) UnmarshalYAML(node *yaml.Node) error {
	long := struct{ File string }{node.Value}
	if node.Kind != yaml.ScalarNode {
		if err := node.Decode(&long); err != nil {
			return err
		}
	}
	*p = HydroProgram(long.File)
	return nil
}

// A hydroReader reads Hydro's data.
type hydroReader struct {
	*reader
	data, file string // the folder of tests, and the settings in it
	config     HydroConfig
}

// isHydroExport reports whether the tests lie in testdata, beside the problem.yaml that Hydro writes.
func isHydroExport(f *folder) bool {
	return f.has("problem.yaml") && f.isDir("testdata") && !f.isDir("data")
}

// hydroData returns the folder of tests and settings, or "" if there is none.
func hydroData(f *folder) string {
	switch {
	case isHydroExport(f):
		return "testdata"
	case f.has("config.yaml"), f.has("config.yml"), f.has("config.ini"):
		return "."
	case f.isDir("testdata") && f.has("testdata/config.yaml"):
		return "testdata"
	}
	return ""
}

func isHydro(f *folder) bool { return hydroData(f) != "" }

// readHydro also reads Luogu's data, whose settings may have the same name, but are keyed by file.
func readHydro(base *reader) {
	dir := hydroData(base.folder)
	r := &hydroReader{reader: base, data: dir, file: path.Join(dir, "config.yaml")}
	if !r.has(r.file) {
		r.file = path.Join(dir, "config.yml")
	}
	if ini := path.Join(dir, "config.ini"); !r.has(r.file) && r.has(ini) {
		r.refuse(ini, "settings in the old form of Vijos")
	}
	r.readStatements()
	var keys otherKeys
	decodeYAML(r.folder, r.file, &keys)
	for key := range keys {
		if strings.Contains(key, ".") {
			r.readLuogu(dir, r.file)
			return
		}
	}
	if !r.has(r.file) {
		r.refuseSettings(r.besideTests(dir))
	}
	decodeYAML(r.folder, r.file, &r.config)
	given := r.limits(r.config.HydroLimits)
	r.TimeLimit, r.MemoryLimit = given.time, given.memory
	if name := r.config.Filename; name != "" {
		r.InputFile, r.OutputFile = name+".in", name+".out"
	}
	r.readPrograms()
	if checker := r.CheckerOrInteractor(); r.givesPoints(checker) && checker.Protocol != problem.ICPC {
		checker.Points, checker.RoundDown = problem.Mixed, true
	}
	r.refuseKeys(r.file, r.config.Other,
		"detail", "langs", "key", "subType", "target", "num_processes", "name", "title")
	if r.config.MultiPass > 1 {
		r.refuse(r.file, "multi_pass")
	}
	r.readSubtasks()
}

func (r *hydroReader) limits(written HydroLimits) (l limits) {
	read := func(limit encoding.TextUnmarshaler, value, usualUnit string) {
		if value == "" {
			return
		} else if _, err := strconv.ParseFloat(value, 64); err == nil {
			value += usualUnit
		}
		if err := limit.UnmarshalText([]byte(value)); err != nil {
			r.malformed(r.file, err.Error())
		}
	}
	read(&l.time, written.Time, "ms")
	read(&l.memory, written.Memory, "m")
	return l
}

func (r *hydroReader) readPrograms() {
	c := r.config
	r.headers(r.data)
	for _, extra := range c.ExtraFiles {
		if !problem.IsHeader(extra) {
			r.refuse(r.file, "judge_extra_files that are not headers")
		}
	}
	if c.Validator != "" && r.has(within(r.data, string(c.Validator))) {
		r.Validator = r.program(within(r.data, string(c.Validator)))
	}
	switch c.Type {
	case "", "default":
	case "interactive":
		r.Interactor = &problem.Checker{Program: r.program(within(r.data, string(c.Interactor)))}
		return
	default:
		r.refuse(r.file, "%s problems", c.Type)
	}
	protocols := map[string]problem.Protocol{"testlib": problem.Testlib, "lemon": problem.Lemon, "kattis": problem.ICPC}
	protocol := protocols[c.CheckerType]
	switch checker := within(r.data, string(c.Checker)); {
	case c.CheckerType == "" && c.Checker != "":
		r.failf("%s has a checker but no checker_type", r.file).WithHint("add checker_type: testlib, or default")
	case c.CheckerType == "":
		r.refuseCheckers(r.besideTests(r.data), "give checker_type and checker in "+r.file)
	case c.CheckerType == "default":
	case c.CheckerType == "strict":
		r.Compare = compare.Strict
	case protocol == "":
		r.refuse(r.file, "checker_type %s", c.CheckerType)
	case c.Checker == "":
		r.failf("%s has a checker_type but no checker", r.file).WithHint("add checker: FILE")
	case protocol == problem.Testlib && path.Ext(checker) == "" && !r.has(checker):
		r.stockChecker(r.file, string(c.Checker))
	default:
		r.Checker = &problem.Checker{Program: r.program(checker), Protocol: protocol}
	}
}

// listed is the subtasks as the settings give them, or else as the files' names do.
func (r *hydroReader) listed() []HydroSubtask {
	c := r.config
	if len(c.Cases) > 0 {
		one := HydroSubtask{Type: "sum", Cases: c.Cases}
		if c.Score > 0 {
			one.Score = new(c.Score * float64(len(c.Cases)))
		}
		return []HydroSubtask{one}
	} else if slices.ContainsFunc(c.Subtasks, func(s HydroSubtask) bool { return len(s.Cases) > 0 }) {
		return c.Subtasks
	}
	var found []HydroSubtask
	grouped := regexp.MustCompile(`(\d+)[-_]\d+$`)
	for _, t := range r.pairs(r.data) {
		s := HydroSubtask{ID: new(1), Type: "sum"}
		if m := grouped.FindStringSubmatch(t.name); m != nil {
			*s.ID, _ = strconv.Atoi(m[1])
			s.Type = "min"
		}
		same := func(other HydroSubtask) bool { return other.ID != nil && *other.ID == *s.ID }
		if !slices.ContainsFunc(found, same) {
			if i := slices.IndexFunc(c.Subtasks, same); i >= 0 {
				s = c.Subtasks[i]
			}
			found = append(found, s)
		}
		into := &found[slices.IndexFunc(found, same)]
		input, answer := strings.TrimPrefix(t.input, r.data+"/"), strings.TrimPrefix(t.answer, r.data+"/")
		into.Cases = append(into.Cases, HydroCase{Input: input, Output: answer})
	}
	return found
}

func (r *hydroReader) readSubtasks() {
	subtasks := r.listed()
	var given []*float64
	for _, s := range subtasks {
		given = append(given, s.Score)
	}
	scores, parts, byID := fill(given, 100), make([][]*share, len(subtasks)), map[int][]*share{}
	for i, s := range subtasks {
		var tests []*test
		given = nil
		r.refuseKeys(r.file, s.Other, "name", "title")
		for _, c := range s.Cases {
			tests, given = append(tests, r.readCase(c, s)), append(given, c.Score)
		}
		switch s.Type {
		case "", "min":
			for _, score := range given {
				if score != nil && *score > 0 {
					scores[i] = min(scores[i], *score)
				}
			}
			parts[i] = []*share{{score: scores[i], tests: tests}}
		case "sum":
			parts[i] = separately(tests, fill(given, scores[i]))
		default:
			r.refuse(r.file, "subtasks of type %s", s.Type)
		}
		byID[*cmp.Or(s.ID, new(i+1))] = parts[i]
	}
	for i, s := range subtasks {
		for _, id := range s.If {
			if byID[id] == nil {
				r.failf("%s: if: there is no subtask %d", r.file, id).WithHint("give each subtask an id")
			}
			require(parts[i], byID[id])
		}
	}
	r.score(slices.Concat(parts...))
}

func (r *hydroReader) readCase(c HydroCase, s HydroSubtask) *test {
	r.refuseKeys(r.file, c.Other, "id")
	t := pair(within(r.data, c.Input), within(r.data, c.Output))
	t.limits = r.limits(c.HydroLimits).or(r.limits(s.HydroLimits))
	checker := r.CheckerOrInteractor()
	// Whole points depend on the test's score, which each subtask sets anew.
	t.distinct = checker != nil && (checker.RoundDown || checker.Protocol == problem.Lemon)
	if (c.Output == "" || c.Output == "/dev/null") && checker != nil {
		t.answer = ""
	} else if c.Output == "" {
		r.failf("%s has no answer", t.input).WithHint("give its output in %s", r.file)
	}
	return r.add(t)
}

// fill shares what the given scores leave of the full one among the missing
// ones, in whole points where there are enough. The last get the remainder.
func fill(given []*float64, full float64) []float64 {
	scores := make([]float64, len(given))
	var missing []int
	for i, score := range given {
		if score == nil {
			missing = append(missing, i)
		} else {
			scores[i] = *score
		}
	}
	rest, n := max(0, full-total(scores)), len(missing)
	for k, i := range missing {
		scores[i] = rest / float64(n)
		if rest == float64(int(rest)) && int(rest) >= n {
			scores[i] = float64((int(rest) + k) / n)
		}
	}
	return scores
}

func (r *hydroReader) readStatements() {
	var about struct{ Title string }
	decodeYAML(r.folder, "problem.yaml", &about)
	r.Title = about.Title
	var statements []document
	for _, file := range r.list(".") {
		if rest, ok := strings.CutPrefix(stem(file), "problem"); ok && path.Ext(file) == ".md" {
			statements = append(statements, document{strings.TrimLeft(rest, "_."), file})
		}
	}
	r.attachAll("additional_file")
	r.documents("statement", statements, func(native, file string) {
		// This is how Hydro's statements refer to their attachments.
		r.write(native, []byte(strings.ReplaceAll(string(r.read(file)), "](file://", "](")))
	})
}
