package export

import (
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"grader/judge/compare"
	"grader/judge/problem"
	"grader/judge/problem/importer"
	"grader/judge/text"
)

// planFlatChecker plans the checker or the interactor for Hydro and Luogu, which
// take it in one flat folder with the tests, and by default compare lines. It
// returns the program's file, if one is needed, and its headers.
func (e *export) planFlatChecker(role string) (file string, headers []string) {
	if e.NeedsAnswers() && e.Rule().Effective() == compare.Lines && !e.IgnoreCase && !e.CollapseBlanks {
		return "", nil
	}
	e.refuseIf(len(e.checker().Args) > 0, "arguments for its "+role)
	s := e.checkerSource()
	s.Name, headers = role+strings.Replace(path.Ext(s.Name), ".cc", ".cpp", 1), slices.Sorted(maps.Keys(s.Beside))
	for _, name := range headers {
		e.refuseIf(!problem.IsHeader(name), "a "+role+" of several source files")
	}
	e.planProgram("", s)
	return s.Name, headers
}

const otherScale = "points from a checker that are not fractions"

func hydroLimits(t text.Duration, m text.Size) importer.HydroLimits {
	milliseconds := time.Duration(t).Milliseconds()
	return importer.HydroLimits{Time: fmt.Sprint(milliseconds, "ms"), Memory: fmt.Sprint(mebibytes(m), "m")}
}

func (e *export) planHydro() {
	checker, name := e.checker(), strings.TrimSuffix(e.InputFile, ".in")
	e.refuseIf(checker.Points == problem.Percent, otherScale)
	named := e.InputFile == name+".in" && e.OutputFile == name+".out"
	e.refuseIf(e.InputFile+e.OutputFile != "" && !named, "files other than NAME.in and NAME.out")
	c := importer.HydroConfig{Type: "default", HydroLimits: hydroLimits(e.TimeLimit, e.MemoryLimit), Filename: name}
	var file string
	if e.Interactor != nil {
		e.refuseIf(checker.Protocol != problem.Testlib, "an interactor that does not follow testlib")
		file, c.ExtraFiles = e.planFlatChecker("interactor")
		c.Type, c.Interactor = "interactive", importer.HydroProgram(file)
	} else if file, c.ExtraFiles = e.planFlatChecker("checker"); file != "" {
		c.CheckerType = strings.Replace(string(checker.Protocol), "icpc", "kattis", 1)
		c.Checker = importer.HydroProgram(file)
	}
	for i, t := range e.tests {
		e.copies[t] = []string{fmt.Sprint(i + 1)}
	}
	for _, g := range e.groups(true) {
		s := importer.HydroSubtask{ID: &g.number, Score: &g.Score, Type: "min", If: g.Needs}
		share := hydroShare(g)
		for _, t := range g.tests {
			own := importer.HydroCase{Input: e.copies[t][0] + ".in", Output: e.copies[t][0] + ".out"}
			if limits := hydroLimits(e.LimitsOf(t.Name)); limits != c.HydroLimits {
				own.HydroLimits = limits
			}
			if g.Scoring == problem.Each {
				s.Type, own.Score = "sum", &share
			}
			s.Cases = append(s.Cases, own)
		}
		c.Subtasks = append(c.Subtasks, s)
	}
	putYAML(e, "config.yaml", c)
}

// hydroShare is a test's equal share of its subtask. Hydro adds the shares as
// float64 and rounds down, so they must not come to a hair less than the whole.
func hydroShare(g group) float64 {
	for share := g.Score / float64(len(g.tests)); ; share = math.Nextafter(share, math.Inf(1)) {
		var sum float64
		for range g.tests {
			sum += share
		}
		if sum >= g.Score {
			return share
		}
	}
}

// planLuogu repeats a test for each of its subtasks, since there it can be in only one.
func (e *export) planLuogu() {
	checker := e.checker()
	e.refuseIf(checker.Points == problem.Percent || checker.Points == problem.Mixed, otherScale)
	e.refuseIf(e.InputFile+e.OutputFile != "", "an input or output file")
	e.refuseIf(e.Interactor != nil, "an interactor")
	if file, _ := e.planFlatChecker("checker"); file != "" {
		e.refuseIf(file != "checker.cpp" || checker.Protocol != problem.Testlib,
			"a checker that is not a testlib one in C++")
		e.notes = append(e.notes, "on Luogu, give the problem the tag Special Judge")
	}
	config := map[string]importer.LuoguCase{}
	var bundled []string
	for _, g := range e.groups(true) {
		e.refuseIf(len(g.Needs) > 0, "a subtask that needs another")
		e.refuseIf(g.Score != math.Trunc(g.Score), "a subtask whose score is not a whole number")
		for k, t := range g.tests {
			name, score := fmt.Sprint(len(config)+1), g.Score
			if g.Scoring == problem.Each {
				score = math.Floor((g.Score + float64(k)) / float64(len(g.tests))) // whole points that add up
			}
			limit, memory := e.LimitsOf(t.Name)
			config[name+".in"] = importer.LuoguCase{
				Milliseconds: time.Duration(limit).Milliseconds(), KiB: int64(memory / text.KiB),
				Score: &score, Subtask: g.number,
			}
			e.copies[t] = append(e.copies[t], name)
		}
		if g.Scoring != problem.Each && g.Score > 0 && len(g.tests) > 1 {
			bundled = append(bundled, fmt.Sprint(g.number))
		}
	}
	putYAML(e, "config.yml", config)
	if len(bundled) > 0 {
		const note = "on Luogu, set these subtasks to score their minimum, which the data cannot say: "
		e.notes = append(e.notes, note+strings.Join(bundled, ", "))
	}
}
