package importer

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"grader/judge/text"
)

// A folder is a package being read. It keeps its first fault, and after one
// gives empty results, so that a reader need not check each step.
type folder struct {
	files  fs.FS
	origin string // names it in messages
	err    error
	seen   int // names listed
}

func (f *folder) failf(format string, args ...any) *text.Fault {
	fault := text.Faultf("%s: %s", f.origin, fmt.Sprintf(format, args...))
	if f.err == nil {
		f.err = fault
	}
	return fault
}

// refuse names a feature that has no native meaning.
func (f *folder) refuse(file, feature string, args ...any) {
	f.failf("%s: not supported: %s", file, fmt.Sprintf(feature, args...)).
		WithHint("docs/packages.md lists what each format may use")
}

// malformed names a file of settings that cannot be understood.
func (f *folder) malformed(file, why string) { f.failf("%s: %s", file, why).WithHint("mend this file") }

// check reports whether the file was read without error.
func (f *folder) check(file string, err error) bool {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if errors.Is(err, fs.ErrInvalid) {
		f.failf("the path %s leaves the package", file).WithHint("a package may name only its own files")
	} else if err != nil {
		f.failf("%s: %v", file, err).WithHint("it must be a file in the package, or a link that stays inside it")
	}
	return err == nil
}

func (f *folder) has(file string) bool {
	_, err := fs.Stat(f.files, file)
	return !errors.Is(err, fs.ErrNotExist) && f.err == nil
}

func (f *folder) isDir(file string) bool {
	info, err := fs.Stat(f.files, file)
	return err == nil && info.IsDir()
}

// stat returns nil unless there is an ordinary file.
func (f *folder) stat(file string) fs.FileInfo {
	info, err := fs.Stat(f.files, file)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("not an ordinary file")
	}
	if !f.check(file, err) {
		return nil
	}
	return info
}

// list gives the paths of what is in a folder, if there is one, in lexical order.
func (f *folder) list(dir string) (paths []string) {
	if f.err != nil || !f.has(dir) {
		return nil
	}
	if info, err := fs.Stat(f.files, dir); !f.check(dir, err) || !info.IsDir() {
		return nil
	}
	entries, err := fs.ReadDir(f.files, dir)
	f.check(dir, err)
	// Links can make a small package endless.
	f.seen += len(entries)
	if f.seen > 4*maxFiles || len(entries) > maxFiles || strings.Count(dir, "/") > maxDepth {
		f.failf("it holds more than %d files, or folders more than %d deep", maxFiles, maxDepth).
			WithHint("is it one problem's folder, with no loop of links?")
		return nil
	}
	for _, entry := range entries {
		if !text.IsLitter(entry.Name()) && !strings.EqualFold(entry.Name(), "__pycache__") {
			paths = append(paths, path.Join(dir, entry.Name()))
		}
	}
	return paths
}

// walk gives the paths of the files beneath dir, or dir itself if it is a file.
func (f *folder) walk(dir string) (paths []string) {
	if !f.isDir(dir) && f.has(dir) {
		return []string{dir}
	}
	for _, child := range f.list(dir) {
		// A link that is broken matters only if it is used. One that leaves or loops may be a folder of tests.
		if info, err := fs.Stat(f.files, child); err == nil && info.IsDir() {
			paths = append(paths, f.walk(child)...)
		} else if errors.Is(err, fs.ErrNotExist) || f.check(child, err) {
			paths = append(paths, child)
		}
	}
	return paths
}

// maxText is the size of the largest settings or source that a reader looks into.
const maxText = 64 * text.MiB

// read returns a text file, however it was saved.
func (f *folder) read(file string) []byte { return f.readUpTo(file, maxText) }

func (f *folder) readUpTo(file string, limit text.Size) []byte {
	if info := f.stat(file); info == nil {
		return nil
	} else if info.Size() > int64(limit) {
		f.failf("%s is larger than %v", file, limit)
		return nil
	}
	data, err := fs.ReadFile(f.files, file)
	f.check(file, err)
	return text.Clean(data)
}

// checkSyntax fails with a library's error, if it could not decode the file.
func (f *folder) checkSyntax(file string, err error) {
	if err != nil {
		f.malformed(file, strings.Join(strings.Fields(err.Error()), " "))
	}
}

// decodeYAML leaves into as it is where there is no such file.
func decodeYAML[T any](f *folder, file string, into *T) {
	if f.has(file) {
		f.checkSyntax(file, unmarshalYAML(f.readUpTo(file, text.MaxSettings), into))
	}
}

// unmarshalYAML takes a number in quotes for that number. Where text is wanted, it is still the text as written.
func unmarshalYAML[T any](data []byte, into *T) error {
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil || document.IsZero() {
		return err
	}
	var unquote func(n *yaml.Node)
	unquote = func(n *yaml.Node) {
		if _, err := strconv.ParseFloat(n.Value, 64); err == nil && n.Kind == yaml.ScalarNode {
			n.Tag, n.Style = "", 0
		}
		for _, child := range n.Content {
			unquote(child)
		}
	}
	unquote(&document)
	return document.Decode(into)
}

// words are written in YAML as a list, or as one string with spaces.
type words []string

func (w *words) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*w = strings.Fields(node.Value)
		return nil
	}
	*w = nil
	return node.Decode((*[]string)(w))
}

// within is the path of a file that a package's settings name relative to dir.
func within(dir, file string) string {
	if file = strings.ReplaceAll(file, `\`, "/"); path.IsAbs(file) {
		return file
	}
	return path.Join(dir, file)
}

func stem(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }
