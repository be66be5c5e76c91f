package sandbox

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// streams are the owner's side of a box's standard input, output and error.
type streams struct {
	stdin, stdinReader, stdout *os.File
	stdinSize                  int64
	buffer                     []byte

	// Standard error is a pipe, since a file would fall under the output limit.
	stderr, stderrWriter *os.File
	stderrConn           syscall.RawConn
	mu                   sync.Mutex
	chunk, head, tail    []byte
	dropped              bool
}

// excerptSize is how much is kept of each end of standard error.
const excerptSize = 8 << 10

func (s *streams) open() (err error) {
	s.buffer, s.chunk = make([]byte, 128<<10), make([]byte, 64<<10)
	if s.stdin, err = memoryFile("stdin"); err != nil {
		return err
	}
	if s.stdout, err = memoryFile("stdout"); err != nil {
		return err
	}
	// Without this a program could open /dev/stdin for writing.
	if err := s.stdin.Chmod(0o400); err != nil {
		return err
	}
	if s.stdinReader, err = os.Open(descriptorPath(s.stdin)); err != nil {
		return err
	}
	if s.stderr, s.stderrWriter, err = os.Pipe(); err != nil {
		return err
	}
	if s.stderrConn, err = s.stderr.SyscallConn(); err != nil {
		return err
	}
	go s.stderrConn.Read(func(fd uintptr) bool { s.drain(fd); return false })
	return nil
}

func memoryFile(name string) (*os.File, error) {
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	return os.NewFile(uintptr(fd), name), nil
}

// rewind sets the input for the next run and empties the output.
func (s *streams) rewind(input io.Reader) (err error) {
	var size int64
	if input != nil {
		if size, err = io.CopyBuffer(io.NewOffsetWriter(s.stdin, 0), input, s.buffer); err != nil {
			return err
		}
	}
	if size < s.stdinSize {
		err = s.stdin.Truncate(size)
	}
	s.stdinSize = size
	_, errIn := s.stdinReader.Seek(0, io.SeekStart)
	_, errOut := s.stdout.Seek(0, io.SeekStart)
	return errors.Join(errIn, errOut, err, s.stdout.Truncate(0))
}

// drain moves what waits in the standard error pipe to the excerpt.
func (s *streams) drain(fd uintptr) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		n, _ := unix.Read(int(fd), s.chunk)
		if n <= 0 {
			return
		}
		room := min(n, excerptSize-len(s.head))
		s.head = append(s.head, s.chunk[:room]...)
		s.tail = append(s.tail, s.chunk[room:n]...)
		if extra := len(s.tail) - excerptSize; extra > 0 {
			s.tail, s.dropped = append(s.tail[:0], s.tail[extra:]...), true
		}
	}
}

// takeStderr returns the excerpt of the run that has just ended.
func (s *streams) takeStderr() string {
	s.stderrConn.Control(s.drain)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dropped {
		s.head = append(s.head, "\n...\n"...)
	}
	text := string(append(s.head, s.tail...))
	s.head, s.tail, s.dropped = s.head[:0], s.tail[:0], false
	return text
}

func (s *streams) close() {
	for _, f := range []*os.File{s.stdin, s.stdinReader, s.stdout, s.stderr, s.stderrWriter} {
		f.Close()
	}
}

// Unread returns the number of bytes that wait in a pipe.
func Unread(pipe *os.File) int {
	n, _ := unix.IoctlGetUint32(int(pipe.Fd()), unix.TIOCINQ)
	return int(n)
}
