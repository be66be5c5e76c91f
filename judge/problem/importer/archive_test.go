package importer_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"grader/judge/problem/importer"
)

// zipOf takes files as [folder] does, and lets edit change the first one's header.
func zipOf(t *testing.T, edit func(*zip.FileHeader), files ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for i, file := range files {
		name, contents, _ := strings.Cut(file, "=")
		name, target, link := strings.Cut(name, "->")
		header := &zip.FileHeader{Name: name, NonUTF8: true} // as most programs leave it
		if link {
			header.SetMode(fs.ModeSymlink)
		}
		create := w.CreateHeader
		if i == 0 && edit != nil {
			header.CompressedSize64, create = uint64(len(contents)), w.CreateRaw
			edit(header)
		}
		must(must(create(header)).Write([]byte(contents + target)))
	}
	w.Close()
	name := filepath.Join(t.TempDir(), "maze.zip")
	if err := os.WriteFile(name, b.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestZipIsUnpackedOnce(t *testing.T) {
	const gbk = "\xca\xfd\xbe\xdd"
	name := zipOf(t, nil, `w\`, `w\`+gbk+`1.in=a`, `w\`+gbk+`1.out=b`, "w/x.in=c", "w/x.ans->x.in", "__MACOSX/w/._x.in")
	cache := store(t)
	pkg := must(importer.Open(t.Context(), name, cache))
	got := strings.Join(listing(pkg.Problem), "; ")
	if got != "x c c; 数据1 a b" || pkg.Name != "maze" || pkg.Dir != name {
		t.Errorf("%s in %s has the tests %s", pkg.Name, pkg.Dir, got)
	}
	unpacked := must(filepath.Glob(filepath.Join(cache.Dir, "*/data/w/x.in")))
	if len(unpacked) != 1 {
		t.Fatalf("the cache holds %v", unpacked)
	}
	first := must(os.Stat(unpacked[0]))
	must(importer.Open(t.Context(), name, cache))
	if again := must(os.Stat(unpacked[0])); !os.SameFile(first, again) || !first.ModTime().Equal(again.ModTime()) {
		t.Error("it was unpacked again")
	}
}

func TestZipNamesInGBKThatAreAlsoUTF8(t *testing.T) {
	const gbk = "\xd6\xa3\xce\xb0"
	name := zipOf(t, nil, gbk+"1.in=a", gbk+"1.out=b", "数据2.in=c", "数据2.out=d")
	pkg := must(importer.Open(t.Context(), name, store(t)))
	if got := strings.Join(listing(pkg.Problem), "; "); got != "数据2 c d; 郑伟1 a b" {
		t.Errorf("got %s", got)
	}
}

func TestFolderUnzippedWithGBKNames(t *testing.T) {
	const data, name = "\xca\xfd\xbe\xdd", "\xd6\xa3\xce\xb0"
	if err := os.Mkdir(filepath.Join(t.TempDir(), data), 0o777); err != nil {
		t.Skip("this file system takes only UTF-8 names")
	}
	pkg := must(importer.Open(t.Context(), folder(t, data+"/"+name+"1.*=a", data+"/题2.*=b"), store(t)))
	if got := strings.Join(listing(pkg.Problem), "; "); got != "郑伟1 a a; 题2 b b" {
		t.Errorf("got %s", got)
	}
}

func TestZipOfANativeProblem(t *testing.T) {
	name := zipOf(t, nil, "m/problem.toml=time_limit = '3s'\nmemory_limit = '9MiB'",
		"m/tests/1.in=a", "m/tests/1.ans=b")
	pkg := must(importer.Open(t.Context(), name, store(t)))
	if pkg.TimeLimit.String() != "3s" || listing(pkg.Problem)[0] != "1 a b" || pkg.Editable {
		t.Errorf("got %+v", pkg.Problem)
	}
}

func TestBadZips(t *testing.T) {
	wantFault(t, zipOf(t, nil, "../1.in"), "../1.in leaves the package")
	wantFault(t, zipOf(t, nil, `a\..\..\1.in`), "leaves the package")
	wantFault(t, zipOf(t, nil, "/1.in"), "/1.in leaves the package")
	wantFault(t, zipOf(t, nil, "1.in->../1.in"), "link to ../1.in leaves the package")
	wantFault(t, zipOf(t, nil, "1.ans", "a/b/up->../..", "1.in->a/b/up/../x"), "path escapes")
	wantFault(t, zipOf(t, nil, "1.in", "1.in"), "1.in twice")
	wantFault(t, zipOf(t, nil, strings.Repeat("a/", 40)+"1.in"), "nest more than")
	wantFault(t, zipOf(t, func(h *zip.FileHeader) { h.UncompressedSize64 = 1 << 40 }, "1.in"), "unpacks to more than")
	understate := func(h *zip.FileHeader) { h.UncompressedSize64 = 1 }
	wantFault(t, zipOf(t, understate, "1.in=more than it says"), "1.in: zip: not a valid")
	wantFault(t, zipOf(t, func(h *zip.FileHeader) { h.Flags = 1 }, "1.in"), "encrypted")
	wantFault(t, filepath.Join(folder(t, "a.rar"), "a.rar"), "is not a problem")
}
