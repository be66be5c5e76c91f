package contest

import (
	"fmt"
	"strings"
	"testing"
)

func (f *fixture) load(roster string) error { return f.LoadRoster("a.csv", []byte(roster)) }

func (f *fixture) signsIn(name, password string) bool {
	return f.hasher.Matches(password, f.now().account(name).Hash)
}

func TestASecondClassDoesNotTakeOverTheFirst(t *testing.T) {
	const first = "学号,姓名,班级\n1,甲,一班\n2,乙,一班\n3,丙,一班\n"
	for _, test := range []struct {
		second         string
		onPage, inFile bool // whether it is taken
	}{
		{"学号,姓名,班级\n1,丁,二班\n2,乙,一班\n3,丙,一班\n4,戊,二班", false, false},
		{"学号,姓名\n1,丁\n2,戊\n4,己", false, false},
		{"学号,姓名\n1,丁\n4,己", false, false},
		{"学号,班级\n1,二班\n2,二班\n4,二班", false, false},
		{"学号,姓名,班级\n1,申,一班\n2,乙,一班\n4,丁,一班", false, true},
		{"学号,姓名,班级\n1,甲,二班\n4,丁,二班", true, true},
	} {
		check := func(way string, taken bool, enrol func(*fixture, string) error) {
			f := newFixture(t, nil)
			f.must(f.load(first))
			err := enrol(f, test.second)
			one, added := f.now().account("1"), f.now().account("4") != nil
			kept := one.Display+one.Group == "甲一班"
			if added != taken || kept == taken || !taken && !strings.Contains(fmt.Sprint(err), "belongs to 甲 of 一班") {
				t.Errorf("%s, %q gives %+v, %v", way, test.second, one, err)
			}
		}
		check("on the page", test.onPage, (*fixture).add)
		check("in the file", test.inFile, (*fixture).load)
		check("as a correction", true, func(f *fixture, roster string) error {
			_, err := f.organiser().Import("a.csv", []byte(roster), true)
			f.must(err)
			return f.load(roster)
		})
	}
}

func TestEditingTheFileChangesOnlyWhatWasEdited(t *testing.T) {
	const roster = "name,password,display name\nbob,one,Bob\ncat,two,Cat\n"
	f := newFixture(t, nil)
	f.must(f.load(roster))
	_, err := f.organiser().Import("a.csv", []byte("name,display name\nbob,Robert"), true)
	f.must(err)
	slips, err := f.organiser().NewPasswords(func(a *Account) bool { return a.Name != "ann" })
	f.must(err)
	f.must(f.restart())
	f.must(f.load(strings.Replace(roster, "two", "three", 1) + "dan,four,Dan\n"))
	if !f.signsIn("bob", slips[0].Password) || f.now().account("bob").Display != "Robert" {
		t.Error("the organiser's changes to bob are undone")
	}
	if !f.signsIn("cat", "three") || !f.signsIn("dan", "four") {
		t.Error("the edits have no effect")
	}
}

func TestAPasswordResetUnderVersion1Stays(t *testing.T) {
	const roster = "name,password,display name,group\nann,first,安,一班\nbob,second,,\ncat,,,\n"
	edited := strings.Replace(roster, "first", "third", 1)
	for _, files := range [][]string{{roster, edited}, {edited}} {
		f := newFixture(t, nil)
		f.useVersion1()
		f.must(f.restart())
		for _, file := range files {
			f.must(f.load(file))
		}
		if !f.signsIn("bob", "2wjq-ru8g-yn59") || !f.signsIn("ann", "third") {
			t.Errorf("after %q, a password is wrong", files)
		}
	}
}

func TestTheOrganiserIsNotAmongTheMostContestants(t *testing.T) {
	f := newFixture(t, nil)
	roster := []byte("name\nann\n")
	for i := range maxContestants - 1 {
		roster = fmt.Appendln(roster, i)
	}
	f.must(f.load(string(roster)))
	if err := f.add("name\nlate"); err == nil || len(f.View(0).Teams()) != maxContestants {
		t.Errorf("one more gives %v, and %d contestants", err, len(f.View(0).Teams()))
	}
}
