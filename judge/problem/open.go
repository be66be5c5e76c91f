package problem

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"grader/judge/text"
	"grader/problems"
)

// SettingsFile is the name that makes a folder a problem.
const SettingsFile = "problem.toml"

// Open returns the problem in the folder called name or, if that is not one,
// the built-in problem with that name or alias.
func Open(name string) (*Problem, error) {
	if filepath.Base(name) == SettingsFile {
		return OpenDir(filepath.Dir(name))
	}
	if _, err := os.Stat(filepath.Join(name, SettingsFile)); err == nil {
		return OpenDir(name)
	}
	if p, err := OpenBuiltIn(name); p != nil || err != nil {
		return p, err
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return nil, text.Faultf("%s has no %s", name, SettingsFile).WithHint("`grader new DIR` starts a problem")
	}
	fault := text.Faultf("no problem is called %q", name).
		WithHint("give a problem's folder, or a name from `grader list`")
	var names []string
	for _, entry := range Catalogue() {
		names = append(append(names, entry.Name), entry.Aliases...)
	}
	if nearest, near := text.Nearest(name, names); near {
		fault.WithHint("did you mean %s? `grader list` shows them all", nearest)
	}
	return nil, fault
}

// OpenDir reads a problem folder. No link in it is followed out of it.
func OpenDir(dir string) (*Problem, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, text.Faultf("%v", err)
	}
	p, err := Load(filepath.Base(absolute), filepath.Join(dir, SettingsFile), root.FS())
	if err != nil {
		return nil, err
	}
	p.Dir, p.Editable = absolute, true
	return p, nil
}

// OpenBuiltIn returns nil if no built-in problem has that name or alias, in any letter case.
func OpenBuiltIn(name string) (*Problem, error) {
	folder := strings.ToLower(name)
	if _, err := fs.Stat(problems.Files, folder+"/"+SettingsFile); err != nil {
		catalogue := Catalogue()
		i := slices.IndexFunc(catalogue, func(e Entry) bool {
			return slices.ContainsFunc(e.Aliases, func(alias string) bool { return strings.EqualFold(alias, name) })
		})
		if i < 0 {
			return nil, nil
		}
		folder = catalogue[i].Name
	}
	files, err := fs.Sub(problems.Files, folder)
	if err != nil {
		return nil, err
	}
	return Load(folder, folder+"/"+SettingsFile, files)
}

// Load reads the problem among files. Messages call its settings origin.
func Load(name, origin string, files fs.FS) (*Problem, error) {
	s, err := readSettings(origin, files, SettingsFile)
	if err != nil {
		return nil, err
	}
	return New(name, origin, s, files)
}

func readSettings(origin string, files fs.FS, file string) (s Settings, err error) {
	var data []byte
	f, err := files.Open(file)
	if err == nil {
		defer f.Close()
		data, err = text.ReadAll(f, origin, text.MaxSettings)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return s, text.Faultf("%s: %v", origin, failure.Err)
	} else if err == nil {
		err = text.DecodeTOML(origin, data, &s)
	}
	return s, err
}

// An Entry is a line of the catalogue.
type Entry struct {
	Name    string   `json:"name"`
	Aliases []string `json:"aliases"`
	Title   string   `json:"title"`
}

// Catalogue lists the built-in problems by name.
func Catalogue() (entries []Entry) {
	folders, _ := problems.Files.ReadDir(".")
	for _, folder := range folders {
		file := folder.Name() + "/" + SettingsFile
		s, err := readSettings(file, problems.Files, file)
		if err != nil {
			panic(err) // it is part of the binary, and tested
		}
		entries = append(entries, Entry{folder.Name(), s.Aliases, s.Title})
	}
	return entries
}
