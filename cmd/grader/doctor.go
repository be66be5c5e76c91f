package main

import (
	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/language"
)

func (a *app) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say which languages work and which protections are active",
		Args:  arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			j, err := a.judge(cmd.Context())
			if err != nil {
				return err
			}
			d := j.Diagnose(cmd.Context(), a.NoSandbox, func(l *language.Language) {
				a.err.status("trying %s", l.Name)
			})
			a.err.clearProgress()
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			if a.json {
				err = printJSON(a.out, d)
			} else {
				a.out.findings("Sandbox (seccomp is always on; either of these is enough)", d.Sandbox)
				a.out.findings("Languages", d.Languages)
				a.out.printf("%s at once; cache in %s\n", plural(d.Jobs, "job"), printable(d.Cache))
			}
			if err == nil && !d.Confined() {
				return rejected
			}
			return err
		},
	}
	a.runFlags(cmd)
	a.jsonFlag(cmd)
	return cmd
}

func (s *screen) findings(heading string, findings []judge.Finding) {
	if len(findings) == 0 {
		return
	}
	s.printf("%s\n", s.bold(heading))
	var rows [][]cell
	for _, f := range findings {
		state := cell{text: "ok", paint: s.good}
		if !f.OK {
			state = cell{text: "no", paint: s.warn}
		}
		rows = append(rows, []cell{left(f.Name), state, left(f.Detail)})
		if f.Hint != "" {
			rows = append(rows, []cell{{}, {}, {text: "hint: " + f.Hint, paint: s.faint}})
		}
	}
	s.table("  ", rows)
	s.printf("\n")
}
