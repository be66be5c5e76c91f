package problem

import (
	"errors"
	"io/fs"
	"path"
	"slices"
)

// JudgingPrograms lists the programs that judging a submission may run.
func (p *Problem) JudgingPrograms() (files []string) {
	for _, program := range p.Programs(p.Generators) {
		files = append(files, cleanPath(program.File))
	}
	for _, v := range p.Validators {
		files = append(files, cleanPath(v.Program))
	}
	for _, line := range p.Script {
		files = append(files, cleanPath(line.Program))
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
		roots = append(roots, program)
		for _, dir := range []string{".", path.Dir(program)} {
			entries, _ := fs.ReadDir(p.Files, dir)
			for _, entry := range entries {
				if IsHeader(entry.Name()) {
					roots = append(roots, path.Join(dir, entry.Name()))
				}
			}
		}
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
