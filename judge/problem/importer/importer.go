// Package importer opens other systems' problem packages as native problems.
// It runs nothing. Start at [Open].
//
// Each format has a reader that fills a draft: the settings, and for each path
// of a native problem folder the package's file that stands there. The problem
// reads its files through that mapping, so nothing is copied, and importing a
// package is only writing those files out. A reader that meets a feature with
// no native meaning refuses it by name.
package importer

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"grader/judge/cache"
	"grader/judge/problem"
)

// A Package is a problem, with what its format leaves open.
type Package struct {
	*problem.Problem
	Timing *Timing // set if the time limit is yet to be derived; the problem's is only a ceiling

	// The package gives no limit of this kind, so the problem has a usual one.
	AssumedTime, AssumedMemory bool
	Notes                      []string // on what else was assumed
}

// Timing is the rule by which a time limit follows from the jury's solutions.
type Timing struct {
	Solutions   []string // among the problem's files
	Factor      float64
	Step        time.Duration
	Fingerprint string // changes when the problem's files do
}

// Open returns the problem called name: a problem folder, a built-in problem,
// or a package, which is a folder or a zip. One of several problems in a
// package is called PACKAGE:PART. A zip is unpacked into the store, and stays
// there while the problem's files are reachable.
func Open(ctx context.Context, name string, store cache.Cache) (*Package, error) {
	if isNative(name) {
		p, err := problem.Open(name)
		return &Package{Problem: p}, err
	}
	place, part := locate(name)
	top, err := openPlace(ctx, place, store)
	if err != nil {
		return nil, err
	}
	d := newDraft(top, place)
	d.enter(part)
	if d.has(problem.SettingsFile) {
		p, err := problem.Load(d.name, path.Join(d.origin, problem.SettingsFile), d.files)
		if err == nil {
			p.Dir = top.path
		}
		return &Package{Problem: p}, err
	}
	switch {
	case d.err != nil:
	case d.lemonFile() != "":
		d.readLemon(part)
	case d.has("problem.xml"):
		d.readPolygon()
	case d.has("problem.yaml") && d.isDir("testdata") && !d.isDir("data"):
		d.readHydro("testdata")
	case d.has("problem.yaml") && !d.has("config.yaml"), d.isDir("data/secret"):
		d.readICPC()
	case d.has("config.yaml"), d.has("config.yml"), d.has("config.ini"):
		d.readHydro(".")
	case d.isDir("testdata") && d.has("testdata/config.yaml"):
		d.readHydro("testdata")
	default:
		d.readPlain()
	}
	return d.finish()
}

// isMark reports whether a file of this name makes its folder a problem.
func isMark(name string) bool {
	return path.Ext(name) == ".cdf" || slices.Contains([]string{problem.SettingsFile, "problem.xml", "problem.yaml", "config.yaml", "config.yml"}, name)
}

// isNative reports whether name is for [problem.Open]. A folder that merely
// shares a built-in problem's name does not hide it.
func isNative(name string) bool {
	if _, err := os.Stat(filepath.Join(name, problem.SettingsFile)); err == nil || filepath.Base(name) == problem.SettingsFile {
		return true
	}
	place, _ := locate(name)
	if _, err := os.Stat(place); err != nil {
		return true
	}
	entries, _ := os.ReadDir(place)
	builtIn, _ := problem.OpenBuiltIn(name)
	return builtIn != nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return isMark(e.Name()) })
}

// locate splits a problem's name into a folder or a zip, and the part of it that is meant.
func locate(name string) (place, part string) {
	place = name
	if _, err := os.Stat(name); err != nil && strings.Contains(name, ":") {
		i := strings.LastIndex(name, ":")
		place, part = name[:i], name[i+1:]
	}
	if info, err := os.Stat(place); err != nil {
		return name, ""
	} else if !info.IsDir() && isMark(info.Name()) {
		return filepath.Dir(place), part
	}
	if absolute, _ := filepath.Abs(place); part == "" && filepath.Base(filepath.Dir(absolute)) == "data" {
		contest := filepath.Join(place, "../..")
		if found, _ := fs.Glob(os.DirFS(contest), "*.cdf"); len(found) > 0 {
			return contest, filepath.Base(absolute)
		}
	}
	return place, part
}

// enter goes down through wrapping folders, and into the part if it is a folder.
func (d *draft) enter(part string) {
	for range maxDepth {
		entries := d.list(".")
		switch {
		case part != "" && d.lemonFile() == "" && d.isDir(part):
			d.descend(part)
			d.name, part = path.Base(part), ""
		case len(entries) == 1 && d.isDir(entries[0]):
			d.descend(entries[0])
		case part != "" && d.lemonFile() == "":
			d.failf("it holds no problem called %q", part).
				WithHint("it holds %s", strings.Join(entries[:min(20, len(entries))], ", "))
			return
		default:
			return
		}
	}
}

func (d *draft) descend(dir string) {
	inner, err := fs.Sub(d.files, dir)
	if d.check(dir, err) {
		d.files, d.origin = inner, path.Join(d.origin, dir)
	}
}
