package main

import (
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"grader/judge/server"
	"grader/judge/server/remote"
)

// natsFlags are shared by the server and the workers.
func natsFlags(cmd *cobra.Command, n *remote.Address, purpose string) {
	n.User, n.Password = os.Getenv("NATS_USER"), os.Getenv("NATS_PASSWORD")
	flags := cmd.Flags()
	flags.StringVar(&n.URL, "nats", "",
		purpose+" through the NATS at `URL`, signed in with $NATS_USER and $NATS_PASSWORD")
	flags.StringVar(&n.Credentials, "nats-creds", "", "sign in to NATS with this credentials `FILE`")
	flags.StringVar(&n.CA, "nats-ca", "", "use TLS with NATS, and trust the authority in this PEM `FILE`")
	flags.StringVar(&n.Cert, "nats-cert", "", "show NATS the certificate in this PEM `FILE`")
	flags.StringVar(&n.Key, "nats-key", "", "that certificate's key, in this PEM `FILE`")
	cmd.MarkFlagsRequiredTogether("nats-cert", "nats-key")
}

func (a *app) workerCommand() *cobra.Command {
	o := server.WorkOptions{Version: buildVersion(), Log: a.logger()}
	cmd := &cobra.Command{
		Use:     "worker --nats URL",
		Short:   "Judge for a server on another machine",
		Example: "  NATS_USER=lab NATS_PASSWORD=... grader worker --nats nats://teacher:4223",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			w, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			o.Languages = listed(o.Languages)
			return server.Work(cmd.Context(), w, o)
		},
	}
	natsFlags(cmd, &o.NATS, "take work")
	cmd.MarkFlagRequired("nats")
	flags := cmd.Flags()
	a.jobsFlag(cmd)
	flags.StringSliceVar(&o.Languages, "languages", nil,
		"take only these `IDS`, such as cpp,python (default: all that work here)")
	flags.DurationVar(&o.Grace, "grace", 10*time.Second,
		"when told to stop, hand back what is not finished in this `TIME`")
	return cmd
}

func (a *app) logger() *slog.Logger { return slog.New(slog.NewTextHandler(logWriter{a.err}, nil)) }

// A logWriter clears the progress line before each line of the log.
type logWriter struct{ *screen }

func (w logWriter) Write(line []byte) (int, error) {
	w.clearProgress()
	return w.file.Write(line)
}
