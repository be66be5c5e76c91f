// Grader judges, stress-tests and hosts competitive programming problems.
//
// This package holds the flags, the wiring and all terminal output. Each
// command has a file; start at [app.root].
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"grader/judge/jury"
	"grader/judge/problem"
	"grader/judge/sandbox"
	"grader/judge/text"
	"grader/judge/workspace"
)

// An exitStatus is returned by a command that has said all there is to say.
type exitStatus int

const (
	rejected    exitStatus = 1
	wrongUsage  exitStatus = 2
	failed      exitStatus = 3
	interrupted exitStatus = 130
)

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// An app is what the commands share: the screens, and the flags that several have.
type app struct {
	out, err *screen
	workspace.Options
	overrides      workspace.Overrides
	seed           uint64
	language       string
	sanitize, json bool
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(devel)"
}

func main() { os.Exit(execute()) }

func execute() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	a := &app{out: newScreen(os.Stdout), err: newScreen(os.Stderr), seed: problem.DefaultSeed}
	a.Status, a.Note = a.err.step, a.err.note
	root, parsed := a.root(), false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		parsed = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !parsed {
		err = text.Faultf("%v", err).WithHint("see `%s --help`", cmd.CommandPath())
	}
	return int(a.complain(err))
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "grader",
		Short:         "Judge and stress-test solutions to programming problems",
		Example:       "  grader check tortoise solution.cpp\n  grader stress tortoise solution.cpp",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVar(&a.File, "config", "",
		"read settings from `FILE` (default ./judge.toml, if there is one)")
	root.AddCommand(
		a.checkCommand(), a.stressCommand(), a.listCommand(), a.showCommand(), a.doctorCommand(), a.trustCommand(),
		a.genCommand(), a.validateCommand(), a.solveCommand(), a.newCommand(), a.verifyCommand(),
		a.importCommand(), a.exportCommand(), a.listenCommand(),
		a.initCommand(), a.serveCommand(), a.submitCommand(), a.workerCommand(), a.gradeCommand(),
	)
	return root
}

// complain shows an error and returns the exit status that goes with it.
func (a *app) complain(err error) exitStatus {
	a.err.clearProgress()
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return status
	}
	if errors.Is(err, context.Canceled) {
		return interrupted
	}
	s := a.err
	s.printf("%s %s\n", s.bad("error:"), printable(err.Error()))
	hint := func(text string) { s.printf("%s %s\n", s.bold("hint:"), printable(text)) }
	if fault, ok := errors.AsType[*text.Fault](err); ok {
		if fault.Source != "" {
			s.underline(fault.Source, fault.Start, fault.End)
		}
		if fault.Hint != "" {
			hint(fault.Hint)
		}
		return wrongUsage
	}
	if failure, ok := errors.AsType[*jury.Error](err); ok {
		s.block("its input", failure.Input)
		s.block("its messages", failure.Stderr)
	} else if errors.Is(err, syscall.EMFILE) {
		hint("raise `ulimit -n`, or lower --jobs")
	} else if errors.Is(err, sandbox.ErrUnavailable) && sandbox.Supported() == nil {
		hint("`grader doctor` says how to mend it; --no-sandbox runs your own code without")
	}
	return failed
}
