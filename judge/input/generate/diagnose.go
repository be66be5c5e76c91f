package generate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"grader/judge/input"
	"grader/judge/input/expr"
)

// blame returns an error that points at the last of the given constraints, or
// at the format if there are none.
func blame(d *input.Description, sources []int, message, hint string) *input.Error {
	err := &input.Error{Part: input.InFormat, Message: message, Hint: hint}
	if len(sources) > 0 {
		err.Part, err.Index = input.InConstraint, sources[len(sources)-1]
		err.Source = d.Constraints()[err.Index]
	} else {
		err.Source, _, _ = strings.Cut(strings.TrimSpace(d.Format()), "\n")
	}
	err.End = len(err.Source)
	return err
}

func quote(d *input.Description, sources []int) string {
	var texts []string
	for _, i := range sources {
		texts = append(texts, strconv.Quote(d.Constraints()[i]))
	}
	return cmp.Or(expr.List(texts), "the format")
}

// about returns the constraints that mention any of vars.
func about(d *input.Description, vars ...*expr.Var) []int {
	var sources []int
	for _, rule := range d.Rules() {
		if rule.Source >= 0 && slices.ContainsFunc(vars, rule.Uses) {
			sources = append(sources, rule.Source)
		}
	}
	return slices.Compact(sources)
}

// conflict names a smallest set of constraints that is impossible, found by
// leaving out each one that the rest do not need.
func conflict(d *input.Description) *input.Error {
	const mostTried = 40 // each try makes a plan
	rules := d.Rules()
	var needed []int
	for i := range d.Constraints() {
		rest := slices.DeleteFunc(slices.Clone(rules), func(r expr.Rule) bool { return r.Source == i })
		if i < mostTried && newPlan(d.Schema(), nodes(rest)) == nil {
			rules = rest
		} else {
			needed = append(needed, i)
		}
	}
	message := "no input can meet " + quote(d, needed)
	if len(needed) > 1 {
		message += " together"
	}
	return blame(d, needed, message, "")
}

func notFound(d *input.Description, culprit []*expr.Var) *input.Error {
	sources := about(d, culprit...)
	return blame(d, sources, "found no input that meets "+quote(d, sources),
		"if there is one, add a recipe that shows how to build it")
}

// checkBounded refuses a plan with an unbounded variable or too many values.
func checkBounded(d *input.Description, p *plan) *input.Error {
	for _, v := range p.schema.Vars {
		s := p.of[v.ID]
		if s.lo != noLow && s.hi != noHigh {
			continue
		}
		message, hint := v.Name+" has no upper bound", fmt.Sprintf("add a constraint such as 1 <= %s <= 100", v.Name)
		switch {
		case v.Kind == expr.String || v.Kind == expr.Char:
			message, hint = v.Name+" has no alphabet", fmt.Sprintf(`add a constraint such as %s in "a-z"`, v.Name)
		case s.hi != noHigh:
			message = v.Name + " has no lower bound"
		}
		err := blame(d, about(d, v), message, hint)
		if err.Part == input.InFormat {
			pointAt(err, d.Format(), strings.TrimSuffix(strings.TrimPrefix(v.Name, "len("), ")"))
		}
		return err
	}
	for _, dim := range p.schema.Dims[1:] {
		if rows := p.mostRows(dim); rows > input.MaxValues {
			sources := about(d, lengths(dim)...)
			message := fmt.Sprintf("under %s a case can have %d values, and the most that can be generated is %d",
				quote(d, sources), rows, input.MaxValues)
			return blame(d, sources, message, "lower a bound, or limit the total, as in sum(n) <= 2e5 or n * m <= 1e6")
		}
	}
	return nil
}

// pointAt moves an error to where the format first has the name.
func pointAt(err *input.Error, format, name string) {
	word := regexp.MustCompile(`(?:^|[^\pL\d_])(` + regexp.QuoteMeta(name) + `)(?:$|[^\pL\d_])`)
	for i, line := range slices.Backward(strings.Split(format, "\n")) {
		if at := word.FindStringSubmatchIndex(line); at != nil {
			err.Index, err.Source, err.Start, err.End = i, line, at[2], at[3]
		}
	}
}

// mostRows estimates the rows of d in the largest case. Where a rule limits
// lengths jointly it errs low, and the filler's own limit is left to apply.
func (p *plan) mostRows(d *expr.Dim) int64 {
	if d.Parent == nil {
		return 1
	}
	own, around := p.eval(d.Len).hi, p.mostRows(d.Parent)
	for _, rule := range p.rules {
		if rule.Any(func(n *expr.Node) bool {
			return slices.ContainsFunc(d.Len.Vars(), n.Uses) &&
				(n.Op == expr.Sum || n.Op == expr.Mul && slices.ContainsFunc(lengths(d.Parent), n.Uses))
		}) {
			return max(own, around)
		}
	}
	return times(own, around)
}
