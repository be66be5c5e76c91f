package account

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/sync/errgroup"
)

// A cost is the KiB of memory that Argon2id fills twice.
type cost uint32

const (
	chosenCost    cost = 19 << 10 // as OWASP advises
	generatedCost cost = 1 << 10  // 60 random bits need little help, and a room signs in at once
)

const hashFormat = "$argon2id$v=19$m=%d,t=2,p=1$%s"

// hashesAtOnce bounds the memory that passwords take.
const hashesAtOnce = 2

// A Hasher makes and checks the hashes of passwords. It is safe for concurrent use.
type Hasher struct{ slots chan struct{} }

// NewHasher returns a hasher.
func NewHasher() *Hasher { return &Hasher{make(chan struct{}, hashesAtOnce)} }

// Hash returns a salted hash of a secret that a person chose.
func (h *Hasher) Hash(secret string) string { return h.hash(secret, chosenCost, newSalt()) }

func newSalt() string { return rand.Text()[:24] }

// HashAll readies the entries' passwords for [Entry.Update]. One that is the
// same as its account's keeps its hash, and so its sessions.
func (h *Hasher) HashAll(entries []Entry, lookup Lookup) {
	forEach(entries, func(_ int, e *Entry) {
		old := lookup(e.Name)
		if e.generated {
			e.hash = h.hash(e.Password, generatedCost, newSalt())
		} else if e.Password != "" && (old == nil || !h.Matches(e.Password, old.Hash)) {
			e.hash = h.Hash(e.Password)
		}
	})
}

// forEach works on as many entries at once as can be hashed.
func forEach(entries []Entry, work func(int, *Entry)) {
	var group errgroup.Group
	group.SetLimit(hashesAtOnce)
	for i := range entries {
		group.Go(func() error {
			work(i, &entries[i])
			return nil
		})
	}
	group.Wait()
}

func (h *Hasher) hash(password string, memory cost, salt string) string {
	h.slots <- struct{}{}
	defer func() { <-h.slots }()
	raw, _ := base64.RawStdEncoding.DecodeString(salt)
	key := argon2.IDKey([]byte(password), raw, 2, uint32(memory), 1, 32)
	return fmt.Sprintf(hashFormat, memory, salt+"$"+base64.RawStdEncoding.EncodeToString(key))
}

// Matches reports whether a hash is that of the password.
func (h *Hasher) Matches(password, hash string) bool {
	var memory cost
	var rest string
	if _, err := fmt.Sscanf(hash, hashFormat, &memory, &rest); err != nil {
		return false
	}
	salt, _, _ := strings.Cut(rest, "$")
	return subtle.ConstantTimeCompare([]byte(h.hash(password, memory, salt)), []byte(hash)) == 1
}

// isGenerated reports whether a hash is that of a password from [Entry.WithNewPassword].
func isGenerated(hash string) bool {
	return strings.HasPrefix(hash, fmt.Sprintf(hashFormat, generatedCost, ""))
}

// WithNewPassword returns the entry with a generated password, which leaves out
// the characters that look alike on paper.
func (e Entry) WithNewPassword() Entry {
	const alphabet = "abcdefghijkmnpqrstuvwxyz23456789"
	password := make([]byte, 14)
	rand.Read(password)
	for i, b := range password {
		password[i] = alphabet[int(b)%len(alphabet)]
		if i%5 == 4 {
			password[i] = '-'
		}
	}
	e.Password, e.generated = string(password), true
	return e
}
