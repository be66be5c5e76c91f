package main

import (
	"os"
	"strings"
	"testing"
)

func TestProgressIsWholeOnATerminalWithNoWidth(t *testing.T) {
	file, err := os.Create(t.TempDir() + "/terminal")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	(&screen{file: file, terminal: true}).bar("grading", 3, 10)
	if shown, _ := os.ReadFile(file.Name()); !strings.Contains(string(shown), "3/10") {
		t.Errorf("the line is %q", shown)
	}
}
