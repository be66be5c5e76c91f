package importer

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"grader/judge/cache"
	"grader/judge/problem"
	"grader/judge/text"
)

// A draft is a native problem in the making.
type draft struct {
	folder
	problem.Settings
	Package Package
	name    string
	dir     string
	native  mapping
	stamps  []string // of the files in the mapping

	tests  []*test
	names  map[string]bool      // of the tests, in lower case
	bySize map[[2]int64][]*test // to find the same files again
}

func newDraft(top place, origin string) *draft {
	name := filepath.Base(top.path)
	if top.entry != nil {
		name = stem(name)
	}
	return &draft{
		folder: folder{files: top, origin: filepath.ToSlash(origin)}, name: name, dir: top.path,
		native: mapping{index: fstest.MapFS{}, sources: map[string]string{}},
		names:  map[string]bool{}, bySize: map[[2]int64][]*test{},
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
func (d *draft) link(native, file string) {
	if info := d.stat(file); info != nil {
		d.native.index[native], d.native.sources[native] = &fstest.MapFile{}, file
		d.stamps = append(d.stamps, fmt.Sprint(native, info.Size(), info.ModTime().UnixNano()))
	}
}

// write puts contents at a native path.
func (d *draft) write(native string, data []byte) {
	d.native.index[native] = &fstest.MapFile{Data: data}
	delete(d.native.sources, native)
	d.stamps = append(d.stamps, native, string(data))
}

// linkAll puts what is beneath dir beneath a native folder.
func (d *draft) linkAll(native, dir string) {
	for _, file := range d.walk(dir) {
		d.link(path.Join(native, strings.TrimPrefix(file, dir+"/")), file)
	}
}

// program puts a source file in the native folder programs, and returns its path.
func (d *draft) program(file string) string {
	native := path.Join("programs", path.Base(file))
	if other, taken := d.native.sources[native]; taken && other != file {
		native = path.Join("programs", strings.ReplaceAll(file, "/", "-"))
	}
	d.link(native, file)
	return native
}

// headers lets every program include the headers in dir.
func (d *draft) headers(dir string) {
	for _, file := range d.list(dir) {
		if problem.IsHeader(file) {
			d.link(path.Base(file), file)
		}
	}
}

// solutionPath is where one of the jury's solutions goes. The label may be empty.
func (d *draft) solutionPath(label, name string) string {
	if label != "" {
		label += "__"
	}
	native := path.Join(problem.SolutionsDir, label+name)
	for n := 2; ; n++ {
		if _, err := d.native.index.Stat(native); err != nil {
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
func (d *draft) documents(kind string, documents []document, put func(native, file string)) {
	english := slices.ContainsFunc(documents, func(doc document) bool { return strings.EqualFold(doc.language, "en") && doc.canBeShown() })
	for _, doc := range documents {
		language, usual := strings.ToLower(doc.language), kind+doc.extension()
		own := path.Base(strings.TrimSuffix(kind+"."+language, ".") + doc.extension())
		if doc.canBeShown() {
			if put(own, doc.file); language == "en" || !english && d.native.index[usual] == nil {
				put(usual, doc.file)
			}
		} else if kind == "statement" {
			put(path.Join(problem.AttachmentsDir, own), doc.file)
		}
	}
}

// The limits where a package gives none.
const (
	usualTime   = text.Duration(time.Second)
	usualMemory = 256 * text.MiB
)

func (d *draft) finish() (*Package, error) {
	if len(d.tests) == 0 {
		d.failf("it has no tests").WithHint("tests are pairs such as 1.in and 1.out; `grader new DIR` starts a problem")
	}
	if d.err != nil {
		return nil, d.err
	}
	d.settleLimits()
	pkg := d.Package
	if pkg.Timing != nil {
		settings, err := d.TOML()
		if err != nil {
			return nil, err
		}
		pkg.Timing.Fingerprint = cache.Key(append(d.stamps, string(settings))...)
	}
	d.native.files = d.files
	var err error
	if pkg.Problem, err = problem.New(d.name, d.origin, d.Settings, d.native); err != nil {
		return nil, err
	}
	pkg.Dir = d.dir
	return &pkg, nil
}

// settleLimits makes the widest of the tests' limits the problem's, and lists the exceptions.
func (d *draft) settleLimits() {
	base, users := limits{d.TimeLimit, d.MemoryLimit}, map[limits][]*test{}
	d.TimeLimit, d.MemoryLimit = 0, 0
	var anyTime, anyMemory bool
	for _, t := range d.tests {
		given := t.limits.or(base)
		anyTime, anyMemory = anyTime || given.time > 0, anyMemory || given.memory > 0
		t.limits = given.or(limits{usualTime, usualMemory})
		d.TimeLimit, d.MemoryLimit = max(d.TimeLimit, t.limits.time), max(d.MemoryLimit, t.limits.memory)
	}
	d.Package.AssumedTime, d.Package.AssumedMemory = !anyTime, !anyMemory
	widest := limits{d.TimeLimit, d.MemoryLimit}
	for _, t := range d.tests {
		if t.limits != widest {
			users[t.limits] = append(users[t.limits], t)
		}
	}
	for _, own := range slices.SortedFunc(maps.Keys(users), func(a, b limits) int {
		return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.memory, b.memory))
	}) {
		d.Limits = append(d.Limits, problem.Limit{Tests: d.patterns(users[own]), TimeLimit: own.time, MemoryLimit: own.memory})
	}
}

// limits are a test's own. A zero one is not given.
type limits struct {
	time   text.Duration
	memory text.Size
}

func (l limits) or(outer limits) limits {
	return limits{cmp.Or(l.time, outer.time), cmp.Or(l.memory, outer.memory)}
}

// scaled converts a number of units, and refuses what no limit can be. Zero is not given.
func scaled[T ~int64](f *folder, what string, n float64, unit T) T {
	if product := n * float64(unit); 0 <= product && product < 1<<60 {
		return T(product + 0.5)
	}
	f.failf("%s cannot be %v", what, n).WithHint("give a positive number")
	return 0
}

const (
	millisecond = text.Duration(time.Millisecond)
	second      = text.Duration(time.Second)
)
