package input_test

import (
	"errors"
	"strings"
	"testing"

	"grader/judge/input"
	"grader/judge/input/internal/formats"
)

func TestFaultyDescriptions(t *testing.T) {
	for _, test := range []struct{ description, at, message string }{
		{"", "", "the format is empty"},
		{"n\nrepeat m { a }", "m", `unknown name "m"`},
		{"n; a[n", "[n", "expected ] on this line"},
		{"n; repeat n { a", "{", "this { is never closed"},
		{"n }", "}", "this } closes nothing"},
		{"n, m", ",", "expected a name, a number or a quoted word"},
		{"n n", "n", "n is defined twice"},
		{"x:float", "float", "unknown type"},
		{"x:real", "real", "a real needs its number of decimals, from 1 to 15"},
		{"n; a[n]; b[a]", "a", "the length has more than one value here"},
		{"n; a[n][n] k", "a[n][n] k", "a grid must be alone on its line"},
		{"a[] b", "b", "only a fixed ending can follow a[] on its line"},
		{"repeat { a }; b", "b", "nothing can follow a block that runs to the end of the input"},
		{"x | y", "x ", "an alternative must start with a number or a quoted word"},
		{"1 x | 1 y", " 1", "two alternatives start with 1"},
		{"a" + strings.Repeat("[2]", 9), "2]", "nested more than 8 deep"},
		{"n; weight[n] @ n <= 5 @ 1 <= wieght <= 100", "wieght", `unknown name "wieght"`},
		{"n @ n <= 2n", "n", `unexpected "n"`},
		{"n @ n <=", "", "expected a number or a name"},
		{"n @ n + 1", "n + 1", "n + 1 is not a condition"},
		{"n @ n <= 10^19", "10^19", "the arithmetic overflows 64 bits"},
		{"n @ n <= 1e19", "1e19", "1e19 does not fit in 64 bits"},
		{"n @ sum(n) <= 5", "sum(n)", "sum needs an array or a repeated value"},
		{"n @ odd(n)", "odd(n)", `unknown function "odd"`},
		{"n @ n[1] == 0", "n[1]", "n has too many indices"},
		{`n; s[n] @ s in "ab"`, "s", "s is a number, not a character"},
		{"n m; a[n]; b[m] @ a <= b", "a <= b", "a <= b mixes values of different lengths or alternatives"},
		{"n; a[n] @ a[i] != a[j]", "i", "two indices run over the same array"},
		{"n; a[n] @ n > 1 -> permutation(a)", "permutation(a)", "permutation must be a constraint by itself"},
		{"n; repeat n { u v } @ tree(u)", "tree(u)", "wrong number of arguments for tree"},
		{"x:big @ x % 2 == 0", "x", "a big integer can only be compared with a constant or with another one"},
		{"n @ n <= " + strings.Repeat("(", 60) + "1", "(", "nested more than 50 deep"},
	} {
		parts := strings.Split(test.description, " @ ")
		_, err := input.Parse(parts[0], parts[1:])
		e, ok := errors.AsType[*input.Error](err)
		if !ok || e.Message != test.message || e.Source[e.Start:e.End] != test.at {
			t.Errorf("%s: got %#v, want %q at %q", test.description, err, test.message, test.at)
		}
	}
}

func TestErrorsSayWhere(t *testing.T) {
	d := describe(t, "n; weight[n] @ n <= 5")
	_, format := input.Parse("n\na[n]\nb[m]", nil)
	_, constraint := d.With("n >= 1", "1 <= wieght")
	_, hidden := d.WithHidden("n")
	for err, want := range map[error]input.Error{
		format: {Part: input.InFormat, Index: 2, Source: "b[m]", Start: 2, End: 3, Message: `unknown name "m"`,
			Hint: "the format defines n and a"},
		constraint: {Part: input.InConstraint, Index: 1, Source: "1 <= wieght", Start: 5, End: 11,
			Message: `unknown name "wieght"`, Hint: "the format defines n and weight"},
		hidden: {Part: input.InHidden, Source: "n", End: 1, Message: "n is defined twice"},
	} {
		if got, _ := errors.AsType[*input.Error](err); got == nil || *got != want {
			t.Errorf("got %#v, want %#v", got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, format := range formats.All(f) {
		f.Add(format.Format, strings.Join(format.Constraints, "\n"), []byte("2 1\n1 2\n1 2\n"))
	}
	f.Fuzz(func(t *testing.T, format, constraints string, text []byte) {
		d, err := input.Parse(format, strings.FieldsFunc(constraints, func(r rune) bool { return r == '\n' }))
		if err == nil {
			readBack(t, d, text)
		} else if e, ok := errors.AsType[*input.Error](err); !ok || e.Start < 0 || e.Start > e.End ||
			e.End > len(e.Source) {
			t.Fatalf("got %#v", err)
		}
	})
}
