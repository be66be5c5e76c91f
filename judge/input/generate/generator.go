// Package generate makes legal cases from an input description: a default test
// set, random cases of any size, and the very smallest ones in order. Start at
// [New].
//
// # Theory of operation
//
// A description is compiled into a plan, once, and the plan is run for each case.
//
// Planning orders the variables so that each comes after its lengths and after
// whatever it is derived from (plan.go), and finds the interval of every variable
// by interval arithmetic (ranges.go). Each rule belongs to the step of its last
// variable, where it is solved into bounds if it can be (algebra.go). Going
// backwards, each step then hands lemmas to the earlier ones: l < r <= n gives
// l < n, and n distinct values in 1..k give n <= k (eliminate.go). So a step
// seldom finds that earlier choices have left it nothing.
//
// Running a plan fills one whole column after another (fill.go). A run of
// values is drafted in some shape (shapes.go, graphs.go), each element is moved
// inside its own bounds, and elements are then adjusted until sums and counts
// are within theirs (totals.go). Lemmas are not complete, so the finished table
// is checked against every rule, and a failed attempt is made again in a looser
// style. No illegal case can get out, and attempts are bounded in number and work.
//
// Everything else is that one mechanism. A recipe is a plan with more variables
// and rules. A test that must reach a bound is a plan with one more rule, its
// goal (suite.go). [Generator.Repair] runs the plan with given values as the
// draft, and [Generator.Smallest] walks it depth first.
package generate

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"grader/judge/input"
	"grader/judge/input/expr"
)

// A Recipe is a named way to generate: extra constraints, which may use hidden
// values. Every case made from it also meets the description.
type Recipe struct {
	Name        string   `toml:"name"`
	Hidden      string   `toml:"hidden"` // a format, of values that are not printed
	Constraints []string `toml:"constraints"`
}

// A RecipeError is a fault in a recipe. Err is an [*input.Error] where the
// fault has a place; its Index then counts within the recipe.
type RecipeError struct {
	Index int // among the recipes given to New
	Name  string
	Err   error
}

func (e *RecipeError) Error() string { return fmt.Sprintf("recipe %q: %v", e.Name, e.Err) }
func (e *RecipeError) Unwrap() error { return e.Err }

// A Generator makes cases of one description. It is safe for concurrent use.
type Generator struct {
	description *input.Description
	base        *plan
	sources     []*source
}

// A source is the description alone, or a recipe, that is known to have a case.
type source struct {
	recipe string
	plan   *plan
	known  *input.Case
}

// How many attempts are made to show that there is a case at all, and for each case after that.
const (
	firstAttempts = 400
	caseAttempts  = 60
)

// New returns a generator. If the description is impossible, unbounded or too
// large, the error is an [*input.Error] whose Index counts within
// d.Constraints(). A faulty recipe is a [*RecipeError], but one that cannot be
// met under d is left out.
func New(d *input.Description, recipes []Recipe) (*Generator, error) {
	g := &Generator{description: d, base: planOf(d)}
	if g.base == nil {
		return nil, conflict(d)
	}
	if err := checkBounded(d, g.base); err != nil {
		return nil, err
	}
	culprit := g.addSource("", g.base)
	for i, recipe := range recipes {
		p, err := planRecipe(d, recipe)
		same := func(r Recipe) bool { return slug(r.Name) == slug(recipe.Name) }
		if err == nil && (slug(recipe.Name) == "" || slices.ContainsFunc(recipes[:i], same)) {
			err = errors.New("it needs a name of its own, with letters or digits")
		}
		if err != nil {
			return nil, &RecipeError{i, recipe.Name, err}
		}
		if p != nil {
			g.addSource(recipe.Name, p)
		}
	}
	if len(g.sources) == 0 {
		return nil, notFound(d, culprit)
	}
	return g, nil
}

func nodes(rules []expr.Rule) []*expr.Node {
	list := make([]*expr.Node, len(rules))
	for i, rule := range rules {
		list[i] = rule.Node
	}
	return list
}

func planOf(d *input.Description) *plan { return newPlan(d.Schema(), nodes(d.Rules())) }

// planRecipe returns a nil plan if the recipe is impossible.
func planRecipe(d *input.Description, recipe Recipe) (*plan, error) {
	wide, err := d.WithHidden(recipe.Hidden)
	if err == nil {
		wide, err = wide.With(recipe.Constraints...)
	}
	if err != nil {
		return nil, err
	}
	p := planOf(wide)
	if p == nil {
		return nil, nil
	}
	if err := checkBounded(wide, p); err != nil {
		return nil, recipe.place(d, err)
	}
	return p, nil
}

// place makes an error in d with the recipe's constraints point into the recipe.
func (r Recipe) place(d *input.Description, err *input.Error) error {
	if err.Index -= len(d.Constraints()); err.Index < 0 || err.Part != input.InConstraint {
		err.Part, err.Index, err.Source, err.Start, err.End = input.InHidden, 0, r.Hidden, 0, len(r.Hidden)
	}
	return err
}

// addSource keeps the plan if it gives a case, or says where it got stuck.
func (g *Generator) addSource(recipe string, p *plan) (culprit []*expr.Var) {
	f := newFiller(p, 0, 0)
	if f.search(style{}, firstAttempts) {
		g.sources = append(g.sources, &source{recipe, p, g.description.NewCase(f.Table)})
	}
	return f.culprit
}

// Description returns the description that g was made from.
func (g *Generator) Description() *input.Description { return g.description }

// Recipes returns the names of the recipes in use, without those left out.
func (g *Generator) Recipes() []string {
	var names []string
	for _, s := range g.sources {
		if s.recipe != "" {
			names = append(names, s.recipe)
		}
	}
	return names
}

// Case returns one random case, which depends only on the arguments. Size 0 is
// the smallest and 1 reaches the bounds; between them lengths grow about
// exponentially. Successive indices take turns among the recipes.
func (g *Generator) Case(seed, index uint64, size float64) (*input.Case, error) {
	if !(size >= 0) {
		return nil, fmt.Errorf("the size is %v, not a number from 0 to 1", size)
	}
	src := g.sources[index%uint64(len(g.sources))]
	f := newFiller(src.plan, seed, index)
	// Multiplying by a power of two is exact on every machine.
	st := style{level: int(min(size, 1) * fullLevel), top: f.oneIn(4), fewBlocks: f.oneIn(2), wide: f.oneIn(4)}
	return g.make(f, src, st), nil
}

// make falls back on the source's known case where constraints are so hard to
// meet that every attempt fails.
func (g *Generator) make(f *filler, src *source, st style) *input.Case {
	if !f.search(st, caseAttempts) {
		return src.known
	}
	return g.description.NewCase(f.Table)
}

// slug makes text fit for a file name.
func slug(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return r != '_' && !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit)
	})
	return fmt.Sprintf("%.40s", strings.Join(words, "-"))
}
