package judge

import (
	"fmt"
	"syscall"
	"time"

	"grader/judge/sandbox"
	"grader/judge/text"
)

// assess gives the verdict that a run earns before its output is looked at.
// Output comes first, since passing its limit causes a crash; then memory,
// since running out of it can cost time.
func assess(v invocation, f finished, limit time.Duration) Case {
	c := Case{Verdict: AC, Credit: 1, CPU: f.CPU, Wall: f.Wall, Memory: text.Size(f.Memory)}
	memory := text.Size(v.limits.Memory)
	switch {
	case f.Exceeded == sandbox.Output:
		c.fail(OLE, "it wrote more than %v", text.Size(v.limits.Output))
	case c.Memory > memory && f.StackOverflow:
		c.fail(MLE, "stack overflow: the stack outgrew the %v of memory; is the recursion too deep?", memory)
	case c.Memory > memory:
		c.fail(MLE, "it used more than %v", memory)
	case f.CPU > limit:
		c.fail(TLE, "it used more than %v of CPU time", limit)
		c.marginal = f.Exceeded == 0
	case f.Exceeded == sandbox.WallTime:
		c.fail(TLE, "it was still waiting after %v; is it asleep, or waiting for input?", v.limits.Wall)
	case f.Exceeded == sandbox.Tasks:
		c.fail(RE, "it started more than %d threads", sandbox.MaxTasks)
	case f.Succeeded():
	default:
		crash := v.program.Explain(f.Stderr)
		switch {
		case crash.OutOfMemory:
			c.fail(MLE, "it ran out of memory: %s", joinIf(ending(f.Usage), crash.Reason))
		case f.StackOverflow:
			c.fail(RE, "stack overflow (SIGSEGV): is the recursion too deep, or a local array too large?")
		default:
			c.fail(RE, "%s", joinIf(ending(f.Usage), crash.Reason))
		}
	}
	return c
}

func (c *Case) fail(v Verdict, format string, args ...any) {
	c.Verdict, c.Credit, c.Note = v, 0, fmt.Sprintf(format, args...)
}

func joinIf(first, second string) string {
	if second == "" {
		return first
	}
	return first + ": " + second
}

// ending names the signal or status with which a program ended.
func ending(u sandbox.Usage) string {
	switch u.Signal {
	case 0:
		return fmt.Sprint("exit status ", u.ExitCode)
	case syscall.SIGSEGV:
		return "SIGSEGV (invalid memory access)"
	case syscall.SIGABRT:
		return "SIGABRT (aborted)"
	case syscall.SIGFPE:
		return "SIGFPE (integer division by zero)"
	case syscall.SIGILL:
		return "SIGILL (illegal instruction; is a return missing, or a divisor zero?)"
	}
	return fmt.Sprintf("%s (%v)", sandbox.SignalName(u.Signal), u.Signal)
}
