package problem

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// saved writes a problem to a new folder, and opens it there.
func saved(t *testing.T, p *Problem, changed bool) *Problem {
	t.Helper()
	dir := filepath.Join(t.TempDir(), p.Name)
	if err := p.Save(dir, changed); err != nil {
		t.Fatal(err)
	}
	again, err := OpenDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	return again
}

func readFile(t *testing.T, parts ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(parts...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestSaveKeepsSettingsUnlessTheyChanged(t *testing.T) {
	p := load(t, "# a comment", "tests/1.in", "tests/1.ans")
	same := saved(t, p, false)
	wantEqual(t, readFile(t, same.Dir, SettingsFile), limits+"# a comment")
	wantEqual(t, readFile(t, same.Dir, "tests/1.ans"), "tests/1.ans")

	edited, err := p.With(func(s *Settings) { s.Title, s.CollapseBlanks = "Edited", true })
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, saved(t, edited, true).Settings, edited.Settings)
}

func TestSaveRefusals(t *testing.T) {
	p := saved(t, load(t, "", "tests/1.in", "tests/1.ans"), false)
	wantFault(t, p.Save(p.Dir, false), "is not empty")
	wantFault(t, p.Save(filepath.Join(p.Dir, "copy"), false), "is inside the problem")

	dir := filepath.Join(t.TempDir(), "new")
	wantFault(t, load(t, "").Save(dir, false), "has no tests")
	if _, err := os.Stat(dir); err == nil {
		t.Error("a problem with no tests was written")
	}
}

func TestDataCanBeSavedOverItsOwnFile(t *testing.T) {
	const lines = 20_000 // too many to be read at once
	p := saved(t, load(t, "", "tests/1.in="+strings.Repeat("1\r\n", lines), "tests/1.ans"), false)
	file := filepath.Join(p.Dir, "tests/1.in")
	if err := testsOf(t, p, DefaultSeed)[0].Input.Save(file); err != nil {
		t.Fatal(err)
	}
	if got := readFile(t, file); got != strings.Repeat("1\n", lines) {
		t.Errorf("the file has %d bytes", len(got))
	}
	if left, _ := filepath.Glob(file + ".*"); len(left) > 0 {
		t.Errorf("%v is left behind", left)
	}
}
