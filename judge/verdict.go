package judge

import (
	"fmt"
	"slices"
	"time"

	"grader/judge/text"
	"grader/judge/verdict"
)

// A Verdict is the outcome of a test or a submission. The zero value is none yet.
type Verdict uint8

// The verdicts. JE stands for an error wherever one must be shown as a verdict.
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

func codes() []string { return []string{"", "AC", "WA", "TLE", "MLE", "OLE", "RE", "CE", "JE"} }

func (v Verdict) String() string { return codes()[v] }

// Name is the verdict in words.
func (v Verdict) Name() string {
	return [...]string{
		"", "accepted", "wrong answer", "time limit exceeded", "memory limit exceeded",
		"output limit exceeded", "runtime error", "compile error", "judge error",
	}[v]
}

// MarshalText writes the verdict's code.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a verdict's code.
func (v *Verdict) UnmarshalText(code []byte) error {
	i := slices.Index(codes(), string(code))
	if i < 0 {
		return fmt.Errorf("%q is not a verdict", code)
	}
	*v = Verdict(i)
	return nil
}

// A Result is a judged submission.
type Result struct {
	Verdict  Verdict // of the first test that failed
	Score    verdict.Score
	Subtasks []SubtaskResult
	Cases    []Case // those that were run, in order
	Tests    int    // in the whole set
	Message  string // the compiler's, for CE

	Language    string
	TimeLimit   time.Duration // as they applied to this submission
	MemoryLimit text.Size
}

// Failure returns the first case that failed, or nil.
func (r *Result) Failure() *Case {
	if i := slices.IndexFunc(r.Cases, func(c Case) bool { return c.Verdict != AC }); i >= 0 {
		return &r.Cases[i]
	}
	return nil
}

// A SubtaskResult is the score of one subtask.
type SubtaskResult struct {
	Verdict       Verdict // its own first failure, or else that of a subtask it needs
	Score, Max    verdict.Score
	Passed, Tests int
}

// A Case is one run of a submission.
type Case struct {
	Name      string
	Verdict   Verdict
	Credit    float64 // from 0 to 1; a checker may give a wrong answer some
	CPU, Wall time.Duration
	Memory    text.Size
	Note      string // why it failed, or the checker's message

	// For a failure, the start of each.
	Input, Expected, Output string
	Stderr                  string

	marginal bool // it ended by itself, only just over the time limit
}

// ExcerptSize is how much a Case keeps of each text.
const ExcerptSize = 4096

// A JuryError is the failure of one of the problem's own programs.
type JuryError struct {
	Role, Name string // such as "checker" and its file
	Message    string
	Stderr     string
	TimedOut   bool
	Test       string // if it happened on one of the set
	Input      string // an excerpt, if it happened on some input
}

func (e *JuryError) Error() string {
	message := fmt.Sprintf("the %s %s failed", e.Role, e.Name)
	if e.Test != "" {
		message += " on test " + e.Test
	}
	return message + ": " + e.Message
}
