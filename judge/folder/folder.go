// Package folder grades a folder of contestants' sources, as NOIP and
// LemonLime lay it out. Start at [Open], then [Folder.Grade].
package folder

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"grader/judge/language"
	"grader/judge/text"
	"grader/judge/verdict"
)

// MaxSource is the size past which a file is not taken for a source.
const MaxSource = 8 * text.MiB

// A Folder is the contestants' sources.
type Folder struct {
	Dir         string
	Tasks       []Task
	Contestants []*Contestant
	Skipped     []Skipped // those that are [DataOrProgram] last

	decoded map[string]string // each path from Dir, in UTF-8
}

// A Contestant is one folder of sources.
type Contestant struct {
	Name        string
	Submissions []*Submission // for each problem; nil where nothing was handed in
	Rank        int
	Score       verdict.Score
}

// A Submission is a source and, once graded, its result.
type Submission struct {
	File string // from the top of the folder, for showing
	verdict.Result

	path     string
	language *language.Language
}

// Skipped is a file that is not judged.
type Skipped struct{ File, Reason string }

// DataOrProgram is the reason for what contestants leave behind when they try their programs.
const DataOrProgram = "it is test data or a compiled program"

// scan finds PERSON/TASK.EXT and PERSON/TASK/TASK.EXT, in any letter case, in
// dir or in a dir/source beside dir/data. A TASK is a problem's name or alias.
func scan(dir string, tasks []Task) (*Folder, error) {
	if isDir(dir, "source") && isDir(dir, "data") {
		dir = filepath.Join(dir, "source")
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, text.Faultf("%v", err).WithHint("name the folder that holds a folder for each contestant")
	}
	f := &Folder{Dir: dir, Tasks: tasks}
	f.decodeNames()
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case text.IsLitter(entry.Name()):
		case entry.Type()&fs.ModeSymlink != 0:
			f.skip(path, "it is a link")
		case !entry.IsDir():
			f.skip(path, "it is not a contestant's folder")
		default:
			f.Contestants = append(f.Contestants, &Contestant{Name: f.shown(path), Submissions: f.collect(path)})
		}
	}
	// A room's worth of these would bury the few that may have cost somebody points.
	last := map[string]int{DataOrProgram: 1}
	slices.SortStableFunc(f.Skipped, func(a, b Skipped) int { return last[a.Reason] - last[b.Reason] })
	if f.count() == 0 {
		task := tasks[0].Problem.Name
		fault := text.Faultf("%s holds no source for these problems", dir).
			WithHint("the layout is PERSON/%s.cpp or PERSON/%[1]s/%[1]s.cpp", task)
		if len(f.Skipped) > 0 {
			fault.Message += fmt.Sprintf("; for example %s: %s", f.Skipped[0].File, f.Skipped[0].Reason)
		}
		return nil, fault
	}
	return f, nil
}

func isDir(dir, name string) bool {
	info, err := os.Stat(filepath.Join(dir, name))
	return err == nil && info.IsDir()
}

// decodeNames reads every name in the folder at once, since the encoding of one may show only from the others.
func (f *Folder) decodeNames() {
	var paths []string
	filepath.WalkDir(f.Dir+string(filepath.Separator), func(path string, _ fs.DirEntry, _ error) error {
		paths = append(paths, f.relative(path)) // collect reports what cannot be read
		return nil
	})
	f.decoded = map[string]string{}
	for i, name := range text.DecodeNames(paths) {
		f.decoded[paths[i]] = name
	}
}

func (f *Folder) relative(path string) string {
	file, _ := filepath.Rel(f.Dir, path)
	return filepath.ToSlash(file)
}

func (f *Folder) shown(path string) string {
	file := f.relative(path)
	return cmp.Or(f.decoded[file], file)
}

func (f *Folder) skip(path, reason string) {
	f.Skipped = append(f.Skipped, Skipped{f.shown(path), reason})
}

// collect returns a contestant's submission for each task. It prefers a source in
// its task's folder, and then the first by name, which is NOIP's order of .c, .cpp and .pas.
func (f *Folder) collect(dir string) []*Submission {
	candidates := make([][]string, len(f.Tasks))
	filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			f.skip(path, "it cannot be read")
		case text.IsLitter(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case !text.IsLitter(entry.Name()) && !entry.IsDir():
			if task, reason := f.classify(path, entry); reason != "" {
				f.skip(path, reason)
			} else {
				candidates[task] = append(candidates[task], path)
			}
		}
		return nil
	})
	submissions := make([]*Submission, len(f.Tasks))
	depth := func(path string) int { return strings.Count(path, string(filepath.Separator)) }
	for task, paths := range candidates {
		slices.SortStableFunc(paths, func(a, b string) int {
			return cmp.Or(depth(b)-depth(a), strings.Compare(strings.ToLower(a), strings.ToLower(b)))
		})
		for i, path := range paths {
			if i == 0 {
				l, _ := f.languageOf(path)
				submissions[task] = &Submission{File: f.shown(path), path: path, language: l}
			} else {
				f.skip(path, submissions[task].File+" is judged instead")
			}
		}
	}
	return submissions
}

// classify returns the problem that a file solves, or why it solves none.
func (f *Folder) classify(path string, entry fs.DirEntry) (task int, reason string) {
	parts := strings.Split(f.shown(path), "/")[1:]
	name := parts[len(parts)-1]
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	task = f.task(stem)
	l, unknown := f.languageOf(path)
	info, err := entry.Info()
	leftovers := []string{".in", ".out", ".ans", ".exe", ".o", ".class"}
	switch {
	case err != nil || !info.Mode().IsRegular():
		return 0, "it is a link or a special file"
	case unknown != nil && slices.Contains(leftovers, strings.ToLower(filepath.Ext(name))):
		return 0, DataOrProgram
	case unknown != nil:
		return 0, "its extension is not a language's"
	case task < 0:
		for _, t := range f.Tasks {
			if _, near := text.Nearest(stem, []string{t.Problem.Name}); near && len(stem) > 3 {
				return 0, "its name is nearly, but not, " + t.Problem.Name
			}
		}
		return 0, "its name is not a problem's"
	case len(parts) > 2 || len(parts) == 2 && f.task(parts[0]) != task:
		return 0, "it is in the wrong folder"
	}
	return task, f.Tasks[task].objection(parts[:len(parts)-1], l, text.Size(info.Size()))
}

// languageOf goes by the extension alone, so that an executable cannot pass for a source.
func (f *Folder) languageOf(path string) (*language.Language, error) {
	return f.Tasks[0].Languages.Of(language.Source{Name: path})
}
