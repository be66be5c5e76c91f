package compare

import (
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

// difference words what c finds. A Comparer is worth reusing: its buffers cost more than a comparison.
func difference(c *Comparer, rule Rule, answer, output string) string {
	c.Rule = rule
	d, err := c.Compare(strings.NewReader(answer), iotest.HalfReader(strings.NewReader(output)))
	if err != nil {
		return err.Error()
	} else if d == nil {
		return ""
	}
	return d.String()
}

func TestDifferences(t *testing.T) {
	long := strings.Repeat("123456789 ", 20_000)
	near := Rule{Absolute: 0.01, Relative: 0.01}
	for _, c := range []struct {
		rule                 Rule
		answer, output, want string
	}{
		{Rule{}, "1 2\n3\n", "1 2 \t\r\n3\r\n\n \n", ""},
		{Rule{}, "1 2  \n3\n\n", "1 2\n3", ""},
		{Rule{}, "", "\n", ""},
		{Rule{}, "1 2\n", "1  2\n", `line 1: expected "1 2", got "1  2"`},
		{Rule{}, "1\n2\n", "1\n\n2\n", `line 2: expected "2", got the end of the line`},
		{Rule{}, "1\n2\n", "1\n", `line 2: expected "2", got the end of the output`},
		{Rule{}, "1\n", "1\n\n\n0", `line 4: expected the end of the output, got "0"`},
		{Rule{}, "12\n", "1", `line 1: expected "12", got "1"`},
		{Rule{}, "Yes\n", "YES\n", `line 1: expected "Yes", got "YES"`},
		{Rule{}, long + "1\n", long + "2\n",
			`line 1: expected "...9 123456789 123456789 123456789 1", got "...9 123456789 123456789 123456789 2"`},
		{Rule{IgnoreCase: true}, "Yes\n", "yES", ""},
		{Rule{IgnoreCase: true}, "[", "{", `line 1: expected "[", got "{"`},
		{Rule{Mode: Exact}, "1\n", "1\n", ""},
		{Rule{Mode: Exact}, "1\n", "1", "line 1: expected the end of the line, got the end of the output"},
		{Rule{Mode: Exact}, "1\n", "1 \n", `line 1: expected "1", got "1 "`},
		{Rule{Mode: Tokens}, "1 2\n3", " 1\n\n2\t3\n", ""},
		{Rule{Mode: Tokens}, "1 2 3", "1\n23", `line 2: expected "2", got "23"`},
		{Rule{Mode: Tokens}, "1", "1.0", `line 1: expected "1", got "1.0"`},
		{Rule{Mode: Tokens}, long, long + "x", `line 1: expected the end of the output, got "x"`},
		{near, "0.3 1000 word", "0.31 1.01e3 word", ""},
		{near, "0.333", "0." + strings.Repeat("3", 200_000), ""},
		{near, "0.333 1", strings.Repeat("0", 5000) + "3." + strings.Repeat("3", 5000) + "e-1 1", ""},
		{near, "0.3", "0." + strings.Repeat("3", 200_000) + "x",
			`line 1: expected "0.3", got "0.` + strings.Repeat("3", 30) + `..."`},
		{near, "0.3", "0.311", `line 1: expected "0.3", got "0.311"`},
		{near, "1", "nan", `line 1: expected "1", got "nan"`},
		{near, "1", "0x1p0", `line 1: expected "1", got "0x1p0"`},
		{near, "1e308", "inf", `line 1: expected "1e308", got "inf"`},
		{near, "1e999", "2e999", `line 1: expected "1e999", got "2e999"`},
		{Rule{Relative: 0.01}, "0", "0.001", `line 1: expected "0", got "0.001"`},
	} {
		if got := difference(new(Comparer), c.rule, c.answer, c.output); got != c.want {
			t.Errorf("%+v on %.40q and %.40q:\n got %s\nwant %s", c.rule, c.answer, c.output, got, c.want)
		}
	}
}

func TestAgreesWithThePlainDefinitions(t *testing.T) {
	lines := func(text string) string {
		parts := strings.Split(strings.ReplaceAll(text, "\r", ""), "\n")
		for i := range parts {
			parts[i] = strings.TrimRight(parts[i], " \t")
		}
		return strings.TrimRight(strings.Join(parts, "\n"), "\n")
	}
	ended := func(text string) string {
		if text == "" {
			return ""
		}
		return strings.TrimSuffix(text, "\n") + "\n"
	}
	texts := rapid.StringOfN(rapid.RuneFrom([]rune("a  \n\n\r\t")), 0, 6, -1)
	var comparer Comparer
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			a, b := texts.Draw(t, "answer"), texts.Draw(t, "output")
			for mode, want := range map[Mode]bool{
				Exact: a == b, Strict: ended(a) == ended(b), Lines: lines(a) == lines(b),
				Tokens: slices.Equal(strings.Fields(a), strings.Fields(b)),
			} {
				if got := difference(&comparer, Rule{Mode: mode}, a, b); (got == "") != want {
					t.Fatalf("%s on %q and %q: %q", mode, a, b, got)
				}
			}
		}
	})
}
