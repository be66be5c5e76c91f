package sandbox

import (
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strconv"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const helperName = "grader-sandbox"

// The helper's descriptors, in the order of start's ExtraFiles.
const (
	wireFD = iota + 3
	stdinFD
	stdoutFD
	stderrFD
)

// The helper takes over in init because that is the one place where Go promises
// the main thread, which the timer interrupts, and because it spares each box
// the start-up of the rest of the program.
func init() {
	if len(os.Args) == 1 && os.Args[0] == helperName {
		runtime.LockOSThread()
		serve()
		os.Exit(0)
	}
}

// A helper is the state of the process behind a box. All its work happens on
// the main thread: capabilities, filters and tracing belong to a thread.
type helper struct {
	setup
	wire     *wire
	dir      string
	key      uintptr // lets a system call through the filter
	ruleset  int     // of Landlock
	core     int     // that it keeps to, or negative
	original *original
	opened   map[string]bool // by the latest run, if the box records them
	ceilings map[int]uint64  // the hard resource limits that it inherited
	buffer   []byte
}

func serve() {
	h := &helper{wire: newWire(wireFD), core: -1, opened: map[string]bool{}, buffer: make([]byte, 4096)}
	if h.wire.in.Decode(&h.setup) != nil {
		return
	}
	err := h.confine()
	if h.dir != "" && !h.Layers.Namespaces {
		defer os.RemoveAll(h.dir)
	}
	if h.wire.out.Encode(reply{}.withError(err)) != nil || err != nil {
		return
	}
	for h.wire.ticking = true; ; {
		var r request
		if h.wire.in.Decode(&r) != nil {
			return
		}
		h.moveTo(r.Core)
		clear(h.opened)
		usage, err := h.run(r)
		result := reply{Usage: usage, Opened: slices.Collect(maps.Keys(h.opened))}
		if h.wire.out.Encode(result.withError(err)) != nil {
			return
		}
	}
}

func (h *helper) confine() error {
	var key [8]byte
	rand.Read(key[:])
	h.key = uintptr(binary.NativeEndian.Uint64(key[:]))
	for _, step := range []struct {
		name string
		do   func() error
	}{
		{"closing descriptors", closeOnExec},
		{"reading resource limits", h.readCeilings},
		{"making the file system", h.enterDirectory},
		{"preparing Landlock", h.prepareLandlock},
		{"dropping privileges", dropPrivileges},
		{"starting the timer", startTimer},
		{"installing the seccomp filter", h.installFilter},
	} {
		if err := step.do(); err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
	}
	return nil
}

// closeOnExec keeps every descriptor from programs, those that the owner's own
// parent left open included.
func closeOnExec() error {
	entries, err := os.ReadDir("/proc/self/fd")
	for _, entry := range entries {
		if fd, err := strconv.Atoi(entry.Name()); err == nil {
			unix.CloseOnExec(fd)
		}
	}
	return err
}

func (h *helper) enterDirectory() (err error) {
	unix.Umask(0o022)
	if h.Layers.Namespaces {
		h.dir, err = workPath, enterRoot(h.View, h.Space)
	} else {
		h.dir, err = os.MkdirTemp(h.TempDir, "grader-")
	}
	if err != nil {
		return err
	}
	if err := os.Chdir(h.dir); err != nil {
		return err
	}
	if h.dir, err = unix.Getwd(); err != nil {
		return err
	}
	fd, err := unix.Open(".", unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	h.wire.attach(fd)
	return h.wire.out.Encode(reply{Dir: h.dir})
}

// dropPrivileges gives up all capabilities for good: with no_new_privs, exec
// does not hand them back even to root. A process that is not dumpable keeps
// its memory, descriptors and binary from /proc.
func dropPrivileges() error {
	var none [2]unix.CapUserData
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]); err != nil {
		return err
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	// A limit of 1 also stops a piped core_pattern, which ignores 0. Where the
	// hard limit is already 0, that has to do.
	unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{Cur: 1, Max: 1})
	return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0)
}

// tick is how often a run is compared with its limits.
const tick = 4 * time.Millisecond

// startTimer makes SIGALRM interrupt the main thread's waits on every tick. It
// also takes Go's handler off SIGCHLD, which would run at each stop of a tracee.
func startTimer() error {
	type action struct{ handler, flags, restorer, mask uint64 }
	sigaction := func(signal unix.Signal, set, old *action) error {
		_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal),
			uintptr(unsafe.Pointer(set)), uintptr(unsafe.Pointer(old)), 8, 0, 0)
		return asError(errno)
	}
	const restart = 0x10000000 // SA_RESTART
	var alarm action
	if err := sigaction(unix.SIGALRM, nil, &alarm); err != nil {
		return err
	}
	alarm.flags &^= restart
	if err := sigaction(unix.SIGALRM, &alarm, nil); err != nil {
		return err
	}
	if err := sigaction(unix.SIGCHLD, &action{}, nil); err != nil {
		return err
	}
	if err := unix.PthreadSigmask(unix.SIG_SETMASK, &unix.Sigset_t{}, nil); err != nil {
		return err
	}
	every := unix.NsecToTimeval(int64(tick))
	_, err := unix.Setitimer(unix.ItimerReal, unix.Itimerval{Interval: every, Value: every})
	return err
}

func asError(errno unix.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}
