//go:build !linux

package sandbox

import (
	"context"
	"fmt"
	"os"
	"syscall"
)

var errNotLinux = fmt.Errorf("%w: running programs needs Linux; use WSL2 or a virtual machine", ErrUnavailable)

// Supported says why nothing can be run on this system.
func Supported() error { return errNotLinux }

// A Box runs programs, on Linux only.
type Box struct {
	Layers Layers
	Path   string
	Dir    *os.Root
}

// Open fails with [ErrUnavailable].
func (s *Sandbox) Open(Spec) (*Box, error) { return nil, errNotLinux }

// Probe says why neither layer works.
func (s *Sandbox) Probe() (landlock, namespaces error) { return errNotLinux, errNotLinux }

// Run fails with [ErrUnavailable].
func (b *Box) Run(context.Context, Command) (Result, error) { return Result{}, errNotLinux }

// Clear fails with [ErrUnavailable].
func (b *Box) Clear() ([]string, error) { return nil, errNotLinux }

// Close does nothing.
func (b *Box) Close() {}

// SignalName describes a signal.
func SignalName(signal syscall.Signal) string { return signal.String() }

// Unread is 0, since nothing runs that could write to a pipe.
func Unread(*os.File) int { return 0 }

func liftLimits() {}
