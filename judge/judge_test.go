package judge_test

import (
	"embed"
	"os"
	"path/filepath"
	"testing"

	"grader/judge"
	"grader/judge/judgetest"
	"grader/judge/verdict"
)

//go:embed testdata
var testdata embed.FS

const limits = judgetest.Limits

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
}

// eachLayer runs a test with each layer of the sandbox alone.
func eachLayer(t *testing.T, test func(*testing.T, judge.Layers)) {
	landlock, namespaces := judgetest.Judge(t, judge.Settings{}).Layers()
	run := func(name string, refusal error, layers judge.Layers) {
		t.Run(name, func(t *testing.T) {
			if refusal != nil {
				judgetest.Missing(t, name+" ("+refusal.Error()+")")
			}
			test(t, layers)
		})
	}
	run("landlock", landlock, judge.Layers{Namespaces: new(false)})
	run("namespaces", namespaces, judge.Layers{Landlock: new(false)})
}

func grade(t *testing.T, task *judge.Task, name, code string) verdict.Result {
	t.Helper()
	r, err := task.Grade(t.Context(), judge.Submission{Source: judgetest.Code(t, name, code)})
	if err != nil {
		t.Fatal(err)
	}
	return r
}
