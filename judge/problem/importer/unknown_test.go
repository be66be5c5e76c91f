package importer_test

import (
	"strings"
	"testing"

	"grader/judge/problem/importer"
)

const (
	testlibCode = "=int main(int argc, char** argv) { registerTestlibCmd(argc, argv); }"
	polygonHead = `tests/1|tests/1.a|more/1|more/1.a|problem.xml=<problem><judging>` +
		`<testset name="tests"><input-path-pattern>tests/%d</input-path-pattern>` +
		`<answer-path-pattern>tests/%d.a</answer-path-pattern><tests><test/></tests></testset>`
	secondTestset = `<testset name="more"><time-limit>3000</time-limit>` +
		`<input-path-pattern>more/%d</input-path-pattern>` +
		`<answer-path-pattern>more/%d.a</answer-path-pattern>`
	polygonEnd     = `</testset></judging></problem>`
	polygonChecker = `</judging><assets><checker><source path="c.cpp"/></checker></assets></problem>|c.cpp=`
)

func TestWhatBearsOnAVerdictIsRefusedByName(t *testing.T) {
	for files, want := range map[string]string{
		"1.*|spj_cpp.cpp":                             "spj_cpp.cpp looks like a checker",
		"1.*|sum_checker.py":                          "sum_checker.py looks like",
		"1.*|Checker.EXE":                             "Checker.EXE looks like",
		"1.*|prog/sumchk.cpp":                         "prog/sumchk.cpp looks like",
		"1.*|check/main.cpp":                          "check/main.cpp looks like",
		"1.*|grader.cpp":                              "grader.cpp looks like",
		"1.*|x.py=got = open(sys.argv[2])":            "x.py looks like",
		"1.*|x.cpp=registerInteraction(argc, argv)":   "x.cpp looks like",
		"1.*|checker.cpp=fopen(argv[5], w)":           "checker.cpp looks like",
		"1.*|checker.cpp=int main() {}":               "checker.cpp looks like",
		"1.*|checker.cpp|interactor.cpp":              "interactor.cpp looks like",
		"1.*|interactive_lib.cpp|config.yml=1.in: {}": "interactive_lib.cpp looks like",
		"1.*|chk.cc|config.yaml=time: 1s":             "chk.cc looks like",
		"data/secret/1.*|checker.cpp":                 "checker.cpp looks like",
		"data/secret/1.*|output_validators/v.py":      "whether output_validators/v.py is to be used",

		"tests/1.*|problem.json|subtasks.json":    "TPS",
		"1.*|data.yml":                            "SYZOJ",
		"1.*|init.yml":                            "DMOJ",
		"input/1.txt|output/1.txt|task.yaml":      "CMS",
		`tests/1.*|problem.json={"time_limit":2}`: "problem.json: not supported",
		`1.*|info={"spj": true}`:                  "info: not supported",
		"1.*|subtasks.txt":                        "subtasks.txt: not supported",

		"1.*|config.yaml=time_limit: 1":                                    "the setting time_limit",
		"1.*|config.yaml=checker: c.cc":                                    "no checker_type",
		"1.*|config.yaml=multi_pass: 2":                                    "multi_pass",
		"1.*|config.yaml=subtasks: [{id: 1, depends: [2]}]":                "the setting depends",
		"1.*|config.yaml=cases: [{input: 1.in, output: 1.ans, points: 3}]": "the setting points",
		"1.*|config.yml=1.in: {time: 5}":                                   "the setting time",
		"data/secret/1.*|problem.yaml=time_limit: 2":                       "the setting time_limit",
		"data/secret/1.*|problem.yaml=limits: {time: 2}":                   "limits: not supported: the setting time",
		"data/secret/1.*|problem.yaml=|data/secret/testdata.yaml=score: 5": "the setting score",
		"data/secret/1.*|problem.yaml=|data/hidden/1.*":                    "data/hidden: not supported",

		polygonHead + secondTestset + `<tests><test points="5"/></tests>` + polygonEnd: "second testset, more",
		polygonHead + secondTestset + `<test-count>1</test-count>` + polygonEnd:        "more has 1 tests",
		polygonHead + `</judging><assets><checker name="mine"/></assets></problem>`:    "no source for the checker",
		polygonHead + `</judging><assets><scorer/></assets></problem>`:                 "a scorer",
		polygonHead + polygonChecker + "print('points', 2)":                            "not percentages",
	} {
		t.Run(want, func(t *testing.T) { wantFault(t, folder(t, strings.Split(files, "|")...), want) })
	}
}

func TestWhatBearsOnAVerdictIsUsed(t *testing.T) {
	const (
		percent = `<judging treat-points-from-checker-as-percent="true">`
		hydro   = "1.*|config.yaml="
	)
	for files, want := range map[string]string{
		"1.*|sum_checker.exe|sum_checker.cpp" + testlibCode: `program = "programs/sum_checker.cpp"`,
		"tests/1.*|files/x.cc" + testlibCode:                `program = "programs/x.cc"`,
		"1.*|.timelimit=2.5":                                `time_limit = "2.5s"`,

		hydro + "checker_type: strict":                                  `compare = "strict"`,
		hydro + "{checker_type: testlib, checker: c.cc}|c.cc=quitp(50)": "points = \"mixed\"\nround_down = true",

		hydro + "subtasks: [{score: 100, cases: [{input: 1.in, output: 1.ans, score: 30}]}]": "score = 30.0",

		"p10_1-1.*|p10_1-2.*|p10_2-1.*|config.yaml=": `tests = ["p10_1-1", "p10_1-2"]`,

		polygonHead + secondTestset + `<tests><test/></tests></testset></judging></problem>`: "more/01 more/1 more/1.a",
		polygonHead + secondTestset + `<tests><test/></tests></testset></judging></problem> `: "" +
			`time_limit = "3s"`,
		polygonHead + `</judging><assets><checker name="std::rcmp4.cpp"/></assets></problem>`: "tolerance = 0.0001",
		strings.Replace(polygonHead, "<judging>", percent, 1) + polygonChecker + "quitp(1)":   `points = "percent"`,
	} {
		pkg, err := importer.Open(t.Context(), folder(t, strings.Split(files, "|")...), store(t))
		if err != nil {
			t.Errorf("%s: %v", files, err)
			continue
		}
		got := string(must(pkg.TOML())) + strings.Join(listing(pkg.Problem), "\n")
		if !strings.Contains(got, want) {
			t.Errorf("%s: no %s in\n%s", files, want, got)
		}
	}
}

func TestWhatBearsOnNoVerdictIsLetBe(t *testing.T) {
	for _, files := range []string{
		"1.*|std.cpp|gen.py|validator.cpp|testlib.h|check.sh|checkerboard.cpp|task_manager.cpp|checker.pdf|README.md",
		`checker1.*|about.json={"title": "Sum"}|judge.toml=time_factor = 2`,
		"1.*|config.yml=1.in: {isPretest: true}",
		"1.*|chk.cc|config.yaml={checker_type: default, detail: false, user_extra_files: [], redirect: null}",
		"data/secret/1.*|data/invalid_input/1.in|problem.yaml={difficulty: 3, limits: {code: 64}}",
		polygonHead + polygonChecker + `#include "testlib.h" quitf(_wa, "points %d and %d coincide")`,
	} {
		if _, err := importer.Open(t.Context(), folder(t, strings.Split(files, "|")...), store(t)); err != nil {
			t.Errorf("%s: %v", files, err)
		}
	}
}
