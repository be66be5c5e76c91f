package sandbox

import (
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// An original is a program held at a system call. It never runs its own code
// again: the helper sets its registers so that it forks, and gives the copy the
// registers of that call.
type original struct {
	request request
	pid     int
	atCall  registers
	usage   Usage // up to the call, which each copy inherits
}

func (o *original) fits(r request) bool {
	return o != nil && r.Copy != 0 && r.Limits == o.request.Limits && slices.Equal(r.Args, o.request.Args)
}

// hold makes the program the original if it has come to the point that is sought.
func (r *run) hold() bool {
	regs := r.registers(r.pid)
	reads := (regs.call() == unix.SYS_READ || regs.call() == unix.SYS_READV) && *regs.arg(0) == 0
	if r.seeking == AtFirstRead && !reads {
		return false
	}
	r.measure(r.pid)
	r.original = &original{pid: r.pid, atCall: *regs, usage: Usage{
		CPU: cpuTime(r.pid), Wall: time.Since(r.start), Memory: r.Memory, Warm: true,
	}}
	r.original.atCall.rewind()
	r.original.atCall.setCall(regs.call())
	// The call is made to fail; each copy makes it again.
	*regs.arg(0) = ^uint64(0)
	r.setRegisters(r.pid, regs)
	r.ptrace(unix.PTRACE_SETOPTIONS, r.pid, traceOptions)
	return true
}

// runCopy forks the original and follows the copy. Where that fails, as when a
// signal has reached the original, it makes an ordinary run.
func (h *helper) runCopy() (Usage, error) {
	o := h.original
	r := &run{helper: h, Usage: o.usage, limits: o.request.Limits, start: time.Now()}
	// The copy is the helper's child, so that the original has nobody to wait for.
	regs := o.atCall
	regs.setCall(unix.SYS_CLONE)
	for i, arg := range [...]uint64{unix.CLONE_PARENT | uint64(unix.SIGCHLD), 0, 0, 0, 0, uint64(r.key)} {
		*regs.arg(i) = arg
	}
	// It is inside its last system call, and registers hold only once it is out.
	r.ptrace(unix.PTRACE_SYSCALL, o.pid, 0)
	if await(o.pid).StopSignal() == systemCallStop {
		r.setRegisters(o.pid, &regs)
		// A single step, so that it stops even if the fork fails.
		r.ptrace(unix.PTRACE_SINGLESTEP, o.pid, 0)
		if await(o.pid).TrapCause() == unix.PTRACE_EVENT_FORK {
			r.pid = int(r.eventMessage(o.pid))
			r.group, r.tasks = r.pid, map[int]bool{r.pid: true}
			await(r.pid)
			r.setRegisters(r.pid, &o.atCall)
			r.resume(r.pid, 0)
			r.follow()
			return r.result()
		}
	}
	cold := o.request
	cold.Copy = 0
	return h.run(cold)
}

func (h *helper) dropOriginal() {
	if h.original != nil {
		h.kill(h.original.pid)
		await(h.original.pid)
		h.original = nil
	}
}
