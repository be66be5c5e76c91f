package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"testing/fstest"

	"grader/judge/problem"
	"grader/judge/text"
)

// A Clipping is a problem that Competitive Companion took from a web page.
type Clipping struct {
	Name, Group, URL       string
	Interactive            bool
	MemoryLimit, TimeLimit float64 // MiB and milliseconds
	Tests                  []struct{ Input, Output string }
	Input, Output          struct{ Type, FileName string }
	Batch                  struct{ Size int } // of the problems sent together
}

// ReadClipping reads what Competitive Companion sends.
func ReadClipping(data []byte) (c Clipping, err error) {
	if err := json.Unmarshal(text.Clean(data), &c); err != nil {
		return c, text.Faultf("that is not a problem from Competitive Companion: %v", err)
	} else if c.Name == "" {
		return c, text.Faultf("that is not a problem from Competitive Companion: it has no name")
	}
	return c, nil
}

// FolderName is the problem's name with only letters, digits and hyphens.
func (c Clipping) FolderName() string {
	name := []rune(strings.Join(regexp.MustCompile(`[\pL\pN]+`).FindAllString(strings.ToLower(c.Name), -1), "-"))
	return cmp.Or(strings.TrimRight(string(name[:min(len(name), 60)]), "-"), "problem")
}

// Folder returns a native problem folder that has the page's tests as its samples.
func (c Clipping) Folder() (fs.FS, error) {
	f := &folder{origin: c.Name}
	l := f.limitsIn(c.TimeLimit, c.MemoryLimit, text.MiB).or(limits{usualTime, usualMemory})
	s := problem.Settings{Title: c.Name, TimeLimit: l.time, MemoryLimit: l.memory}
	if c.Interactive {
		f.refuse(c.URL, "an interactive problem, since its page has no interactor")
	} else if c.Input.Type == "regex" {
		f.refuse(c.URL, "an input file that is named by a pattern")
	} else if len(c.Tests) > maxTests {
		f.failf("it has more than %d tests", maxTests)
	}
	if c.Input.Type == "file" {
		s.InputFile = c.Input.FileName
	}
	if c.Output.Type == "file" {
		s.OutputFile = c.Output.FileName
	}
	if f.err != nil {
		return nil, f.err
	}
	settings, err := s.TOML()
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{
		problem.SettingsFile: {Data: settings},
		"statement.md":       {Data: fmt.Appendf(nil, "%s\n\n<%s>\n", c.Group, c.URL)},
	}
	for i, t := range c.Tests {
		files[fmt.Sprintf("samples/%d.in", i+1)] = &fstest.MapFile{Data: []byte(t.Input)}
		files[fmt.Sprintf("samples/%d.ans", i+1)] = &fstest.MapFile{Data: []byte(t.Output)}
	}
	_, err = problem.New(c.Name, c.Name, s, files)
	return files, err
}
