package account

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"grader/judge/sheet"
	"grader/judge/text"
)

// MaxRoster is the size of the largest accounts file.
const MaxRoster = 4 * text.MiB

// field returns the field that a column's heading stands for, or nil.
func (e *Entry) field(heading string) *string {
	switch strings.NewReplacer(" ", "", "_", "", "-", "").Replace(Fold(heading)) {
	case "name", "username", "login", "account", "账号", "用户名", "学号", "考号", "姓名":
		return &e.Name
	case "password", "pass", "pwd", "密码":
		return &e.Password
	case "displayname", "display", "fullname":
		return &e.Display
	case "group", "class", "班级":
		return &e.Group
	}
	return nil
}

// ReadRoster reads an accounts file.
func ReadRoster(name string, data []byte) (entries []Entry, err error) {
	var e Entry
	isName := func(cell string) bool { return e.field(cell) == &e.Name }
	rows, err := sheet.Read(name, data, isName)
	if err != nil {
		return nil, err
	} else if len(rows) == 0 {
		return nil, text.Faultf(`%s has no column called "name"`, name).
			WithHint("begin with the line: name,password,display name,group")
	}
	header := rows[0]
	fields, err := e.columns(name, header)
	if err != nil {
		return nil, err
	}
	var usual pattern
	lines, isFooter := map[string]int{}, footerTest()
	for _, row := range rows[1:] {
		if slices.EqualFunc(row.Cells, header.Cells, strings.EqualFold) || isFooter(row) {
			continue // a header comes again where two files were joined
		}
		if len(row.Cells) == 1 && len(fields) > 1 && strings.ContainsAny(row.Cells[0], ",;\t，") {
			return nil, faultAt(name, row, "the cells are not separated as on line %d", header.Line).
				WithHint("use one separator throughout")
		}
		e = Entry{}
		for i, cell := range row.Cells {
			switch {
			case cell == "":
			case i >= len(fields):
				return nil, faultAt(name, row, "there are more cells than columns").
					WithHint("put quotes round a cell that holds the separator")
			case fields[i] != nil && sheet.Damaged(cell), fields[i] == &e.Name && sheet.Formatted(cell):
				return nil, faultAt(name, row, "the spreadsheet has put %s in place of the %s", cell, header.Cells[i]).
					WithHint("format that column as text, enter its values again, and save it anew")
			case fields[i] != nil:
				*fields[i] = cell
			}
		}
		e.Display, e.Group = strings.Join(strings.Fields(e.Display), " "), strings.Join(strings.Fields(e.Group), " ")
		if objection := e.Objection(); objection != "" {
			return nil, faultAt(name, row, "%s", objection)
		} else if earlier := lines[Fold(e.Name)]; earlier != 0 {
			return nil, faultAt(name, row, "the name %q is also on line %d", e.Name, earlier).
				WithHint("give each a name of its own; display names may repeat")
		} else if !usual.admit(e.Name, row.Cells) {
			return nil, faultAt(name, row, "%q looks like a note, not like the accounts above it", e.Name).
				WithHint("delete the row; if it is an account, fill in another of its cells or move it to the top")
		}
		lines[Fold(e.Name)], entries = row.Line, append(entries, e)
	}
	return entries, nil
}

func faultAt(file string, row sheet.Row, format string, args ...any) *text.Fault {
	return text.Faultf("%s:%d: %s", file, row.Line, fmt.Sprintf(format, args...))
}

// columns returns the field for each column of a file's header. Other columns
// have nil, unless they look like a misspelling of one of ours.
func (e *Entry) columns(name string, header sheet.Row) ([]*string, error) {
	// Of the columns that could be the account's name, the one of the highest rank is.
	rank := func(heading string) int {
		if e.field(heading) != &e.Name {
			return 0
		}
		return cmp.Or(map[string]int{"姓名": 1, "name": 2, "学号": 3, "考号": 4}[Fold(heading)], 5)
	}
	fields := make([]*string, len(header.Cells))
	for i, heading := range header.Cells {
		field := e.field(heading)
		outranks := func(other string) bool { return rank(other) > rank(heading) }
		if field == &e.Name && slices.ContainsFunc(header.Cells, outranks) {
			if rank(heading) > 2 {
				continue
			}
			field = &e.Display // beside "username", it is the person's
		}
		if j := slices.Index(fields, field); field != nil && j >= 0 {
			return nil, faultAt(name, header, "the columns %q and %q mean the same", header.Cells[j], heading).
				WithHint("the columns are name, password, display name and group")
		}
		if nearest, near := text.Nearest(heading, []string{"password", "display name", "group"}); field == nil && near {
			return nil, faultAt(name, header, "unknown column %q", heading).WithHint("did you mean %q?", nearest)
		}
		fields[i] = field
	}
	return fields, nil
}
