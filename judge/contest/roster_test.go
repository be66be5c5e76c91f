package contest

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func TestRosterAsPeopleSaveIt(t *testing.T) {
	const plain = "name,password,display name,group\n007,secret,第一队 A,Class 1\nb,,,\n"
	want := []Entry{{Name: "007", Password: "secret", Display: "第一队 A", Group: "Class 1"}, {Name: "b"}}
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plain) }
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(with(",", "\t", "\n", "\r\n"))
	for form, data := range map[string]string{
		"plain":             plain,
		"Excel's UTF-8":     "\ufeff" + with("\n", "\r\n"),
		"Excel's Unicode":   wide,
		"semicolons":        with(",", "; "),
		"header case":       with("display name", "Display_Name", "password", "PASSWORD"),
		"student numbers":   with("name,password,display name,group", "学号,pwd,姓名,班级"),
		"Chinese header":    with("name,password,display name,group", "账号,密码,姓名,班级"),
		"username and name": with("name,password,display name", "Username,password,Name"),
		"title, blank rows": "Teams of \"spring\",,,\n\n" + with("\n", "\n,,,\n\n"),
		"odd spaces":        with("第一队 A", "\"第一队\nA\"", "Class 1", "Class\u00a01"),
		"fenced":            "```csv\n" + plain + "```\n",
		"short row":         with("b,,,", "b"),
	} {
		if got, err := ReadRoster("a.csv", []byte(data)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", form, got, err)
		}
	}
}

func TestRosterFaultsNameTheCause(t *testing.T) {
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String("name\n第一队\n")
	for data, want := range map[string]string{
		gbk:                       "a.csv is not UTF-8",
		"a\nb\n":                  `no column called "name"`,
		"name,pasword\na,b\n":     `a.csv:1: unknown column "pasword"`,
		"name,group\na;b\n":       "a.csv:2: the cells are not separated as on line 1",
		"name,group\na,b,c\n":     "a.csv:2: there are more cells",
		"name,group\na,\"b\nc,d":  "a.csv:2: extraneous or missing",
		"name\nteam\n\nTEAM\n":    `a.csv:4: the name "TEAM" is also on line 2`,
		"name\nAdmin\n":           "the organiser's",
		"name,display\na,\u202eb": "control character",
	} {
		if _, err := ReadRoster("a.csv", []byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", data, err, want)
		}
	}
}

func FuzzRosterGivesOnlyUsableAccounts(f *testing.F) {
	f.Add([]byte("Class list\r\nName;Password;Group\r\na;\"b;c\";d\r\n\r\ne;;\r\n"))
	f.Add([]byte("| 学号 | 姓名 |\n|---|---|\n| 1 | a |\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, _ := ReadRoster("a.csv", data)
		seen := map[string]bool{}
		for _, e := range entries {
			if e.objection() != "" || seen[fold(e.Name)] {
				t.Errorf("%q gave %+v", data, e)
			}
			seen[fold(e.Name)] = true
		}
	})
}
