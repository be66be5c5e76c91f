package importer

import (
	"grader/judge/compare"
	"grader/judge/problem"
)

// stockChecker compares as one of the checkers that come with testlib does.
func (d *draft) stockChecker(file, name string) {
	switch d.Compare = compare.Tokens; name {
	case "wcmp", "ncmp", "icmp", "hcmp":
	case "yesno", "nyesno":
		d.IgnoreCase = true
	case "lcmp":
		d.Compare, d.CollapseBlanks = compare.Lines, true
	case "acmp", "rcmp":
		d.AbsoluteTolerance = 1.5e-6
	case "rncmp":
		d.AbsoluteTolerance = 1.5e-5
	case "rcmp4", "rcmp6", "rcmp9", "dcmp":
		d.Tolerance = map[string]float64{"rcmp4": 1e-4, "rcmp6": 1e-6, "rcmp9": 1e-9, "dcmp": 1e-6}[name]
	default:
		d.refuse(file, "the stock checker %s", name)
	}
}

// givesPoints reports whether a referee, which may be nil, looks able to give part of a test's score.
func (d *draft) givesPoints(referee *problem.Checker) bool {
	return referee != nil && problem.GivesPoints(d.read(d.native.sources[referee.Program]))
}
