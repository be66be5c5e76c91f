package store

import (
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"errors"
	"time"

	"grader/judge/account"
)

func scanAccount(a *account.Account, rows *sql.Rows) error {
	return rows.Scan(&a.ID, &a.Name, &a.Display, &a.Group, &a.Hash, &a.Organiser, asJSON(&a.Listed))
}

// PutAccounts adds or replaces accounts. A new password ends its account's sessions.
func (s *Store) PutAccounts(accounts []account.Account) error {
	return s.write(func(tx *sql.Tx) error {
		for _, a := range accounts {
			if _, err := tx.Exec(`INSERT INTO accounts VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
				ON CONFLICT DO UPDATE SET name = ?2, display = ?3, grouping = ?4, hash = ?5,
					organiser = ?6, listed = ?7`,
				a.ID, a.Name, a.Display, a.Group, a.Hash, a.Organiser, asJSON(&a.Listed)); err != nil {
				return err
			}
		}
		return nil
	})
}

// SetRoster notes which accounts file has been read.
func (s *Store) SetRoster(hash string) error {
	_, err := s.writer.Exec(`UPDATE contest SET roster = ?`, hash)
	return err
}

// sessionLife is how long a sign-in lasts.
const sessionLife = 14 * 24 * time.Hour

// maxSessions is for each account; the oldest go first.
const maxSessions = 20

func digest(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

// OpenSession returns the token of a new session.
func (s *Store) OpenSession(account int) (token string, err error) {
	token = rand.Text()
	return token, s.write(func(tx *sql.Tx) error {
		expires := time.Now().Add(sessionLife).UnixNano()
		if _, err := tx.Exec(`INSERT INTO sessions VALUES (?, ?, ?)`, digest(token), account, expires); err != nil {
			return err
		}
		_, err := tx.Exec(`DELETE FROM sessions WHERE digest IN (SELECT digest FROM sessions
			WHERE account = ? ORDER BY expires DESC LIMIT -1 OFFSET ?)`, account, maxSessions)
		return err
	})
}

// Session returns the account that a token signs in, or 0.
func (s *Store) Session(token string) (account int, err error) {
	const query = `SELECT account FROM sessions WHERE digest = ? AND expires > ?`
	err = s.readers.QueryRow(query, digest(token), time.Now().UnixNano()).Scan(&account)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return account, err
}

// CloseSession makes a token worthless.
func (s *Store) CloseSession(token string) error {
	_, err := s.writer.Exec(`DELETE FROM sessions WHERE digest = ?`, digest(token))
	return err
}
