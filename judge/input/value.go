package input

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
	"strconv"

	"grader/judge/input/expr"
)

// appendInt is strconv.AppendInt without its copy, for the usual values. It
// splits eight digits in halves three times, with all the parts in one word.
func appendInt(dst []byte, x int64) []byte {
	if x <= 0 || x >= 1e16 {
		return strconv.AppendInt(dst, x, 10)
	}
	whole := x >= 1e8 // the last eight digits, with their leading zeros
	if whole {
		dst, x = appendInt(dst, x/1e8), x%1e8
	}
	fours := uint64(uint32(x)/1e4) | uint64(uint32(x)%1e4)<<32
	high := fours * 10486 >> 20 & 0x0000007f0000007f // each divided by 100
	twos := high | (fours-100*high)<<16
	high = twos * 103 >> 10 & 0x000f000f000f000f // each divided by 10
	digits, zeros := high|(twos-10*high)<<8, 0
	if !whole {
		zeros = bits.TrailingZeros64(digits) >> 3 & 7
	}
	dst = binary.LittleEndian.AppendUint64(dst, (digits|0x3030303030303030)>>(8*zeros))
	return dst[:len(dst)-zeros]
}

func appendValue(dst []byte, v *expr.Var, x int64) []byte {
	switch v.Kind {
	case expr.Char, expr.String, expr.Big:
		return append(dst, byte(x))
	case expr.Real:
		if x < 0 {
			dst = append(dst, '-')
		}
		start := len(dst)
		dst = strconv.AppendUint(dst, expr.Magnitude(x), 10)
		for len(dst)-start <= v.Places {
			dst = slices.Insert(dst, start, '0')
		}
		return slices.Insert(dst, len(dst)-v.Places, '.')
	}
	return appendInt(dst, x)
}

// parseValue reads one word as a value of v, or says what it should have been.
// Strictly, a real may have fewer decimals than it is printed with.
func parseValue(v *expr.Var, word []byte, strict bool) (x int64, expected string) {
	if v.Kind == expr.Char {
		if len(word) != 1 {
			return 0, "one character"
		}
		return int64(word[0]), ""
	}
	text, expected := word, "an integer"
	if v.Kind == expr.Real {
		expected = "a number with at most " + strconv.Itoa(v.Places) + " decimals"
		whole, fraction, point := bytes.Cut(word, []byte("."))
		if strict && point && len(fraction) == 0 || len(bytes.TrimLeft(whole, "+-")) == 0 {
			return 0, expected
		}
		if !strict {
			fraction = bytes.TrimRight(fraction, "0")
		}
		if len(fraction) > v.Places {
			return 0, expected
		}
		text, word = slices.Concat(whole, fraction, bytes.Repeat([]byte("0"), v.Places-len(fraction))), whole
	}
	x, err := strconv.ParseInt(string(text), 10, 64)
	if errors.Is(err, strconv.ErrRange) {
		return 0, "a number that fits in 64 bits"
	} else if err != nil {
		return 0, expected
	}
	digits := bytes.TrimPrefix(word, []byte("-"))
	if strict && (word[0] == '+' || len(digits) > 1 && digits[0] == '0' || x == 0 && word[0] == '-') {
		return 0, "a number without a needless sign or zero"
	}
	return x, ""
}
