package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// Supported is nil on Linux, and elsewhere says why nothing can be run.
func Supported() error { return nil }

// Open starts a box. The error wraps [ErrUnavailable] if no wanted layer works.
func (s *Sandbox) Open(spec Spec) (*Box, error) {
	v, err := newView(spec.Visible, slices.Concat(s.hidden, spec.Hidden))
	if err != nil {
		return nil, fmt.Errorf("sandbox: %w", err)
	}
	setup := setup{Spec: spec, View: v, TempDir: os.TempDir()}
	noLandlock, noNamespaces := s.refusals()
	setup.Layers.Landlock = noLandlock == nil
	if noNamespaces == nil {
		setup.Layers.Namespaces = true
		box, err := start(setup)
		if noNamespaces = s.noteNamespaces(err); noNamespaces == nil {
			return box, err
		}
		setup.Layers.Namespaces = false
	}
	if noLandlock != nil && s.wanted != (Layers{}) {
		return nil, fmt.Errorf("%w: Landlock: %v; namespaces: %v", ErrUnavailable, noLandlock, noNamespaces)
	}
	return start(setup)
}

// noteNamespaces takes the outcome of starting a box in namespaces, and returns
// the kernel's refusal if this machine does not allow them at all. Any other
// failure belongs to that box or that moment, and is no reason to give up a layer.
func (s *Sandbox) noteNamespaces(outcome error) (refusal error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hadNamespaces = s.hadNamespaces || outcome == nil
	if s.hadNamespaces {
		return nil
	}
	// ENOSPC is what user.max_user_namespaces=0 gives.
	forbidden := []unix.Errno{unix.EPERM, unix.EACCES, unix.EINVAL, unix.ENOSYS, unix.ENOSPC, unix.EUSERS}
	err := tryNamespaces()
	if errno, _ := errors.AsType[unix.Errno](err); slices.Contains(forbidden, errno) {
		s.noNamespaces = err
	}
	return s.noNamespaces
}

// tryNamespaces starts a box that shows nothing.
func tryNamespaces() error {
	box, err := start(setup{Spec: Spec{Space: 1}, Layers: Layers{Namespaces: true}})
	if err == nil {
		box.Close()
	}
	return err
}

// Probe says why each layer is out of use, or nil where it works.
func (s *Sandbox) Probe() (landlock, namespaces error) {
	landlock, namespaces = s.refusals()
	if namespaces == nil {
		namespaces = tryNamespaces()
	}
	return landlock, namespaces
}

// refusals is what is known against each layer without starting a helper.
func (s *Sandbox) refusals() (landlock, namespaces error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, landlock = landlockABI()
	namespaces = s.noNamespaces
	off := errors.New("turned off")
	if !s.wanted.Landlock {
		landlock = off
	}
	if !s.wanted.Namespaces {
		namespaces = off
	}
	return landlock, namespaces
}

// forking lets one helper of the process be born at a time. Each waits on a pipe
// for its user mapping. Two at once would hold each other's pipes open, and so
// outlive a killed owner for ever, with all its locks and sockets.
var forking sync.Mutex

// start runs a helper and waits until it has confined itself.
func start(s setup) (_ *Box, err error) {
	b := &Box{Layers: s.Layers}
	defer func() {
		if err != nil {
			b.Close()
			err = fmt.Errorf("sandbox: %w", err)
		}
	}()
	if s.Cores, err = allowedCores(); err != nil {
		return nil, err
	}
	b.cores = s.Cores
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	b.wire = newWire(pair[0])
	theirs := os.NewFile(uintptr(pair[1]), "helper")
	defer theirs.Close()
	if err := b.streams.open(); err != nil {
		return nil, err
	}

	helper := &exec.Cmd{
		Path:       "/proc/self/exe",
		Args:       []string{helperName},
		Env:        []string{"GOMAXPROCS=2"}, // with one to spare, the runtime leaves a thread in a system call alone
		ExtraFiles: []*os.File{theirs, b.stdinReader, b.stdout, b.stderrWriter},
		// Its own session takes it from the terminal, and lets it outlive a
		// killed owner for long enough to clean up.
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if s.Layers.Namespaces {
		attr := helper.SysProcAttr
		attr.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID |
			unix.CLONE_NEWNET | unix.CLONE_NEWIPC
		attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: nobody, HostID: os.Geteuid(), Size: 1}}
		attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: nobody, HostID: os.Getegid(), Size: 1}}
		attr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN}
	}
	forking.Lock()
	err = helper.Start()
	forking.Unlock()
	if err != nil {
		return nil, fmt.Errorf("starting the helper: %w", errors.Unwrap(err))
	}
	// Tearing down namespaces takes the kernel many milliseconds: nobody waits for it.
	go helper.Wait()
	theirs.Close()

	if err := b.wire.out.Encode(s); err != nil {
		return nil, fmt.Errorf("the helper died: %w", err)
	}
	first, err := b.wire.reply()
	if err != nil {
		return nil, err
	}
	b.Path, b.dir = first.Dir, os.NewFile(uintptr(b.wire.take()[0]), first.Dir)
	if _, err := b.wire.reply(); err != nil {
		return nil, err
	}
	b.Dir, err = os.OpenRoot(descriptorPath(b.dir))
	return b, err
}

const nobody = 65534

func descriptorPath(f *os.File) string { return fmt.Sprint("/proc/self/fd/", f.Fd()) }
