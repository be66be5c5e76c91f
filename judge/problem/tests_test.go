package problem

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// checked lets tests do without answers. It needs the file c.c.
const checked = "checker.program = 'c.c'\n"

const described = checked + "input = {format = 'n', constraints = ['1 <= n <= 100']}\n"

func testsOf(t *testing.T, p *Problem, seed uint64) []Test {
	t.Helper()
	tests, err := p.Tests(seed)
	if err != nil {
		t.Fatal(err)
	}
	return tests
}

func names(tests []Test) (all []string) {
	for _, t := range tests {
		all = append(all, t.Name)
	}
	return all
}

func TestOrderAndNames(t *testing.T) {
	files := strings.Fields("c.c gen.py samples/1.in tests/10.in tests/2.IN tests/a/1.in tests/a-b.in tests/gen-01.in" +
		" tests/Sample-1.in tests/.hidden.in tests/.git/1.in tests/notes.txt")
	const programs = "script = [{test = '3', program = 'gen.py'}]\ngenerators = [{program = 'gen.py', count = 2}]\n"
	for settings, want := range map[string]string{
		"":                     "sample-1 2 3 10 Sample-1~2 a-b a/1 gen-01 gen-01~2 gen-02",
		"lexical_order = true": "sample-1 10 2 3 Sample-1~2 a/1 a-b gen-01 gen-01~2 gen-02",
	} {
		tests := testsOf(t, load(t, checked+programs+settings, files...), DefaultSeed)
		wantEqual(t, names(tests), strings.Fields(want))
	}
}

func TestNaturalOrder(t *testing.T) {
	ordered := strings.Fields("01 1 1a 2 10 99999999999999999999 100000000000000000000 B a a2 a2b a10")
	for i, a := range ordered {
		for _, b := range ordered[i+1:] {
			if NaturalOrder(a, b) >= 0 || NaturalOrder(b, a) <= 0 {
				t.Errorf("%s does not come before %s", a, b)
			}
		}
	}
}

func TestInputsArePairedWithAnswers(t *testing.T) {
	var got []string
	p := load(t, "", "tests/a.in=1\r\n", "tests/A.OUT=2", "tests/b.in=3", "tests/b.ans=")
	for _, test := range testsOf(t, p, DefaultSeed) {
		for _, data := range []Data{test.Input, test.Answer} {
			read, err := data.Read(MaxInput)
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, string(read))
		}
	}
	wantEqual(t, got, []string{"1\n", "2", "3", ""})
}

func TestFaultsInTests(t *testing.T) {
	for files, want := range map[string]string{
		"notes.txt":                          "has no tests",
		"tests/1.in":                         "tests/1.in has no answer",
		"samples/1.ans":                      "samples/1.ans has no input",
		"tests/1.in tests/1.ans tests/1.out": "are for the same test",
	} {
		_, err := load(t, "", strings.Fields(files)...).Tests(DefaultSeed)
		wantFault(t, err, want)
	}
}

func TestGeneratorsGetSeedsOfTheirOwn(t *testing.T) {
	p := load(t, checked+"generators = [{program = 'c.c', args = ['big']}, {program = 'c.c', count = 1}]", "c.c")
	seeds := map[string]bool{}
	for _, seed := range []uint64{1, 2, 1} {
		tests := testsOf(t, p, seed)
		wantEqual(t, tests[0].Args[0], "big")
		for _, test := range tests {
			seeds[test.Args[len(test.Args)-1]] = true
		}
	}
	wantEqual(t, len(seeds), 2*21)
}

func TestDescribedTestsFollowTheSubtasks(t *testing.T) {
	const small = "{score = 30, constraints = ['n <= 50']}"
	for subtasks, want := range map[string][]bool{small: {true}, small + ", {score = 70}": {true, false}} {
		p := load(t, described+"subtasks = ["+subtasks+"]", "c.c")
		var ofFirst []bool
		for _, test := range testsOf(t, p, DefaultSeed) {
			parsed, err := test.Make()
			if err != nil {
				t.Fatal(err)
			}
			own := strings.HasPrefix(test.Name, "sub1-")
			if own && !slices.Contains(p.SubtasksOf(test, parsed), 0) {
				t.Errorf("%s is not in its subtask", test.Name)
			}
			ofFirst = append(ofFirst, own)
		}
		wantEqual(t, slices.Compact(ofFirst), want)
	}
}

func TestSubtasksOf(t *testing.T) {
	p := load(t, described+`subtasks = [
		{score = 10.5, constraints = ['n <= 5']},
		{score = 20, tests = ['a*', 'sample-*'], scoring = 'each'},
		{score = 30, tests = ['b']},
	]`, "c.c")
	wantEqual(t, p.MaxScore().Float(), 60.5)
	for _, c := range []struct {
		test  Test
		input string
		want  []int
	}{
		{Test{Name: "a1"}, "5", []int{0, 1}},
		{Test{Name: "a1"}, "6", []int{1}},
		{Test{Name: "b~2", Wanted: "b"}, "6", []int{2}},
		{Test{Name: "sample-1", Sample: true}, "5", []int{0}},
		{Test{Name: "c"}, "6", nil},
		{Test{Name: "c", Generator: "c.c"}, "6", []int{2}},
		{Test{Name: "c", Generator: "c.c"}, "5", []int{0}},
		{Test{Name: "c", Generator: "c.c", Scripted: true}, "6", nil},
	} {
		parsed, err := p.Read([]byte(c.input))
		if err != nil {
			t.Fatal(err)
		}
		if got := p.SubtasksOf(c.test, parsed); !slices.Equal(got, c.want) {
			t.Errorf("%+v with input %s is in %v, want %v", c.test, c.input, got, c.want)
		}
	}
}

func TestTheFirstLimitsThatMatchHold(t *testing.T) {
	p := load(t, "limits = [{tests = ['big-1'], time_limit = '3s'}, {tests = ['big-*'], memory_limit = '9MiB'}]")
	for name, want := range map[string]string{"big-1": "3s 64 MiB", "big-2": "1s 9 MiB", "small": "1s 64 MiB"} {
		wantEqual(t, fmt.Sprint(p.LimitsOf(name)), want)
	}
}
