package generate

import (
	"slices"

	"grader/judge/input"
	"grader/judge/input/expr"
)

// Narrow is [input.Description.With] for constraints that a user wrote: it also
// refuses one that it can prove never applies. The error is an [*input.Error].
func Narrow(d *input.Description, constraints ...string) (*input.Description, error) {
	narrow, err := d.With(constraints...)
	if err != nil || len(constraints) == 0 {
		return narrow, err
	}
	rules, r := narrow.Rules(), newRanges(narrow.Schema())
	known, possible := r.narrow(nodes(rules))
	if !possible {
		return narrow, nil // New names the constraints that conflict
	}
	for _, rule := range rules[len(d.Rules()):] {
		index := rule.Source - len(d.Constraints())
		fault := func(e expr.Error) error {
			return &input.Error{Part: input.InConstraint, Index: index, Source: constraints[index],
				Start: e.Start, End: e.End, Message: e.Message, Hint: e.Hint}
		}
		for _, premise := range rule.Premises {
			if r.never(premise.Node) {
				return nil, fault(premise.Never)
			}
		}
		// What narrowing has added says which dimensions can have no rows.
		for dim := rule.Dim; dim != nil && dim.Parent != nil; dim = dim.Parent {
			empty := expr.AtMost(dim.Len, expr.Int(0))
			if slices.ContainsFunc(known[len(rules):], empty.Equal) && r.eval(rule.Node).lo == 0 {
				return nil, fault(expr.Error{End: len(constraints[index]), Hint: "look for bounds in conflict",
					Message: "the constraints can hold only where there are no values for this one to apply to"})
			}
		}
	}
	return narrow, nil
}

// never reports whether it can prove a condition false. Halving the range of a
// single number finds what plain intervals miss, such as i + n <= n.
func (r ranges) never(condition *expr.Node) bool {
	budget := 1 << 19
	var refuted func(lo, hi int64) bool
	refuted = func(lo, hi int64) bool {
		r.at, budget = interval{lo, hi}, budget-1
		middle := midpoint(lo, hi)
		return r.eval(condition).hi == 0 || lo < hi && budget > 0 && refuted(lo, middle) && refuted(middle+1, hi)
	}
	return refuted(0, 0) || slices.ContainsFunc(condition.Vars(), func(v *expr.Var) bool {
		r.probe = v
		return v.Dim.Depth == 0 && refuted(r.of[v.ID].lo, r.of[v.ID].hi)
	})
}

// CheckRecipes returns a [*RecipeError] for a recipe that gives no case even of
// the whole description, or has a constraint that never applies. [New] cannot
// tell these from what a subtask rules out.
func CheckRecipes(d *input.Description, recipes []Recipe) error {
	for i, recipe := range recipes {
		wide, err := d.WithHidden(recipe.Hidden)
		if err == nil {
			wide, err = Narrow(wide, recipe.Constraints...)
		}
		if err != nil {
			return &RecipeError{i, recipe.Name, err}
		}
		p := planOf(wide)
		if p == nil && planOf(d) != nil {
			return &RecipeError{i, recipe.Name, recipe.place(d, conflict(wide))}
		}
		if f := newFiller(p, 0, 0); p != nil && checkBounded(wide, p) == nil && !f.search(style{}, firstAttempts) {
			return &RecipeError{i, recipe.Name, recipe.place(d, notFound(wide, f.culprit))}
		}
	}
	return nil
}
