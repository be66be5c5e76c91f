package account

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
		"plain":              plain,
		"Excel's UTF-8":      "\ufeff" + with("\n", "\r\n"),
		"Excel's Unicode":    wide,
		"semicolons":         with(",", "; "),
		"header case":        with("display name", "Display_Name", "password", "PASSWORD"),
		"student numbers":    with("name,password,display name,group", "学号,pwd,姓名,班级"),
		"Chinese header":     with("name,password,display name,group", "账号,密码,姓名,班级"),
		"username and name":  with("name,password,display name", "Username,password,Name"),
		"title, blank rows":  "Teams of \"spring\",,,\n\n" + with("\n", "\n,,,\n\n"),
		"odd spaces":         with("第一队 A", "\"第一队\nA\"", "Class 1", "Class\u00a01"),
		"fenced":             "```csv\n" + plain + "```\n",
		"a total":            plain + "Total,2,,\n",
		"Chinese footers":    plain + "\n合计,2\n共 2 人\n制表人：张三,,审核：李四,\n",
		"a date of printing": plain + "Printed on 5 March\n",
		"a Markdown table":   with(",", "|", "group\n", "group\n---|:---:|---|---\n"),
		"short row":          with("b,,,", "b"),
	} {
		if got, err := ReadRoster("a.csv", []byte(data)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", form, got, err)
		}
	}
}

func TestRosterFaultsNameTheCause(t *testing.T) {
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String("name\n第一队\n")
	for data, want := range map[string]string{
		gbk:                        "a.csv is not UTF-8",
		"a\nb\n":                   `no column called "name"`,
		"name,pasword\na,b\n":      `a.csv:1: unknown column "pasword"`,
		"name,group\na;b\n":        "a.csv:2: the cells are not separated as on line 1",
		"name,group\na,b,c\n":      "a.csv:2: there are more cells",
		"name,group\na,\"b\nc,d":   "a.csv:2: extraneous or missing",
		"name\nteam\n\nTEAM\n":     `a.csv:4: the name "TEAM" is also on line 2`,
		"学号,姓名\n2.02701E+11,甲":     "a.csv:2: the spreadsheet has put 2.02701E+11 in place of the 学号",
		"name;pass\na;1,23457E+17": "1,23457E+17 in place of the pass",
		"学号\n20270101.0":           "20270101.0 in place of the 学号",
		"学号;姓名\n20,270,101;甲":      "20,270,101 in place of the 学号",
		"学号,姓名\n-,甲":               "put - in place of the 学号",
		"name,class\na,#N/A":       "#N/A in place of the class",
		"学号,姓名\n101,甲\n102,乙\n以上无误,":             `a.csv:4: "以上无误" looks like a note`,
		"学号,姓名\n20271,甲\n20272,乙\n2,":            `"2" looks like a note`,
		"学号,姓名\n101,甲\n102,乙\n男生,2人":             `"男生" looks like a note`,
		"name,class\nann,A\nbob,B\nAll pupils,2": `"All pupils" looks like a note`,
		"学号\n101\n102\nEnd of list":              `"End of list" looks like a note`,
		"name\nAdmin\n":                          "the organiser's",
		"name,display\na,\u202eb":                "control character",
	} {
		if _, err := ReadRoster("a.csv", []byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", data, err, want)
		}
	}
}

func TestUnusualAccountsAreNoFooters(t *testing.T) {
	for _, data := range []string{
		"name,display name\na,A\nTotal,Total Recall\ntotally,",
		"name\nann\nbob\nLi Ming",
		"学号\n101\n102\nT01",
		"name,group\nteam1,A\nteam2,B\nguest,",
		"姓名,班级\n张三,一班\n注意力,一班\n欧阳小明,",
	} {
		if got, err := ReadRoster("a.csv", []byte(data)); len(got) != 3 {
			t.Errorf("%q: got %v, %v", data, got, err)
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
			if e.Objection() != "" || seen[Fold(e.Name)] {
				t.Errorf("%q gave %+v", data, e)
			}
			seen[Fold(e.Name)] = true
		}
	})
}
