package markup

import (
	"encoding/xml"
	"html"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		`$a_i \le 10^9$`:        "<msub><mi>a</mi><mi>i</mi></msub><mo>≤</mo><msup><mn>10</mn><mn>9</mn></msup>",
		`$\frac12$`:             "<mfrac><mn>1</mn><mn>2</mn></mfrac>",
		"$$\n\\sum_{i}^n x\n$$": "<math display='block'><mrow><munderover><mo>∑</mo>",
		`$a*b$ and $c*d$`:       "</math> and <math>",
		`$\text{<b>}$`:          "<mtext>&lt;b&gt;</mtext>",
		`$\unheardof$`:          `>\unheardof</mtext>`,
		`$\begin{cases} 1 & x \\ 2 & y \end{cases}$`:         "</mtd></mtr><mtr><mtd><mrow><mn>2</mn>",
		`costs \$5 or \$6`:                                   "<p>costs $5 or $6</p>",
		`only $5`:                                            "<p>only $5</p>",
		`![board](board.png)`:                                `src="/files/board.png"`,
		`[x](javascript:alert(1))`:                           `href=""`,
		`<script>alert(1)</script>`:                          "&lt;script&gt;alert(1)",
		`a vector<int>, a<b and c>d`:                         "a vector&lt;int&gt;, a&lt;b and c&gt;d",
		`x<sub onclick="f()">1</sub><br/>`:                   "x<sub>1</sub><br>",
		`<center><img onerror="f()" src="a b.png"></center>`: `<img alt="" src="/files/a b.png">`,
		"<!-- use\n\ngreed -->\nSolve it<!-- greedily -->.":  "\n<p>Solve it.</p>",
	} {
		if got := string(Markdown(source, "/files/")); !strings.Contains(got, want) {
			t.Errorf("%s gave %s, want %s", source, got, want)
		}
	}
}

func TestDollarSignsInProse(t *testing.T) {
	for source, formulas := range map[string]int{
		"$5 and $6": 0, "$5-$6": 0, "$5,$6 or ($7)": 0, "$1.50, then\n$2": 0, "from $5 to $.50": 0, "5$ or 6$": 0,
		"US$5 and US$6": 0, "苹果$5，梨$6": 0, "$HOME and $PATH": 0, "**$5** and **$6**": 0, "$5 for `$x`": 0,
		"$5 < $6": 0, "$5 for each of $n$ days": 1, "花$5买$n$个": 1, "$x$ costs $5": 1, "$5 and $6 if $a_i$": 1,
		"$ n $ and $ 1 \\le m $": 2, "$1 \\le n $, $2$nd": 2, "$n $个$5$元": 2, "3$\\times$4": 1, "$2 n$-$3$": 2,
		"$10 \\text{ and } 5$": 1, "$a$$b$": 2, "$[0, 1)$": 1,
	} {
		got := string(Markdown(source, "/"))
		left := strings.Count(source, "$") - 2*formulas
		if strings.Count(got, "<math") != formulas || strings.Count(got, "$") != left ||
			strings.Contains(got, "<mi>买") {
			t.Errorf("%s gave %s, want %d formulas", source, got, formulas)
		}
	}
}

func TestReplaceFormulas(t *testing.T) {
	const line, want = `$a$ costs $5 and $6 for $n$, \$b or \$c`, `A costs $5 and $6 for N, \$b or \$c`
	if got := ReplaceFormulas(line, strings.ToUpper); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnyFormulaIsWellFormed(t *testing.T) {
	pieces := strings.Fields(`{ } ^ _ & \\ [ ] < ' x 12 \frac \sqrt \left \right \begin \end \text \not \sum \`)
	rapid.Check(t, func(t *rapid.T) {
		got := mathML(strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "tokens"), " "), false)
		if err := xml.Unmarshal([]byte(got), new(struct{})); err != nil {
			t.Fatalf("%s: %v", got, err)
		}
	})
}

func TestHighlightKeepsTheText(t *testing.T) {
	const source = "#include <cstdio>\n/* a\n</span> */ int x = 12; puts(\"<b>//\\\"\");"
	got := string(Highlight(source, "cpp"))
	if text := html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(got, "")); text != source {
		t.Errorf("the text became %q", text)
	}
	for _, want := range []string{"keyword>int<", "number>12<", "string>&#34;&lt;b&gt;//",
		"line><span class=comment>&lt;/span"} {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
}

func FuzzNoScriptGetsThrough(f *testing.F) {
	f.Add(`$\begin{cases} \frac{a}{\text{<b>}} & x_i \\ \left( y \right) \end{cases}$ <img src=a onerror="f()"> [x](y)`)
	f.Add("<script>\n// a\nint a = 'b'; /* c */ \"d\" </script>")
	script := regexp.MustCompile(`(?i)<script|<[a-z]+\s+on[a-z]+=|<a href="\s*javascript:`)
	f.Fuzz(func(t *testing.T, source string) {
		if page := Markdown(source, "/files/") + Highlight(source, "cpp"); script.MatchString(string(page)) {
			t.Errorf("%q became %q", source, page)
		}
	})
}
