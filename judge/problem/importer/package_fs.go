package importer

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"

	"grader/judge/cache"
	"grader/judge/text"
)

// A packageFS is a folder, or an unpacked zip, out of which no link is followed.
// It shows every name in UTF-8, since unzip leaves those from Windows in GBK.
type packageFS struct {
	root  *os.Root
	dir   string       // the part of root that it shows
	path  string       // of what the user named
	entry *cache.Entry // held so that the cache keeps an unpacked zip
}

func openPackage(ctx context.Context, name string, store cache.Cache) (p packageFS, err error) {
	if p.path, err = filepath.Abs(name); err != nil {
		return p, err
	}
	dir := name
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		if p.entry, err = unpack(ctx, name, info, store); err != nil {
			return p, err
		}
		dir = p.entry.Dir
	}
	if p.root, err = os.OpenRoot(dir); err != nil {
		return p, text.Faultf("%v", err).WithHint("check the path")
	}
	return p, nil
}

// stored is the path in root of the file that is shown under a name.
func (p packageFS) stored(name string) (string, error) {
	if !fs.ValidPath(name) {
		return "", &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	stored := p.dir
	for part := range strings.SplitSeq(name, "/") {
		if utf8.RuneCountInString(part) < len(part) && !p.exists(path.Join(stored, part)) {
			if gbk, _ := simplifiedchinese.GB18030.NewEncoder().String(part); p.exists(path.Join(stored, gbk)) {
				part = gbk
			}
		}
		stored = path.Join(stored, part)
	}
	return stored, nil
}

func (p packageFS) exists(stored string) bool {
	_, err := p.root.Lstat(stored)
	return err == nil
}

func (p packageFS) Open(name string) (fs.File, error) {
	stored, err := p.stored(name)
	if err != nil {
		return nil, err
	}
	return p.root.Open(stored)
}

// Stat looks at a file without opening it, which for a named pipe would never end.
func (p packageFS) Stat(name string) (fs.FileInfo, error) {
	stored, err := p.stored(name)
	if err != nil {
		return nil, err
	}
	return p.root.Stat(stored)
}

func (p packageFS) Sub(dir string) (fs.FS, error) {
	stored, err := p.stored(dir)
	p.dir = stored
	return p, err
}

func (p packageFS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(struct{ fs.FS }{p}, name) // as Open gives them
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	for i, decoded := range text.DecodeNames(names) {
		entries[i] = renamed{entries[i], decoded}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

type renamed struct {
	fs.DirEntry
	name string
}

func (r renamed) Name() string { return r.name }
