package importer

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"grader/judge/cache"
	"grader/judge/problem"
)

// A reader makes a native problem of a package.
type reader struct {
	*folder
	problem.Settings
	Package Package
	name    string
	part    string // which of the package's problems is meant, if it has several
	dir     string
	native  mapping
	stamps  []string // of the files in the mapping

	tests   []*test
	names   map[string]bool      // of the tests, in lower case
	byStamp map[[2]int64][]*test // by the input's size and time, to find the same files again
}

func newReader(top packageFS, origin, part string) *reader {
	name := filepath.Base(top.path)
	if top.entry != nil {
		name = stem(name)
	}
	return &reader{
		folder: &folder{files: top, origin: filepath.ToSlash(origin)}, name: name, part: part, dir: top.path,
		native: mapping{index: fstest.MapFS{}, sources: map[string]string{}},
		names:  map[string]bool{}, byStamp: map[[2]int64][]*test{},
	}
}

// A mapping shows a package's files under the paths of a native problem folder.
type mapping struct {
	index   fstest.MapFS      // every path, with the contents of those that the package does not hold
	sources map[string]string // the package's file for each of the others
	files   fs.FS
}

func (m mapping) Open(name string) (fs.File, error) {
	if source, ok := m.sources[name]; ok {
		return m.files.Open(source)
	}
	return m.index.Open(name)
}

// link puts the package's file at a native path.
func (r *reader) link(native, file string) {
	if info := r.stat(file); info != nil {
		r.native.index[native], r.native.sources[native] = &fstest.MapFile{}, file
		r.stamps = append(r.stamps, fmt.Sprint(native, info.Size(), info.ModTime().UnixNano()))
	}
}

// write puts contents at a native path.
func (r *reader) write(native string, data []byte) {
	r.native.index[native] = &fstest.MapFile{Data: data}
	delete(r.native.sources, native)
	r.stamps = append(r.stamps, native, string(data))
}

// attach offers the package's file to contestants under a name.
func (r *reader) attach(name, file string) { r.link(path.Join(problem.AttachmentsDir, name), file) }

// attachAll offers all that is beneath dir.
func (r *reader) attachAll(dir string) {
	for _, file := range r.walk(dir) {
		r.attach(strings.TrimPrefix(file, dir+"/"), file)
	}
}

// program puts a source file in the native folder programs, and returns its path.
func (r *reader) program(file string) string {
	native := path.Join("programs", path.Base(file))
	if other, taken := r.native.sources[native]; taken && other != file {
		native = path.Join("programs", strings.ReplaceAll(file, "/", "-"))
	}
	r.link(native, file)
	return native
}

// headers lets every program include the headers in dir.
func (r *reader) headers(dir string) {
	for _, file := range r.list(dir) {
		if problem.IsHeader(file) {
			r.link(path.Base(file), file)
		}
	}
}

// solutionPath is where one of the jury's solutions goes. The label may be empty.
func (r *reader) solutionPath(label, name string) string {
	if label != "" {
		label += "__"
	}
	native := path.Join(problem.SolutionsDir, label+name)
	for n := 2; ; n++ {
		if _, err := r.native.index.Stat(native); err != nil {
			return native
		}
		native = path.Join(problem.SolutionsDir, fmt.Sprint(label, stem(name), "-", n, path.Ext(name)))
	}
}

// A document is a statement or an editorial in one language.
type document struct {
	language string // such as "zh"; may be empty
	file     string
}

func (doc document) extension() string { return strings.ToLower(path.Ext(doc.file)) }

func (doc document) canBeShown() bool {
	return slices.Contains([]string{".md", ".html", ".pdf"}, doc.extension())
}

// documents puts those in a form that can be shown, and offers the rest as
// attachments. The default of each form is the English one, or else the first.
func (r *reader) documents(kind string, documents []document, put func(native, file string)) {
	isEnglish := func(doc document) bool { return strings.EqualFold(doc.language, "en") && doc.canBeShown() }
	english := slices.ContainsFunc(documents, isEnglish)
	for _, doc := range documents {
		language, usual := strings.ToLower(doc.language), kind+doc.extension()
		own := path.Base(strings.TrimSuffix(kind+"."+language, ".") + doc.extension())
		if doc.canBeShown() {
			put(own, doc.file)
			if language == "en" || !english && r.native.index[usual] == nil {
				put(usual, doc.file)
			}
		} else if kind == "statement" {
			put(path.Join(problem.AttachmentsDir, own), doc.file)
		}
	}
}

// finish returns the problem, or the first fault that was met.
func (r *reader) finish() (*Package, error) {
	if len(r.tests) == 0 {
		r.failf("it has no tests").WithHint("tests are pairs such as 1.in and 1.out; `grader new DIR` starts a problem")
	}
	if r.err != nil {
		return nil, r.err
	}
	r.settleLimits()
	pkg := r.Package
	if pkg.Timing != nil {
		settings, err := r.TOML()
		if err != nil {
			return nil, err
		}
		pkg.Timing.Fingerprint = cache.Key(append(r.stamps, string(settings))...)
	}
	r.native.files = r.files
	var err error
	if pkg.Problem, err = problem.New(r.name, r.origin, r.Settings, r.native); err != nil {
		return nil, err
	}
	pkg.Dir = r.dir
	return &pkg, nil
}
