package contest

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"grader/judge/text"
)

// A Refusal is a request that the contest turns down, in words for its sender.
type Refusal struct {
	Status  int // as in HTTP
	Message string
	Wait    time.Duration // before it is worth trying again
}

func (r *Refusal) Error() string { return r.Message }

// Refuse returns a refusal.
func Refuse(status int, format string, args ...any) error {
	return &Refusal{Status: status, Message: fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) error { return Refuse(http.StatusBadRequest, format, args...) }

// Malformed blames the sender for a body that could not be read. It keeps nil.
func Malformed(err error) error {
	if _, large := errors.AsType[*http.MaxBytesError](err); large || err == nil {
		return err
	}
	return invalid("The request is malformed: %v.", err)
}

// NotFound is the same for what is hidden and what does not exist.
func NotFound(what string) error { return Refuse(http.StatusNotFound, "There is no such %s.", what) }

func tooMany(what string, l *rate.Limiter) error {
	seconds := max(1, math.Ceil((1-l.Tokens())/float64(l.Limit())))
	wait := time.Duration(seconds) * time.Second
	return &Refusal{http.StatusTooManyRequests, fmt.Sprintf("Too many %s. Try again in %v.", what, wait), wait}
}

// WriteHeader begins the reply that carries the refusal.
func (r *Refusal) WriteHeader(w http.ResponseWriter) {
	if r.Wait > 0 {
		w.Header().Set("Retry-After", fmt.Sprint(r.Wait.Seconds()))
	}
	w.WriteHeader(r.Status)
}

// Explain turns any error into what its sender may be told, and logs the server's own.
func (c *Contest) Explain(err error) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return &Refusal{Status: http.StatusRequestEntityTooLarge, Message: fmt.Sprintf("That is larger than the %v that may be sent.", text.Size(large.Limit))}
	}
	c.log.Error("a request failed", "error", err)
	return &Refusal{Status: http.StatusServiceUnavailable, Message: "The server could not do that, and saved nothing. Its disk may be full: tell the organiser, and try again."}
}

// forOrganiser passes on the details of a failure that only the organiser can meet.
func forOrganiser(err error) error {
	if fault, ok := errors.AsType[*text.Fault](err); ok && fault.Hint != "" {
		return invalid("%v (%s)", err, fault.Hint)
	}
	return invalid("%v", err)
}
