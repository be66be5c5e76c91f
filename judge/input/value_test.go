package input

import (
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func TestAppendIntAgreesWithStrconv(t *testing.T) {
	check := func(t rapid.TB, x int64) {
		if got := string(appendInt([]byte("x"), x)); got != "x"+strconv.FormatInt(x, 10) {
			t.Fatalf("%d is written %s", x, got)
		}
	}
	// The halves of a word are split independently, so this covers every case of each.
	for half := range int64(1e4) {
		for _, x := range []int64{half, half * 1e4, half*1e4 + 9999, 9999e4 + half, 1e8 + half, half*1e12 - 1} {
			check(t, x)
		}
	}
	rapid.Check(t, func(t *rapid.T) { check(t, rapid.Int64().Draw(t, "x")) })
}
