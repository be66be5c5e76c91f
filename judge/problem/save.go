package problem

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"grader/judge/text"
)

// Save writes the data to a file, and makes its folder. It renames the
// file into place, since it may be the very one that is being read.
func (d Data) Save(file string) error {
	from, err := d.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return text.Unwritable(err)
	}
	// Under a new name, it neither follows a link nor takes another file's place.
	to, err := os.OpenFile(fmt.Sprint(file, ".", rand.Uint32(), ".part"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return text.Unwritable(err)
	}
	_, err = io.Copy(to, from)
	if err = errors.Join(err, to.Close()); err != nil {
		return errors.Join(err, os.Remove(to.Name()))
	}
	return os.Rename(to.Name(), file)
}

// WriteFolder copies files to a folder that is new or empty.
func WriteFolder(dir string, files fs.FS) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return text.Faultf("%s is not empty", dir).WithHint("name a new folder")
	}
	if err := os.CopyFS(dir, files); err != nil {
		return text.Unwritable(err)
	}
	return nil
}

// Save writes the problem to a new folder. A problem.toml that it has already
// is kept, with its comments, unless the settings have been changed.
func (p *Problem) Save(dir string, changed bool) error {
	if _, err := p.Tests(DefaultSeed); err != nil {
		return err
	}
	absolute, _ := filepath.Abs(dir)
	if p.Dir != "" && strings.HasPrefix(absolute, p.Dir+string(filepath.Separator)) {
		return text.Faultf("%s is inside the problem that is being imported", dir).WithHint("name a folder outside it")
	}
	if err := WriteFolder(dir, p.Files); err != nil {
		return err
	}
	if _, err := fs.Stat(p.Files, SettingsFile); err == nil && !changed {
		return nil
	}
	settings, err := p.TOML()
	if err != nil {
		return err
	}
	return Bytes(settings).Save(filepath.Join(dir, SettingsFile))
}
