package jury

import (
	"cmp"
	"fmt"

	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/verdict"
)

// An Error is the failure of one of the problem's own programs.
type Error struct {
	Role      problem.Role
	Name      string // of its file
	Message   string
	Stderr    string
	Ran       bool   // it was built, and failed in a run
	Exhausted bool   // it ran out of time, memory or stack
	Test      string // if it happened on one of the set
	Input     string // an excerpt, if it happened on some input
}

func (e *Error) Error() string {
	message := fmt.Sprintf("the %s %s failed", e.Role, e.Name)
	if e.Test != "" {
		message += " on test " + e.Test
	}
	return message + ": " + e.Message
}

// Failure describes a run that went wrong.
func Failure(role problem.Role, f run.Finished) *Error {
	c := f.Assess(f.Limits.CPU)
	return &Error{
		Role: role, Name: f.Program.Name, Message: cmp.Or(c.Reason.String(), f.Exit().String()),
		Stderr: f.Crash().Stderr, Ran: true,
		Exhausted: c.Verdict == verdict.TLE || c.Verdict == verdict.MLE || f.StackOverflow,
	}
}
