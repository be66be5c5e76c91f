package generate_test

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"grader/judge/input"
	"grader/judge/input/generate"
	"grader/judge/input/internal/formats"
)

// roundTrip checks that the text of a case is strictly legal and reads back the same.
func roundTrip(t *testing.T, d *input.Description, name string, c *input.Case) {
	t.Helper()
	text := c.Append(nil)
	back, err := d.ReadStrict(text)
	if err != nil {
		t.Fatalf("%s: %v\n%.300s", name, err, text)
	}
	if !slices.EqualFunc(back.Table().Columns, c.Table().Columns, slices.Equal) {
		t.Fatalf("%s reads back differently:\n%.300s", name, text)
	}
	if len(text) > 10_000 {
		return
	}
	if _, err := d.Read(bytes.TrimRight(text, "\n")); err != nil {
		t.Fatalf("%s, trimmed: %v\n%s", name, err, text)
	}
}

func made(t testing.TB, test generate.Test) *input.Case {
	t.Helper()
	c, err := test.Make()
	if err != nil {
		t.Fatal(test.Name, err)
	}
	return c
}

func TestEveryPublishedFormatIsHere(t *testing.T) {
	if survey := len(formats.Load(t, "survey")); survey != 54 {
		t.Errorf("there are %d formats of the survey", survey)
	}
}

func TestSuiteIsLegalAndReachesEveryBound(t *testing.T) {
	safe := regexp.MustCompile(`^[\w-]+$`)
	for _, f := range formats.All(t) {
		t.Run(f.Name, func(t *testing.T) {
			t.Parallel()
			g := f.Generator(t)
			coverage, names, values := g.Coverage(), map[string]bool{}, 0
			suite := g.Suite(1)
			if len(suite) > 70 && !strings.HasPrefix(suite[70].Name, "every-") {
				t.Errorf("the suite has %d tests", len(suite))
			}
			for _, test := range suite {
				if names[test.Name] || !safe.MatchString(test.Name) {
					t.Errorf("the name %q is repeated or unsafe", test.Name)
				}
				names[test.Name] = true
				// The largest formats would take most of a minute in full, so past
				// a budget only the tests that may reach a further bound are made.
				if values > 6_000_000 && (len(coverage.Unreached()) == 0 || test.Name == "near-max") {
					continue
				}
				c := made(t, test)
				coverage.Add(c)
				values += c.Size()
				if c.Size() < 1_000_000 {
					roundTrip(t, g.Description(), test.Name, c)
				} else if err := g.Description().Check(c); err != nil {
					t.Fatal(test.Name, err)
				}
			}
			if got := coverage.Unreached(); !slices.Equal(got, f.Unreachable) {
				t.Errorf("never reached %q, want %q", got, f.Unreachable)
			}
			if missed := coverage.Missed(); missed != nil {
				t.Errorf("missed %q", missed)
			}
		})
	}
}

func TestRandomCasesAreLegalAndVaried(t *testing.T) {
	for _, f := range formats.All(t) {
		t.Run(f.Name, func(t *testing.T) {
			t.Parallel()
			g, seen := f.Generator(t), map[string]bool{}
			for index, size := uint64(0), 0.0; index < 300; index++ {
				c, err := g.Case(7, index, size)
				if err != nil {
					t.Fatal(err)
				}
				roundTrip(t, g.Description(), "a random case", c)
				seen[c.String()] = true
				if c.Size() < 2000 {
					size += 0.004
				} else {
					size -= 0.05
				}
			}
			if scalars := len(g.Description().Schema().Dims) == 1; len(seen) < 100 && !scalars || len(seen) < 4 {
				t.Errorf("only %d of 300 cases differ", len(seen))
			}
		})
	}
}

func TestSmallestCasesAreLegalAndInOrder(t *testing.T) {
	for _, f := range formats.All(t) {
		g, seen, size := f.Generator(t), map[string]bool{}, 0
		for c := range g.Smallest(200) {
			roundTrip(t, g.Description(), f.Name, c)
			if seen[c.String()] || c.Size() < size {
				t.Fatalf("%s: %q is repeated or out of order", f.Name, c)
			}
			seen[c.String()], size = true, c.Size()
		}
		if len(seen) > 200 || len(seen) == 0 {
			t.Errorf("%s: %d cases", f.Name, len(seen))
		}
	}
}

func TestRepairLeavesLegalCasesAlone(t *testing.T) {
	for _, f := range formats.All(t) {
		g := f.Generator(t)
		for index := range uint64(50) {
			c, _ := g.Case(3, index, float64(index)/120)
			if repaired := g.Repair(c.Table(), 0); repaired == nil || repaired.String() != c.String() {
				t.Errorf("%s: %q became %q", f.Name, c, repaired)
				break
			}
		}
	}
}
