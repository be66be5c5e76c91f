// Package formats holds input descriptions for the tests of the packages around
// it: those of published problems, and small ones for each construct.
package formats

import (
	"embed"
	"slices"
	"testing"

	"github.com/BurntSushi/toml"

	"grader/judge/input"
	"grader/judge/input/generate"
	"grader/problems"
)

//go:embed *.toml
var files embed.FS

// A Format is one description.
type Format struct {
	Name        string
	Format      string
	Constraints []string
	Recipes     []generate.Recipe
	Unreachable []string // the stated bounds that no input reaches
}

// Load returns the formats of the named files: survey or constructs.
func Load(t testing.TB, names ...string) []Format {
	t.Helper()
	var all []Format
	for _, name := range names {
		var file struct{ Input []Format }
		if meta, err := toml.DecodeFS(files, name+".toml", &file); err != nil || len(meta.Undecoded()) > 0 {
			t.Fatal(name, err, meta.Undecoded())
		}
		all = append(all, file.Input...)
	}
	return all
}

// All returns every format, those of the built-in problems too.
func All(t testing.TB) []Format {
	all := Load(t, "survey", "constructs")
	folders, _ := problems.Files.ReadDir(".")
	for _, folder := range folders {
		all = append(all, Named(t, folder.Name()))
	}
	return all
}

// Named returns a built-in problem's format.
func Named(t testing.TB, name string) Format {
	t.Helper()
	file := struct{ Input Format }{Format{Name: name}}
	if _, err := toml.DecodeFS(problems.Files, name+"/problem.toml", &file); err != nil {
		t.Fatal(err)
	}
	return file.Input
}

// Generator returns the format's generator, under any further constraints.
func (f Format) Generator(t testing.TB, where ...string) *generate.Generator {
	t.Helper()
	d, err := input.Parse(f.Format, slices.Concat(f.Constraints, where))
	if err != nil {
		t.Fatal(f.Name, err)
	}
	g, err := generate.New(d, f.Recipes)
	if err != nil {
		t.Fatal(f.Name, err)
	}
	return g
}
