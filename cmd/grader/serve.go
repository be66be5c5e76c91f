package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"grader/judge/account"
	"grader/judge/server"
)

func (a *app) serveCommand() *cobra.Command {
	o := server.Options{Version: buildVersion(), Log: a.logger()}
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Run the contest in judge.toml",
		Example: "  grader serve\n  grader serve --listen :8080    # open to the room",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.Judging = a.Jobs != 0 || !cmd.Flags().Changed("jobs")
			w, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			return server.Serve(cmd.Context(), w, o, func(site server.Site) { a.greet(o, site) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Listen, "listen", "127.0.0.1:8080", "listen on `ADDR`; :8080 is every network")
	flags.StringVar(&o.Data, "data", "",
		"keep the contest in `DIR`, or in a backup file (default ID-data, beside judge.toml)")
	flags.IntVarP(&a.Jobs, "jobs", "j", 0,
		"run `N` programs at once; 0 judges nothing here (default: one for each core)")
	flags.StringVar(&o.Cert, "tls-cert", "", "serve HTTPS with the certificate in this PEM `FILE`")
	flags.StringVar(&o.Key, "tls-key", "", "the certificate's key, in this PEM `FILE`")
	flags.BoolVar(&o.ResetPassword, "reset-password", false, "give the organiser a new password")
	natsFlags(cmd, &o.NATS, "hand work to workers")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

// greet says where the contest is.
func (a *app) greet(o server.Options, site server.Site) {
	scheme := "http://"
	if o.Cert != "" {
		scheme = "https://"
	}
	rows := [][]cell{{left("address"), left(scheme + site.Own)}}
	for _, address := range site.Room {
		rows = append(rows, []cell{left("in the room"), left(scheme + address)})
	}
	rows = append(rows, []cell{left("organiser"), left(account.OrganiserName)})
	if site.Password != "" {
		rows = append(rows, []cell{left("password"), {text: site.Password, paint: a.out.bold}})
	}
	a.out.printf("%s\n", a.out.bold(printable(site.Title)))
	a.out.table("  ", append(rows, []cell{left("data"), left(filepath.Clean(site.Data))}))
	if site.Password != "" {
		a.out.printf("Keep the password: it is shown only once, and --reset-password makes another.\n")
	}
	if site.Listener.IP.IsLoopback() {
		a.out.printf("Only this machine can connect. To open it to the room, add --listen :%d\n", site.Listener.Port)
	} else if o.Cert == "" {
		a.out.printf("Passwords cross the network unencrypted; --tls-cert and --tls-key turn on HTTPS.\n")
	}
	if o.NATS.URL != "" {
		a.out.printf("On each machine that is to judge, run `grader worker` with the same --nats.\n")
	} else if !o.Judging {
		a.out.printf("Nothing is judged here: submissions are kept, and wait.\n")
	}
}
