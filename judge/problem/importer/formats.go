package importer

import (
	"slices"

	"grader/judge/problem"
)

// A format is one system's way to lay out a package.
type format struct {
	marks   problem.Patterns // the names of files that make their folder a problem
	matches func(*folder) bool
	read    func(*reader)
}

// formats is the table of formats. The first that matches a package reads it.
func formats() []format {
	return []format{
		{problem.Patterns{"*.cdf"}, isLemon, readLemon},
		{problem.Patterns{polygonFile}, isPolygon, readPolygon},
		{problem.Patterns{"problem.yaml"}, isICPC, readICPC},
		{problem.Patterns{"config.yaml", "config.yml"}, isHydro, readHydro}, // and Luogu
		{nil, func(*folder) bool { return true }, readPlain},
	}
}

// isMark reports whether a file of this name makes its folder a problem.
func isMark(name string) bool {
	marked := func(f format) bool { return f.marks != nil && f.marks.Match(name) }
	return name == problem.SettingsFile || slices.ContainsFunc(formats(), marked)
}
