package problem

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"grader/judge/compare"
	"grader/judge/text"
)

const limits = "time_limit = '1s'\nmemory_limit = '64MiB'\n"

// folder holds the settings, and files given as "NAME=TEXT", or as "NAME" for one that holds its own name.
func folder(settings string, files ...string) fstest.MapFS {
	all := fstest.MapFS{SettingsFile: {Data: []byte(settings)}}
	for _, file := range files {
		name, contents, given := strings.Cut(file, "=")
		if !given {
			contents = name
		}
		all[name] = &fstest.MapFile{Data: []byte(contents)}
	}
	return all
}

// load returns a problem with the usual limits.
func load(t *testing.T, settings string, files ...string) *Problem {
	t.Helper()
	p, err := Load("p", SettingsFile, folder(limits+settings, files...))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func wantFault(t *testing.T, err error, want string) {
	t.Helper()
	if fault, ok := errors.AsType[*text.Fault](err); !ok || !strings.Contains(fault.Message, want) {
		t.Errorf("got %v, want a fault that says %q", err, want)
	}
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestDefaults(t *testing.T) {
	p := load(t, "")
	wantEqual(t, p.Settings, Settings{
		Title: "p", TimeLimit: text.Duration(time.Second), MemoryLimit: 64 * text.MiB, OutputLimit: 64 * text.MiB,
		Subtasks: []Subtask{{Score: 100}},
	})
}

func TestRuleTakesTheWiderTolerance(t *testing.T) {
	p := load(t, "squeeze_blanks = true\ntolerance = 1e-6\nabsolute_tolerance = 1e-3")
	wantEqual(t, p.Rule(), compare.Rule{CollapseBlanks: true, Absolute: 1e-3, Relative: 1e-6})
}

func TestFaultsInSettings(t *testing.T) {
	const described = limits + "input.format = 'n'\n"
	for _, c := range []struct{ settings, want string }{
		{"memory_limit = '1MiB'", "time_limit is missing"},
		{"time_limit = '1s'", "memory_limit is missing"},
		{"time_limit = 1", "is not a time"},
		{"time_limit = '11m'\nmemory_limit = '1MiB'", "time_limit is above 10m"},
		{"time_limit = '1s'\nmemory_limit = '1023KiB'", "memory_limit is below 1 MiB"},
		{limits + "format = 2", "format 2 is newer"},
		{limits + "titel = 'a'", `unknown key "titel"`},
		{limits + "output_limit = '5GiB'", "output_limit is above"},
		{limits + "input_file = 'a/b'", "is not a plain file name"},
		{limits + "output_file = 'a'\ninteractor.program = 'a.c'", "an interactive problem cannot have"},
		{limits + "tolerance = -1.0", "-1 is not a tolerance"},
		{limits + "tolerance = 0.1\ncompare = 'exact'", "a tolerance compares tokens"},
		{limits + "reference = 'builtin:none'", `no built-in solver is called "none"`},
		{limits + "reference = '../a.c'", "the reference ../a.c"},
		{limits + "checker.protocol = 'icpc'", "the checker has no program"},
		{limits + "checker = {program = 'a.c', protocol = 'other'}", `"other" is not one of`},
		{limits + "interactor = {program = 'a.c', protocol = 'lemon'}", "for checkers only"},
		{limits + "validators = [{program = 'b.c'}]", "the validator b.c"},
		{limits + "validators = [{program = 'a.c', tests = ['[']}]", "validators[0].tests"},
		{limits + "generators = [{program = 'a.c', count = 10001}]", "generators[0].count"},
		{limits + "script = [{program = 'b.c', test = '1'}]", "the generator b.c"},
		{limits + "script = [{program = 'a.c', test = '../1'}]", "is not a test's name"},
		{limits + "script = [{program = 'a.c', test = '1'}]", "script[0] has no answer"},
		{limits + "limits = [{tests = ['1'], time_limit = '1h'}]", "limits[0].time_limit is above"},
		{limits + "include = 'none'", "include: "},
		{limits + "include = 'given'", "given/c/main.c would take the solution's place"},
		{limits + "subtasks = [{score = -1}]", "subtasks[0].score"},
		{limits + "subtasks = [{score = 1, needs = [1]}]", "not an earlier one"},
		{limits + "subtasks = [{score = 1, constraints = ['n < 5']}]", "there is no [input]"},
		{described + "input.constraints = ['1 <= n <= 9', 'm < 5']", "input.constraints[1]"},
		{described + "subtasks = [{score = 1, constraints = ['m < 5']}]", "subtasks[0].constraints[0]"},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, err := Load("p", SettingsFile, folder(c.settings, "a.c", "given/c/main.c"))
			wantFault(t, err, c.want)
			wantFault(t, err, SettingsFile)
		})
	}
}

// unreadable is a folder whose files can be opened and measured, but not read.
type unreadable struct{ files fs.FS }

type unreadableFile struct{ fs.File }

func (u unreadable) Open(name string) (fs.File, error) {
	f, err := u.files.Open(name)
	return unreadableFile{f}, err
}

func (unreadableFile) Read([]byte) (int, error) { return 0, errors.New("it was read") }

func TestLargeSettingsAreRefusedUnread(t *testing.T) {
	largest := limits + "#" + strings.Repeat("x", text.MaxSettings-len(limits)-1)
	if _, err := Load("p", SettingsFile, folder(largest)); err != nil {
		t.Errorf("settings of just the limit: %v", err)
	}
	_, err := Load("p", SettingsFile, unreadable{folder(largest + "x")})
	wantFault(t, err, "problem.toml is larger than 4 MiB")
}

func TestOpenFindsBuiltInProblemsAndSuggestsThem(t *testing.T) {
	entry := Catalogue()[0]
	for _, name := range []string{strings.ToUpper(entry.Name), entry.Aliases[0]} {
		if p, err := Open(name); err != nil || p.Name != entry.Name || p.Editable {
			t.Errorf("%s gave %v, %v", name, p, err)
		}
	}
	_, err := Open("tortiose")
	if fault, ok := errors.AsType[*text.Fault](err); !ok || !strings.Contains(fault.Hint, "did you mean tortoise?") {
		t.Errorf("got %#v", err)
	}
	_, err = Open(t.TempDir())
	wantFault(t, err, "has no problem.toml")
}
