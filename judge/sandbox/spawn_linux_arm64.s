#include "go_asm.h"
#include "textflag.h"

// func vfork(steps *step, key uintptr) int
TEXT ·vfork(SB), NOSPLIT|NOFRAME, $0-24
	MOVD steps+0(FP), R9
	MOVD key+8(FP), R5
	MOVD $const_vforkFlags, R0
	MOVD ZR, R1
	MOVD ZR, R2
	MOVD ZR, R3
	MOVD ZR, R4
	MOVD $const_sysClone, R8
	SVC
	CBZ  R0, child
	MOVD R0, ret+16(FP)
	RET

child:
	MOVD step_call(R9), R8
	MOVD step_args+0(R9), R0
	MOVD step_args+8(R9), R1
	MOVD step_args+16(R9), R2
	MOVD step_args+24(R9), R3
	SVC
	MOVD R0, step_result(R9)
	ADD  $step__size, R9
	TBZ  $63, R0, child
	MOVD $const_sysExit, R8
	SVC
	B    child
