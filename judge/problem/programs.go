package problem

import (
	"io/fs"
	"path"
	"slices"

	"grader/judge/language"
	"grader/judge/text"
)

// A Program is one of the problem's own.
type Program struct{ Role, File string }

// Programs lists the given generators and the programs that judging needs.
func (p *Problem) Programs(generators []Generator) (programs []Program) {
	if p.Reference != "" && p.Solver == nil {
		programs = append(programs, Program{"reference", p.Reference})
	}
	if p.Validator != "" {
		programs = append(programs, Program{"validator", p.Validator})
	}
	if p.Checker != nil {
		programs = append(programs, Program{"checker", p.Checker.Program})
	}
	if p.Interactor != nil {
		programs = append(programs, Program{"interactor", p.Interactor.Program})
	}
	for _, g := range generators {
		programs = append(programs, Program{"generator", g.Program})
	}
	return programs
}

// Source reads one of the problem's programs, with the headers that lie beside
// it or at the top of the problem's folder.
func (p *Problem) Source(file string) (language.Source, error) {
	file = cleanPath(file)
	s := language.Source{Name: file, Beside: map[string][]byte{}}
	var err error
	if s.Text, err = fs.ReadFile(p.Files, file); err != nil {
		return s, text.Faultf("%s: %v", p.Name, err)
	}
	for _, dir := range []string{".", path.Dir(file)} {
		entries, _ := fs.ReadDir(p.Files, dir)
		for _, entry := range entries {
			if slices.Contains([]string{".h", ".hpp"}, path.Ext(entry.Name())) {
				if s.Beside[entry.Name()], err = fs.ReadFile(p.Files, path.Join(dir, entry.Name())); err != nil {
					return s, text.Faultf("%s: %v", p.Name, err)
				}
			}
		}
	}
	return s, nil
}
