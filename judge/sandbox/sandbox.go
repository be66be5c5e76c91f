// Package sandbox runs an untrusted program and measures it. It knows nothing
// of verdicts. Start at [Sandbox.Open] and [Box.Run].
//
// # Theory of operation
//
// Confining a process costs several times as much as starting one, so it is
// done once for many runs. A [Box] is a helper process, this same binary
// started again, that enters new namespaces, builds a file system that holds
// only what the program may see, drops its capabilities and installs a seccomp
// filter. Each run is then a vfork and an exec, which inherit all of that.
//
// The helper lives under the filter that it hands down, yet must do what the
// program must not: fork, trace and kill. The filter lets those calls through
// when their unused sixth argument holds a random key, which exec wipes from
// the child. Landlock is entered by each child, so that the helper can still
// read /proc and is outside the program's domain.
//
// The helper traces the program. That is how it reads the program's own peak
// memory just before it exits (ru_maxrss also counts the parent), counts its
// threads, checks whom it signals, tells a stack overflow from another fault,
// and has the kernel kill it should the helper die. A timer interrupts the
// helper every few milliseconds to compare time and memory with the limits and
// to see whether its owner is still there.
//
// Standard input and output are memory files that the owner and the helper
// share, so a run moves no file descriptors and leaves nothing on disk.
package sandbox

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"
)

// Layers names the two ways to hide the file system, of which either is enough.
type Layers struct {
	Landlock   bool
	Namespaces bool
}

// ErrUnavailable means that this machine cannot confine a program.
var ErrUnavailable = errors.New("no sandbox is available")

// A Sandbox opens boxes. It is safe for concurrent use.
type Sandbox struct {
	wanted Layers
	hidden []string

	mu            sync.Mutex
	noNamespaces  error // why the kernel refused them, once it has
	hadNamespaces bool  // a box has had them, so no later one may do without
}

// New returns a sandbox that uses those of the wanted layers that the kernel
// offers. If none is wanted, programs are limited and filtered but see the
// user's files. No box ever shows the hidden paths or this binary.
func New(wanted Layers, hidden ...string) *Sandbox {
	if self, err := os.Executable(); err == nil {
		hidden = append([]string{self}, hidden...)
	}
	liftLimits()
	return &Sandbox{wanted: wanted, hidden: hidden}
}

// A Spec says what the programs in a box may do.
type Spec struct {
	Visible  []string // files and folders to read and execute; missing ones are skipped
	Hidden   []string // left out even where they lie beneath a visible folder
	Space    int64    // bytes that the working directory may hold
	Children bool     // may start processes
	Proc     bool     // may read /proc even where it is the host's
	Record   bool     // each result lists the visible files that the run looked for
}

// Limits are the points at which a run is stopped.
type Limits struct {
	CPU    time.Duration // user and system time of all threads
	Wall   time.Duration // not counting time spent waiting for a core
	Memory int64         // resident bytes, and the size of the stack
	Output int64         // bytes of standard output, or of any one file

	Reserved bool // Memory is also the size of the address space
}

// A Command is one run.
type Command struct {
	Args   []string // Args[0] is the program's path
	Env    []string
	Limits Limits
	Stdin  io.Reader // copied to a read-only regular file; nil is empty

	// Pipes, if set, are the standard input and output in place of the files.
	Pipes []*os.File

	// Worker, if not zero, numbers the caller among those that run programs at
	// once. Each worker's quick runs keep to a core of their own.
	Worker int

	// Copy, if set, makes the run a warm one: a copy of the program as it stood
	// at that point of an earlier run in this box with the same Args. A box that
	// allows children ignores it.
	Copy CopyPoint
}

// A CopyPoint is where a program is held to be copied. What it did before that
// point is not done again, so all its copies share the outcome.
type CopyPoint int

// The points. The zero value is none: an ordinary run.
const (
	AtFirstCall CopyPoint = iota + 1 // its first system call, which comes before its own code
	AtFirstRead                      // its first read of standard input
)

// A Resource is something that a run can use too much of.
type Resource int

// The resources. The zero value is none.
const (
	CPUTime Resource = iota + 1
	WallTime
	Memory
	Output // standard output or the working directory
	Tasks  // threads and processes
)

// MaxTasks is how many threads and processes a run may have at once.
const MaxTasks = 256

// Usage is how a run ended and what it used.
type Usage struct {
	ExitCode      int
	Signal        syscall.Signal // that ended it, or zero
	Exceeded      Resource       // that it was stopped for
	CPU, Wall     time.Duration
	Queued        time.Duration // that its tasks waited for a core; not measured for a short run
	Memory        int64         // peak resident bytes
	StackOverflow bool
	Warm          bool // it ran as a copy; not every program can
}

// Succeeded reports whether the program ended by itself with status 0.
func (u Usage) Succeeded() bool {
	return u.ExitCode == 0 && u.Signal == 0 && u.Exceeded == 0
}

// A Result is a finished run.
type Result struct {
	Usage
	Stdout *io.SectionReader // valid until the box's next run
	Stderr string            // the beginning and the end
	Opened []string          // if the box records them; those that were missing too
}
