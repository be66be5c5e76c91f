package contest

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"golang.org/x/crypto/argon2"
	"golang.org/x/time/rate"
)

// A cost is the KiB of memory that Argon2id fills twice.
type cost uint32

const (
	chosenCost    cost = 19 << 10 // as OWASP advises
	generatedCost cost = 1 << 10  // 60 random bits need little help, and a room signs in at once
)

const hashFormat = "$argon2id$v=19$m=%d,t=2,p=1$%s"

func (c *Contest) hash(password string, memory cost) string {
	return c.hashWith(password, memory, rand.Text()[:24])
}

func (c *Contest) hashWith(password string, memory cost, salt string) string {
	c.hashing.Acquire(context.Background(), 1)
	defer c.hashing.Release(1)
	raw, _ := base64.RawStdEncoding.DecodeString(salt)
	key := argon2.IDKey([]byte(password), raw, 2, uint32(memory), 1, 32)
	return fmt.Sprintf(hashFormat, memory, salt+"$"+base64.RawStdEncoding.EncodeToString(key))
}

func (c *Contest) matches(password, hash string) bool {
	var memory cost
	var rest string
	if _, err := fmt.Sscanf(hash, hashFormat, &memory, &rest); err != nil {
		return false
	}
	salt, _, _ := strings.Cut(rest, "$")
	return subtle.ConstantTimeCompare([]byte(c.hashWith(password, memory, salt)), []byte(hash)) == 1
}

// isGenerated reports whether a hash is that of a password from newPassword.
func isGenerated(hash string) bool {
	return strings.HasPrefix(hash, fmt.Sprintf(hashFormat, generatedCost, ""))
}

// newPassword leaves out the characters that look alike on paper.
func newPassword() string {
	const alphabet = "abcdefghijkmnpqrstuvwxyz23456789"
	password := make([]byte, 14)
	rand.Read(password)
	for i, b := range password {
		if password[i] = alphabet[int(b)%len(alphabet)]; i%5 == 4 {
			password[i] = '-'
		}
	}
	return string(password)
}

// A gate holds one account's allowances.
type gate struct {
	submitting, asking *rate.Limiter
	signIns            *signIns
}

func (c *Contest) gate(account int) *gate {
	g, ok := c.gates.Load(account)
	if !ok {
		g, _ = c.gates.LoadOrStore(account, &gate{
			submitting: c.Settings.SubmitRate.limiter(),
			asking:     Rate{5, 5 * time.Minute}.limiter(),
			signIns:    newSignIns(c.Settings.SignInRate),
		})
	}
	return g.(*gate)
}

// OpenSession returns a token that signs the visitor in again.
func (v View) OpenSession() (string, error) {
	if err := v.MustSignIn(); err != nil {
		return "", err
	}
	return v.contest.store.OpenSession(v.id())
}

// Resume returns the view of a session, or the public one if there is no such session.
func (c *Contest) Resume(token string) (View, error) {
	account, err := c.store.Session(token)
	return c.View(account), err
}

// CloseSession signs a session out.
func (c *Contest) CloseSession(token string) error { return c.store.CloseSession(token) }
