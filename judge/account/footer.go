package account

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"grader/judge/sheet"
)

// The beginnings of rows that are no account, as Fold leaves them.
const (
	chineseFooter = `^(合计|总计|小计|共计|总人数|总数|人数|备注|注|说明|制表人?|填表人|审核人?|班主任签[字名]|签[字名]|` +
		`(打印|导出|制表|填表)?(日期|时间))($|[ :(\d])|^[共第] ?\d+ ?[人名条位页]|^班主任:`
	englishFooter = `^((grand |sub)?total|count|notes?|date|signature|teacher) ?:|^(grand |sub)?total \d|` +
		`^(printed|generated|exported|prepared)( on | by | at |:)|^page \d+ of \d|^\d+ (students|rows|records)\b`
)

// footerTest returns a test for the rows that plainly close a table or a part of one.
func footerTest() func(sheet.Row) bool {
	label := regexp.MustCompile(chineseFooter + "|" + englishFooter)
	total := regexp.MustCompile(`^(grand |sub)?totals?$`)
	return func(row sheet.Row) bool {
		cells := slices.DeleteFunc(slices.Clone(row.Cells), func(cell string) bool { return cell == "" })
		if line := strings.Join(cells, ""); len(line) >= 3 && strings.Trim(line, "-=_:`") == "" {
			return true // a rule, or the fence of a table copied from a chat
		}
		// "Total" could be a team's name, but then it has more than figures beside it.
		return label.MatchString(Fold(cells[0])) || total.MatchString(Fold(cells[0])) && words(cells[1:]) == 0
	}
}

// count matches a count, such as "45", "45人" or "45 students".
var count = regexp.MustCompile(`^(共 ?)?\d+ ?([人名]|students|rows|records)?$`)

// words returns how many cells hold something other than a count.
func words(cells []string) (n int) {
	for _, cell := range cells {
		if cell != "" && !count.MatchString(cell) {
			n++
		}
	}
	return n
}

// A pattern is what the rows of a roster have had in common so far. It tells a
// footer or a heading in unknown words from an account.
type pattern struct {
	rows, fewest      int // of the words beside a name
	shortest, longest int // of the names
	loosest           nameKind
}

type nameKind int

const (
	number nameKind = iota
	login           // ASCII, with no spaces
	word            // letters and digits of any script
	phrase
)

func kindOf(name string) nameKind {
	switch {
	case strings.Trim(name, "0123456789") == "":
		return number
	case !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' }):
		return login
	case !strings.ContainsFunc(name, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) && r != '·' }):
		return word
	}
	return phrase
}

// admit notes a row, unless it has both another kind of name than those before it, and no word beside that.
func (p *pattern) admit(name string, cells []string) bool {
	beside := words(cells) - words([]string{name})
	kind, length := kindOf(name), utf8.RuneCountInString(name)
	if p.rows >= 2 && beside == 0 {
		unlike := kind > p.loosest || 2*length < p.shortest || length > 2*p.longest
		if p.fewest > 0 && unlike || p.loosest == number && kind > login {
			return false
		}
	}
	if p.rows++; p.rows == 1 {
		p.fewest, p.shortest = beside, length
	}
	p.fewest, p.loosest = min(p.fewest, beside), max(p.loosest, kind)
	p.shortest, p.longest = min(p.shortest, length), max(p.longest, length)
	return true
}
