package shrink_test

import (
	"context"
	"errors"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"grader/judge/input"
	"grader/judge/input/generate"
	"grader/judge/input/internal/formats"
	"grader/judge/input/internal/planted"
	"grader/judge/input/shrink"
)

// shrunk runs Shrink, holding it to its promises about the calls it makes.
func shrunk(t rapid.TB, g *generate.Generator, c *input.Case, budget int, fails func([]byte) bool) (*input.Case, int) {
	t.Helper()
	seen := map[string]bool{c.String(): true}
	result, err := shrink.Shrink(context.Background(), g, c, budget, func(text []byte) (bool, error) {
		if _, err := g.Description().ReadStrict(text); err != nil || seen[string(text)] {
			t.Fatalf("tried %.200q, which is illegal (%v) or a repeat", text, err)
		}
		seen[string(text)] = true
		return fails(text), nil
	})
	if err != nil || len(seen)-1 > budget || result.Size() > c.Size() || !seen[result.String()] ||
		!fails(result.Append(nil)) {
		t.Fatalf("%.200q became %.200q in %d calls of %d, error %v", c, result, len(seen)-1, budget, err)
	}
	return result, len(seen) - 1
}

func TestPlantedBugsShrinkToTheSmallest(t *testing.T) {
	for _, p := range planted.Problems(t) {
		g := p.Generator(t)
		for _, bug := range p.Bugs {
			if bug.Smallest == 0 {
				continue
			}
			t.Run(p.Name+"/"+bug.Name, func(t *testing.T) {
				t.Parallel()
				fails, seeds, allowed := func(text []byte) bool { return p.Fails(bug, text) }, uint64(8), bug.Smallest
				if bug.Smallest >= 20 {
					seeds, allowed = 1, bug.Smallest*5/4
				}
				for seed := range seeds {
					c := failing(t, g, seed, fails)
					result, calls := shrunk(t, g, c, 500, fails)
					words := strings.Fields(result.String())
					if strings.HasPrefix(p.Format.Format, "t;") {
						words = words[1:]
					}
					if n, _ := strconv.Atoi(words[0]); n < bug.Smallest || n > allowed {
						t.Errorf("seed %d: n is %d, want %d: %.100q", seed, n, bug.Smallest, result)
					}
					t.Logf("%d values to %d in %d calls: %.60q", c.Size(), result.Size(), calls, result)
				}
			})
		}
	}
}

// failing returns a failing case, and for most seeds one that is far from the smallest.
func failing(t *testing.T, g *generate.Generator, seed uint64, fails func([]byte) bool) *input.Case {
	t.Helper()
	for _, test := range g.Suite(seed)[4*seed:] {
		if c, _ := test.Make(); fails(c.Append(nil)) {
			return c
		}
	}
	for index := range uint64(20_000) {
		if c, _ := g.Case(seed, index, float64(index%100)/150); fails(c.Append(nil)) {
			return c
		}
	}
	t.Fatal("found no failing case")
	return nil
}

func TestShrunkCasesAreLegalAndStillFail(t *testing.T) {
	all := formats.All(t)
	for _, f := range all {
		g := f.Generator(t)
		t.Run(f.Name, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(3) {
				c, _ := g.Case(seed, seed, 0.15)
				shrunk(t, g, c, 60, erratic(c, uint32(2+seed)))
			}
		})
	}
	rapid.Check(t, func(r *rapid.T) {
		g := all[rapid.IntRange(0, len(all)-1).Draw(r, "format")].Generator(t)
		seed, index := rapid.Uint64().Draw(r, "seed"), rapid.Uint64().Draw(r, "index")
		c, _ := g.Case(seed, index, rapid.Float64Range(0, 0.25).Draw(r, "size"))
		fails, budget := erratic(c, rapid.Uint32Range(1, 6).Draw(r, "rarity")), rapid.IntRange(0, 100).Draw(r, "budget")
		first, _ := shrunk(r, g, c, budget, fails)
		if second, _ := shrunk(r, g, c, budget, fails); first.String() != second.String() {
			r.Fatalf("shrank to %q and then to %q", first, second)
		}
	})
}

// erratic is a bug that shows on c and on one other input in so many, with no pattern.
func erratic(c *input.Case, rarity uint32) func([]byte) bool {
	want := crc32.ChecksumIEEE(c.Append(nil)) % rarity
	return func(text []byte) bool { return crc32.ChecksumIEEE(text)%rarity == want }
}

func TestEveryFormatShrinksToItsSmallestCase(t *testing.T) {
	for _, f := range formats.All(t) {
		g := f.Generator(t)
		c, _ := g.Case(1, 0, 0.3)
		result, _ := shrunk(t, g, c, 300, func([]byte) bool { return true })
		if smallest := slices.Collect(g.Smallest(1))[0]; result.Size() > smallest.Size() {
			t.Errorf("%s: got %q, but there is %q", f.Name, result, smallest)
		}
	}
}

func parse(t *testing.T, format string, constraints ...string) *generate.Generator {
	return formats.Format{Format: format, Constraints: constraints}.Generator(t)
}

func read(t *testing.T, g *generate.Generator, text string) *input.Case {
	t.Helper()
	c, err := g.Description().Read([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// These bugs need particular values, which a generated case is unlikely to have,
// so only the passes can be what shrinks them.
func TestPasses(t *testing.T) {
	has := func(parts ...string) func([]byte) bool {
		return func(text []byte) bool {
			return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(string(text), part) })
		}
	}
	const big = "0 <= a <= 1e9"
	for _, test := range []struct {
		name, format string
		constraints  []string
		from, want   string
		fails        func([]byte) bool
	}{
		{"arrays of one length", "n; a[n]; b[n]", []string{"n <= 9", big, "0 <= b <= 1e9"},
			"4\n5 7771 6 3\n1 8881 2 9", "1\n7771\n8881\n", has("7771", "8881")},
		{"rows and columns", "n; a[n][n]", []string{"n <= 9", big, "a[i][j] == a[j][i]", "a[i][i] == 0"},
			"4\n0 1 2 3\n1 0 4 7771\n2 4 0 5\n3 7771 5 0", "2\n0 7771\n7771 0\n", has("7771")},
		{"ranges follow their items", "n q; a[n]; repeat q { l r }", []string{"n, q <= 9", big, "1 <= l <= r <= n"},
			"5 2\n1 2 3 7771 5\n1 2\n4 5", "1 0\n7771\n", has("7771")},
		{"neighbours merge", "n; a[n]", []string{"n <= 9", big, "sum(a) == 7771"}, "3\n7000 700 71", "1\n7771\n",
			has()},
		{"parents", "n; p[2..n]; a[n]", []string{"n <= 9", "tree(p, n)", big},
			"6\n5 1 3 4 2\n1 7771 3 4 5 8881", "2\n1\n7771 8881\n", has("7771", "8881")},
		{"weighted tree", "n; repeat n - 1 { u v a }", []string{"n <= 9", "tree(u, v, n)", big},
			"6\n5 1 7771\n1 3 2\n3 4 3\n4 2 4\n2 6 8881", "3\n1 2 7771\n1 3 8881\n", has("7771", "8881")},
		{"queries", "q; repeat q { 1 a | 2 a b }", []string{"q <= 9", big, "1 <= b <= 9"},
			"3\n1 5\n2 7771 4\n1 6", "1\n2 7771 1\n", has("7771")},
		{"a triangle", "n; repeat n { a[i] }", []string{"n <= 9", big}, "3\n1\n2 3\n4 5 7771", "1\n7771\n",
			has("7771")},
		{"a power of two", "n; a[2^n]", []string{"0 <= n <= 9", big}, "3\n1 2 3 4 5 6 7771 8", "0\n7771\n",
			has("7771")},
		{"a big integer", "x:big", []string{"1 <= x <= 10^50"}, "120077710034", "7771\n", has("7771")},
		{"brackets", "s:string", []string{"len(s) <= 99", "balanced(s)"}, "()(()(((((((()()))))))))(())",
			"(((((((())))))))\n", has("((((((((")},
		{"disjoint arrays", "n m; a[n]; b[m]", []string{"1 <= n, m <= 9", big, "0 <= b <= 1e9", "disjoint(a, b)"},
			"3 2\n5 7771 6\n8881 9", "1 1\n7771\n8881\n", has("7771", "8881")},
		{"reachable vertices", "n m; repeat m { u v a }",
			[]string{"1 <= n, m <= 9", "reachable(u, v, n)", "u != v", big},
			"5 5\n1 4 3\n4 2 7771\n2 5 1\n5 3 2\n3 1 4", "2 1\n1 2 7771\n", has("7771")},
		{"a stack", "q; repeat q { op=1 a | op=2 b }",
			[]string{"q <= 9", big, "0 <= b <= 1e9", "running_count(op == 2) <= running_count(op == 1)"},
			"5\n1 4\n1 5\n2 6\n2 7771\n1 8", "2\n1 0\n2 7771\n", has("2 7771")},
		{"words", "n; w[n]:word", []string{"n <= 9", "len(w) <= 9", `w in "a-z"`}, "3\nthe sphinxes sleep", "1\nhinx\n",
			has("hinx")},
		{"equal values", "a b", []string{big, "0 <= b <= 1e9"}, "987654321 987654321", "100000 100000\n",
			func(text []byte) bool {
				words := strings.Fields(string(text))
				return words[0] == words[1] && len(words[0]) > 5
			}},
	} {
		g := parse(t, test.format, test.constraints...)
		if got, _ := shrunk(t, g, read(t, g, test.from), 2000, test.fails); got.String() != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestLargeCaseNeedsFewCalls(t *testing.T) {
	g := parse(t, "n; a[n]", "1 <= n <= 1e5", "0 <= a <= 1e9")
	values := slices.Repeat([]string{"12345"}, 100_000)
	values[31_415], values[92_653] = "777000777", "888000888"
	result, calls := shrunk(t, g, read(t, g, "100000\n"+strings.Join(values, " ")), 1000, func(text []byte) bool {
		return strings.Contains(string(text), "777000777") && strings.Contains(string(text), "888000888")
	})
	if result.String() != "2\n777000777 888000888\n" || calls > 400 {
		t.Errorf("got %.100q in %d calls", result, calls)
	}
}

func TestStopping(t *testing.T) {
	g := parse(t, "n; a[n]", "1 <= n <= 9", "0 <= a <= 9")
	c, broken := read(t, g, "8\n1 2 3 4 5 6 7 8"), errors.New("broken")
	cannotRun := func([]byte) (bool, error) { return false, broken }
	if _, err := shrink.Shrink(context.Background(), g, c, 99, cannotRun); err != broken {
		t.Errorf("got the error %v, want that of fails", err)
	}

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	calls := 0
	result, err := shrink.Shrink(ctx, g, c, 99, func(text []byte) (bool, error) {
		if calls++; calls == 3 {
			cancel()
			return false, ctx.Err()
		}
		return len(text) > 8, nil
	})
	if err != nil || calls != 3 || result.Size() >= c.Size() {
		t.Errorf("cancelled at the third call, got %q and %v after %d", result, err, calls)
	}

	narrow := parse(t, "n; a[n]", "1 <= n <= 2", "0 <= a <= 9")
	if _, err := shrink.Shrink(context.Background(), narrow, c, 99, nil); err == nil {
		t.Error("an illegal case was accepted")
	}
}
