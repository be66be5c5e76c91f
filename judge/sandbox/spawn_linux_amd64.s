#include "go_asm.h"
#include "textflag.h"

// func vfork(steps *step, key uintptr) int
TEXT ·vfork(SB), NOSPLIT|NOFRAME, $0-24
	MOVQ steps+0(FP), R12
	MOVQ key+8(FP), R9
	MOVQ $const_vforkFlags, DI
	XORQ SI, SI
	XORQ DX, DX
	XORQ R10, R10
	XORQ R8, R8
	MOVQ $const_sysClone, AX
	SYSCALL
	TESTQ AX, AX
	JEQ  child
	MOVQ AX, ret+16(FP)
	RET

child:
	MOVQ step_call(R12), AX
	MOVQ step_args+0(R12), DI
	MOVQ step_args+8(R12), SI
	MOVQ step_args+16(R12), DX
	MOVQ step_args+24(R12), R10
	SYSCALL
	MOVQ AX, step_result(R12)
	ADDQ $step__size, R12
	TESTQ AX, AX
	JPL  child
	MOVQ $const_sysExit, AX
	SYSCALL
	JMP  child
