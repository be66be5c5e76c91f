package sandbox

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The owner sends a setup. It gets a reply with the working directory attached,
// and another once the helper is confined. Then each request, with any pipes
// attached, gets a reply.
type (
	setup struct {
		Spec
		Layers  Layers
		View    view
		Cores   cores
		TempDir string
	}
	request struct {
		Args, Env []string
		Limits    Limits
		Copy      CopyPoint
		Core      int // negative for any
	}
	reply struct {
		Dir    string
		Usage  Usage
		Opened []string
		Err    string
		Errno  unix.Errno // behind Err, if any
	}
)

// A wire carries gob values and file descriptors over a blocking Unix socket.
type wire struct {
	file            *os.File
	fd              int
	in              *gob.Decoder
	out             *gob.Encoder
	toSend, arrived []int
	control         []byte

	// ticking says that the helper's timer ends every wait within a tick, so
	// that Go's scheduler, which would wake a second thread, need not be told.
	ticking bool
}

func newWire(fd int) *wire {
	w := &wire{file: os.NewFile(uintptr(fd), "sandbox"), fd: fd, control: make([]byte, unix.CmsgSpace(8))}
	w.in, w.out = gob.NewDecoder(w), gob.NewEncoder(w)
	return w
}

// reply returns the helper's next reply, or the error in it.
func (w *wire) reply() (r reply, err error) {
	if err = w.in.Decode(&r); err != nil {
		err = fmt.Errorf("the helper died: %w", err)
	} else if r.Err != "" {
		err = helperError{r.Err, r.Errno}
	}
	return r, err
}

// withError returns the reply with err, which may be nil, in it.
func (r reply) withError(err error) reply {
	if err != nil {
		r.Err = err.Error()
		r.Errno, _ = errors.AsType[unix.Errno](err)
	}
	return r
}

// A helperError is an error that has crossed the wire.
type helperError struct {
	message string
	errno   unix.Errno
}

func (e helperError) Error() string { return e.message }
func (e helperError) Unwrap() error { return e.errno }

// attach sends fd with the next value.
func (w *wire) attach(fd int) { w.toSend = append(w.toSend, fd) }

// take returns the descriptors that came with the last value.
func (w *wire) take() []int {
	fds := w.arrived
	w.arrived = nil
	return fds
}

// hangUp makes the other side end. It may be called at any time.
func (w *wire) hangUp() {
	if conn, err := w.file.SyscallConn(); err == nil {
		conn.Control(func(fd uintptr) { unix.Shutdown(int(fd), unix.SHUT_WR) })
	}
}

// hungUp reports whether the other side has hung up or died.
func (w *wire) hungUp() bool {
	n, _ := unix.Poll([]unix.PollFd{{Fd: int32(w.fd), Events: unix.POLLRDHUP}}, 0)
	return n > 0
}

func (w *wire) Read(p []byte) (int, error) {
	for {
		data := unix.Iovec{Base: &p[0], Len: uint64(len(p))}
		message := unix.Msghdr{Iov: &data, Iovlen: 1, Control: &w.control[0], Controllen: uint64(len(w.control))}
		const call, flags = unix.SYS_RECVMSG, unix.MSG_CMSG_CLOEXEC
		var n uintptr
		var errno unix.Errno
		if w.ticking {
			n, _, errno = unix.RawSyscall(call, uintptr(w.fd), uintptr(unsafe.Pointer(&message)), flags)
		} else {
			n, _, errno = unix.Syscall(call, uintptr(w.fd), uintptr(unsafe.Pointer(&message)), flags)
		}
		switch {
		case errno == unix.EINTR:
			continue
		case errno != 0:
			return 0, errno
		case n == 0:
			return 0, io.EOF
		case message.Controllen > 0:
			messages, err := unix.ParseSocketControlMessage(w.control[:message.Controllen])
			if err != nil {
				return 0, err
			}
			w.arrived, err = unix.ParseUnixRights(&messages[0])
			return int(n), err
		}
		return int(n), nil
	}
}

// Write uses sendmsg only for descriptors: the helper's filter refuses it.
func (w *wire) Write(p []byte) (sent int, err error) {
	for len(w.toSend) > 0 {
		if sent, err = unix.SendmsgN(w.fd, p, unix.UnixRights(w.toSend...), nil, 0); err == nil {
			w.toSend = nil
		} else if err != unix.EINTR {
			return 0, err
		}
	}
	if sent == len(p) {
		return sent, nil
	}
	rest, err := w.file.Write(p[sent:])
	return sent + rest, err
}
