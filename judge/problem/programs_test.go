package problem

import (
	"strings"
	"testing"

	"grader/judge/language"
)

func contents(files map[string][]byte) map[string]string {
	all := map[string]string{}
	for name, data := range files {
		all[name] = string(data)
	}
	return all
}

func TestASourceComesWithItsHeaders(t *testing.T) {
	p := load(t, "", "top.h", "both.hpp", "dir/both.hpp", "dir/a.cpp", "dir/b.cpp", "other/far.h")
	s, err := p.Source(`.\dir\a.cpp`)
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, []string{s.Name, string(s.Text)}, []string{"dir/a.cpp", "dir/a.cpp"})
	wantEqual(t, contents(s.Beside), map[string]string{"top.h": "top.h", "both.hpp": "dir/both.hpp"})
}

func TestWhereAFolderStarts(t *testing.T) {
	for files, want := range map[string]string{
		"d/__main__.py|d/a.py=if __name__ == '__main__':": "d/__main__.py",
		"d/a.c|d/a.h|d/README.md|d/lib/b.c":               "d/a.c",
		"d/a.c|d/b.c=int main() {}":                       "d/b.c",
	} {
		all := strings.Split(files, "|")
		s, err := load(t, "", all...).Source("d")
		if err != nil || s.Name != want || len(s.Beside) != len(all)-1 {
			t.Errorf("%s starts at %s, with %d more files: %v", files, s.Name, len(s.Beside), err)
		}
	}
	_, err := load(t, "", "d/a.c", "d/b.c").Source("d")
	wantFault(t, err, "cannot tell where the program d starts")
}

func TestWhatJudgingNeeds(t *testing.T) {
	const settings = `reference = './r.c'
		checker.program = 'check'
		include = 'given'
		generators = [{program = 'gen/g.c'}]
		script = [{test = '2', program = 'gen/g.c'}, {test = '3', program = 's.c'}]
		validators = [{program = 'v.c'}]`
	needed := strings.Fields("check/main.c gen/g.c gen/g.h given/c/lib.c r.c s.c samples/1.in tests/1.in top.h v.c")
	p := load(t, settings, append(strings.Fields("statement.md gen/old.c _solutions/AC__a.c"), needed...)...)
	wantEqual(t, p.JudgingPrograms(), []string{"check", "gen/g.c", "r.c", "s.c", "v.c"})
	wantEqual(t, p.Programs(nil), []Program{{Solving, "./r.c"}, {Checking, "check"}})
	files, err := p.JudgingFiles()
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, files, needed)
}

func TestIncludedFilesGoByLanguage(t *testing.T) {
	p := load(t, "include = 'given'", "given/cpp/lib=own", "given/default/lib=usual")
	wantEqual(t, string(p.Included(&language.Language{ID: "cpp"})["lib"]), "own")
	wantEqual(t, string(p.Included(&language.Language{ID: "cpp20", Like: "cpp"})["lib"]), "own")
	wantEqual(t, string(p.Included(&language.Language{ID: "go"})["lib"]), "usual")
}
