package web

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"sync"

	"golang.org/x/sync/singleflight"
)

// An action does what a form asks, and returns the path to go on to. That is
// never a page of its own, which a reload would send again.
type action func(*visit) (next string, err error)

// repeats keeps a double click from doing anything twice, with or without script.
//
// A form's field "once" differs each time that its page is shown. A form that
// equals its sender's last, in that field and all others, leads where that one
// did. Only the last is compared, since to send A, B and A again is meant.
type repeats struct {
	running singleflight.Group
	last    sync.Map // of sentForm by account
}

type sentForm struct{ digest, next string }

// once returns an action that does act, unless the form is a repeat.
func (r *repeats) once(act action) action {
	return func(v *visit) (string, error) {
		if v.Field("once") == "" {
			return act(v)
		}
		digest, err := formDigest(v.Account.ID, v.r)
		if err != nil {
			return "", err
		}
		next, err, _ := r.running.Do(digest, func() (any, error) {
			if last, ok := r.last.Load(v.Account.ID); ok && last.(sentForm).digest == digest {
				return last.(sentForm).next, nil
			}
			next, err := act(v)
			if err == nil {
				r.last.Store(v.Account.ID, sentForm{digest, next})
			}
			return next, err
		})
		return next.(string), err
	}
}

func formDigest(account int, r *http.Request) (string, error) {
	digest := sha256.New()
	fmt.Fprintf(digest, "%d %q %q", account, r.URL.Path, r.Form.Encode())
	if f, header, absent := r.FormFile("file"); absent == nil {
		defer f.Close()
		fmt.Fprintf(digest, "%q", header.Filename)
		if _, err := io.Copy(digest, f); err != nil {
			return "", err
		}
	}
	return string(digest.Sum(nil)), nil
}
