package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"grader/judge/contest"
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
		Long: "Submit to a contest and wait for the verdict. PROBLEM is a name or a letter, and by default the FILE's name.\n" +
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

type submitJSON struct {
	ID      string          `json:"id"`
	Problem string          `json:"problem"`
	Verdict verdict.Verdict `json:"verdict,omitempty"`
	Score   *verdict.Score  `json:"score,omitempty"`
	URL     string          `json:"url"`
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
	receipt, err := s.Submit(ctx, name, source)
	if err != nil {
		return s.explain(err)
	}
	result := submitJSON{ID: receipt.ID, Problem: receipt.Problem, URL: s.URL + "/submissions/" + receipt.ID}
	if !s.json {
		s.out.printf("submission %s received: %s\n", printable(result.ID), printable(result.URL))
	}
	if !s.noWait && !receipt.Sealed {
		s.err.status("waiting for the verdict")
		judged, err := s.Await(ctx, receipt)
		if s.err.clearProgress(); err != nil {
			return err
		}
		result.Verdict, result.Score = judged.Verdict, judged.Score
	}
	switch {
	case s.json:
		err = printJSON(s.out, result)
	case receipt.Sealed:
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

// explain makes a fault of each failure to submit that is the user's to mend.
func (s *submitter) explain(err error) error {
	if refusal, ok := errors.AsType[*contest.Refusal](err); ok && refusal.Status < http.StatusInternalServerError {
		return text.Faultf("%s", refusal.Message)
	} else if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return text.Faultf("%s: %v", s.URL, untrusted.Err).WithHint("if the organiser made the certificate, set SSL_CERT_FILE to a copy of it")
	} else if network, ok := errors.AsType[*net.OpError](err); ok && network.Op == "dial" && !errors.Is(err, context.Canceled) {
		return text.Faultf("cannot reach %s: %v", s.URL, network.Err).WithHint("nothing was submitted; check the address and its port")
	} else if broken, ok := errors.AsType[*url.Error](err); ok && broken.Op == "Post" {
		return fmt.Errorf("%w; %s/submissions shows whether it arrived", broken.Err, s.URL)
	} else if ok && broken.Op == "parse" || errors.Is(err, clics.ErrNoContest) || errors.Is(err, http.ErrSchemeMismatch) {
		return text.Faultf("%s is not a contest's address", s.URL).WithHint("give that of its front page, with http:// or https://")
	}
	return err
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
	s.URL, s.Name, s.Password = cmp.Or(s.URL, os.Getenv("GRADER_URL")), cmp.Or(s.Name, os.Getenv("GRADER_USER")), os.Getenv("GRADER_PASSWORD")
	if s.URL == "" || s.Name == "" {
		return text.Faultf("the contest's address or your name is missing").WithHint("give --url and --user, or set GRADER_URL and GRADER_USER")
	}
	if s.URL = strings.TrimSuffix(strings.TrimRight(s.URL, "/"), "/api"); !strings.Contains(s.URL, "://") {
		s.URL = "http://" + s.URL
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
