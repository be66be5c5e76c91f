// Package transport carries a contest's sign-ins and refusals over HTTP, alike
// for the pages and the API. Start at [SignIn] and [Explain].
package transport

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"grader/judge/account"
	"grader/judge/contest"
	"grader/judge/text"
)

// An Error is a reply that turns a request down.
type Error struct {
	Status  int           `json:"code"`
	Message string        `json:"message"`
	Wait    time.Duration `json:"-"` // before it is worth trying again
}

func (e *Error) Error() string { return e.Message }

// Explain turns any error into what its sender may be told, and logs the server's own.
func Explain(err error, log *slog.Logger) *Error {
	if refusal, ok := errors.AsType[*contest.Refusal](err); ok {
		statuses := [...]int{
			contest.Invalid: http.StatusBadRequest, contest.Unauthorised: http.StatusUnauthorized,
			contest.Forbidden: http.StatusForbidden, contest.Missing: http.StatusNotFound,
			contest.Conflict: http.StatusConflict, contest.Expired: http.StatusGone,
			contest.TooLarge: http.StatusRequestEntityTooLarge, contest.TooMany: http.StatusTooManyRequests,
		}
		return &Error{statuses[refusal.Kind], refusal.Message, refusal.Wait}
	}
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		message := fmt.Sprintf("That is larger than the %v that may be sent.", text.Size(large.Limit))
		return &Error{Status: http.StatusRequestEntityTooLarge, Message: message}
	}
	log.Error("a request failed", "error", err)
	return &Error{Status: http.StatusServiceUnavailable, Message: "The server could not do that, and saved nothing. " +
		"Its disk may be full: tell the organiser, and try again."}
}

// Malformed blames the sender for a body that could not be read. It keeps nil.
func Malformed(err error) error {
	if _, large := errors.AsType[*http.MaxBytesError](err); large || err == nil {
		return err
	}
	return contest.Refuse(contest.Invalid, "The request is malformed: %v.", err)
}

// WriteHeader begins the reply that carries the error.
func (e *Error) WriteHeader(w http.ResponseWriter) {
	if e.Wait > 0 {
		w.Header().Set("Retry-After", fmt.Sprint(e.Wait.Seconds()))
	}
	w.WriteHeader(e.Status)
}

// Challenge asks the client for basic authentication.
func Challenge(w http.ResponseWriter) {
	w.Header().Set("WWW-Authenticate", `Basic realm="grader", charset="UTF-8"`)
}

// BasicAuth returns the view of the account that a request signs in to, or else the one given.
func BasicAuth(c *contest.Contest, r *http.Request, otherwise contest.View) (contest.View, error) {
	if name, password, given := r.BasicAuth(); given {
		return SignIn(c, r, name, password)
	}
	return otherwise, nil
}

// SignIn returns an account's view to the sender of a request.
func SignIn(c *contest.Contest, r *http.Request, name, password string) (contest.View, error) {
	shown := account.Credential{Name: name, Password: password, Address: clientAddress(r)}
	if cookie, absent := r.Cookie(BrowserCookie(c)); absent == nil {
		shown.BrowserToken = cookie.Value
	}
	return c.SignIn(r.Context(), shown)
}

// BrowserCookie names the cookie that holds [account.Account.BrowserToken].
func BrowserCookie(c *contest.Contest) string { return "grader~" + c.Settings.ID }

func clientAddress(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	// A reverse proxy on this machine adds its client last. The rest of the list is the client's own word.
	hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	client, err := netip.ParseAddr(strings.TrimSpace(hops[strings.LastIndex(hops, ",")+1:]))
	if err == nil && peer.Addr().IsLoopback() {
		return client
	}
	return peer.Addr()
}
