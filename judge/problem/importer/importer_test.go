package importer_test

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"grader/judge/cache"
	"grader/judge/problem"
	"grader/judge/problem/importer"
	"grader/judge/text"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func store(t *testing.T) cache.Cache { return cache.Cache{Dir: t.TempDir(), Limit: 1 << 30} }

// folder writes files given as "NAME", which holds its own name, "NAME=TEXT",
// "NAME->TARGET" for a link, or "STEM.*" for STEM.in and STEM.ans.
func folder(t *testing.T, files ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "p")
	for len(files) > 0 {
		file := files[0]
		files = files[1:]
		name, contents, given := strings.Cut(file, "=")
		name, target, link := strings.Cut(name, "->")
		if stem, pair := strings.CutSuffix(name, "*"); pair {
			answer := stem + "ans" + strings.ReplaceAll(file[len(name):], "*", "ans")
			files = append(files, strings.ReplaceAll(file, "*", "in"), answer)
			continue
		} else if !given {
			contents = name
		}
		name = filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(name), 0o777)
		if link {
			err = cmp.Or(err, os.Symlink(target, name))
		} else {
			err = cmp.Or(err, os.WriteFile(name, []byte(contents), 0o666))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// listing has a line for each test: its name, and what its files hold.
func listing(p *problem.Problem) (lines []string) {
	for _, t := range must(p.Tests(1)) {
		line := fmt.Sprintf("%s %s %s", t.Name, must(t.Input.Read(99)), must(t.Answer.Read(99)))
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

// Each file in testdata is a package. Its comment is the problem that it must
// become, after a line with the part to open, if there are several.
func TestFormats(t *testing.T) {
	for _, file := range must(filepath.Glob("testdata/*.txtar")) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			archive := must(txtar.ParseFile(file))
			var files []string
			for _, f := range archive.Files {
				if len(f.Data) > 0 {
					f.Name += "=" + string(f.Data)
				}
				files = append(files, f.Name)
			}
			part, want, _ := strings.Cut(string(archive.Comment), "\n")
			pkg, err := importer.Open(t.Context(), folder(t, files...)+part, store(t))
			if err != nil {
				t.Fatal(err)
			}
			got := string(must(pkg.TOML())) + "\n" + strings.Join(listing(pkg.Problem), "\n") + "\n\n"
			if timing := pkg.Timing; timing != nil {
				got += fmt.Sprintln("timing:", timing.Factor, timing.Step, timing.Solutions)
			}
			fs.WalkDir(pkg.Files, ".", func(name string, entry fs.DirEntry, _ error) error {
				if !entry.IsDir() && !strings.HasPrefix(name, "tests/") && !strings.HasPrefix(name, "samples/") {
					got += fmt.Sprintf("%s: %s\n", name, strings.TrimSpace(string(must(fs.ReadFile(pkg.Files, name)))))
				}
				return nil
			})
			if diff := gocmp.Diff(strings.TrimSpace(want), strings.TrimSpace(got)); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}

			// What import writes must read back as the same problem.
			imported := t.TempDir()
			file, settings := filepath.Join(imported, problem.SettingsFile), must(pkg.TOML())
			if err := errors.Join(os.CopyFS(imported, pkg.Files), os.WriteFile(file, settings, 0o666)); err != nil {
				t.Fatal(err)
			}
			again := must(problem.Open(imported))
			diff := gocmp.Diff(string(settings), string(must(again.TOML())))
			diff += gocmp.Diff(listing(pkg.Problem), listing(again))
			if diff != "" {
				t.Errorf("after importing:\n%s", diff)
			}
		})
	}
}

func TestPlainPairing(t *testing.T) {
	for files, want := range map[string]string{
		"10.in 10.out 2.in 2.ans": "2 2.in 2.ans; 10 10.in 10.out",
		"A1.IN a1.Out":            "A1 A1.IN a1.Out",
		"input10.txt output10.txt input9.txt OUTPUT9.TXT notes.txt": "" +
			"9 input9.txt OUTPUT9.TXT; 10 input10.txt output10.txt",
		"a.in1 a.ou1 a.in2 a.out2":                          "a1 a.in1 a.ou1; a2 a.in2 a.out2",
		"in/big.txt out/big.txt":                            "big in/big.txt out/big.txt",
		"input/1.in output/1.out":                           "1 input/1.in output/1.out",
		"1/input.txt 1/output.txt 2/input.txt 2/output.txt": "1 1/input.txt 1/output.txt; 2 2/input.txt 2/output.txt",
		"01 01.a":               "01 01 01.a",
		"in-1.* out-1.*":        "in-1 in-1.in in-1.ans; out-1 out-1.in out-1.ans",
		"1.* 1.out a.out a.cpp": "1 1.in 1.ans",
		"w/x/1.* w/.DS_Store w/x/._1.in __MACOSX/w/x/._1.in Thumbs.db": "1 w/x/1.in w/x/1.ans",
		"1.* sample1.*": "sample-1 sample1.in sample1.ans; 1 1.in 1.ans",
		"1.* sample-large.* Examples/max.*": "sample-large sample-large.in sample-large.ans; " +
			"sample-max Examples/max.in Examples/max.ans; 1 1.in 1.ans",
		"sample-1.*": "sample-1 sample-1.in sample-1.ans",
		"1.in=\xef\xbb\xbfa\r\n 1.out=\xff\xfeb\x00\r\x00\n\x00": "1 a b",
	} {
		pkg, err := importer.Open(t.Context(), folder(t, strings.Split(files, " ")...), store(t))
		if err != nil {
			t.Errorf("%s: %v", files, err)
		} else if got := strings.Join(listing(pkg.Problem), "; "); got != want {
			t.Errorf("%s: got %q, want %q", files, got, want)
		}
	}
}

func TestSettingsAsPeopleWriteThem(t *testing.T) {
	const ini = "data/secret/1.*|domjudge-problem.ini="
	for files, want := range map[string]string{
		ini + "name = 'A; #2'  # checked\r\nTimeLimit=2.5 ; was 2\r\n":          "A; #2 2.5s 2048 MiB 100",
		ini + ";timelimit=9\nname=\u00a0Bob's C# \ntimelimit = \"3\"":           "Bob's C# 3s 2048 MiB 100",
		"data/secret/1.*|problem.yaml={name: '007', limits: {time_limit: '2'}}": "007 2s 2048 MiB 100",
		"1.*|config.yaml={time: '500', subtasks: [{id: '1', score: '40'}]}":     "p 500ms 256 MiB 40, memory assumed",
		"1.*|config.yaml=": "p 1s 256 MiB 100, time assumed, memory assumed",
		"1.*|config.yml=1.in: {memoryLimit: \"65536\"}": "p 1s 64 MiB 100, time assumed",
	} {
		pkg, err := importer.Open(t.Context(), folder(t, strings.Split(files, "|")...), store(t))
		if err != nil {
			t.Errorf("%q: %v", files, err)
			continue
		}
		got := fmt.Sprintf("%s %v %v %v", pkg.Title, pkg.TimeLimit, pkg.MemoryLimit, pkg.MaxScore())
		if pkg.AssumedTime {
			got += ", time assumed"
		}
		if pkg.AssumedMemory {
			got += ", memory assumed"
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", files, got, want)
		}
	}
}

func TestStatementsReachTheProblem(t *testing.T) {
	for files, want := range map[string]string{ // the default, and the Chinese one
		"1.* Statement.PDF":                         "Statement.PDF Statement.PDF",
		"1.* problem.html":                          "problem.html problem.html",
		"1.* config.yaml= problem.md problem_zh.md": "problem.md problem_zh.md",
		"data/secret/1.* problem.pdf":               "problem.pdf problem.pdf",
		"data/secret/1.* statement/problem.en.tex statement/problem.zh.pdf": "" +
			"statement/problem.zh.pdf statement/problem.zh.pdf",
		"data/secret/1.* statement/problem.de.md statement/problem.en.html statement/problem.zh.md": "" +
			"statement/problem.en.html statement/problem.zh.md",
	} {
		pkg := must(importer.Open(t.Context(), folder(t, strings.Fields(files)...), store(t)))
		statement := func(lang string) []byte { return must(fs.ReadFile(pkg.Files, pkg.StatementFile(lang))) }
		if got := fmt.Sprintf("%s %s", statement(""), statement("zh")); got != want {
			t.Errorf("%s: got %q, want %q", files, got, want)
		}
	}
}

func wantFault(t *testing.T, name, want string) {
	t.Helper()
	_, err := importer.Open(t.Context(), name, store(t))
	if fault, ok := errors.AsType[*text.Fault](err); !ok || !strings.Contains(fault.Message, want) || fault.Hint == "" {
		t.Errorf("got %#v, want a fault with a hint that says %q", err, want)
	}
}

func TestRefusals(t *testing.T) {
	const (
		scored = "problem.yaml=type: scoring|data/secret/1.*|data/secret/2.*|data/secret/testdata.yaml="
		modern = "data/secret/g/1.*|problem.yaml={problem_format_version: 2025-09, type: scoring}|" +
			"data/secret/g/test_group.yaml="
		plain   = "data/secret/1.*|problem.yaml="
		hydro   = "1.*|config.yaml="
		polygon = `tests/01|tests/01.a|problem.xml=<problem><judging><testset name="tests">` +
			`<answer-path-pattern>tests/%02d.a</answer-path-pattern>` +
			`<tests><test points="1"/></tests><input-path-pattern>`
		end = "</input-path-pattern></testset></judging>"
	)
	for files, want := range map[string]string{
		"notes.txt":                  "has no tests",
		"1.*|2.in":                   "2.in has no answer",
		"1.*|2.out":                  "2.out has no input",
		"1.*|input1.txt":             "are for the same test",
		"1.*|spj.cpp":                "looks like a checker",
		"1.*|problem.conf":           "UOJ",
		"a/problem.yaml|b/1.*":       "it holds problems",
		"1.ans|1.in->../outside":     "1.in: path escapes",
		"1.ans|1.in->/":              "1.in: path escapes",
		"1.ans|1.in->gone":           "1.in: no such file",
		"1.*|loop->.":                "too many levels of symbolic links",
		plain + "name: [":            "problem.yaml: yaml",
		plain + "type: multi-pass":   "multi-pass problems",
		plain + "validation: custom": "needs an output validator",

		plain + "problem_format_version: 2031-01":                           "problem_format_version 2031-01",
		plain + "validator_flags: any_order":                                "flag any_order",
		plain + "validator_flags: float_tolerance":                          "has no number",
		plain + "validator_flags: float_tolerance nan":                      "not a number",
		plain + "validator_flags: space_change_sensitive float_tolerance 1": "together with a tolerance",
		plain + "limits: {memory: -1}":                                      "limits.memory cannot be -1",
		plain + "|data/secret/2.in":                                         "2.in has no answer",
		plain + "|data/secret/2.ans":                                        "2.ans has no input",
		plain + "|data/secret/g->../../..":                                  "path escapes",
		plain + "|data/secret/1.files/a":                                    "files that come with a test",
		plain + "|include/cpp/grader.cpp=int main() {}":                     "a driver",
		plain + "validation: custom|output_validators/v/build":              "build and run scripts",
		plain + "|data/sample/1.*|data/sample/testdata.yaml=args: [x]":      "arguments for the submission",
		plain + "|data/sample/1.*|data/sample/testdata.yaml=output_validator_flags: case_sensitive": "" +
			"differ between tests",

		scored + "grading: custom":                                                    "a custom grader",
		scored + "reject_score: 1":                                                    "reject_score",
		scored + "grader_flags: max accept_if_any_accepted":                           "the max of its parts",
		scored + "{grader_flags: always_accept, on_reject: continue}|data/sample/1.*": "samples that add to the score",

		modern + "score_aggregation: min":                 "an unbounded score",
		modern + "{max_score: 9, require_pass: secret/h}": "secret/h is not an earlier group",

		hydro + "type: submit_answer":                                     "submit_answer problems",
		hydro + "checker_type: syzoj":                                     "checker_type syzoj",
		hydro + "{checker_type: testlib, checker: uncmp}":                 "stock checker uncmp",
		hydro + "user_extra_files: [lib.h]":                               "user_extra_files",
		hydro + "time: soon":                                              "is not a time",
		hydro + "subtasks: [{id: 1, type: max}]":                          "type max",
		hydro + "subtasks: [{id: 1, if: [1]}]":                            "in a circle",
		hydro + "cases: [{input: ../1.in, output: 1.ans}]":                "../1.in leaves the package",
		hydro + "cases: [{input: /1.in, output: 1.ans}]":                  "/1.in leaves the package",
		hydro + "2.in: {score: 5}":                                        "2.in, which is not a test's file",
		polygon + "../%d" + end + "</problem>":                            "leaves the package",
		polygon + "%s" + end + "</problem>":                               "not a path pattern",
		`c.cdf={"tasks": [{"problemTitle": "a", "taskType": 1}]}`:         "answers-only tasks",
		`c.cdf={"tasks": [{"problemTitle": "a", "comparisonMode": 2}]}`:   "external diff",
		`c.cdf={"tasks": [{"problemTitle": "a"}, {"problemTitle": "b"}]}`: "whose tasks are a, b",
		"c.cdf=":                     "unexpected end of JSON",
		"c.cdf=\x20\x11\x11\x27\x00": "binary form",

		`data/spj.exe=MZ|c.cdf={"tasks": [{"comparisonMode": 4, "specialJudge": "spj.exe"}]}`: "for Windows",
		"c.cpp=quitp(1)|" + polygon + "tests/%02d" + end +
			`<assets><checker><source path="c.cpp"/></checker></assets></problem>`: "points from a checker",
	} {
		t.Run(want, func(t *testing.T) { wantFault(t, folder(t, strings.Split(files, "|")...), want) })
	}
}

func TestNames(t *testing.T) {
	const tasks = `{"tasks": [
		{"problemTitle": "One", "sourceFileName": "a",
			"testCases": [{"inputFiles": ["first/1.in"], "outputFiles": ["first/1.ans"]}]},
		{"problemTitle": "Two", "sourceFileName": "b",
			"testCases": [{"inputFiles": ["b/1.in"], "outputFiles": ["b/1.ans"]}]}]}`
	t.Chdir(folder(t,
		"day1/day1.cdf="+tasks, "day1/data/first/1.*", "day1/data/b/1.*", "day1/source/ann/a.c",
		"set/x/1.*", "set/y/config.yaml=", "set/y/1.*",
		"tortoise/1.*", "minesweeper/1.*", "minesweeper/config.yaml=",
	))
	for name, want := range map[string]string{
		"day1:b": "Two in day1", "day1/day1.cdf:a": "One in day1",
		"day1:two": "Two in day1", "day1/data/first": "One in day1",
		"set:y": "y in set", "set/y/config.yaml": "y in y",
		"tortoise": "Tortoise chess in .", "./tortoise": "tortoise in tortoise",
		"minesweeper": "minesweeper in minesweeper",
	} {
		if pkg, err := importer.Open(t.Context(), name, store(t)); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := pkg.Title + " in " + filepath.Base(pkg.Dir); got != want || pkg.Editable {
			t.Errorf("%s is %s, editable: %v; want %s", name, got, pkg.Editable, want)
		}
	}
	wantFault(t, "set:z", `no problem called "z"`)
	for _, name := range []string{"day1", "day1/day1.cdf", "day1/source"} {
		c := must(importer.OpenContest(name))
		got := fmt.Sprint(c.Sources, c.Problems(nil), c.Problems([]string{"two", "tortoise"}))
		if want := "day1/source[day1:a day1:b] [day1:b tortoise]"; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	if c := must(importer.OpenContest("set")); c != nil {
		t.Errorf("a folder with no .cdf is the contest %+v", c)
	}
}
