// Package judgetest holds what the tests of several packages need.
package judgetest

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"testing/fstest"

	"grader/judge"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/run"
)

// CacheDir is shared by all tests and kept between runs, so that each language
// is prepared once.
func CacheDir() string { return filepath.Join(os.TempDir(), fmt.Sprint("grader-tests-", os.Getuid())) }

// Judge returns a judge with the given settings and the tests' cache.
func Judge(t testing.TB, s judge.Settings) *judge.Judge {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("running programs needs Linux")
	}
	s.CacheDir = CacheDir()
	j, err := judge.New(s, judge.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if s.Jobs > 0 {
		*j.Pool = *run.NewPool(s.Jobs) // even above the number of cores
	}
	return j
}

// Installed reports whether a built-in language's tool is on PATH.
func Installed(id string) bool {
	table, _ := language.NewTable(nil)
	return len(table[id].Tools) == 0 || slices.ContainsFunc(table[id].Tools, func(tool string) bool {
		_, err := exec.LookPath(tool)
		return err == nil
	})
}

// Need skips the test unless the languages are installed.
func Need(t testing.TB, ids ...string) {
	t.Helper()
	for _, id := range ids {
		if !Installed(id) {
			Missing(t, "the toolchain for "+id)
		}
	}
}

// Missing skips the test for want of something, or in CI fails it.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is missing", what)
	}
	t.Skipf("%s is missing", what)
}

// Root is the top of the repository.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("no go.mod above the working directory")
	return ""
}

// Published returns the path of other people's data, which is kept beside the repository. It skips
// the test where there is no such folder. Data that the folder lacks is [Missing].
func Published(t testing.TB, name string) string {
	t.Helper()
	shared := Root(t) + "/../shared"
	if _, err := os.Stat(shared); err != nil {
		t.Skipf("the published data %s is not beside the repository", name)
	}
	path, err := filepath.EvalSymlinks(shared + "/published/" + name)
	if err != nil {
		Missing(t, "the published data "+name)
	}
	return path
}

// Problem makes a problem of files given by path.
func Problem(t testing.TB, files map[string]string) *problem.Problem {
	t.Helper()
	folder := fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	p, err := problem.Load("made", problem.SettingsFile, folder)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// Source reads a program from files, and skips the test unless its language is installed.
func Source(t testing.TB, files fs.FS, name string) language.Source {
	t.Helper()
	text, err := fs.ReadFile(files, name)
	if err != nil {
		t.Fatal(err)
	}
	return Code(t, name, string(text))
}

// Code is a program written in the test, which is skipped unless its language is installed.
func Code(t testing.TB, name, text string) language.Source {
	t.Helper()
	s := language.Source{Name: name, Text: []byte(text)}
	table, _ := language.NewTable(nil)
	l, err := table.Of(s)
	if err != nil {
		t.Fatal(err)
	}
	Need(t, l.ID)
	return s
}

// Limits are the usual ones of a problem.toml.
const Limits = "time_limit = \"1s\"\nmemory_limit = \"128MiB\"\n"

// Task is [Problem] made ready for judging.
func Task(t testing.TB, files map[string]string) *judge.Task {
	t.Helper()
	task := Judge(t, judge.Settings{}).Task(Problem(t, files), 1)
	t.Cleanup(task.Close)
	return task
}
