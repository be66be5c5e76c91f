package importer

import (
	"cmp"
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

// A hydro is a draft of Hydro's data.
type hydro struct {
	*draft
	data, file string // the folder of tests, and the settings in it
	config     HydroConfig
}

// readHydro reads the data in dir. Luogu's settings may have the same name, but are keyed by file.
func (d *draft) readHydro(dir string) {
	r := &hydro{draft: d, data: dir, file: path.Join(dir, "config.yaml")}
	if !d.has(r.file) {
		r.file = path.Join(dir, "config.yml")
	}
	if ini := path.Join(dir, "config.ini"); !d.has(r.file) && d.has(ini) {
		d.refuse(ini, "settings in the old form of Vijos")
	}
	r.readStatements()
	var keys otherKeys
	decodeYAML(&d.folder, r.file, &keys)
	for key := range keys {
		if strings.Contains(key, ".") {
			d.readLuogu(dir, r.file)
			return
		}
	}
	if !d.has(r.file) {
		d.refuseSettings(d.besideTests(dir))
	}
	decodeYAML(&d.folder, r.file, &r.config)
	given := r.limits(r.config.HydroLimits)
	d.TimeLimit, d.MemoryLimit = given.time, given.memory
	if name := r.config.Filename; name != "" {
		d.InputFile, d.OutputFile = name+".in", name+".out"
	}
	r.readPrograms()
	if referee := cmp.Or(d.Checker, d.Interactor); d.givesPoints(referee) && referee.Protocol != problem.ICPC {
		referee.Points, referee.RoundDown = problem.Mixed, true
	}
	d.refuseKeys(r.file, r.config.Other, "detail", "langs", "key", "subType", "target", "num_processes", "name", "title")
	if r.config.MultiPass > 1 {
		d.refuse(r.file, "multi_pass")
	}
	r.readSubtasks()
}

func (r *hydro) limits(written HydroLimits) (l limits) {
	withUnit := func(value, unit string) []byte {
		if _, err := strconv.ParseFloat(value, 64); err == nil {
			value += unit
		}
		return []byte(value)
	}
	var errTime, errMemory error
	if written.Time != "" {
		errTime = l.time.UnmarshalText(withUnit(written.Time, "ms"))
	}
	if written.Memory != "" {
		errMemory = l.memory.UnmarshalText(withUnit(written.Memory, "m"))
	}
	if err := cmp.Or(errTime, errMemory); err != nil {
		r.failf("%s: %v", r.file, err).WithHint("mend this file")
	}
	return l
}

func (r *hydro) readPrograms() {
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
	protocol := map[string]problem.Protocol{"testlib": problem.Testlib, "lemon": problem.Lemon, "kattis": problem.ICPC}[c.CheckerType]
	switch checker := within(r.data, string(c.Checker)); {
	case c.CheckerType == "" && c.Checker != "":
		r.failf("%s has a checker but no checker_type", r.file).WithHint("add checker_type: testlib, or default")
	case c.CheckerType == "":
		r.refuseReferees(r.besideTests(r.data), "give checker_type and checker in "+r.file)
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
func (r *hydro) listed() []HydroSubtask {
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
		into.Cases = append(into.Cases, HydroCase{Input: strings.TrimPrefix(t.input, r.data+"/"), Output: strings.TrimPrefix(t.answer, r.data+"/")})
	}
	return found
}

func (r *hydro) readSubtasks() {
	subtasks, referee := r.listed(), cmp.Or(r.Checker, r.Interactor)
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
			r.refuseKeys(r.file, c.Other, "id")
			t := test{input: within(r.data, c.Input), answer: within(r.data, c.Output), limits: r.limits(c.HydroLimits).or(r.limits(s.HydroLimits))}
			// Whole points depend on the test's score, which each subtask sets anew.
			t.distinct = referee != nil && (referee.RoundDown || referee.Protocol == problem.Lemon)
			if t.name = stem(path.Base(t.input)); (c.Output == "" || c.Output == "/dev/null") && referee != nil {
				t.answer = ""
			} else if c.Output == "" {
				r.failf("%s has no answer", t.input).WithHint("give its output in %s", r.file)
			}
			tests, given = append(tests, r.add(t)), append(given, c.Score)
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
		if scores[i] = rest / float64(n); rest == float64(int(rest)) && int(rest) >= n {
			scores[i] = float64((int(rest) + k) / n)
		}
	}
	return scores
}

func (r *hydro) readStatements() {
	var about struct{ Title string }
	decodeYAML(&r.folder, "problem.yaml", &about)
	r.Title = about.Title
	var statements []document
	for _, file := range r.list(".") {
		if rest, ok := strings.CutPrefix(stem(file), "problem"); ok && path.Ext(file) == ".md" {
			statements = append(statements, document{strings.TrimLeft(rest, "_."), file})
		}
	}
	r.linkAll(problem.AttachmentsDir, "additional_file")
	r.documents("statement", statements, func(native, file string) {
		// This is how Hydro's statements refer to their attachments.
		r.write(native, []byte(strings.ReplaceAll(string(r.read(file)), "](file://", "](")))
	})
}
