// Package importer opens other systems' problem packages as native problems.
// It runs nothing. Start at [Open].
//
// A format is one entry in the table in formats.go: how it is recognised, and
// the function that reads it. That function fills a [reader] with the settings,
// and for each path of a native problem folder the package's file that stands
// there. The problem reads its files through that mapping, so nothing is copied,
// and importing a package is only writing those files out. A feature with no
// native meaning is refused by name.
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
	location, part := locate(name)
	top, err := openPackage(ctx, location, store)
	if err != nil {
		return nil, err
	}
	r := newReader(top, location, part)
	r.enter(part)
	if r.has(problem.SettingsFile) {
		p, err := problem.Load(r.name, path.Join(r.origin, problem.SettingsFile), r.files)
		if err == nil {
			p.Dir = top.path
		}
		return &Package{Problem: p}, err
	}
	for _, f := range formats() {
		if r.err == nil && f.matches(r.folder) {
			f.read(r)
			break
		}
	}
	return r.finish()
}

// isNative reports whether name is for [problem.Open]. A folder that merely
// shares a built-in problem's name does not hide it.
func isNative(name string) bool {
	_, err := os.Stat(filepath.Join(name, problem.SettingsFile))
	if err == nil || filepath.Base(name) == problem.SettingsFile {
		return true
	}
	location, _ := locate(name)
	if _, err := os.Stat(location); err != nil {
		return true
	}
	entries, _ := os.ReadDir(location)
	builtIn, _ := problem.OpenBuiltIn(name)
	return builtIn != nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return isMark(e.Name()) })
}

// locate splits a problem's name into a folder or a zip, and the part of it that is meant.
func locate(name string) (location, part string) {
	location = name
	if _, err := os.Stat(name); err != nil && strings.Contains(name, ":") {
		i := strings.LastIndex(name, ":")
		location, part = name[:i], name[i+1:]
	}
	if info, err := os.Stat(location); err != nil {
		return name, ""
	} else if !info.IsDir() && isMark(info.Name()) {
		return filepath.Dir(location), part
	}
	if absolute, _ := filepath.Abs(location); part == "" && filepath.Base(filepath.Dir(absolute)) == "data" {
		contest := filepath.Join(location, "../..")
		if found, _ := fs.Glob(os.DirFS(contest), "*.cdf"); len(found) > 0 {
			return contest, filepath.Base(absolute)
		}
	}
	return location, part
}

// enter goes down through wrapping folders, and into the part if it is a folder.
func (r *reader) enter(part string) {
	for range maxDepth {
		entries := r.list(".")
		wanted := part != "" && r.lemonFile() == ""
		switch {
		case wanted && r.isDir(part):
			r.descend(part)
			r.name, part = path.Base(part), ""
		case len(entries) == 1 && r.isDir(entries[0]):
			r.descend(entries[0])
		case wanted:
			r.failf("it holds no problem called %q", part).
				WithHint("it holds %s", strings.Join(entries[:min(20, len(entries))], ", "))
			return
		default:
			return
		}
	}
}

func (r *reader) descend(dir string) {
	inner, err := fs.Sub(r.files, dir)
	if r.check(dir, err) {
		r.files, r.origin = inner, path.Join(r.origin, dir)
	}
}
