package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/language"
	"grader/judge/server/remote"
)

// natsFlags are shared by the server and the workers.
type natsFlags struct{ remote.Address }

func (n *natsFlags) add(cmd *cobra.Command, purpose string) {
	flags := cmd.Flags()
	flags.StringVar(&n.URL, "nats", "", purpose+" through the NATS at `URL`, signed in with $NATS_USER and $NATS_PASSWORD")
	flags.StringVar(&n.Credentials, "nats-creds", "", "sign in to NATS with this credentials `FILE`")
	flags.StringVar(&n.CA, "nats-ca", "", "use TLS with NATS, and trust the authority in this PEM `FILE`")
	flags.StringVar(&n.Cert, "nats-cert", "", "show NATS the certificate in this PEM `FILE`")
	flags.StringVar(&n.Key, "nats-key", "", "that certificate's key, in this PEM `FILE`")
	cmd.MarkFlagsRequiredTogether("nats-cert", "nats-key")
}

func (n *natsFlags) connect(ctx context.Context, log *slog.Logger) (*remote.Link, error) {
	n.User, n.Password = os.Getenv("NATS_USER"), os.Getenv("NATS_PASSWORD")
	return remote.Connect(ctx, n.Address, log)
}

// secrets are the files that no program may see.
func (n *natsFlags) secrets() []string {
	return slices.DeleteFunc([]string{n.Credentials, n.Key}, func(file string) bool { return file == "" })
}

func (a *app) workerCommand() *cobra.Command {
	var nats natsFlags
	var languages []string
	var grace time.Duration
	cmd := &cobra.Command{
		Use:     "worker --nats URL",
		Short:   "Judge for a server on another machine",
		Example: "  NATS_USER=lab NATS_PASSWORD=... grader worker --nats nats://teacher:4223",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, log := cmd.Context(), a.logger()
			j, err := a.judge(ctx, nats.secrets()...)
			if err != nil {
				return err
			}
			link, err := nats.connect(ctx, log)
			if err != nil {
				return err
			}
			defer link.Close()
			profile, err := a.profile(ctx, j, listed(languages), log)
			if err != nil {
				return err
			}
			log.Info("ready", "version", profile.Version, "slots", profile.Slots, "languages", profile.Languages)
			juries := &remote.Juries{Link: link, Judge: j}
			return (&remote.Worker{Link: link, Profile: profile, Grace: grace, Rule: juries.Rule}).Run(ctx)
		},
	}
	nats.add(cmd, "take work")
	cmd.MarkFlagRequired("nats")
	flags := cmd.Flags()
	a.jobsFlag(cmd)
	flags.StringSliceVar(&languages, "languages", nil, "take only these `IDS`, such as cpp,python (default: all that work here)")
	flags.DurationVar(&grace, "grace", 10*time.Second, "when told to stop, hand back what is not finished in this `TIME`")
	return cmd
}

// exactVersion is the same only for programs that make the same tests and give
// the same verdicts. A build that is not of one commit is known by its bytes.
func exactVersion() string {
	v := buildVersion()
	if v == "(devel)" || strings.HasSuffix(v, "dirty") {
		program, _ := os.Executable()
		code, _ := os.ReadFile(program)
		v += fmt.Sprintf(" %.4x", sha256.Sum256(code))
	}
	return v
}

func (a *app) logger() *slog.Logger { return slog.New(slog.NewTextHandler(a.err.file, nil)) }

// profile tries the sandbox, and then the chosen languages, or else all of them.
func (a *app) profile(ctx context.Context, j *judge.Judge, chosen []string, log *slog.Logger) (p remote.Profile, err error) {
	defer a.err.clearProgress()
	table := j.Languages
	if err := j.Try(ctx, table[language.Executable]); err != nil {
		return p, err
	}
	for i, id := range chosen {
		l, err := table.Of(language.Source{Language: id})
		if err != nil {
			return p, err
		}
		chosen[i] = l.ID
	}
	p = remote.Profile{Version: exactVersion(), Slots: j.Jobs, Calibration: remote.Calibrate()}
	for _, id := range table.IDs() {
		if len(chosen) > 0 && !slices.Contains(chosen, id) && id != language.Executable {
			continue
		}
		a.err.status("trying %s", table[id].Name)
		err := j.Try(ctx, table[id])
		if a.err.clearProgress(); err == nil {
			p.Languages = append(p.Languages, id)
		} else if len(chosen) > 0 || ctx.Err() != nil {
			return p, err
		} else {
			log.Info("a language is left to the other machines", "id", id, "error", err)
		}
	}
	p.Name, err = os.Hostname()
	return p, err
}
