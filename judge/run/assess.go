package run

import (
	"time"

	"grader/judge/language"
	"grader/judge/sandbox"
	"grader/judge/text"
	"grader/judge/verdict"
)

// Assess gives the verdict that a run earns before its output is looked at.
// Output comes first, since passing its limit causes a crash; then memory,
// since running out of it can cost time.
func (f Finished) Assess(limit time.Duration) verdict.Case {
	c := verdict.Case{Verdict: verdict.AC, Credit: 1, CPU: f.CPU, Wall: f.Wall, Memory: text.Size(f.Memory)}
	memory := text.Size(f.Limits.Memory)
	switch {
	case f.Exceeded == sandbox.Output:
		c.Fail(verdict.OLE, verdict.Reason{Code: verdict.TooMuchOutput, Limit: text.Size(f.Limits.Output)})
	case c.Memory > memory && f.StackOverflow:
		c.Fail(verdict.MLE, verdict.Reason{Code: verdict.TooMuchStack, Limit: memory})
	case c.Memory > memory:
		c.Fail(verdict.MLE, verdict.Reason{Code: verdict.TooMuchMemory, Limit: memory})
	case f.CPU > limit:
		c.Fail(verdict.TLE, verdict.Reason{Code: verdict.TooMuchCPU, Time: limit})
		c.Marginal = f.Exceeded == 0
	case f.Exceeded == sandbox.WallTime:
		c.Fail(verdict.TLE, verdict.Reason{Code: verdict.Idle, Time: f.Limits.Wall})
	case f.Exceeded == sandbox.Tasks:
		c.Fail(verdict.RE, verdict.Reason{Code: verdict.TooManyThreads, Count: sandbox.MaxTasks})
	case f.Succeeded():
	case f.Crash().OutOfMemory:
		c.Fail(verdict.MLE, verdict.Reason{Code: verdict.OutOfMemory, Exit: f.Exit(), Text: f.Crash().Reason})
	case f.StackOverflow:
		c.Fail(verdict.RE, verdict.Reason{Code: verdict.StackOverflowed})
	default:
		c.Fail(verdict.RE, verdict.Reason{Code: verdict.Crashed, Exit: f.Exit(), Text: f.Crash().Reason})
	}
	return c
}

// Crash reads the run's standard error.
func (f Finished) Crash() language.Crash { return f.Program.Explain(f.Stderr) }

// Exit says how the program ended.
func (f Finished) Exit() verdict.Exit {
	if f.Signal == 0 {
		return verdict.Exit{Status: f.ExitCode}
	}
	return verdict.Exit{Signal: sandbox.SignalName(f.Signal), Meaning: f.Signal.String()}
}
