package export

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"grader/judge/compare"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/problem/importer"
	"grader/judge/testset"
	"grader/judge/text"
)

// planReferee is for Hydro and Luogu, which take tests and a checker in one flat
// folder, and by default compare lines. It returns the referee's file, if there
// is one, and its headers.
func (e *export) planReferee(name string) (file string, headers []string) {
	var s language.Source
	if referee := cmp.Or(e.Checker, e.Interactor); referee != nil {
		e.refuseIf(len(referee.Args) > 0, "arguments for its "+name)
		s = e.source(referee.Program)
	} else if e.mode() != compare.Lines || e.IgnoreCase || e.CollapseBlanks {
		s = e.comparer()
	} else {
		return "", nil
	}
	s.Name, headers = name+strings.Replace(path.Ext(s.Name), ".cc", ".cpp", 1), slices.Sorted(maps.Keys(s.Beside))
	e.refuseIf(slices.ContainsFunc(headers, func(file string) bool { return !problem.IsHeader(file) }), "a "+name+" of several source files")
	e.planProgram("", s)
	return s.Name, headers
}

func (e *export) protocol() problem.Protocol {
	return cmp.Or(cmp.Or(e.Checker, e.Interactor, &problem.Checker{}).Protocol, problem.Testlib)
}

func never(*testset.Test) bool { return false }

func (e *export) planHydro() {
	written := func(t text.Duration, m text.Size) importer.HydroLimits {
		return importer.HydroLimits{Time: fmt.Sprint(time.Duration(t).Milliseconds(), "ms"), Memory: fmt.Sprint(mebibytes(m), "m")}
	}
	c := importer.HydroConfig{Type: "default", HydroLimits: written(e.TimeLimit, e.MemoryLimit), Filename: strings.TrimSuffix(e.InputFile, ".in")}
	e.refuseIf(e.InputFile+e.OutputFile != "" && (e.InputFile != c.Filename+".in" || e.OutputFile != c.Filename+".out"), "files other than NAME.in and NAME.out")
	var file string
	if e.Interactor != nil {
		e.refuseIf(e.protocol() != problem.Testlib, "an interactor that does not follow testlib")
		file, c.ExtraFiles = e.planReferee("interactor")
		c.Type, c.Interactor = "interactive", importer.HydroProgram(file)
	} else if file, c.ExtraFiles = e.planReferee("checker"); file != "" {
		c.CheckerType, c.Checker = strings.Replace(string(e.protocol()), "icpc", "kattis", 1), importer.HydroProgram(file)
	}
	for i, t := range e.tests {
		e.copies[t] = []string{fmt.Sprint(i + 1)}
	}
	for _, g := range e.groups(never) {
		s := importer.HydroSubtask{ID: &g.number, Score: &g.Score, Type: "min", If: g.Needs}
		share := hydroShare(g)
		for _, t := range g.tests {
			own := importer.HydroCase{Input: e.copies[t][0] + ".in", Output: e.copies[t][0] + ".out"}
			if limits := written(e.LimitsOf(t.Name)); limits != c.HydroLimits {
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
	e.refuseIf(e.InputFile+e.OutputFile != "", "an input or output file")
	e.refuseIf(e.Interactor != nil, "an interactor")
	if file, _ := e.planReferee("checker"); file != "" {
		e.refuseIf(file != "checker.cpp" || e.protocol() != problem.Testlib, "a checker that is not a testlib one in C++")
		e.notes = append(e.notes, "on Luogu, give the problem the tag Special Judge")
	}
	config := map[string]importer.LuoguCase{}
	var bundled []string
	for _, g := range e.groups(never) {
		e.refuseIf(len(g.Needs) > 0, "a subtask that needs another")
		e.refuseIf(g.Score != math.Trunc(g.Score), "a subtask whose score is not a whole number")
		for k, t := range g.tests {
			name, score := fmt.Sprint(len(config)+1), g.Score
			if g.Scoring == problem.Each {
				score = math.Floor((g.Score + float64(k)) / float64(len(g.tests))) // whole points that add up
			}
			limit, memory := e.LimitsOf(t.Name)
			config[name+".in"] = importer.LuoguCase{Milliseconds: time.Duration(limit).Milliseconds(), KiB: int64(memory / text.KiB), Score: &score, Subtask: g.number}
			e.copies[t] = append(e.copies[t], name)
		}
		if g.Scoring != problem.Each && g.Score > 0 && len(g.tests) > 1 {
			bundled = append(bundled, fmt.Sprint(g.number))
		}
	}
	if putYAML(e, "config.yml", config); len(bundled) > 0 {
		e.notes = append(e.notes, "on Luogu, set these subtasks to score their minimum, which the data cannot say: "+strings.Join(bundled, ", "))
	}
}
