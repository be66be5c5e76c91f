package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"grader/judge/language"
	"grader/judge/server/clics"
	"grader/judge/text"
	"grader/judge/verdict"
)

type submitter struct {
	*app
	clics.Client
	noWait bool
}

func (a *app) submitCommand() *cobra.Command {
	s := &submitter{app: a}
	cmd := &cobra.Command{
		Use:   "submit [PROBLEM] FILE",
		Short: "Submit to a contest and wait for the verdict",
		Long: "Submit to a contest and wait for the verdict. " +
			"PROBLEM is a name or a letter, and by default the FILE's name.\n" +
			"The password is taken from $GRADER_PASSWORD, or else asked for.",
		Example: "  grader submit --url http://192.168.1.20:8080 --user team1 A dp.cpp",
		Args:    arguments(1, 2),
		RunE:    func(cmd *cobra.Command, args []string) error { return s.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.StringVar(&s.URL, "url", "", "the contest's `ADDRESS` (default $GRADER_URL)")
	flags.StringVar(&s.Name, "user", "", "your account's `NAME` (default $GRADER_USER)")
	a.languageFlag(cmd)
	flags.BoolVar(&s.noWait, "no-wait", false, "do not wait for the verdict")
	a.jsonFlag(cmd)
	return cmd
}

func (s *submitter) run(ctx context.Context, args []string) error {
	source, err := language.ReadSource(ctx, args[len(args)-1])
	if err != nil {
		return err
	}
	source.Language = s.language
	name := args[0]
	if len(args) == 1 {
		name = strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	}
	if err := s.identify(); err != nil {
		return err
	}
	result, err := s.Send(ctx, name, source, s.received)
	s.err.clearProgress()
	switch {
	case err != nil:
		return err
	case s.json:
		err = printJSON(s.out, result)
	case result.Sealed:
		s.out.printf("results are hidden until the end\n")
	case result.Verdict == verdict.CE:
		s.out.headline(result.Problem, source.Name, result.Verdict, "its page has the compiler's messages")
	case result.Score != nil:
		s.out.headline(result.Problem, source.Name, result.Verdict, result.Score.String()+" points")
	case result.Verdict != 0:
		s.out.headline(result.Problem, source.Name, result.Verdict, "")
	}
	return cmp.Or(err, statusOf(result.Verdict))
}

func (s *submitter) received(r clics.Result) (wait bool) {
	if !s.json {
		s.out.printf("submission %s received: %s\n", printable(r.ID), printable(r.URL))
	}
	s.err.status("waiting for the verdict")
	return !s.noWait
}

func statusOf(v verdict.Verdict) error {
	switch v {
	case 0, verdict.AC:
		return nil
	case verdict.JE:
		return failed
	}
	return rejected
}

// identify completes the client from the environment and the terminal.
func (s *submitter) identify() error {
	s.URL, s.Name = cmp.Or(s.URL, os.Getenv("GRADER_URL")), cmp.Or(s.Name, os.Getenv("GRADER_USER"))
	s.Password = os.Getenv("GRADER_PASSWORD")
	if s.URL == "" || s.Name == "" {
		return text.Faultf("the contest's address or your name is missing").
			WithHint("give --url and --user, or set GRADER_URL and GRADER_USER")
	}
	if s.Password != "" {
		return nil
	}
	stdin := int(os.Stdin.Fd())
	before, err := term.MakeRaw(stdin) // in which Ctrl-C ends the prompt and echo comes back
	if err != nil {
		return text.Faultf("there is no terminal on which to ask for the password").WithHint("set GRADER_PASSWORD")
	}
	defer term.Restore(stdin, before)
	prompt := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, s.err.file}, "")
	if s.Password, err = prompt.ReadPassword("password: "); err != nil {
		return interrupted
	}
	return nil
}
