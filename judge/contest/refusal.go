package contest

import (
	"errors"
	"fmt"
	"time"

	"grader/judge/text"
)

// A Refusal is a request that the contest turns down, in words for its sender.
type Refusal struct {
	Kind    Kind
	Message string
	Wait    time.Duration // before it is worth trying again
}

// A Kind is a ground for a refusal.
type Kind int

// The kinds.
const (
	Invalid Kind = iota
	Unauthorised
	Forbidden
	Missing
	Conflict
	Expired
	TooLarge
	TooMany
)

func (r *Refusal) Error() string { return r.Message }

// Refuse returns a refusal.
func Refuse(kind Kind, format string, args ...any) error {
	return &Refusal{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// NotFound is the same for what is hidden and what does not exist.
func NotFound(what string) error { return Refuse(Missing, "There is no such %s.", what) }

func tooMany(what string, wait time.Duration) error {
	return &Refusal{TooMany, fmt.Sprintf("Too many %s. Try again in %v.", what, wait), wait}
}

// forOrganiser passes on the details of a failure that only the organiser can meet.
func forOrganiser(err error) error {
	if fault, ok := errors.AsType[*text.Fault](err); ok && fault.Hint != "" {
		return Refuse(Invalid, "%v (%s)", err, fault.Hint)
	}
	return Refuse(Invalid, "%v", err)
}
