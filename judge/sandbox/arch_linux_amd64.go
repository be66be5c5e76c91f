package sandbox

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

func legacyForks() []uint32 { return []uint32{unix.SYS_FORK, unix.SYS_VFORK} }
func legacyOpens() []uint32 { return []uint32{unix.SYS_OPEN} }

// legacyRules covers the older twins of the calls in policy.
func legacyRules() []rule {
	return []rule{
		on(refuse(unix.EACCES), unix.SYS_OPEN).when(bits(1, unix.O_ACCMODE|unix.O_TRUNC, unix.O_TRUNC)),
		on(refuse(unix.EACCES), unix.SYS_OPEN).when(bits(1, unix.O_ACCMODE, unix.O_ACCMODE)),
		on(allow, unix.SYS_MKDIR).when(bits(1, 0o700, 0o700)),
		on(allow, unix.SYS_OPEN, unix.SYS_CREAT, unix.SYS_STAT, unix.SYS_LSTAT, unix.SYS_ACCESS, unix.SYS_READLINK,
			unix.SYS_GETDENTS, unix.SYS_UNLINK, unix.SYS_RMDIR, unix.SYS_RENAME, unix.SYS_DUP2, unix.SYS_PIPE,
			unix.SYS_POLL, unix.SYS_SELECT, unix.SYS_EPOLL_CREATE, unix.SYS_EPOLL_WAIT, unix.SYS_PAUSE,
			unix.SYS_ALARM, unix.SYS_TIME, unix.SYS_GETPGRP, unix.SYS_ARCH_PRCTL),
	}
}

type registers unix.PtraceRegs

func (r *registers) stackPointer() uint64 { return r.Rsp }

// call is the number of the system call at which the thread has stopped.
func (r *registers) call() uint64 { return r.Orig_rax }

func (r *registers) arg(i int) *uint64 {
	return [...]*uint64{&r.Rdi, &r.Rsi, &r.Rdx, &r.R10, &r.R8, &r.R9}[i]
}

// rewind moves back to the instruction that made the system call.
func (r *registers) rewind() { r.Rip -= 2 }

// setCall chooses the system call that this instruction will make.
func (r *registers) setCall(call uint64) { r.Rax = call }
