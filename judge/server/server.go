// Package server wires a site together: the contest, its pages and API, and
// whatever judges it. Start at [Serve], and at [Work] for a machine that only judges.
package server

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"

	"golang.org/x/sync/errgroup"

	"grader/judge/account"
	"grader/judge/contest"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/server/local"
	"grader/judge/server/remote"
	"grader/judge/server/web"
	"grader/judge/text"
	"grader/judge/workspace"
)

// Options are the organiser's choices that judge.toml does not make.
type Options struct {
	Listen        string // an address, or only a port
	Data          string // by default ID-data, beside the configuration
	Cert, Key     string // PEM files, for HTTPS
	ResetPassword bool
	Judging       bool           // on this machine too
	NATS          remote.Address // has no URL if there are no workers
	Version       string
	Log           *slog.Logger
}

// A Site is a contest that is ready for visitors.
type Site struct {
	Title, Data string
	Password    string // the organiser's, if it is new
	Addresses
}

// Serve runs a workspace's contest until ctx ends. It calls ready before the first visitor.
func Serve(ctx context.Context, w *workspace.Workspace, o Options, ready func(Site)) error {
	c, err := o.open(ctx, w)
	if err != nil {
		return err
	}
	defer c.Close()
	var workers *remote.Dispatcher
	if o.NATS.URL != "" {
		link, err := remote.Connect(ctx, o.NATS, o.Log)
		if err != nil {
			return err
		}
		defer link.Close()
		if most := link.MaxSource(); c.Settings.SourceLimit > most {
			return text.Faultf("contest.source_limit is above the %v that this NATS can carry", most).
				WithHint("lower it, or raise max_payload in NATS")
		}
		own := remote.Profile{Name: "this server", Version: remote.ExactVersion(o.Version)}
		if o.Judging {
			own.Slots, own.Calibration, own.Languages = c.Judge.Jobs, remote.Calibrate(), c.Judge.Installed(ctx)
		}
		workers = remote.NewDispatcher(link, c, own, c.Refresh)
	}
	listener, err := o.listen()
	if err != nil {
		return err
	}
	defer listener.Close()
	// Last, since it is shown only once.
	password, err := c.OrganiserPassword(o.ResetPassword)
	if err != nil {
		return err
	}
	at := addressesOf(listener)
	ready(Site{c.Settings.Title, c.Data, password, at})

	group, ctx := errgroup.WithContext(ctx)
	site := web.New(c, cmp.Or(at.Room...), workers)
	group.Go(func() error { return serveHTTP(ctx, listener, site, o.Log) })
	if o.Judging {
		group.Go(func() error {
			local.Judge(ctx, c)
			return nil
		})
	}
	if workers != nil {
		group.Go(func() error { return workers.Run(ctx) })
	}
	return group.Wait()
}

// open makes the contest ready, and checks that this machine can judge what is left to it.
func (o Options) open(ctx context.Context, w *workspace.Workspace) (*contest.Contest, error) {
	defer endProgress(w)
	if w.Config.Contest == nil {
		return nil, text.Faultf("there is no [contest] in %s", w.Path()).WithHint("`grader init` writes one")
	}
	settings, err := w.Config.Contest.Checked()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", w.Path(), err)
	}
	data, accounts := cmp.Or(o.Data, w.Beside(settings.ID+"-data")), w.Beside(settings.Accounts)
	hidden := slices.Concat(o.NATS.Secrets(), []string{data}, w.ContestProblems())
	var roster []byte
	if settings.Accounts != "" {
		if roster, err = text.ReadFile(ctx, accounts, account.MaxRoster); err != nil {
			return nil, err
		}
		hidden = append(hidden, accounts)
	}
	if o.Key != "" {
		hidden = append(hidden, o.Key)
	}
	j, err := w.Judge(hidden...)
	if err != nil {
		return nil, err
	}
	w.Status("preparing the problems")
	c, err := contest.Open(ctx, settings, contest.Options{
		Data: data, Home: w.Beside("."), Judge: j, Log: o.Log,
		Open: func(name string) (*problem.Problem, error) {
			return w.Problem(ctx, w.ContestProblem(name), workspace.Overrides{})
		},
	})
	if err != nil {
		return nil, err
	}
	if o.Judging {
		w.Status("trying the sandbox")
		err = j.Try(ctx, j.Languages[language.Executable])
	}
	for _, l := range c.Languages {
		if err == nil && o.Judging && o.NATS.URL == "" {
			_, err = j.Tool(ctx, l)
		}
	}
	if err == nil && settings.Accounts != "" {
		w.Status("reading " + accounts)
		err = c.LoadRoster(accounts, roster)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// endProgress clears the progress line for good, since the log takes its place.
func endProgress(w *workspace.Workspace) {
	w.Status("")
	w.Status = func(string) {}
}
