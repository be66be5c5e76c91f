package importer_test

import (
	"strings"
	"testing"

	"grader/judge/problem"
	"grader/judge/problem/importer"
)

func TestClipping(t *testing.T) {
	c := must(importer.ReadClipping([]byte(`{"name": "../B. 绳结 & Co", "timeLimit": 2500, "memoryLimit": 64,
		"input": {"type": "file", "fileName": "b.in"}, "output": {"type": "stdout"},
		"tests": [{"input": "1\n", "output": "2\n"}]}`)))
	p := must(problem.Load(c.FolderName(), "", must(c.Folder())))
	settings := []string{p.Name, p.TimeLimit.String(), p.MemoryLimit.String(), p.InputFile, p.OutputFile}
	got := strings.Join(append(listing(p), settings...), "|")
	if want := "sample-1 1 2|b-绳结-co|2.5s|64 MiB|b.in|"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for settings, want := range map[string]string{
		`"interactive": true`:                            "an interactive problem",
		`"input": {"type": "regex"}`:                     "named by a pattern",
		`"output": {"type": "file", "fileName": "../x"}`: "not a plain file name",
		`"timeLimit": -1`:                                "cannot be -1",
	} {
		_, err := must(importer.ReadClipping([]byte(`{"name": "a", ` + settings + "}"))).Folder()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}
