package verdict

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"grader/judge/text"
)

// A Reason says why a run got its verdict. It is a code, and the arguments that
// the code's wording in [Reason.String] uses. The zero value says nothing.
type Reason struct {
	Code       Code          `json:"code"`
	Text       string        `json:"text,omitzero"` // a program's own words, or the names of files
	File       string        `json:"file,omitzero"` // where the output belongs
	Size       text.Size     `json:"size,omitzero"`
	Limit      text.Size     `json:"limit,omitzero"`
	Time       time.Duration `json:"time,omitzero"`
	Count      int           `json:"count,omitzero"`
	Exit       Exit          `json:"exit,omitzero"`
	Difference Difference    `json:"difference,omitzero"`
}

// A Code is a kind of reason.
type Code string

// The codes.
const (
	Message         Code = "message" // from a checker or an interactor
	Rejected        Code = "rejected"
	Differs         Code = "differs"
	WrongFile       Code = "wrong-file"
	NotToFile       Code = "not-to-file"
	StrayFile       Code = "stray-file"
	TooMuchOutput   Code = "too-much-output"
	TooMuchMemory   Code = "too-much-memory"
	TooMuchStack    Code = "too-much-stack"
	TooMuchStatic   Code = "too-much-static"
	OutOfMemory     Code = "out-of-memory"
	TooMuchCPU      Code = "too-much-cpu"
	Idle            Code = "idle"
	TooManyThreads  Code = "too-many-threads"
	StackOverflowed Code = "stack-overflowed"
	Crashed         Code = "crashed"
)

// String words the reason in English.
func (r Reason) String() string {
	switch r.Code {
	case Rejected:
		return "the " + r.Text + " rejects the output"
	case Differs:
		return r.Difference.String()
	case WrongFile:
		return fmt.Sprintf("it wrote %s, but the output must go to %s", r.Text, r.File)
	case NotToFile:
		return "it printed to standard output, but the output must go to " + r.File
	case StrayFile:
		return fmt.Sprintf("it printed nothing, but wrote the file %s: is there a stray freopen?", r.Text)
	case TooMuchOutput:
		return fmt.Sprintf("it wrote more than %v", r.Limit)
	case TooMuchMemory:
		return fmt.Sprintf("it used more than %v", r.Limit)
	case TooMuchStack:
		return fmt.Sprintf("stack overflow: the stack outgrew the %v of memory; is the recursion too deep?", r.Limit)
	case TooMuchStatic:
		return fmt.Sprintf("its static data, used or not, takes %d MiB of the %v allowed", r.Size/text.MiB, r.Limit)
	case OutOfMemory:
		return "it ran out of memory: " + Reason{Code: Crashed, Exit: r.Exit, Text: r.Text}.String()
	case TooMuchCPU:
		return fmt.Sprintf("it used more than %v of CPU time", r.Time)
	case Idle:
		return fmt.Sprintf("it was still waiting after %v; is it asleep, or waiting for input?", r.Time)
	case TooManyThreads:
		return fmt.Sprintf("it started more than %d threads", r.Count)
	case StackOverflowed:
		return "stack overflow (SIGSEGV): is the recursion too deep, or a local array too large?"
	case Crashed:
		return strings.TrimSuffix(r.Exit.String()+": "+r.Text, ": ")
	}
	return r.Text
}

// UnmarshalJSON also reads the plain words that format 1 of a contest's database holds.
func (r *Reason) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		r.Code = Message
		return json.Unmarshal(data, &r.Text)
	}
	type fields Reason
	return json.Unmarshal(data, (*fields)(r))
}

// An Exit is how a program ended: by a signal, or else with a status.
type Exit struct {
	Status  int    `json:"status,omitzero"`
	Signal  string `json:"signal,omitzero"`  // such as "SIGSEGV"
	Meaning string `json:"meaning,omitzero"` // of the signal, in the system's words
}

func (e Exit) String() string {
	if e.Signal == "" {
		return fmt.Sprint("exit status ", e.Status)
	}
	usual := map[string]string{
		"SIGSEGV": "invalid memory access", "SIGABRT": "aborted", "SIGFPE": "integer division by zero",
		"SIGILL": "illegal instruction; is a return missing, or a divisor zero?",
	}
	return fmt.Sprintf("%s (%s)", e.Signal, cmp.Or(usual[e.Signal], e.Meaning))
}

// A Difference is the first place where an output is wrong.
type Difference struct {
	Line        int    `json:"line"`     // of the output, from 1
	Expected    string `json:"expected"` // the text there, cut short; empty at the end of a line
	Got         string `json:"got"`
	AnswerEnded bool   `json:"answer_ended"` // it had nothing more
	OutputEnded bool   `json:"output_ended"`
}

func (d Difference) String() string {
	show := func(text string, ended bool) string {
		if ended {
			return "the end of the output"
		} else if text == "" {
			return "the end of the line"
		}
		return strconv.Quote(text)
	}
	expected, got := show(d.Expected, d.AnswerEnded), show(d.Got, d.OutputEnded)
	return fmt.Sprintf("line %d: expected %s, got %s", d.Line, expected, got)
}
