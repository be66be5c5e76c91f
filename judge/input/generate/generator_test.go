package generate_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"grader/judge/input"
	"grader/judge/input/generate"
	"grader/judge/input/internal/formats"
)

// format splits "format @ constraint @ constraint".
func format(text string) formats.Format {
	parts := strings.Split(text, " @ ")
	return formats.Format{Format: parts[0], Constraints: parts[1:]}
}

func build(t *testing.T, f formats.Format, recipes ...generate.Recipe) (*generate.Generator, error) {
	t.Helper()
	d, err := input.Parse(f.Format, f.Constraints)
	if err != nil {
		t.Fatal(err)
	}
	return generate.New(d, recipes)
}

func TestRefusals(t *testing.T) {
	for _, test := range [][2]string{
		{"n; a[n] @ 1 <= n <= 8", `a has no upper bound`},
		{"n @ n <= 8", `n has no lower bound`},
		{"n; a[n] @ 1 <= a <= 8", `n has no upper bound`},
		{`s:string @ s in "ab"`, `len(s) has no upper bound`},
		{`s:string @ len(s) <= 5`, `s has no alphabet`},
		{"n k @ 1 <= n <= 8 @ 1 <= k <= 9 @ n >= 9", `no input can meet "1 <= n <= 8" and "n >= 9" together`},
		{"a b @ 0 <= a, b <= 1e18 @ a < b @ b < a", `no input can meet "a < b" and "b < a" together`},
		{"n; a[n] @ 5 <= n <= 8 @ 1 <= a <= 4 @ distinct(a)",
			`no input can meet "5 <= n <= 8", "1 <= a <= 4" and "distinct(a)" together`},
		{"n; a[n] @ 1 <= n <= 8 @ 1 <= a <= 4 @ sum(a) > 32",
			`no input can meet "1 <= n <= 8", "1 <= a <= 4" and "sum(a) > 32" together`},
		{"n m; repeat m { u v } @ n <= 4 @ m == 7 @ simple(u, v, n)",
			`no input can meet "n <= 4", "m == 7" and "simple(u, v, n)" together`},
		{"n @ 0 <= n <= 1e18 @ n % 4 == 1 @ n % 2 == 0",
			`found no input that meets "0 <= n <= 1e18", "n % 4 == 1" and "n % 2 == 0"`},
		{"n; a[n] @ n == 1e5 @ a in {2, 4} @ sum(a) == 300001",
			`found no input that meets "a in {2, 4}" and "sum(a) == 300001"`},
		{"n; a[n] @ n <= 1e9 @ 0 <= a <= 1",
			`under "n <= 1e9" a case can have 1000000000 values, and the most that can be generated is 33554432`},
		{"t; repeat t { n; a[n] } @ t <= 1e4 @ n <= 1e5 @ 0 <= a <= 1",
			`under "t <= 1e4" and "n <= 1e5" a case can have 1000000000 values, ` +
				`and the most that can be generated is 33554432`},
	} {
		_, err := build(t, format(test[0]))
		if e, ok := errors.AsType[*input.Error](err); !ok || e.Message != test[1] || e.End > len(e.Source) {
			t.Errorf("%s\ngot  %v\nwant %s", test[0], err, test[1])
		}
	}
}

func TestRecipes(t *testing.T) {
	f := format("n; a[n] @ 1 <= n <= 8 @ 0 <= a <= 1e9")
	squares := generate.Recipe{Name: "squares", Hidden: "root[n]",
		Constraints: []string{"1000 <= root <= 1001", "a == root^2"}}
	g, err := build(t, f, generate.Recipe{Name: "long", Constraints: []string{"n > 8"}}, squares)
	if err != nil || !slices.Equal(g.Recipes(), []string{"squares"}) {
		t.Fatalf("got %v, want the impossible recipe left out", err)
	}
	c, _ := g.Case(1, 1, 1)
	notSquare := func(a string) bool { return a != "1000000" && a != "1002001" }
	if slices.ContainsFunc(strings.Fields(c.String())[1:], notSquare) {
		t.Errorf("%q is not from the recipe", c)
	}
	for want, recipe := range map[string]generate.Recipe{
		`recipe "x": unknown name "b", in "a == b"`: {Name: "x",
			Constraints: []string{"a == b"}},
		`recipe "x": expected ] on this line, in "b[n"`: {Name: "x", Hidden: "b[n"},
		`recipe "x": b has no upper bound, in "b > 0"`: {Name: "x", Hidden: "b",
			Constraints: []string{"b > 0"}},
		`recipe "squares": it needs a name of its own, with letters or digits`: squares,
	} {
		_, err := build(t, f, squares, recipe)
		if e, ok := errors.AsType[*generate.RecipeError](err); !ok || e.Index != 1 || e.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestARecipeCanBeTheOnlyWay(t *testing.T) {
	g, err := build(t, format("a b @ 1e6 <= a, b <= 1e18 @ b * b == a"),
		generate.Recipe{Name: "square", Hidden: "root",
			Constraints: []string{"1 <= root <= 1e9", "a == root^2", "b == root"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range g.Suite(1) {
		roundTrip(t, g.Description(), test.Name, made(t, test))
	}
}

func TestSubtasksReachTheirOwnBounds(t *testing.T) {
	for _, where := range [][]string{{"n <= 30", "m <= 12"}, {"n <= 120", "m <= 50", "max_count(card) <= 20"}} {
		g := formats.Named(t, "tortoise").Generator(t, where...)
		for seed := range uint64(20) {
			coverage := g.Coverage()
			for _, test := range g.Suite(seed) {
				coverage.Add(made(t, test))
			}
			want := []string{"n <= 350", "m <= 120", "max_count(card) <= 40"}
			if got := coverage.Unreached(); !slices.Equal(got, want) || coverage.Missed() != nil {
				t.Fatalf("%q, seed %d: never reached %q, missed %q", where, seed, got, coverage.Missed())
			}
		}
	}
}

func TestCoverageNamesWhatCouldBeReached(t *testing.T) {
	f := formats.Named(t, "tortoise")
	g := f.Generator(t, "n <= 1000")
	coverage := g.Coverage()
	sample, _ := g.Description().Read([]byte("8 4\n3 9 1 7 2 8 4 5\n1 2 1 3\n"))
	coverage.Add(sample)
	want := []string{"n <= 350", "1 <= m", "m <= 120", "0 <= score", "score <= 100", "card <= 4",
		"max_count(card) <= 40"}
	if got := coverage.Missed(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSmallestIsExhaustive(t *testing.T) {
	for description, want := range map[string]int{
		"n k @ 1 <= n <= 9 @ 0 <= k <= n^2":                   294,
		"n; a[n] @ 1 <= n <= 4 @ 0 <= a <= 3":                 4 + 16 + 64 + 256,
		"n; p[n] @ 1 <= n <= 5 @ permutation(p)":              1 + 2 + 6 + 24 + 120,
		"n; p[2..n] @ 1 <= n <= 5 @ tree(p, n)":               1 + 1 + 3 + 16 + 125,
		"n; repeat n - 1 { u v } @ n <= 3 @ tree(u, v, n)":    1 + 2 + 3*2*4,
		"n k; a[n] @ 1 <= n <= 4 @ 1 <= a <= k <= 4 @ k == 4": 4 + 16 + 64 + 256,
	} {
		if got := len(slices.Collect(format(description).Generator(t).Smallest(1000))); got != want {
			t.Errorf("%s: %d cases, want %d", description, got, want)
		}
	}
}

// A search waits for each of these cases, so a long look for the next would starve its other strategies.
func TestSmallestStopsWhereCasesAreFarApart(t *testing.T) {
	g := format("a b c d @ 0 <= a, b, c, d <= 59 @ (a + b + c + d) * (a + b + c + d - 236) == 0").Generator(t)
	if got := slices.Collect(g.Smallest(20_000)); len(got) != 1 || got[0].String() != "0 0 0 0\n" {
		t.Errorf("got %q, want the first case alone", got)
	}
}

func TestSizeGrowsFromTiniestToFull(t *testing.T) {
	g := format("n; a[n] @ 1 <= n <= 1e4 @ 0 <= a <= 9").Generator(t)
	for size, want := range map[float64][2]int{
		0: {1, 1}, 0.25: {8, 12}, 0.5: {80, 120}, 0.75: {800, 1200}, 1: {1e4, 1e4},
	} {
		most := 0
		for index := range uint64(40) {
			c, _ := g.Case(1, index, size)
			most = max(most, c.Size()-1)
		}
		if most < want[0] || most > want[1] {
			t.Errorf("at size %v, n reaches %d", size, most)
		}
	}
}

// A change to this digest changes the tests of every problem for every seed.
func TestSameSeedGivesSameBytes(t *testing.T) {
	var generators []*generate.Generator
	for _, f := range append(formats.Load(t, "constructs"), formats.Named(t, "tortoise"),
		formats.Named(t, "minesweeper")) {
		generators = append(generators, f.Generator(t))
	}
	var group sync.WaitGroup
	for range 2 {
		group.Go(func() {
			digest := sha256.New()
			for _, g := range generators {
				for index, test := range g.Suite(42) {
					fixed, _ := test.Make()
					random, _ := g.Case(42, uint64(index), 0.3)
					fmt.Fprint(digest, test.Name, fixed, random)
				}
			}
			if got, want := fmt.Sprintf("%.8x", digest.Sum(nil)), "cc08868581da2107"; got != want {
				t.Errorf("the digest is %s, want %s", got, want)
			}
		})
	}
	group.Wait()
}

func FuzzNew(f *testing.F) {
	for _, format := range formats.Load(f, "constructs") {
		f.Add(format.Format, strings.Join(format.Constraints, "\n"))
	}
	f.Fuzz(func(t *testing.T, format, constraints string) {
		d, err := input.Parse(format, strings.Split(constraints, "\n"))
		if err != nil {
			return
		}
		g, err := generate.New(d, nil)
		if err != nil {
			return
		}
		if c, _ := g.Case(1, 0, 0.5); c.Size() > 1000 {
			t.Skip("its largest cases would pass for a hang")
		}
		for index, test := range g.Suite(1)[:10] {
			c, _ := g.Case(1, uint64(index), 0.2)
			roundTrip(t, d, "a random case", c)
			roundTrip(t, d, test.Name, made(t, test))
			g.Repair(c.Table(), 0)
		}
		for c := range g.Smallest(5) {
			roundTrip(t, d, "a smallest case", c)
		}
	})
}
