package contest

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

const (
	// strangerShares is how many senders' allowances all of an account's strangers have together.
	strangerShares = 10
	// slowTurn is the time for each try at a generated password from a sender who has no allowance left.
	slowTurn = 20 * time.Millisecond
)

// signIns limit the guesses at one account's password, and yet let its owner in.
//
// Each sender has its own allowance of wrong passwords, so a rival uses up only
// the rival's. Strangers, who have never signed in to the account, also share
// one, so that many addresses buy few more guesses.
type signIns struct {
	rate Rate
	slow *semaphore.Weighted

	mu        sync.Mutex
	senders   map[origin]*sender
	strangers *rate.Limiter
	proven    [sha256.Size]byte // spares the slow hash to an API client, which signs in with every request
}

// An origin tells senders apart: it is a browser that has signed in to the account before, or else an address.
type origin struct {
	browser bool
	address netip.Addr
}

type sender struct {
	guesses *rate.Limiter
	known   bool
}

func newSignIns(r Rate) *signIns {
	return &signIns{
		rate: r, slow: semaphore.NewWeighted(1),
		senders: map[origin]*sender{}, strangers: Rate{strangerShares * r.Count, r.Per}.limiter(),
	}
}

// SignIn returns an account's view to the sender of a request. Only wrong passwords count against a rate.
func (c *Contest) SignIn(r *http.Request, name, password string) (View, error) {
	wrong := Refuse(http.StatusUnauthorized, "The name or the password is wrong.")
	v := c.View(c.now().named[fold(name)])
	if v.Account == nil {
		return View{}, wrong
	}
	s, hash := c.gate(v.id()).signIns, v.Account.Hash
	password = strings.TrimSpace(password)
	proof := sha256.Sum256([]byte(hash + password))

	right, refusal := s.try(v.originOf(r), func() bool {
		if proof == s.proven || c.matches(password, hash) {
			s.proven = proof
		}
		return proof == s.proven
	})
	// A room behind one router is one sender. At this pace 60 random bits last
	// millions of years, so the owner of a generated password is never refused.
	if refusal != nil && isGenerated(hash) && s.slow.Acquire(r.Context(), 1) == nil {
		time.AfterFunc(slowTurn, func() { s.slow.Release(1) })
		right = c.matches(password, hash)
	}
	switch {
	case right:
		return v, nil
	case refusal != nil:
		return View{}, refusal
	}
	return View{}, wrong
}

// try calls check under the lock, unless the sender has no allowance left.
func (s *signIns) try(from origin, check func() bool) (right bool, refusal error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	who := s.senders[from]
	if who == nil {
		who = &sender{guesses: s.rate.limiter(), known: from.browser}
	}
	allowances := []*rate.Limiter{who.guesses}
	if !who.known {
		allowances = append(allowances, s.strangers)
	}
	for _, allowance := range allowances {
		if allowance.Tokens() < 1 {
			return false, tooMany("wrong passwords for this account", allowance)
		}
	}
	maps.DeleteFunc(s.senders, func(_ origin, other *sender) bool {
		return !other.known && other.guesses.Tokens() >= float64(s.rate.Count)
	})
	s.senders[from] = who
	if check() {
		who.known = true
		return true, nil
	}
	for _, allowance := range allowances {
		allowance.Allow()
	}
	return false, nil
}

// BrowserCookie returns the cookie by which a browser shows that it has signed
// in to the visitor's account before. It signs nobody in, and a new password voids it.
func (v View) BrowserCookie() *http.Cookie {
	return &http.Cookie{
		Name:   "grader~" + v.Settings.ID,
		Value:  fmt.Sprintf("%x", sha256.Sum256([]byte("browser "+v.Account.Hash))),
		MaxAge: 90 * 24 * 60 * 60,
	}
}

func (v View) originOf(r *http.Request) origin {
	want := v.BrowserCookie()
	got, absent := r.Cookie(want.Name)
	if absent == nil && subtle.ConstantTimeCompare([]byte(got.Value), []byte(want.Value)) == 1 {
		return origin{browser: true}
	}
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	// A reverse proxy on this machine adds its client last. The rest of the list is the client's own word.
	hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	client, err := netip.ParseAddr(strings.TrimSpace(hops[strings.LastIndex(hops, ",")+1:]))
	if err == nil && peer.Addr().IsLoopback() {
		return origin{address: client}
	}
	return origin{address: peer.Addr()}
}
