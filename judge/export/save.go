package export

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"grader/judge"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/testset"
	"grader/judge/text"
)

// Save writes a package to a new folder or zip, and removes that again on an error. See [Export].
func Save(ctx context.Context, task *judge.Task, format Format, target string) (notes []string, err error) {
	extension := strings.ToLower(filepath.Ext(target))
	if _, err := os.Lstat(target); err == nil {
		return nil, text.Faultf("%s is there already", target).WithHint("name a new folder or zip")
	} else if slices.Contains([]string{".gz", ".tgz", ".tar", ".7z", ".rar", ".xz"}, extension) {
		return nil, text.Faultf("%s is neither a folder nor a zip", target).WithHint("end its name with .zip")
	}
	defer func() {
		if err != nil {
			os.RemoveAll(target)
		}
	}()
	if extension != ".zip" && extension != ".kpp" {
		return Export(ctx, task, format, func(name string, data problem.Data) error {
			return data.Save(filepath.Join(target, name))
		})
	}
	file, err := os.Create(target)
	if err != nil {
		return nil, text.Unwritable(err)
	}
	archive, now := zip.NewWriter(file), time.Now()
	notes, err = Export(ctx, task, format, func(name string, data problem.Data) error {
		from, err := data.Open()
		if err != nil {
			return err
		}
		defer from.Close()
		to, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: now})
		if err == nil {
			_, err = io.Copy(to, from)
		}
		return err
	})
	return notes, errors.Join(err, archive.Close(), file.Close())
}

// SaveTests writes the test set to a folder as NAME.in and NAME.ans, and returns how many tests it wrote.
func SaveTests(ctx context.Context, task *judge.Task, dir string, progress func(done, total int)) (int, error) {
	tests, err := task.Tests(ctx)
	if err != nil {
		return 0, err
	}
	if tests, err = withoutCopies(ctx, task, tests); err != nil {
		return 0, err
	}
	return len(tests), task.Each(ctx, len(tests), func(ctx context.Context, r *run.Runner, i int) error {
		progress(i, len(tests))
		in, answer, err := task.Load(ctx, r, tests[i])
		if err != nil {
			return err
		}
		stem := filepath.Join(dir, tests[i].Name)
		return errors.Join(in.Save(stem+".in"), answer.Save(stem+".ans"))
	})
}

// withoutCopies leaves out each renamed test that repeats an earlier input, so
// that writing into a problem's own tests a second time adds nothing.
func withoutCopies(ctx context.Context, task *judge.Task, tests []*testset.Test) (kept []*testset.Test, err error) {
	if !slices.ContainsFunc(tests, func(t *testset.Test) bool { return t.Wanted != "" }) {
		return tests, nil
	}
	r := run.NewRunner()
	defer r.Close()
	seen := map[[sha256.Size]byte]bool{}
	for _, t := range tests {
		in, err := task.Input(ctx, r, t)
		if err != nil {
			return nil, err
		}
		digest := sha256.Sum256(in)
		if t.Wanted == "" || !seen[digest] {
			kept = append(kept, t)
		}
		seen[digest] = true
	}
	return kept, nil
}
