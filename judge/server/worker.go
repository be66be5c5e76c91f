package server

import (
	"context"
	"log/slog"
	"os"
	"slices"
	"time"

	"grader/judge"
	"grader/judge/language"
	"grader/judge/server/remote"
	"grader/judge/workspace"
)

// WorkOptions are the choices for a machine that only judges.
type WorkOptions struct {
	NATS      remote.Address
	Languages []string      // none stands for all that work here
	Grace     time.Duration // for its jobs to finish, once it is told to stop
	Version   string
	Log       *slog.Logger
}

// Work judges for the servers that use a NATS, until ctx ends.
func Work(ctx context.Context, w *workspace.Workspace, o WorkOptions) error {
	j, err := w.Judge(o.NATS.Secrets()...)
	if err != nil {
		return err
	}
	link, err := remote.Connect(ctx, o.NATS, o.Log)
	if err != nil {
		return err
	}
	defer link.Close()
	p, err := o.profile(ctx, w, j)
	if err != nil {
		return err
	}
	o.Log.Info("ready", "version", p.Version, "slots", p.Slots, "languages", p.Languages)
	worker := remote.Worker{Link: link, Profile: p, Grace: o.Grace, Judge: remote.NewTasks(link, j).Judge}
	return worker.Run(ctx)
}

// profile tries the sandbox, and then the chosen languages, or else all of them.
func (o WorkOptions) profile(ctx context.Context, w *workspace.Workspace, j *judge.Judge) (remote.Profile, error) {
	defer endProgress(w)
	p := remote.Profile{Version: remote.ExactVersion(o.Version), Slots: j.Jobs}
	table, chosen := j.Languages, slices.Clone(o.Languages)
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
	p.Calibration = remote.Calibrate()
	for _, id := range table.IDs() {
		if len(chosen) > 0 && !slices.Contains(chosen, id) && id != language.Executable {
			continue
		}
		w.Status("trying " + table[id].Name)
		if err := j.Try(ctx, table[id]); err == nil {
			p.Languages = append(p.Languages, id)
		} else if len(chosen) > 0 || ctx.Err() != nil {
			return p, err
		} else {
			o.Log.Info("a language is left to the other machines", "id", id, "error", err)
		}
	}
	var err error
	p.Name, err = os.Hostname()
	return p, err
}
