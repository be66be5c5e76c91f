package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// A run is a program while the helper traces it.
type run struct {
	*helper
	Usage
	limits Limits
	pid    int
	group  int          // to kill
	tasks  map[int]bool // live threads and processes
	start  time.Time
	ending bool  // all tasks have been sent SIGKILL
	err    error // a measure could not be taken

	watches int
	watched time.Time             // when it was last compared with its limits
	elapsed time.Duration         // since its start, less the time that the helper itself was held up
	queued  map[int]time.Duration // that each task has waited for a core

	fileTooLarge bool // a task was sent SIGXFSZ
	kills        bool // a task has sent SIGKILL
	killed       bool // a task got SIGKILL from outside

	// seeking is set while system calls are stepped through in search of the point to copy from.
	seeking CopyPoint
}

const traceOptions = unix.PTRACE_O_EXITKILL | unix.PTRACE_O_TRACESECCOMP | unix.PTRACE_O_TRACESYSGOOD |
	unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK | unix.PTRACE_O_TRACEEXEC

const systemCallStop = unix.SIGTRAP | 0x80

func (h *helper) run(req request) (Usage, error) {
	if h.original.fits(req) {
		return h.runCopy()
	}
	h.dropOriginal()
	r := &run{helper: h, limits: req.Limits, start: time.Now()}
	if !h.Children {
		r.seeking = req.Copy
	}
	stdin, stdout := stdinFD, stdoutFD
	if pipes := h.wire.take(); len(pipes) == 2 {
		stdin, stdout = pipes[0], pipes[1]
		defer unix.Close(stdin)
		defer unix.Close(stdout)
	}
	var err error
	if r.pid, err = h.spawn(req, stdin, stdout); err != nil {
		return Usage{}, err
	}
	r.group, r.tasks = -r.pid, map[int]bool{r.pid: true}
	// An exec that fails late, for want of memory say, ends in another signal.
	status := await(r.pid)
	if !status.Stopped() {
		r.Signal, r.killed = status.Signal(), status.Signal() == unix.SIGKILL
		return r.result()
	}
	h.ptrace(unix.PTRACE_SETOPTIONS, r.pid, traceOptions|unix.PTRACE_O_TRACEEXIT)
	if status.StopSignal() == unix.SIGTRAP {
		r.resume(r.pid, 0)
	} else {
		r.resume(r.pid, status.StopSignal())
	}
	r.follow()
	if h.original != nil {
		h.original.request = req
		return h.runCopy()
	}
	return r.result()
}

// result returns the usage of a run that has ended, or why it cannot be relied on.
func (r *run) result() (Usage, error) {
	if r.Memory == 0 && r.Succeeded() {
		return Usage{}, cmp.Or(r.err, errors.New("its memory could not be measured"))
	}
	return r.Usage, cmp.Or(r.err, r.machineFault())
}

// follow serves the program's stops until it and all that it started have
// ended, or until it has become the helper's original.
func (r *run) follow() {
	r.watched = r.start
	for len(r.tasks) > 0 {
		var status unix.WaitStatus
		var usage unix.Rusage
		tid, errno := wait(-1, &status, &usage)
		switch {
		case errno == unix.EINTR:
		case errno != 0:
			r.fail(fmt.Errorf("waiting for it: %w", errno))
			return
		case status.Stopped():
			r.tasks[tid] = true
			if r.stopped(tid, status) {
				return
			}
		default:
			delete(r.tasks, tid)
			r.killed = r.killed || status.Signal() == unix.SIGKILL && !r.ending && !r.kills
			if tid == r.pid {
				r.ended(status, &usage)
			}
		}
		if time.Since(r.watched) > tick/2 && !r.ending {
			r.watch()
		}
	}
	// A child that was killed before its first stop has yet to be collected.
	// It still stops once on its way out.
	for r.Children {
		var status unix.WaitStatus
		if tid, errno := wait(-1, &status, nil); errno != 0 && errno != unix.EINTR {
			return
		} else if errno == 0 && status.Stopped() {
			r.resume(tid, 0)
		}
	}
}

// stopped lets a task go on, unless it reports that the task is now the original.
func (r *run) stopped(tid int, status unix.WaitStatus) (kept bool) {
	if len(r.tasks) > MaxTasks {
		r.stop(Tasks)
	}
	signal, deliver := status.StopSignal(), unix.Signal(0)
	switch event := int(status >> 16); {
	case event == unix.PTRACE_EVENT_EXIT:
		if tid == r.pid || len(r.tasks) <= 2 {
			r.measure(tid)
		}
		if r.elapsed > shortRun {
			r.measureQueue(tid)
		}
	case event == unix.PTRACE_EVENT_SECCOMP:
		r.amend(tid)
	case event == unix.PTRACE_EVENT_EXEC:
		// A thread that calls exec takes the process's id and loses its own.
		if former := int(r.eventMessage(tid)); former != tid {
			delete(r.tasks, former)
		}
	case event != 0:
		r.seeking = 0 // a copy would lack the new thread or process
	case signal == systemCallStop:
		if r.seeking != 0 && r.hold() {
			return true
		}
	case signal != unix.SIGSTOP: // with which each new task begins
		if signal == unix.SIGSEGV {
			r.StackOverflow = r.faultedOnStack(tid)
		}
		r.fileTooLarge = r.fileTooLarge || signal == unix.SIGXFSZ
		deliver = signal
	}
	r.resume(tid, deliver)
	return false
}

func (r *run) resume(tid int, signal unix.Signal) {
	request := unix.PTRACE_CONT
	if r.seeking != 0 && tid == r.pid {
		request = unix.PTRACE_SYSCALL
	}
	r.ptrace(request, tid, uintptr(signal))
}

// amend notes or rewrites a system call that the filter cannot judge alone.
func (r *run) amend(tid int) {
	regs := r.registers(tid)
	switch r.eventMessage(tid) {
	case recordPath:
		r.record(tid, regs)
		return
	case checkSignal:
		if r.tasks[int(int32(*regs.arg(0)))] {
			signal := *regs.arg(1)
			if regs.call() == unix.SYS_TGKILL {
				signal = *regs.arg(2)
			}
			r.kills = r.kills || unix.Signal(int32(signal)) == unix.SIGKILL
			return
		}
		*regs.arg(0) = 1<<31 - 1 // above any process id, so the call fails with ESRCH
	case makePrivate:
		// Shared pages can be held without being resident. Within one process
		// private ones behave the same.
		if r.Children {
			return
		}
		*regs.arg(3) = *regs.arg(3)&^unix.MAP_TYPE | unix.MAP_PRIVATE
	}
	r.setRegisters(tid, regs)
}

// record notes the visible file that a call is about to open or execute.
func (r *run) record(tid int, regs *registers) {
	address := *regs.arg(0)
	if regs.call() == unix.SYS_OPENAT {
		address = *regs.arg(1)
	}
	path := r.readString(tid, uintptr(address))
	clean := filepath.Clean(path)
	holds := func(shown string) bool { return shown == clean || beneath(shown, clean) }
	visible := slices.ContainsFunc(r.Visible, holds) || slices.ContainsFunc(r.View.Paths, holds)
	passing := slices.ContainsFunc([]string{r.dir, "/proc", "/sys", "/dev"}, holds)
	if visible && !passing && len(r.opened) < maxRecorded {
		r.opened[path] = true
	}
}

// maxRecorded is some twenty times what a compile with all the standard headers opens.
const maxRecorded = 1 << 15

// faultedOnStack reports whether a segmentation fault was next to the stack
// pointer, or came after a large frame had moved it out of the stack.
func (r *run) faultedOnStack(tid int) bool {
	var info struct {
		_       [2]uint64
		address uint64
		_       [13]uint64
	}
	query(r.helper, unix.PTRACE_GETSIGINFO, tid, 0, &info)
	const near = 4096
	sp := r.registers(tid).stackPointer()
	return info.address-sp+near < 2*near || !query(r.helper, unix.PTRACE_PEEKDATA, tid, uintptr(sp), new(uint64))
}

func (r *run) ended(status unix.WaitStatus, usage *unix.Rusage) {
	r.Wall += time.Since(r.start)
	r.CPU += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	if r.Warm {
		// A copy has no exec behind it, so this figure is its own.
		r.Memory = max(r.Memory, usage.Maxrss<<10)
	}
	if status.Signaled() {
		r.Signal = status.Signal()
	} else {
		r.ExitCode = status.ExitStatus()
	}
	// Runtimes such as Java's handle faults as a matter of course.
	r.StackOverflow = r.StackOverflow && (r.Signal == unix.SIGSEGV || r.Exceeded == Memory)
	if r.Children {
		r.stop(0)
	}
}

// stop kills all the run's tasks, for having used too much of a resource.
func (r *run) stop(exceeded Resource) {
	if !r.ending {
		r.ending, r.seeking, r.Exceeded = true, 0, exceeded
		r.kill(r.group)
	}
}

// fail ends a run that cannot be measured.
func (r *run) fail(err error) {
	r.err = cmp.Or(r.err, err)
	r.stop(0)
}
