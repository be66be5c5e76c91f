package input

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"grader/judge/input/expr"
)

// A Violation says where an input departs from its description.
type Violation struct {
	Line, Column int    // from 1, the column in bytes; 0 where there is no text to point into
	Value        string // the value at fault, if one is
	Constraint   string // as written; empty if it is the format that is broken
	Message      string // what is wrong, without the place or the constraint
}

func (v *Violation) Error() string {
	text := v.Message
	if v.Constraint != "" {
		text += ", which breaks " + v.Constraint
	}
	if v.Line > 0 {
		text = fmt.Sprintf("line %d, column %d: %s", v.Line, v.Column, text)
	}
	return text
}

// Check reports whether a case of the same format meets d's constraints. If it
// does not, the error is a [*Violation] without a line and column.
func (d *Description) Check(c *Case) error {
	if c.layout.text != d.layout.text || d.schema != d.layout.schema {
		return errors.New("the case has a different format")
	}
	if brokenRules := d.brokenRules(c.table, false, false); len(brokenRules) > 0 {
		return brokenRules[0].Violation
	}
	return nil
}

// A brokenRule is a violation, with the value to point at if there is one.
type brokenRule struct {
	*Violation
	v   *expr.Var
	row int
}

// brokenRules returns the first broken rule, or all of them. Rules on single
// values go first and alone, since a bad value also spoils every total.
func (d *Description) brokenRules(t expr.Table, partial, all bool) []brokenRule {
	env := expr.NewEnv(t)
	var found []brokenRule
	for _, totals := range []bool{false, true} {
		for _, rule := range d.rules {
			whole := rule.Any(func(n *expr.Node) bool { return n.Aggregate() || n.Op == expr.Compare })
			// The length of a run that reading gave up in is not its real length.
			unknown := partial && rule.Any(func(n *expr.Node) bool { return n.Var != nil && n.Var.Kind == expr.Length })
			if whole == totals && !unknown && env.Broken(rule.Node) >= 0 {
				found = append(found, d.explain(env, rule))
				if !all {
					return found
				}
			}
		}
		if partial || found != nil {
			break
		}
	}
	return found
}

// explain describes a rule that is broken at env's current row.
func (d *Description) explain(env *expr.Env, rule expr.Rule) brokenRule {
	b := brokenRule{Violation: &Violation{Constraint: "the rule that " + rule.Text}}
	if rule.Source >= 0 {
		b.Constraint = d.constraints[rule.Source]
	}
	fault := env.Fault
	var facts []string
	blame := func(v *expr.Var, row int) string {
		value := show(env, v, row)
		if b.v == nil || v.ID > b.v.ID || v == b.v && row > b.row {
			b.v, b.row, b.Value = v, row, value
		}
		return label(env, v, row) + " is " + value
	}
	var total *expr.Node
	var visit func(n *expr.Node)
	visit = func(n *expr.Node) {
		fact := ""
		switch {
		case n.Op == expr.Members, n.Op == expr.Earlier: // the value at the current row is the one to blame
		case n.Aggregate():
			total = n
			if x, ok := env.Eval(n); ok && n.Op < expr.Text {
				fact = describeTotal(n, x)
			}
		case n.Op == expr.Digits && n.Var != nil:
			b.v, b.row = n.Var, env.Starts[n.Var.Dim.ID][env.At[n.Dim.ID]]
			fact = n.Var.Name + " is out of range"
		case n.Var != nil:
			if row := env.Row(n); row >= 0 && row < len(env.Columns[n.Var.ID]) {
				fact = blame(n.Var, row)
			}
		default:
			for _, arg := range n.Args {
				visit(arg)
			}
		}
		if fact != "" && !slices.Contains(facts, fact) {
			facts = append(facts, fact)
		}
	}
	visit(rule.Node)
	if total != nil && b.v == nil {
		from, _ := env.Span(total.Over, total.Dim, env.At[total.Dim.ID])
		defect := expr.Defect{Row: -1}
		if total == rule.Node && total.Structure != nil {
			defect, fault = env.Defect, env.Defect.Reason
		}
		for _, v := range total.Vars() {
			switch {
			case v.Dim != total.Over || from >= len(env.Columns[v.ID]):
			case defect.Row >= 0:
				facts = append(facts, blame(v, from+defect.Row))
			case b.v == nil:
				b.v, b.row = v, from
			}
		}
	}
	parts := slices.DeleteFunc([]string{expr.List(facts), fault}, func(part string) bool { return part == "" })
	b.Message = cmp.Or(strings.Join(parts, ": "), rule.Text+" is false")
	return b
}

func describeTotal(n *expr.Node, x int64) string {
	name := [...]string{expr.Sum: "sum", expr.Least: "min", expr.Greatest: "max", expr.MaxCount: "max_count"}[n.Op]
	switch arg := n.Args[0]; {
	case arg.Op == expr.Ref && n.Op == expr.MaxCount:
		return fmt.Sprintf("%s(%s) is %d", name, arg.Var.Name, x)
	case arg.Op == expr.Ref:
		return fmt.Sprintf("%s(%s) is %s", name, arg.Var.Name, appendValue(nil, arg.Var, x))
	case arg.Op >= expr.LE && arg.Op <= expr.Not && n.Op == expr.Sum:
		name = "count"
	}
	return fmt.Sprintf("the %s is %d", name, x)
}

func show(env *expr.Env, v *expr.Var, row int) string {
	x := env.Columns[v.ID][row]
	if textual(v) || v.Kind == expr.Char {
		return fmt.Sprintf("%+q", rune(x))
	}
	return string(appendValue(nil, v, x))
}

// label names one value, with an index for every dimension around it: a[2][5].
func label(env *expr.Env, v *expr.Var, row int) string {
	indices := ""
	for d := v.Dim; d.Parent != nil; d = d.Parent {
		starts := env.Starts[d.ID]
		next, _ := slices.BinarySearch(starts, row+1)
		if !d.Choice {
			indices = fmt.Sprintf("[%d]%s", d.Base+int64(row-starts[next-1]), indices)
		}
		row = next - 1
	}
	return v.Name + indices
}
