package sandbox

import (
	"bytes"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The calls below pass the filter's key, which package unix cannot. They
// report no errors: each fails only when the tracee has just been killed, and
// the next wait says so.

func (h *helper) ptrace(request, tid int, data uintptr) {
	unix.RawSyscall6(unix.SYS_PTRACE, uintptr(request), uintptr(tid), 0, data, 0, h.key)
}

// query makes a request that reads or fills *data, and reports whether it worked.
func query[T any](h *helper, request, tid int, address uintptr, data *T) bool {
	_, _, errno := unix.RawSyscall6(unix.SYS_PTRACE, uintptr(request), uintptr(tid), address,
		uintptr(unsafe.Pointer(data)), 0, h.key)
	return errno == 0
}

func (h *helper) registers(tid int) *registers {
	r := new(registers)
	h.moveRegisters(unix.PTRACE_GETREGSET, tid, r)
	return r
}

func (h *helper) setRegisters(tid int, r *registers) { h.moveRegisters(unix.PTRACE_SETREGSET, tid, r) }

func (h *helper) moveRegisters(request, tid int, r *registers) {
	query(h, request, tid, unix.NT_PRSTATUS, &unix.Iovec{
		Base: (*byte)(unsafe.Pointer(r)), Len: uint64(unsafe.Sizeof(*r)),
	})
}

func (h *helper) eventMessage(tid int) (message uint64) {
	query(h, unix.PTRACE_GETEVENTMSG, tid, 0, &message)
	return message
}

// readString returns the path that a task holds at address.
func (h *helper) readString(tid int, address uintptr) string {
	var read []byte
	var word [8]byte
	// An aligned word never reaches into the next page, which may be unmapped.
	for len(read) < unix.PathMax && query(h, unix.PTRACE_PEEKDATA, tid, address&^7, &word) {
		part, _, ends := bytes.Cut(word[address&7:], []byte{0})
		read, address = append(read, part...), address&^7+8
		if ends {
			break
		}
	}
	return string(read)
}

// kill ends a process, or with a negated id a process group.
func (h *helper) kill(pid int) {
	unix.RawSyscall6(unix.SYS_KILL, uintptr(pid), uintptr(unix.SIGKILL), 0, 0, 0, h.key)
}

// wait returns the next event of a task, or of any if tid is -1. The timer
// ends it with EINTR within a tick, so it need not involve Go's scheduler.
func wait(tid int, status *unix.WaitStatus, usage *unix.Rusage) (int, unix.Errno) {
	got, _, errno := unix.RawSyscall6(unix.SYS_WAIT4,
		uintptr(tid), uintptr(unsafe.Pointer(status)), unix.WALL, uintptr(unsafe.Pointer(usage)), 0, 0)
	return int(got), errno
}

// await is wait for a task that is sure to report soon.
func await(tid int) (status unix.WaitStatus) {
	for {
		if _, errno := wait(tid, &status, nil); errno != unix.EINTR {
			return status
		}
	}
}
