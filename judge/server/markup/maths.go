package markup

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// mathML converts the TeX that statements use. A command that it does not know
// is shown as written.
func mathML(tex string, display bool) string {
	f := formula{tokens: regexp.MustCompile(`(?s)\\[a-zA-Z]+|\\.|\d+(?:\.\d+)?|\s+|.`).FindAllString(tex, -1)}
	if display {
		return element("math display='block'", f.row())
	}
	return element("math", f.row())
}

// A formula is the tokens that are left to read.
type formula struct{ tokens []string }

func (f *formula) peek() string {
	for len(f.tokens) > 0 && strings.TrimSpace(f.tokens[0]) == "" {
		f.tokens = f.tokens[1:]
	}
	if len(f.tokens) == 0 {
		return ""
	}
	return f.tokens[0]
}

func (f *formula) next() string {
	token := f.peek()
	f.tokens = f.tokens[min(1, len(f.tokens)):]
	return token
}

func element(tag string, children ...string) string {
	name, _, _ := strings.Cut(tag, " ")
	return "<" + tag + ">" + strings.Join(children, "") + "</" + name + ">"
}

func leaf(tag, text string) string { return element(tag, html.EscapeString(text)) }

// row reads up to, but not past, one of the ends.
func (f *formula) row(ends ...string) string {
	var items []string
	for f.peek() != "" && !slices.Contains(ends, f.peek()) {
		items = append(items, f.scripted())
	}
	return element("mrow", items...)
}

func (f *formula) scripted() string {
	tags := [3]string{"msub", "msup", "msubsup"}
	if slices.Contains([]string{`\sum`, `\prod`, `\max`, `\min`, `\lim`, `\bigcup`, `\bigcap`, `\bigoplus`}, f.peek()) {
		tags = [3]string{"munder", "mover", "munderover"}
	}
	base, below, above := "<mrow></mrow>", "", ""
	if f.peek() != "_" && f.peek() != "^" {
		base = f.atom()
	}
	for {
		switch token := f.peek(); {
		case token == `\limits` || token == `\nolimits`:
			f.next()
		case token == "_" && below == "":
			f.next()
			below = f.argument()
		case token == "^" && above == "":
			f.next()
			above = f.argument()
		case below != "" && above != "":
			return element(tags[2], base, below, above)
		case above != "":
			return element(tags[1], base, above)
		case below != "":
			return element(tags[0], base, below)
		default:
			return base
		}
	}
}

// argument takes only the first digit of a number, as TeX does.
func (f *formula) argument() string {
	if token := f.peek(); len(token) > 1 && unicode.IsDigit(rune(token[0])) {
		f.tokens[0] = token[1:]
		return leaf("mn", token[:1])
	}
	return f.atom()
}

// literal reads an argument as plain text.
func (f *formula) literal() (text string) {
	if token := f.next(); token != "{" {
		return token
	}
	for depth := 1; len(f.tokens) > 0 && depth > 0; f.tokens = f.tokens[1:] {
		switch token := f.tokens[0]; {
		case token == "{":
			depth++
		case token == "}":
			depth--
		case strings.TrimSpace(token) == "":
			text += "\u00a0"
		case len(token) == 2 && token[0] == '\\':
			text += token[1:]
		default:
			text += token
		}
	}
	return text
}

func (f *formula) atom() string {
	switch token := f.next(); token {
	case "{":
		defer f.next()
		return f.row("}")
	case "", `\displaystyle`, `\textstyle`, `\big`, `\Big`, `\bigl`, `\bigr`, `\bigg`, `\!`, `\hline`, `\\`:
		return "<mrow></mrow>"
	case `\,`, `\:`, `\;`, `\ `, "~":
		return "<mspace width='0.2em'></mspace>"
	case `\quad`, `\qquad`:
		return "<mspace width='1em'></mspace>"
	case `\frac`, `\dfrac`, `\tfrac`:
		return element("mfrac", f.argument(), f.argument())
	case `\binom`, `\dbinom`:
		pair := element("mfrac linethickness='0'", f.argument(), f.argument())
		return element("mrow", "<mo>(</mo>", pair, "<mo>)</mo>")
	case `\sqrt`:
		if f.peek() != "[" {
			return element("msqrt", f.argument())
		}
		f.next()
		degree := f.row("]")
		f.next()
		return element("mroot", f.argument(), degree)
	case `\text`, `\textrm`, `\mbox`, `\textit`, `\operatorname`, `\mathrm`:
		return leaf("mtext", f.literal())
	case `\texttt`, `\mathtt`:
		return leaf("mtext class='tt'", f.literal())
	case `\textbf`:
		return leaf("mtext class='bf'", f.literal())
	case `\mathbf`, `\boldsymbol`, `\bm`:
		return element("mrow class='bf'", f.argument())
	case `\mathit`, `\mathcal`, `\mathsf`, `\mathop`, `\mathbin`:
		return f.argument()
	case `\mathbb`:
		return leaf("mi", strings.NewReplacer("N", "ℕ", "Z", "ℤ", "Q", "ℚ", "R", "ℝ", "C", "ℂ").Replace(f.literal()))
	case `\overline`, `\bar`, `\hat`, `\vec`, `\tilde`:
		return element("mover accent='true'", f.argument(), leaf("mo", symbols()[token[1:]]))
	case `\pmod`:
		const opening = "<mspace width='0.5em'></mspace><mtext>(mod\u00a0</mtext>"
		return element("mrow", opening, f.argument(), "<mtext>)</mtext>")
	case `\not`:
		return strings.Replace(f.atom(), "</", "\u0338</", 1)
	case `\left`:
		opening, body := f.fence(), f.row(`\right`)
		f.next()
		return element("mrow", opening, body, f.fence())
	case `\begin`:
		return f.environment()
	default:
		return symbol(token)
	}
}

// fence reads a bracket that grows with its contents.
func (f *formula) fence() string {
	if token := f.next(); token != "." && token != "" {
		return strings.Replace(symbol(token), " stretchy='false'", "", 1)
	}
	return ""
}

func (f *formula) environment() string {
	name := f.literal()
	if name == "array" {
		f.literal()
	}
	var rows, cells []string
	for end := "&"; end == "&" || end == `\\`; {
		cells = append(cells, element("mtd", f.row("&", `\\`, `\end`)))
		if end = f.next(); end != "&" {
			rows, cells = append(rows, element("mtr", cells...)), nil
		}
	}
	f.literal()
	brackets := map[string][2]string{
		"cases": {"{"}, "pmatrix": {"(", ")"}, "bmatrix": {"[", "]"}, "vmatrix": {"|", "|"},
	}[name]
	return element("mrow", leaf("mo", brackets[0]), element("mtable", rows...), leaf("mo", brackets[1]))
}

func symbol(token string) string {
	if name, command := strings.CutPrefix(token, `\`); command {
		switch known := symbols()[name]; {
		case slices.Contains(strings.Fields("max min lim gcd lcm log ln lg exp sin cos tan deg det"), name):
			return leaf("mo movablelimits='true' lspace='0.1em' rspace='0.1em'", name)
		case name == "mod" || name == "bmod":
			return "<mo>mod</mo>"
		case known != "":
			token = known
		case len(name) == 1 && !unicode.IsLetter(rune(name[0])):
			token = name
		default:
			return leaf("mtext class='tt'", token)
		}
	}
	switch first, _ := utf8.DecodeRuneInString(token); {
	case unicode.IsDigit(first):
		return leaf("mn", token)
	case unicode.IsLetter(first) || strings.ContainsRune("∞∅…⋯%#$_", first):
		return leaf("mi", token)
	case strings.ContainsRune("()[]{}|‖⌊⌋⌈⌉⟨⟩/", first):
		return leaf("mo stretchy='false' lspace='0' rspace='0'", token)
	}
	return leaf("mo", strings.NewReplacer("-", "−", "'", "′", "*", "∗").Replace(token))
}

func symbols() map[string]string {
	pairs := strings.Fields(`le ≤ leq ≤ leqslant ⩽ ge ≥ geq ≥ geqslant ⩾ ne ≠ neq ≠ lt < gt > ll ≪ gg ≫
		approx ≈ sim ∼ equiv ≡
		times × cdot ⋅ div ÷ pm ± oplus ⊕ otimes ⊗ circ ∘ ast ∗ star ⋆ mid ∣ nmid ∤ perp ⊥ angle ∠ triangle △ prime ′
		dots … ldots … dotsc … cdots ⋯ vdots ⋮ ddots ⋱ infty ∞ ell ℓ colon : backslash \ setminus ∖
		in ∈ notin ∉ subset ⊂ subseteq ⊆ supset ⊃ supseteq ⊇ cup ∪ cap ∩ emptyset ∅ varnothing ∅
		land ∧ wedge ∧ lor ∨ vee ∨ neg ¬ lnot ¬ forall ∀ exists ∃ sum ∑ prod ∏ int ∫ bigcup ⋃ bigcap ⋂ bigoplus ⨁
		to → rightarrow → gets ← leftarrow ← leftrightarrow ↔ Rightarrow ⇒ implies ⟹ iff ⟺ Leftrightarrow ⇔
		mapsto ↦ uparrow ↑ downarrow ↓
		lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ langle ⟨ rangle ⟩ lbrace { rbrace } vert | lvert | rvert | | ‖
		overline ‾ bar ¯ hat ^ vec → tilde ~
		alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ kappa κ lambda λ mu μ nu ν xi ξ
		pi π rho ρ sigma σ tau τ phi ϕ varphi φ chi χ psi ψ omega ω
		Gamma Γ Delta Δ Theta Θ Lambda Λ Pi Π Sigma Σ Phi Φ Omega Ω`)
	table := make(map[string]string, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		table[pair[0]] = pair[1]
	}
	return table
}
