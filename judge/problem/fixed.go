package problem

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"grader/judge/text"
)

// Samples lists the tests that contestants are shown.
func (p *Problem) Samples() ([]Test, error) {
	samples, err := p.fixed("samples")
	for i := range samples {
		samples[i].Name, samples[i].Sample = "sample-"+samples[i].Name, true
	}
	return samples, err
}

// fixed pairs each NAME.in beneath dir with its NAME.ans or NAME.out.
func (p *Problem) fixed(dir string) ([]Test, error) {
	inputs, answers := map[string]string{}, map[string]string{}
	byExtension := map[string]map[string]string{".in": inputs, ".ans": answers, ".out": answers}
	err := fs.WalkDir(p.Files, dir, func(file string, entry fs.DirEntry, err error) error {
		if file == dir && errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		extension := path.Ext(file)
		kind := byExtension[strings.ToLower(extension)]
		if kind == nil || entry.IsDir() || hidden {
			return nil
		}
		stem := strings.ToLower(strings.TrimSuffix(file, extension))
		if other := kind[stem]; other != "" {
			return errors.New(other + " and " + file + " are for the same test")
		}
		kind[stem] = file
		return nil
	})
	if err != nil {
		return nil, text.Faultf("%s: %v", p.Name, err)
	}
	var tests []Test
	for stem, file := range inputs {
		t := Test{Name: file[len(dir)+1 : len(file)-len(".in")], File: file, Input: Data{files: p.Files, path: file}}
		if answer := answers[stem]; answer != "" {
			t.Answer = Data{files: p.Files, path: answer}
		}
		delete(answers, stem)
		tests = append(tests, t)
	}
	p.sort(tests)
	for _, t := range tests {
		if !t.Answer.Exists() && !p.HasOracle() {
			return nil, text.Faultf("%s: %s has no answer", p.Name, t.File).
				WithHint("add its .ans file, or a reference to %s", SettingsFile)
		}
	}
	for _, file := range answers {
		return nil, text.Faultf("%s: %s has no input", p.Name, file).WithHint("add its .in file, or remove it")
	}
	return tests, nil
}

func (p *Problem) sort(tests []Test) {
	slices.SortFunc(tests, func(a, b Test) int {
		if p.LexicalOrder {
			return slices.Compare(strings.Split(a.Name, "/"), strings.Split(b.Name, "/"))
		}
		return NaturalOrder(a.Name, b.Name)
	})
}

// NeedsAnswers reports whether outputs cannot be judged without answers. A
// checker or an interactor gets an empty one where there is none.
func (p *Problem) NeedsAnswers() bool { return p.Checker == nil && p.Interactor == nil }

// NaturalOrder compares names so that "2" comes before "10".
func NaturalOrder(a, b string) int {
	x, y := a, b
	for x != "" && y != "" {
		restX, restY := strings.TrimLeft(x, "0123456789"), strings.TrimLeft(y, "0123456789")
		if restX == x || restY == y {
			if x[0] != y[0] {
				return cmp.Compare(x[0], y[0])
			}
			x, y = x[1:], y[1:]
			continue
		}
		m, n := strings.TrimLeft(x[:len(x)-len(restX)], "0"), strings.TrimLeft(y[:len(y)-len(restY)], "0")
		if order := cmp.Or(cmp.Compare(len(m), len(n)), cmp.Compare(m, n)); order != 0 {
			return order
		}
		x, y = restX, restY
	}
	return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(a, b))
}
