package sandbox

import (
	"errors"
	"fmt"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A step is a system call that a child makes between vfork and exec.
type step struct {
	call   uintptr
	args   [4]uintptr
	result int
	name   string
}

//lint:file-ignore U1000 The assembly reads these constants, through go_asm.h.
const (
	vforkFlags = unix.CLONE_VM | unix.CLONE_VFORK | int(unix.SIGCHLD)
	sysClone   = unix.SYS_CLONE
	sysExit    = unix.SYS_EXIT
)

// vfork starts a child that takes the steps in turn, with key as the sixth
// argument of each, and exits at the first that fails. It returns a process id
// or a negated errno once the child has exited or called exec. It is assembly
// because the child shares our stack and must not touch it, and because
// package syscall can neither pass the key nor set limits.
func vfork(steps *step, key uintptr) int

// spawn starts a program, which stops for its tracer before its first instruction.
func (h *helper) spawn(r request, stdin, stdout int) (pid int, err error) {
	argv, errArgs := syscall.SlicePtrFromStrings(r.Args)
	envp, errEnv := syscall.SlicePtrFromStrings(r.Env)
	if err := errors.Join(errArgs, errEnv); err != nil {
		return 0, err
	}
	// One byte more shows that the limit was passed, not just reached.
	size := uint64(r.Limits.Output) + 1
	files := uint64(fewFiles)
	if h.Children {
		files = 1024
	}

	var pinner runtime.Pinner
	defer pinner.Unpin()
	steps := make([]step, 0, 12)
	add := func(name string, call uintptr, args ...uintptr) {
		s := step{name: name, call: call}
		copy(s.args[:], args)
		steps = append(steps, s)
	}
	for target, fd := range []int{stdin, stdout, stderrFD} {
		add("dup3", unix.SYS_DUP3, uintptr(fd), uintptr(target))
	}
	add("setpgid", unix.SYS_SETPGID)
	limit := func(name string, resource int, soft, hard uint64) {
		ceiling := h.ceilings[resource]
		to := &unix.Rlimit{Cur: min(soft, ceiling), Max: min(hard, ceiling)}
		add(name, unix.SYS_PRLIMIT64, 0, uintptr(resource), pin(&pinner, to))
	}
	// The hard limit stays, so that programs which raise their own stack work.
	limit("limiting the stack", unix.RLIMIT_STACK, uint64(r.Limits.Memory), unix.RLIM_INFINITY)
	limit("limiting file size", unix.RLIMIT_FSIZE, size, size)
	limit("limiting open files", unix.RLIMIT_NOFILE, files, files)
	if h.Layers.Landlock {
		add("entering Landlock", unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(h.ruleset))
	}
	if h.Record {
		filter := assemble(recordingPolicy(uint64(h.key)), allow)
		pinner.Pin(filter.Filter)
		add("recording paths", unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW,
			pin(&pinner, filter))
	}
	add("ptrace (is a debugger attached, or kernel.yama.ptrace_scope above 1?)", unix.SYS_PTRACE, unix.PTRACE_TRACEME)
	if space := uint64(r.Limits.Memory); r.Limits.Reserved {
		limit("limiting addresses", unix.RLIMIT_AS, space, space)
	}
	add("exec", unix.SYS_EXECVE, pin(&pinner, argv[0]), pin(&pinner, &argv[0]), pin(&pinner, &envp[0]))

	if pid = vfork(&steps[0], h.key); pid < 0 {
		return 0, fmt.Errorf("vfork: %w", unix.Errno(-pid))
	}
	for _, s := range steps {
		if s.result < 0 {
			await(pid)
			return 0, fmt.Errorf("%s: %w", s.name, unix.Errno(-s.result))
		}
	}
	return pid, nil
}

func pin[T any](pinner *runtime.Pinner, p *T) uintptr {
	pinner.Pin(p)
	return uintptr(unsafe.Pointer(p))
}
