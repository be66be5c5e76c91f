package problem

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"grader/judge/language"
	"grader/judge/text"
)

// A Program is one of the problem's own.
type Program struct {
	Role Role
	File string
}

// A Role is what one of a problem's own programs is for.
type Role string

// The roles.
const (
	Solving     Role = "reference"
	Generating  Role = "generator"
	Validating  Role = "validator"
	Checking    Role = "checker"
	Interacting Role = "interactor"
)

// Programs lists the given generators and the programs that judging needs.
func (p *Problem) Programs(generators []Generator) (programs []Program) {
	if p.Reference != "" && p.Solver == nil {
		programs = append(programs, Program{Solving, p.Reference})
	}
	if p.Validator != "" {
		programs = append(programs, Program{Validating, p.Validator})
	}
	if p.Checker != nil {
		programs = append(programs, Program{Checking, p.Checker.Program})
	}
	if p.Interactor != nil {
		programs = append(programs, Program{Interacting, p.Interactor.Program})
	}
	for _, g := range generators {
		programs = append(programs, Program{Generating, g.Program})
	}
	return programs
}

// allPrograms lists every program that the settings name.
func (p *Problem) allPrograms() []Program {
	programs := p.Programs(p.Generators)
	for _, v := range p.Validators {
		programs = append(programs, Program{Validating, v.Program})
	}
	for _, line := range p.Script {
		programs = append(programs, Program{Generating, line.Program})
	}
	return programs
}

// SolutionsDir holds the jury's solutions. The underscore hides it from the go tool.
const SolutionsDir = "_solutions"

// Source reads one of the problem's programs. A file comes with the headers
// that lie beside it or at the top of the problem's folder, and a folder with
// all that is in it.
func (p *Problem) Source(file string) (language.Source, error) {
	file = cleanPath(file)
	s := language.Source{Name: file}
	info, err := fs.Stat(p.Files, file)
	if err != nil {
		return s, text.Faultf("%s: %v", p.Name, err)
	}
	main, paths := path.Base(file), map[string]string{}
	if info.IsDir() {
		err = fs.WalkDir(p.Files, file, func(found string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				paths[strings.TrimPrefix(found, file+"/")] = found
			}
			return err
		})
	} else {
		for _, found := range append(p.headers(file), file) {
			paths[path.Base(found)] = found
		}
	}
	if err == nil {
		s.Beside, err = p.readAll(paths)
	}
	if err != nil {
		return s, text.Faultf("%s: %v", p.Name, err)
	}
	if info.IsDir() {
		if main = entryPoint(s.Beside); main == "" {
			return s, text.Faultf("%s: cannot tell where the program %s starts", p.Name, file).
				WithHint("call its main file main, as in main.py")
		}
		s.Name = path.Join(file, main)
	}
	s.Text = s.Beside[main]
	delete(s.Beside, main)
	return s, nil
}

// headers lists those at the top of the problem's folder, then those beside a program.
func (p *Problem) headers(program string) (files []string) {
	for _, dir := range []string{".", path.Dir(program)} {
		entries, _ := fs.ReadDir(p.Files, dir)
		for _, entry := range entries {
			if IsHeader(entry.Name()) {
				files = append(files, path.Join(dir, entry.Name()))
			}
		}
	}
	return files
}

// IsHeader reports whether a file is a C or C++ header.
func IsHeader(file string) bool { return slices.Contains([]string{".h", ".hpp"}, path.Ext(file)) }

// DefinesMain reports whether source code looks like the start of a program.
func DefinesMain(code []byte) bool {
	const signs = `\b(int|signed|void|int32_t|fn|func|fun)\s+main\s*\(|__name__\s*==\s*.__main__`
	return regexp.MustCompile(signs).Match(code)
}

// GivesPoints reports whether a checker's or interactor's code looks able to give part of a test's score.
func GivesPoints(code []byte) bool {
	signs := `["']points\b|partially correct|score(_multiplier)?\.txt`
	if bytes.Contains(code, []byte("testlib.h")) {
		signs = `\b_points\b` // its own messages may speak of any points
	}
	return regexp.MustCompile(`\b(quitp|_pc)\s*\(|` + signs).Match(code)
}

func namedMain(file string) bool {
	return strings.EqualFold(strings.Trim(strings.TrimSuffix(file, path.Ext(file)), "_"), "main")
}

// entryPoint picks a folder's main file: by its name, as the only source, or by its code.
func entryPoint(files map[string][]byte) string {
	sources := slices.DeleteFunc(slices.Collect(maps.Keys(files)), func(name string) bool {
		notCode := slices.Contains([]string{"", ".md", ".txt"}, path.Ext(name))
		return notCode || IsHeader(name) || strings.Contains(name, "/")
	})
	if len(sources) == 1 {
		return sources[0]
	}
	for _, fits := range []func(string) bool{namedMain, func(name string) bool { return DefinesMain(files[name]) }} {
		found := slices.DeleteFunc(slices.Clone(sources), func(name string) bool { return !fits(name) })
		if len(found) == 1 {
			return found[0]
		}
	}
	return ""
}

// readAll reads the files at paths, and keeps their keys.
func (p *Problem) readAll(paths map[string]string) (map[string][]byte, error) {
	files, room := map[string][]byte{}, int64(language.MaxProgram)
	for name, file := range paths {
		info, err := fs.Stat(p.Files, file)
		if err != nil {
			return nil, err
		} else if room -= info.Size(); room < 0 {
			return nil, fmt.Errorf("%s makes a program larger than %v", file, language.MaxProgram)
		}
		if files[name], err = fs.ReadFile(p.Files, file); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Included returns the files that a solution in a language is given. They must not be changed.
func (p *Problem) Included(l *language.Language) map[string][]byte {
	for _, folder := range []string{l.ID, l.Like} {
		if files, ok := p.included[folder]; ok {
			return files
		}
	}
	return p.included["default"]
}

func (p *Problem) readIncluded() error {
	if p.Include == "" {
		return nil
	}
	top := cleanPath(p.Include)
	folders, err := fs.ReadDir(p.Files, top)
	if err != nil {
		return p.Faultf("include: %v", err)
	}
	p.included = map[string]map[string][]byte{}
	for _, folder := range folders {
		entries, err := fs.ReadDir(p.Files, path.Join(top, folder.Name()))
		paths := map[string]string{}
		for _, entry := range entries {
			file := path.Join(top, folder.Name(), entry.Name())
			paths[entry.Name()] = file
			if namedMain(entry.Name()) {
				return p.Faultf("include: %s would take the solution's place", file).WithHint("give it another name")
			}
		}
		if err == nil {
			p.included[folder.Name()], err = p.readAll(paths)
		}
		if err != nil {
			return p.Faultf("include: %v", err).
				WithHint("it holds a folder of files for each language's id, or one called default")
		}
	}
	return nil
}
