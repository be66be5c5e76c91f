package account

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"maps"
	"net/netip"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// strangerShares is how many senders' allowances all of an account's strangers have together.
	strangerShares = 10
	// slowTurn is the time for each try at a generated password from a sender who has no allowance left.
	slowTurn = 20 * time.Millisecond
)

// SignIns limit the guesses at one account's password, and yet let its owner in.
//
// Each sender has its own allowance of wrong passwords, so a rival uses up only
// the rival's. Strangers, who have never signed in to the account, also share
// one, so that many addresses buy few more guesses.
type SignIns struct {
	rate   Rate
	hasher *Hasher
	slow   *semaphore.Weighted

	mu        sync.Mutex
	senders   map[origin]*sender
	strangers Allowance
	proven    [sha256.Size]byte // spares the slow hash to an API client, which signs in with every request
}

// An origin tells senders apart: it is a browser that has signed in to the account before, or else an address.
type origin struct {
	browser bool
	address netip.Addr
}

type sender struct {
	guesses Allowance
	known   bool
}

// NewSignIns returns the allowances of one account.
func NewSignIns(r Rate, h *Hasher) *SignIns {
	return &SignIns{
		rate: r, hasher: h, slow: semaphore.NewWeighted(1),
		senders: map[origin]*sender{}, strangers: Rate{strangerShares * r.Count, r.Per}.Allowance(),
	}
}

// A Credential is what the sender of a request shows in order to sign in.
type Credential struct {
	Name, Password string
	Address        netip.Addr
	BrowserToken   string // see [Account.BrowserToken]
}

// BrowserToken is what a browser keeps to show that it has signed in to the
// account before. It signs nobody in, and a new password voids it.
func (a Account) BrowserToken() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte("browser "+a.Hash)))
}

// Check reports whether the password is right. If not, wait is set where the
// sender has no allowance left. Only wrong passwords count against that.
func (s *SignIns) Check(ctx context.Context, a Account, c Credential) (right bool, wait time.Duration) {
	from := origin{address: c.Address}
	if subtle.ConstantTimeCompare([]byte(c.BrowserToken), []byte(a.BrowserToken())) == 1 {
		from = origin{browser: true}
	}
	password := strings.TrimSpace(c.Password)
	right, wait = s.try(from, password, a.Hash)
	// A room behind one router is one sender. At this pace 60 random bits last
	// millions of years, so the owner of a generated password is never refused.
	if wait > 0 && isGenerated(a.Hash) && s.slow.Acquire(ctx, 1) == nil {
		time.AfterFunc(slowTurn, func() { s.slow.Release(1) })
		right = s.hasher.Matches(password, a.Hash)
	}
	return right, wait
}

// try checks a password, unless the sender has no allowance left.
func (s *SignIns) try(from origin, password, hash string) (right bool, wait time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	who := s.senders[from]
	if who == nil {
		who = &sender{guesses: s.rate.Allowance(), known: from.browser}
	}
	allowances := []Allowance{who.guesses}
	if !who.known {
		allowances = append(allowances, s.strangers)
	}
	for _, allowance := range allowances {
		if allowance.Tokens() < 1 {
			return false, allowance.Delay()
		}
	}
	maps.DeleteFunc(s.senders, func(_ origin, other *sender) bool {
		return !other.known && other.guesses.Tokens() >= float64(s.rate.Count)
	})
	s.senders[from] = who
	if proof := sha256.Sum256([]byte(hash + password)); proof == s.proven || s.hasher.Matches(password, hash) {
		s.proven, who.known = proof, true
		return true, 0
	}
	for _, allowance := range allowances {
		allowance.Allow()
	}
	return false, 0
}
