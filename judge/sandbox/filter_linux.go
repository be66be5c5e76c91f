package sandbox

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// A rule answers the calls that meet all its conditions.
type rule struct {
	action     action
	calls      []uint32
	conditions []condition
}

// A condition compares some bits in one half of an argument.
type condition struct {
	arg         uint32
	high        bool
	mask, value uint32
}

type action uint32

const allow action = unix.SECCOMP_RET_ALLOW

func refuse(errno unix.Errno) action { return unix.SECCOMP_RET_ERRNO | action(errno) }
func trace(message uint16) action    { return unix.SECCOMP_RET_TRACE | action(message) }

func on(a action, calls ...uint32) rule { return rule{action: a, calls: calls} }

func (r rule) when(conditions ...condition) rule {
	r.conditions = conditions
	return r
}

func bits(arg, mask, value uint32) condition { return condition{arg: arg, mask: mask, value: value} }
func is(arg, value uint32) condition         { return bits(arg, ^uint32(0), value) }

// assemble writes the rules as a BPF program over struct seccomp_data. The
// search is linear: the kernel remembers which calls are always allowed.
func assemble(rules []rule, otherwise action) *unix.SockFprog {
	const numberOffset, archOffset, argsOffset = 0, 4, 16
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	jump := func(value uint32, ifEqual, ifNot int) unix.SockFilter {
		return unix.SockFilter{
			Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jt: uint8(ifEqual), Jf: uint8(ifNot),
		}
	}
	answer := func(a action) unix.SockFilter { return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: uint32(a)} }

	program := []unix.SockFilter{load(archOffset), jump(auditArch, 1, 0), answer(refuse(unix.ENOSYS))}
	for _, r := range rules {
		program = append(program, load(numberOffset))
		for i, call := range r.calls {
			program = append(program, jump(call, len(r.calls)-i, 0))
		}
		program = append(program, unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JA, K: uint32(3*len(r.conditions) + 1)})
		for i, c := range r.conditions {
			offset := argsOffset + 8*c.arg
			if c.high {
				offset += 4
			}
			program = append(program, load(offset),
				unix.SockFilter{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: c.mask},
				jump(c.value, 0, 3*(len(r.conditions)-1-i)+1))
		}
		program = append(program, answer(r.action))
	}
	program = append(program, answer(otherwise))
	return &unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
}

// installFilter puts this thread, and all that it starts, under the policy.
func (h *helper) installFilter() error {
	program := assemble(policy(uint64(h.key), h.Children), refuse(unix.ENOSYS))
	// Without SPEC_ALLOW, kernels before 5.16 slow the program down with
	// speculation barriers that it would not have on its own.
	_, _, errno := unix.RawSyscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER,
		unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, uintptr(unsafe.Pointer(program)))
	return asError(errno)
}
