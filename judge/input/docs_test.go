package input_test

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"grader/judge/input"
	"grader/judge/input/generate"
	"grader/judge/input/internal/formats"
)

func reference(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("../../docs/input.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// generates checks that a description gives legal cases, from every recipe.
func generates(f formats.Format) (*input.Description, error) {
	d, err := input.Parse(f.Format, f.Constraints)
	if err != nil {
		return nil, err
	}
	g, err := generate.New(d, f.Recipes)
	if err == nil && len(g.Recipes()) != len(f.Recipes) {
		err = errors.New("a recipe was left out")
	}
	for index := uint64(0); index < 20 && err == nil; index++ {
		c, _ := g.Case(1, index, 0.3)
		_, err = d.ReadStrict(c.Append(nil))
	}
	return d, err
}

func TestPatternsInTheReference(t *testing.T) {
	_, section, _ := strings.Cut(reference(t), "## Patterns")
	section, _, _ = strings.Cut(section, "\n## ")
	code, patterns := regexp.MustCompile("`([^`]+)`"), 0
	for row := range strings.Lines(strings.ReplaceAll(section, `\|`, "|")) {
		var parts []string
		for _, match := range code.FindAllStringSubmatch(row, -1) {
			parts = append(parts, match[1])
		}
		if parts != nil {
			patterns++
			if _, err := generates(formats.Format{Format: parts[0], Constraints: parts[1:]}); err != nil {
				t.Errorf("%s%v", row, err)
			}
		}
	}
	if patterns == 0 {
		t.Error("found no patterns")
	}
}

// An error block must follow a faulty description or an illegal input, and give its message.
func TestExamplesInTheReference(t *testing.T) {
	var d *input.Description
	var pending error
	blocks := regexp.MustCompile("(?s)```([a-z ]+)\n(.*?)```").FindAllStringSubmatch(reference(t), -1)
	for _, block := range blocks {
		kind, text := block[1], block[2]
		if (kind == "text error") != (pending != nil) {
			t.Fatalf("got the error %v before\n%s", pending, text)
		}
		switch kind {
		case "toml":
			var file struct{ Input formats.Format }
			if _, err := toml.Decode(text, &file); err != nil {
				t.Fatal(err)
			}
			d, pending = generates(file.Input)
		case "text error":
			if !strings.HasPrefix(pending.Error(), strings.TrimSpace(text)) {
				t.Errorf("got %v, want %s", pending, text)
			}
			pending = nil
		default:
			if _, pending = d.Read([]byte(text)); (pending == nil) != (kind == "text legal") {
				t.Fatalf("%s: got %v", kind, pending)
			}
		}
	}
	if pending != nil || len(blocks) == 0 {
		t.Errorf("%d examples, ending with the error %v", len(blocks), pending)
	}
}
