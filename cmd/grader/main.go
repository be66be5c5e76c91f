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
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/sandbox"
	"grader/judge/text"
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

// An app is what the commands share.
type app struct {
	out, err    *screen
	interrupt   <-chan struct{} // closed by Ctrl-C
	configFile  string
	json        bool
	jobs, cores int
	noSandbox   bool
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(devel)"
}

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	a := &app{out: newScreen(os.Stdout), err: newScreen(os.Stderr), interrupt: ctx.Done(), cores: runtime.GOMAXPROCS(0)}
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
	root.PersistentFlags().StringVar(&a.configFile, "config", "", "read settings from `FILE` (default ./judge.toml, if there is one)")
	root.AddCommand(
		a.checkCommand(),
		a.stressCommand(),
		a.listCommand(),
		a.showCommand(),
		a.genCommand(),
		a.validateCommand(),
		a.solveCommand(),
		a.newCommand(),
		a.verifyCommand(),
		a.doctorCommand(),
		a.trustCommand(),
	)
	root.AddCommand(append(a.contestCommands(), a.workerCommand())...)
	root.AddCommand(a.packageCommands()...)
	return root
}

// arguments demands from least to most arguments; a negative most is no limit.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("the usage is `grader %s`", cmd.Use)
		}
		return nil
	}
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
	if jury, ok := errors.AsType[*judge.JuryError](err); ok {
		s.block("its input", jury.Input)
		s.block("its messages", jury.Stderr)
	} else if errors.Is(err, syscall.EMFILE) {
		hint("raise `ulimit -n`, or lower --jobs")
	} else if errors.Is(err, sandbox.ErrUnavailable) && sandbox.Supported() == nil {
		hint("`grader doctor` says how to mend it; --no-sandbox runs your own code without")
	}
	return failed
}
