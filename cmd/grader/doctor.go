package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"grader/judge"
	"grader/judge/text"
)

// A finding is the state of one protection or language.
type finding struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Hint   string `json:"hint,omitempty"`
}

type diagnosis struct {
	Sandbox   []finding `json:"sandbox"`
	Languages []finding `json:"languages"`
	Cache     string    `json:"cache"`
	Jobs      int       `json:"jobs"`
}

func (a *app) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say which languages work and which protections are active",
		Args:  arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			j, err := a.judge()
			if err != nil {
				return err
			}
			d := diagnosis{Sandbox: examineSandbox(j), Cache: j.Builder.Cache.Dir, Jobs: j.Jobs}
			confined := d.Sandbox[0].OK || d.Sandbox[1].OK
			if confined || a.noSandbox {
				d.Languages = a.examineLanguages(cmd.Context(), j)
			}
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
			if err == nil && !confined {
				return rejected
			}
			return err
		},
	}
	a.runFlags(cmd)
	a.jsonFlag(cmd)
	return cmd
}

func newFinding(name, detail string, err error, hint string) finding {
	if err == nil {
		return finding{Name: name, OK: true, Detail: detail}
	}
	if fault, ok := errors.AsType[*text.Fault](err); ok {
		hint = fault.Hint
	}
	return finding{Name: name, Detail: err.Error(), Hint: hint}
}

func examineSandbox(j *judge.Judge) []finding {
	landlock, namespaces := j.Builder.Sandbox.Probe()
	hints := [2]string{
		"use Linux 5.13 or later with landlock in the kernel's lsm= list, and leave sandbox.landlock on",
		"allow user namespaces: sysctl kernel.apparmor_restrict_unprivileged_userns=0 on Ubuntu, or user.max_user_namespaces=10000; and leave sandbox.namespaces on",
	}
	if runtime.GOOS != "linux" {
		hints = [2]string{}
	}
	return []finding{
		newFinding("landlock", "files are out of reach", landlock, hints[0]),
		newFinding("namespaces", "files, processes and the network are out of sight", namespaces, hints[1]),
	}
}

// examineLanguages builds and runs a small program in each.
func (a *app) examineLanguages(ctx context.Context, j *judge.Judge) []finding {
	var findings []finding
	for _, id := range j.Builder.Languages.IDs() {
		l := j.Builder.Languages[id]
		if len(l.Tools) == 0 {
			continue
		}
		a.err.status("trying %s", l.Name)
		detail := ""
		toolchain, err := j.Builder.Toolchain(ctx, l)
		if err == nil && l.Hello == "" {
			detail = toolchain.Tool + " (not tried: it has no hello program)"
		} else if err == nil {
			detail, err = toolchain.Tool, j.Try(ctx, l)
		}
		findings = append(findings, newFinding(id, detail, err, fmt.Sprintf("if it needs files outside its own folders, list them in languages.%s.reads", id)))
	}
	return findings
}

func (s *screen) findings(heading string, findings []finding) {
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
		if rows = append(rows, []cell{left(f.Name), state, left(f.Detail)}); f.Hint != "" {
			rows = append(rows, []cell{{}, {}, {text: "hint: " + f.Hint, paint: s.faint}})
		}
	}
	s.table("  ", rows)
	s.printf("\n")
}
