package web

import (
	"errors"
	"net/http"
	"regexp"

	"grader/judge/contest"
	"grader/judge/server/transport"
)

// cookieName differs by contest, since cookies do not by port.
func (s *site) cookieName() string { return "grader-" + s.contest.Settings.ID }

// setCookie keeps a cookie from scripts, from other sites and, under HTTPS, from plain HTTP.
func (v *visit) setCookie(c *http.Cookie) {
	c.Path, c.HttpOnly, c.SameSite, c.Secure = "/", true, http.SameSiteLaxMode, v.r.TLS != nil
	http.SetCookie(v.w, c)
}

func (s *site) signInPage(v *visit) error { return render(s, v, "signin", "Sign in", false) }

func (s *site) registerPage(v *visit) error {
	if !v.Settings.Register {
		return contest.NotFound("page")
	}
	return render(s, v, "signin", "Register", true)
}

func (s *site) signIn(v *visit) (next string, err error) {
	signedIn, err := transport.SignIn(s.contest, v.r, v.Field("name"), v.Field("password"))
	if err != nil {
		return "", err
	}
	return s.welcome(v, signedIn)
}

func (s *site) register(v *visit) (next string, err error) {
	signedIn, err := s.contest.Register(v.Field("name"), v.Field("display"), v.Field("password"))
	if refusal, ok := errors.AsType[*contest.Refusal](err); ok && refusal.Kind == contest.Conflict {
		// The first of two clicks may have taken the name.
		if next, err := s.signIn(v); err == nil {
			return next, nil
		}
	}
	if err != nil {
		return "", err
	}
	return s.welcome(v, signedIn)
}

func (s *site) welcome(v *visit, signedIn contest.View) (next string, err error) {
	token, err := signedIn.OpenSession()
	if err != nil {
		return "", err
	}
	// The session lasts until the browser closes, as suits a shared computer.
	v.setCookie(&http.Cookie{Name: s.cookieName(), Value: token})
	const days90 = 90 * 24 * 60 * 60
	known := signedIn.Account.BrowserToken()
	v.setCookie(&http.Cookie{Name: transport.BrowserCookie(s.contest), Value: known, MaxAge: days90})
	// Only a plain path, so that a link cannot send the visitor on to another site.
	if next := v.Field("next"); regexp.MustCompile(`^(/\w[\w.-]*)+(\?[\w=&%+.-]*)?$`).MatchString(next) {
		return next, nil
	} else if signedIn.Organiser() {
		return "/admin", nil
	}
	return "/", nil
}

func (s *site) signOut(v *visit) error {
	v.setCookie(&http.Cookie{Name: s.cookieName(), MaxAge: -1})
	if cookie, absent := v.r.Cookie(s.cookieName()); absent == nil {
		if err := s.contest.CloseSession(cookie.Value); err != nil {
			return err
		}
	}
	return v.redirect("/signin")
}
