package folder

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"grader/judge"
	"grader/judge/cache"
	"grader/judge/language"
	"grader/judge/verdict"
)

// A journal holds the results of a run until the run is complete. It lies in
// the cache, since the folder may be read-only. Each result is keyed by all
// that decides it, so one whose source or problem has changed is not found.
type journal struct {
	entry    *cache.Entry
	file     *os.File
	problems []string // a digest of each
	earlier  map[string]verdict.Result
}

type record struct {
	Key    string         `json:"Key"`
	Result verdict.Result `json:"Result"`
}

func (f *Folder) openJournal(ctx context.Context) (_ *journal, err error) {
	j := &journal{earlier: map[string]verdict.Result{}}
	for _, task := range f.Tasks {
		if _, err := task.Tests(ctx); err != nil {
			return nil, err
		}
		sum, err := digest(task.Task)
		if err != nil {
			return nil, err
		}
		j.problems = append(j.problems, sum)
	}
	dir, err := filepath.Abs(f.Dir)
	if err != nil {
		return nil, err
	}
	store := f.Tasks[0].Cache
	if j.entry, err = store.Get(ctx, cache.Key("journal", dir), func(string) error { return nil }); err != nil {
		return nil, err
	}
	if j.file, err = os.OpenFile(j.entry.Log(), os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o600); err != nil {
		j.entry.Close()
		return nil, err
	}
	data, _ := io.ReadAll(j.file) // what cannot be read is judged again
	for line := range bytes.Lines(data) {
		if r := (record{}); json.Unmarshal(line, &r) == nil {
			j.earlier[r.Key] = r.Result
		}
	}
	return j, nil
}

func digest(task *judge.Task) (string, error) {
	sum, files := sha256.New(), task.Problem.Files
	encoder := json.NewEncoder(sum)
	err := errors.Join(encoder.Encode(task.Seed), encoder.Encode(task.Problem.Settings), encoder.Encode(task.Languages))
	if err != nil {
		return "", err
	}
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		// A file that cannot be read is reported by whatever needs it.
		if f, err := files.Open(name); err == nil {
			n, _ := io.Copy(sum, f)
			fmt.Fprintln(sum, name, n)
			f.Close()
		}
		return nil
	})
	return string(sum.Sum(nil)), err
}

func (j *journal) key(task int, s language.Source) string {
	defined, _ := json.Marshal(s.Defined) // it is plain data
	return cache.Key(j.problems[task], string(defined), s.Name, string(s.Text))
}

// add records a result. The line break comes first, so that a line torn by a crash spoils no other.
func (j *journal) add(key string, result verdict.Result) error {
	line, err := json.Marshal(record{key, result})
	if err == nil {
		_, err = j.file.Write(append([]byte("\n"), line...))
	}
	return err
}

func (j *journal) discard() error { return j.file.Truncate(0) }

func (j *journal) close() {
	j.file.Close()
	j.entry.Close()
}
