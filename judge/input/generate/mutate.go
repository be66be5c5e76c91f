package generate

import (
	"slices"

	"grader/judge/input"
	"grader/judge/input/expr"
)

// A Scope says how large a varied case may be.
type Scope struct {
	Reach uint64 // how far its sizes go above their least
	Wide  bool   // its values use their whole range, and do not keep to about Reach
}

// maxMutated is the size past which a case is not worth mutating.
const maxMutated = 5000

// Varied returns a random case, and then mutates it some times. It depends only on the arguments.
func (g *Generator) Varied(seed, index uint64, scope Scope, mutations int, d Dictionary) *input.Case {
	src := g.sources[index%uint64(len(g.sources))]
	f := newFiller(src.plan, seed, index)
	st := style{reach: max(1, scope.Reach), top: f.oneIn(4), fewBlocks: !f.oneIn(4), wide: scope.Wide}
	if scope.Wide && f.oneIn(2) {
		st.wide, st.level = false, f.below(fullLevel) // values of a middling size
	}
	return g.Mutate(g.make(f, src, st), seed, ^index, scope, mutations, d)
}

// Mutate returns a legal case that is some edits away from c. It depends only on the arguments.
//
// Values that are drawn independently are seldom related, and most bugs need
// them to be: equal, adjacent, a sum of others, or a constant of the program. An
// edit brings such a relation about with no regard for the constraints, and a
// repair then makes the case legal, or drops the edit.
func (g *Generator) Mutate(c *input.Case, seed, index uint64, scope Scope, mutations int, d Dictionary) *input.Case {
	if mutations == 0 || c.Size() > maxMutated {
		return c
	}
	m := &mutator{generator: g, scope: scope, dictionary: d, current: c}
	m.seed(seed, index)
	for _, s := range g.base.steps {
		if s.interval.lo < s.interval.hi && !s.derived && !s.size {
			m.values = append(m.values, s)
		} else if s.interval.lo < s.interval.hi && s.size {
			m.sizes = append(m.sizes, s)
		}
	}
	edits := []func(*step, []int64){
		m.setOne, m.setOne, m.setSome, m.setScalars, m.setScalars, m.useFewValues, m.useFewValues, m.fillStretch,
		m.reorder, m.copyStretch, m.copyRow, m.transform, m.spell, m.resize,
	}
	for tries := 4 * mutations; tries > 0 && mutations > 0 && len(m.values) > 0; tries-- {
		m.Table = m.current.Table().Clone()
		s := pick(&m.random, m.values)
		if run := m.someRun(s); len(run) > 0 {
			pick(&m.random, edits)(s, run)
		}
		if m.commit() {
			mutations--
		}
	}
	return m.current
}

func pick[T any](r *random, choices []T) T { return choices[r.below(len(choices))] }

// A mutator edits a copy of a case's table. Each edit is given a variable and one of its runs.
type mutator struct {
	random
	expr.Table
	generator     *Generator
	scope         Scope
	dictionary    Dictionary
	current       *input.Case
	values, sizes []*step
}

// commit repairs the table, and reports whether that gave another case.
func (m *mutator) commit() bool {
	for _, s := range m.values {
		for parent := 0; s.order != 0 && parent < m.Rows(s.v.Dim.Outer()); parent++ {
			run := m.run(s, parent)
			if slices.Sort(run); s.order == falling {
				slices.Reverse(run)
			}
		}
	}
	before := m.current.Table().Columns
	c := m.generator.repair(m.Table, m.below(m.current.Size()+1), 2*maxMutated)
	if c == nil || slices.EqualFunc(before, c.Table().Columns, slices.Equal) {
		return false
	}
	m.current = c
	return true
}

// run returns a variable's values under one row of the enclosing dimension.
func (m *mutator) run(s *step, parent int) []int64 {
	from, to := m.Span(s.v.Dim, s.v.Dim.Outer(), parent)
	return m.Columns[s.v.ID][from:to]
}

// someRun returns one run of a variable, or now and then all its values.
func (m *mutator) someRun(s *step) []int64 {
	if rows := m.Rows(s.v.Dim.Outer()); rows > 0 && !m.oneIn(4) {
		return m.run(s, m.place(rows))
	}
	return m.Columns[s.v.ID]
}

// place returns an index below n, and favours the ends.
func (m *mutator) place(n int) int { return pick(&m.random, []int{0, n - 1, m.below(n), m.below(n)}) }

func (m *mutator) stretch(run []int64) []int64 {
	a, b := m.place(len(run)), m.place(len(run))
	return run[min(a, b) : max(a, b)+1]
}

// alike returns the variables whose values can stand for those of s, with s among them.
func (m *mutator) alike(s *step) []*step {
	return slices.DeleteFunc(slices.Clone(m.values), func(other *step) bool { return isText(other) != isText(s) })
}

func isText(s *step) bool {
	return s.v.Kind == expr.Char || s.v.Kind == expr.String || s.v.Kind == expr.Big
}

func (m *mutator) setOne(s *step, run []int64) { run[m.place(len(run))] = m.special(s) }

func (m *mutator) setSome(s *step, run []int64) {
	sparseness := 1 + m.below(3)
	for i := range run[:min(len(run), 200)] {
		if m.oneIn(sparseness) {
			run[i] = m.special(s)
		}
	}
}

// setScalars gives most of the single values a special one, so that those meet in combination.
func (m *mutator) setScalars(*step, []int64) {
	for _, s := range m.values {
		if column := m.Columns[s.v.ID]; (s.scalar || len(column) == 1) && !m.oneIn(3) {
			m.setSome(s, column)
		}
	}
}

// useFewValues draws a run, or all the variables of its kind, from the same few values.
func (m *mutator) useFewValues(s *step, run []int64) {
	few := []int64{m.special(s)}
	for range m.below(3) + m.below(2) {
		last := few[len(few)-1]
		few = append(few, pick(&m.random, []int64{m.special(s), m.special(s), last + 1, last + 1, 10*last + last%10}))
	}
	if m.oneIn(3) {
		few = append(few, slices.Repeat(few[:1], 2+m.below(10))...) // the others are then rare
	}
	runs := [][]int64{run}
	if m.oneIn(2) {
		for _, other := range m.alike(s) {
			if !other.scalar || m.oneIn(2) {
				runs = append(runs, m.Columns[other.v.ID])
			}
		}
	}
	for _, run := range runs {
		for i := range run {
			run[i] = pick(&m.random, few)
		}
	}
}

// fillStretch makes part of a run constant, a progression or periodic.
func (m *mutator) fillStretch(s *step, run []int64) {
	run = m.stretch(run)
	period, step := 1, pick(&m.random, []int64{0, 0, 1, -1, 2})
	if m.oneIn(3) {
		period, step = 1+m.below(len(run)), 0
	} else if m.oneIn(2) {
		run[0] = m.special(s)
	}
	for i := period; i < len(run); i++ {
		run[i] = run[i-period] + step
	}
}

func (m *mutator) reorder(_ *step, run []int64) {
	run = m.stretch(run)
	switch m.below(5) {
	case 0:
		slices.Sort(run)
	case 1:
		slices.Reverse(run)
	case 2:
		run[0], run[len(run)-1] = run[len(run)-1], run[0]
	case 3:
		copy(run, append(slices.Clone(run[1:]), run[0]))
	default:
		for i := range len(run) / 2 {
			run[len(run)-1-i] = run[i]
		}
	}
}

// copyStretch makes a run, or part of it, the same as another.
func (m *mutator) copyStretch(s *step, run []int64) {
	from := m.someRun(pick(&m.random, m.alike(s)))
	if len(from) > 0 && m.oneIn(2) {
		from = m.stretch(from)
	}
	if m.oneIn(2) {
		run = m.withLength(s, run, len(from))
	}
	m.insert(run, from)
}

// insert overwrites some place in a run with values, as far as they fit.
func (m *mutator) insert(run, values []int64) {
	copy(run[m.place(max(0, len(run)-len(values))+1):], values)
}

// copyRow makes one row the same as another in most of the variables beside s.
func (m *mutator) copyRow(s *step, _ []int64) {
	rows := m.Rows(s.v.Dim)
	to, from, shift := m.place(rows), m.below(rows), pick(&m.random, []int64{0, 0, 1, -1})
	for _, other := range m.values {
		if column := m.Columns[other.v.ID]; other.v.Dim == s.v.Dim && !m.oneIn(4) {
			column[to] = column[from] + shift*int64(m.below(2))
		}
	}
}

// transform shifts or scales values, which keeps how they are related and moves them somewhere special.
func (m *mutator) transform(s *step, run []int64) {
	op, by := expr.Add, m.special(s)-pick(&m.random, []int64{slices.Min(run), slices.Max(run)})
	if m.oneIn(2) && !isText(s) {
		op, by = expr.Mul, m.special(s)/max(1, slices.Max(run), -slices.Min(run))
	}
	runs := [][]int64{run}
	if m.oneIn(2) {
		runs = nil
		for _, other := range m.alike(s) {
			if other.interval == s.interval {
				runs = append(runs, m.Columns[other.v.ID])
			}
		}
	}
	for _, run := range runs {
		for i, x := range run {
			run[i], _ = expr.Apply(op, x, by)
		}
	}
}

// spell writes words of the dictionary into a string, or makes every string a word, so that they meet in combination.
func (m *mutator) spell(s *step, run []int64) {
	words := m.wordsFor(s)
	if len(words) == 0 {
		m.setOne(s, run)
		return
	}
	if m.oneIn(2) {
		for _, other := range m.values {
			if words := m.wordsFor(other); len(words) > 0 {
				word := pick(&m.random, words)
				copy(m.withLength(other, m.someRun(other), len(word)), word)
			}
		}
		return
	}
	var text []int64
	for range pick(&m.random, []int{1, 1, 2, 3, 8}) {
		text = append(text, pick(&m.random, words)...)
	}
	if m.oneIn(3) {
		text = m.stretch(text)
	}
	if m.oneIn(2) {
		run = m.withLength(s, run, len(text))
	}
	m.insert(run, text)
}

// wordsFor returns the words of the dictionary that a variable's alphabet can spell.
func (m *mutator) wordsFor(s *step) (words [][]int64) {
	if !isText(s) {
		return nil
	}
	barred := func(c int64) bool { return !s.interval.has(c) || !s.allows(c) }
	for _, word := range m.dictionary.Words {
		var letters []int64
		for _, c := range word {
			letters = append(letters, int64(c))
		}
		if !slices.ContainsFunc(letters, barred) {
			words = append(words, letters)
		}
	}
	return words
}

// withLength lays the table out again so that a run of s has a length, where
// one variable gives that. It returns such a run, or else the one given.
func (m *mutator) withLength(s *step, run []int64, length int) []int64 {
	if s.v.Dim.Len == nil || s.v.Dim.Len.Op != expr.Ref || s.v.Dim.Len.Var.Dim != s.v.Dim.Parent {
		return run
	}
	lengths := m.Columns[s.v.Dim.Len.Var.ID]
	row := m.place(len(lengths))
	lengths[row] = int64(length)
	c := m.generator.repair(m.Table, length, 2*maxMutated)
	if c == nil || c.Table().Rows(s.v.Dim.Outer()) <= row {
		return run
	}
	m.Table = c.Table().Clone()
	return m.run(s, row)
}

// resize changes a length or a count a little, or to a special value within the scope.
func (m *mutator) resize(s *step, run []int64) {
	if len(m.sizes) == 0 {
		m.setOne(s, run)
		return
	}
	size := pick(&m.random, m.sizes)
	if column := m.Columns[size.v.ID]; len(column) > 0 {
		x := &column[m.place(len(column))]
		*x = min(pick(&m.random, []int64{*x - 1, *x + 1, m.special(size)}), size.interval.lo+int64(m.scope.Reach))
	}
}
