package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"grader/judge"
	"grader/judge/contest"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/server/remote"
	"grader/judge/server/web"
	"grader/judge/text"
	"grader/judge/workspace"
)

type server struct {
	*app
	listen, data, cert, key string
	resetPassword, judging  bool
	nats                    natsFlags
}

func (a *app) serveCommand() *cobra.Command {
	s := &server{app: a}
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Run the contest in judge.toml",
		Example: "  grader serve\n  grader serve --listen :8080    # open to the room",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			s.judging = a.Jobs != 0 || !cmd.Flags().Changed("jobs")
			return s.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&s.listen, "listen", "127.0.0.1:8080", "listen on `ADDR`; :8080 is every network")
	flags.StringVar(&s.data, "data", "", "keep the contest in `DIR`, or in a backup file (default ID-data, beside judge.toml)")
	flags.IntVarP(&a.Jobs, "jobs", "j", 0, "run `N` programs at once; 0 judges nothing here (default: one for each core)")
	flags.StringVar(&s.cert, "tls-cert", "", "serve HTTPS with the certificate in this PEM `FILE`")
	flags.StringVar(&s.key, "tls-key", "", "the certificate's key, in this PEM `FILE`")
	flags.BoolVar(&s.resetPassword, "reset-password", false, "give the organiser a new password")
	s.nats.add(cmd, "hand work to workers")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func (s *server) run(ctx context.Context) error {
	log := s.logger()
	c, j, err := s.open(ctx, log)
	if err != nil {
		return err
	}
	defer c.Close()
	var workers *remote.Dispatcher
	if s.nats.URL != "" {
		link, err := s.nats.connect(ctx, log)
		if err != nil {
			return err
		}
		defer link.Close()
		if workers, err = remote.NewDispatcher(link, c, j, s.ownProfile(ctx, j)); err != nil {
			return err
		}
	}
	listener, err := s.listener()
	if err != nil {
		return err
	}
	defer listener.Close()
	// Last, since it is shown only once.
	password, err := c.OrganiserPassword(s.resetPassword)
	if err != nil {
		return err
	}
	host := s.greet(c, listener.Addr().(*net.TCPAddr), password)

	group, ctx := errgroup.WithContext(ctx)
	site := &http.Server{
		Handler:           web.New(c, host, workers),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
	}
	group.Go(func() error { return site.Serve(listener) })
	if s.judging {
		group.Go(func() error { c.Judge(ctx); return nil })
	}
	if workers != nil {
		group.Go(func() error { return workers.Run(ctx) })
	}
	<-ctx.Done()
	grace, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	site.Shutdown(grace) // whatever it cuts off was never acknowledged
	if err := group.Wait(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *server) open(ctx context.Context, log *slog.Logger) (*contest.Contest, *judge.Judge, error) {
	w, err := s.app.open(ctx)
	if err != nil {
		return nil, nil, err
	} else if w.Config.Contest == nil {
		return nil, nil, text.Faultf("there is no [contest] in %s", w.Path()).WithHint("`grader init` writes one")
	}
	settings, err := w.Config.Contest.Checked()
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", w.Path(), err)
	}
	s.data = cmp.Or(s.data, w.Beside(settings.ID+"-data"))
	hidden, accounts := append(s.nats.secrets(), s.data), w.Beside(settings.Accounts)
	var roster []byte
	if settings.Accounts != "" {
		if roster, err = text.ReadFile(ctx, accounts, contest.MaxRoster); err != nil {
			return nil, nil, err
		}
		hidden = append(hidden, accounts)
	}
	if s.key != "" {
		hidden = append(hidden, s.key)
	}
	for _, name := range settings.Problems {
		hidden = append(hidden, w.ContestProblem(name))
	}
	j, err := w.Judge(hidden...)
	if err != nil {
		return nil, nil, err
	}
	s.err.status("preparing the problems")
	defer s.err.clearProgress()
	c, err := contest.Open(ctx, settings, contest.Options{
		Data: s.data, Home: w.Beside("."), Judge: j, Log: log,
		Open: func(name string) (*problem.Problem, error) {
			return w.Problem(ctx, w.ContestProblem(name), workspace.Overrides{})
		},
	})
	if err != nil {
		return nil, nil, err
	}
	if s.judging {
		s.err.status("trying the sandbox")
		err = j.Try(ctx, j.Languages[language.Executable])
	}
	for _, l := range c.Languages {
		if err == nil && s.judging && s.nats.URL == "" {
			_, err = j.Tool(ctx, l)
		}
	}
	if err == nil && settings.Accounts != "" {
		s.err.status("reading %s", accounts)
		err = c.LoadRoster(accounts, roster)
	}
	if err != nil {
		c.Close()
		return nil, nil, err
	}
	w.Status = func(string) {}
	return c, j, nil
}

// ownProfile describes the server as one of the machines that judge.
func (s *server) ownProfile(ctx context.Context, j *judge.Judge) remote.Profile {
	p := remote.Profile{Name: "this server", Version: exactVersion()}
	if s.judging {
		p.Slots, p.Calibration = j.Jobs, remote.Calibrate()
		p.Languages = j.Installed(ctx)
	}
	return p
}

func (s *server) listener() (net.Listener, error) {
	if _, err := strconv.Atoi(s.listen); err == nil {
		s.listen = "127.0.0.1:" + s.listen
	}
	var config *tls.Config
	if s.cert != "" {
		pair, err := tls.LoadX509KeyPair(s.cert, s.key)
		if err != nil {
			return nil, text.Faultf("--tls-cert and --tls-key: %v", err).WithHint("both must be PEM files")
		}
		config = &tls.Config{Certificates: []tls.Certificate{pair}, NextProtos: []string{"h2", "http/1.1"}}
	}
	listener, err := net.Listen("tcp", s.listen)
	if err != nil {
		return nil, text.Faultf("%v", err).WithHint("choose another address, as in --listen 127.0.0.1:8081")
	} else if config != nil {
		listener = tls.NewListener(listener, config)
	}
	return listener, nil
}

// greet says where the contest is. It returns the host for the slips, if the organiser's own may not do.
func (s *server) greet(c *contest.Contest, at *net.TCPAddr, password string) (host string) {
	scheme, port := "http://", strconv.Itoa(at.Port)
	if s.cert != "" {
		scheme = "https://"
	}
	rows := [][]cell{{left("address"), left(scheme + at.String())}}
	if at.IP.IsUnspecified() {
		rows[0][1] = left(scheme + "127.0.0.1:" + port)
		addresses, _ := net.InterfaceAddrs()
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok && network.IP.IsGlobalUnicast() && network.IP.To4() != nil {
				rows = append(rows, []cell{left("in the room"), left(scheme + network.IP.String() + ":" + port)})
				host = cmp.Or(host, network.IP.String()+":"+port)
			}
		}
	}
	rows = append(rows, []cell{left("organiser"), left(contest.OrganiserName)})
	if password != "" {
		rows = append(rows, []cell{left("password"), {text: password, paint: s.out.bold}})
	}
	s.out.printf("%s\n", s.out.bold(printable(c.Settings.Title)))
	s.out.table("  ", append(rows, []cell{left("data"), left(filepath.Clean(s.data))}))
	if password != "" {
		s.out.printf("Keep the password: it is shown only once, and --reset-password makes another.\n")
	}
	if at.IP.IsLoopback() {
		s.out.printf("Only this machine can connect. To open it to the room, add --listen :%s\n", port)
	} else if s.cert == "" {
		s.out.printf("Passwords cross the network unencrypted; --tls-cert and --tls-key turn on HTTPS.\n")
	}
	if s.nats.URL != "" {
		s.out.printf("On each machine that is to judge, run `grader worker` with the same --nats.\n")
	} else if !s.judging {
		s.out.printf("Nothing is judged here: submissions are kept, and wait.\n")
	}
	return host
}
