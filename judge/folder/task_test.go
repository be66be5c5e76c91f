package folder

import (
	"os"
	"path/filepath"
	"testing"

	"grader/judge/problem/importer"
	"grader/judge/text"
)

func TestASourceThatHasGrownIsRefused(t *testing.T) {
	sub := &Submission{File: "ann/a.c", path: filepath.Join(t.TempDir(), "a.c")}
	for limit, task := range map[text.Size]Task{MaxSource: {}, importer.LemonMaxSource: {Lemon: &importer.Rules{}}} {
		if err := os.WriteFile(sub.path, make([]byte, limit), 0o666); err != nil {
			t.Fatal(err)
		}
		if code, err := task.read(sub); err != nil || len(code) != int(limit) {
			t.Errorf("a source of just %v gave %d bytes, %v", limit, len(code), err)
		}
		if err := os.Truncate(sub.path, int64(limit)+1); err != nil {
			t.Fatal(err)
		}
		want := "ann/a.c is larger than " + limit.String()
		if _, err := task.read(sub); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
