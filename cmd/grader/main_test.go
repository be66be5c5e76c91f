package main

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"grader/judge/judgetest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"grader": main})
}

func TestScripts(t *testing.T) { testscript.Run(t, scriptParams(t, "testdata/script")) }

// scriptParams gives scripts $REPO and two more commands: "need LANGUAGE..."
// and "status N ARG...", which runs grader and demands that exit status.
func scriptParams(t *testing.T, dir string) testscript.Params {
	if runtime.GOOS != "linux" {
		t.Skip("running programs needs Linux")
	}
	root := judgetest.Root(t)
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", root)
			env.Setenv("XDG_CACHE_HOME", judgetest.CacheDir())
			env.Setenv("XDG_CONFIG_HOME", env.WorkDir+"/.config")
			// Version managers find their toolchains through these.
			for _, name := range []string{"HOME", "PYENV_ROOT", "PYENV_VERSION", "RUSTUP_HOME"} {
				if value, ok := os.LookupEnv(name); ok {
					env.Setenv(name, value)
				}
			}
			env.Values["t"] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"need": func(ts *testscript.TestScript, _ bool, ids []string) {
				judgetest.Need(ts.Value("t").(testing.TB), ids...)
			},
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				got, err := 0, ts.Exec("grader", args[1:]...)
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					got = exit.ExitCode()
				} else {
					ts.Check(err)
				}
				if strconv.Itoa(got) != args[0] {
					ts.Fatalf("exit status %d, want %s", got, args[0])
				}
			},
		},
	}
}
