// Package verdict holds the outcomes of judging as values: a [Verdict], a
// [Score] and a [Reason], which make up a [Result].
package verdict

import (
	"fmt"
	"slices"
)

// A Verdict is the outcome of a test or a submission. The zero value is none yet.
type Verdict uint8

// The verdicts. JE stands for an error wherever one must be shown as a verdict. It is the last, and loops end at it.
const (
	AC Verdict = iota + 1
	WA
	TLE
	MLE
	OLE
	RE
	CE
	JE
)

var (
	codes = [...]string{AC: "AC", WA: "WA", TLE: "TLE", MLE: "MLE", OLE: "OLE", RE: "RE", CE: "CE", JE: "JE"}
	names = [...]string{
		AC: "accepted", WA: "wrong answer", TLE: "time limit exceeded", MLE: "memory limit exceeded",
		OLE: "output limit exceeded", RE: "runtime error", CE: "compile error", JE: "judge error",
	}
)

func (v Verdict) String() string { return codes[v] }

// Name is the verdict in words.
func (v Verdict) Name() string { return names[v] }

// MarshalText writes the verdict's code.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a verdict's code.
func (v *Verdict) UnmarshalText(code []byte) error {
	i := slices.Index(codes[:], string(code))
	if i < 0 {
		return fmt.Errorf("%q is not a verdict", code)
	}
	*v = Verdict(i)
	return nil
}
