package sandbox

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

// This architecture has no older twins of the calls in policy.
func legacyForks() []uint32 { return nil }
func legacyOpens() []uint32 { return nil }
func legacyRules() []rule   { return nil }

type registers unix.PtraceRegs

func (r *registers) stackPointer() uint64 { return r.Sp }

// call is the number of the system call at which the thread has stopped.
func (r *registers) call() uint64 { return r.Regs[8] }

func (r *registers) arg(i int) *uint64 { return &r.Regs[i] }

// rewind moves back to the instruction that made the system call.
func (r *registers) rewind() { r.Pc -= 4 }

// setCall chooses the system call that this instruction will make.
func (r *registers) setCall(call uint64) { r.Regs[8] = call }
