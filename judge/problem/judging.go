package problem

import (
	"errors"
	"io/fs"
	"slices"
)

// JudgingPrograms lists the programs that judging a submission may run.
func (p *Problem) JudgingPrograms() (files []string) {
	for _, program := range p.allPrograms() {
		files = append(files, cleanPath(program.File))
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// JudgingFiles lists, in order, the files that judging reads besides the
// settings. Whatever else the folder holds is left out.
func (p *Problem) JudgingFiles() (files []string, err error) {
	roots := []string{"samples", "tests"}
	if p.Include != "" {
		roots = append(roots, cleanPath(p.Include))
	}
	for _, program := range p.JudgingPrograms() {
		roots = append(append(roots, program), p.headers(program)...)
	}
	for _, root := range roots {
		err := fs.WalkDir(p.Files, root, func(file string, _ fs.DirEntry, err error) error {
			if info, absent := fs.Stat(p.Files, file); absent == nil && info.Mode().IsRegular() {
				files = append(files, file)
			}
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}
