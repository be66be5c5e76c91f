// Package sheet reads and writes CSV as spreadsheets know it. Start at [Read] and [Write].
package sheet

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"grader/judge/text"
)

// A Row is a record and the line on which it begins.
type Row struct {
	Line  int
	Cells []string // trimmed
}

// Read returns the header, which is the first row with a cell that isKey
// accepts, and the rows below it that are not blank. The separator is
// whichever of comma, semicolon, tab and bar yields the earliest and then the
// widest header. There are no rows if there is no header.
func Read(name string, data []byte, isKey func(cell string) bool) ([]Row, error) {
	if data = text.Clean(data); !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, text.Faultf("%s is not UTF-8 text", name).WithHint(`save it as "CSV UTF-8"`)
	}
	var best []Row
	var failure error
	for _, separator := range ",;\t|" {
		rows, err := split(data, separator, isKey)
		if len(rows) == 0 {
			continue
		}
		if best == nil || cmp.Or(rows[0].Line-best[0].Line, len(best[0].Cells)-len(rows[0].Cells)) < 0 {
			best, failure = rows, err
		}
	}
	if syntax, ok := errors.AsType[*csv.ParseError](failure); ok {
		return nil, text.Faultf("%s:%d: %v", name, syntax.StartLine, syntax.Err).
			WithHint(`put the cell in quotes, and write each " inside it twice`)
	}
	return best, failure
}

func split(data []byte, separator rune, isKey func(string) bool) (rows []Row, err error) {
	r := csv.NewReader(bytes.NewReader(data))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	for {
		r.LazyQuotes = rows == nil // a title may hold anything
		cells, err := r.Read()
		if err == io.EOF {
			return rows, nil
		} else if err != nil {
			return rows, err
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if rows == nil && slices.ContainsFunc(cells, isKey) || rows != nil && strings.Join(cells, "") != "" {
			line, _ := r.FieldPos(0)
			rows = append(rows, Row{line, cells})
		}
	}
}

// Write writes rows so that Excel reads them as UTF-8, and takes no cell for a formula.
func Write(w io.Writer, rows [][]string) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	for _, row := range rows {
		row = slices.Clone(row)
		for i, cell := range row {
			if strings.IndexAny(strings.TrimSpace(cell), "=+-@＝＋－＠") == 0 {
				row[i] = "'" + cell
			}
		}
		out.Write(row)
	}
	out.Flush()
	return out.Error()
}

// damage matches a rounded number such as 2.02701E+11, a column too narrow, and a formula's error.
var damage = regexp.MustCompile(`^(\d([.,]\d+)?[Ee]\+\d\d|#{3,}|#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!))$`)

// Damaged reports whether a cell is what a spreadsheet shows in place of a value that it has lost.
func Damaged(cell string) bool { return damage.MatchString(cell) }

// formatting matches a whole number that is shown as 20270101.00 or as 20,270,101, and a dash for no value.
var formatting = regexp.MustCompile(`^(\d+[.,]0+|\d{1,3}([,.\pZ]\d{3}){2,}|\d{1,3},\d{3}|\p{Pd}+)$`)

// Formatted reports whether a cell that should be a key is a spreadsheet's way of showing one, or none.
func Formatted(cell string) bool { return formatting.MatchString(cell) }
