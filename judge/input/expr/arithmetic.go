package expr

import (
	"math"
	"math/big"
	"math/bits"
)

const (
	overflow = "the arithmetic overflows 64 bits"
	byZero   = "it divides by zero"
)

// Apply computes an operator from Add to Prime exactly; a unary one ignores b.
// It reports false where there is no 64-bit result.
func Apply(op Op, a, b int64) (int64, bool) {
	x, fault := apply(op, a, b)
	return x, fault == ""
}

func apply(op Op, a, b int64) (x int64, fault string) {
	switch op {
	case Add:
		if x = a + b; (x > a) != (b > 0) {
			return 0, overflow
		}
	case Sub:
		if x = a - b; (x < a) != (b > 0) {
			return 0, overflow
		}
	case Mul:
		high, low := bits.Mul64(Magnitude(a), Magnitude(b))
		if high != 0 || low > math.MaxInt64+uint64(Truth((a < 0) != (b < 0))) {
			return 0, overflow
		}
		x = a * b
	case Div, Mod:
		return divide(op, a, b)
	case Pow:
		return power(a, b)
	case Min:
		x = min(a, b)
	case Max:
		x = max(a, b)
	case GCD:
		for b != 0 {
			a, b = b, a%b
		}
		return apply(Abs, a, 0)
	case Abs:
		if x = max(a, -a); x < 0 {
			return 0, overflow
		}
	case LE:
		x = Truth(a <= b)
	case EQ:
		x = Truth(a == b)
	case And:
		x = Truth(a != 0 && b != 0)
	case Or:
		x = Truth(a != 0 || b != 0)
	case Not:
		x = Truth(a == 0)
	case Prime:
		x = Truth(big.NewInt(a).ProbablyPrime(0)) // exact below 2^64
	}
	return x, ""
}

func divide(op Op, a, b int64) (int64, string) {
	if b == 0 {
		return 0, byZero
	}
	quotient, rest := a/b, a%b
	if rest != 0 && (rest < 0) != (b < 0) {
		quotient, rest = quotient-1, rest+b
	}
	switch {
	case op == Mod:
		return rest, ""
	case a == math.MinInt64 && b == -1:
		return 0, overflow
	}
	return quotient, ""
}

func power(base, exponent int64) (x int64, fault string) {
	if exponent < 0 {
		return 0, "an exponent is negative"
	}
	if exponent > 64 {
		exponent = 64 + exponent%2 // enough to overflow, and the same for 0, 1 and -1
	}
	for x = 1; exponent > 0 && fault == ""; exponent-- {
		x, fault = apply(Mul, x, base)
	}
	return x, fault
}

// Magnitude returns the absolute value of x, which always fits.
func Magnitude(x int64) uint64 { return uint64(max(x, -x)) }

// Truth returns 1 for true and 0 for false.
func Truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
