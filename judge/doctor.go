package judge

import (
	"context"
	"errors"
	"fmt"

	"grader/judge/language"
	"grader/judge/sandbox"
	"grader/judge/text"
)

// A Finding is the state of one protection or language.
type Finding struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Hint   string `json:"hint,omitempty"`
}

// A Diagnosis says what works on this machine.
type Diagnosis struct {
	Sandbox   []Finding `json:"sandbox"`
	Languages []Finding `json:"languages"`
	Cache     string    `json:"cache"`
	Jobs      int       `json:"jobs"`
}

// Confined reports whether either layer of the sandbox works.
func (d Diagnosis) Confined() bool { return d.Sandbox[0].OK || d.Sandbox[1].OK }

// Diagnose tries the sandbox and, if that works or is not wanted, a small program in each language.
func (j *Judge) Diagnose(ctx context.Context, noSandbox bool, trying func(*language.Language)) Diagnosis {
	landlock, namespaces := j.Layers()
	hints := [2]string{
		"use Linux 5.13 or later with landlock in the kernel's lsm= list, and leave sandbox.landlock on",
		"allow user namespaces: sysctl kernel.apparmor_restrict_unprivileged_userns=0 on Ubuntu, " +
			"or user.max_user_namespaces=10000; and leave sandbox.namespaces on",
	}
	if sandbox.Supported() != nil {
		hints = [2]string{}
	}
	d := Diagnosis{Cache: j.Cache.Dir, Jobs: j.Jobs, Sandbox: []Finding{
		newFinding("landlock", "files are out of reach", landlock, hints[0]),
		newFinding("namespaces", "files, processes and the network are out of sight", namespaces, hints[1]),
	}}
	for _, id := range j.Languages.IDs() {
		l := j.Languages[id]
		if len(l.Tools) == 0 || !d.Confined() && !noSandbox {
			continue
		}
		trying(l)
		tool, _ := j.Tool(ctx, l) // Try gives the same error
		if l.Hello == "" {
			tool += " (not tried: it has no hello program)"
		}
		hint := fmt.Sprintf("if it needs files outside its own folders, list them in languages.%s.reads", id)
		d.Languages = append(d.Languages, newFinding(id, tool, j.Try(ctx, l), hint))
	}
	return d
}

func newFinding(name, detail string, err error, hint string) Finding {
	if err == nil {
		return Finding{Name: name, OK: true, Detail: detail}
	}
	if fault, ok := errors.AsType[*text.Fault](err); ok {
		hint = fault.Hint
	}
	return Finding{Name: name, Detail: err.Error(), Hint: hint}
}
