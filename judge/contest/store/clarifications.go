package store

import (
	"database/sql"
	"time"
)

// A Clarification is a question and its answer. An announcement is an answer
// with no asker.
type Clarification struct {
	ID, Asker        int
	Number           int    // what visitors know it by
	Problem          string // empty if it is general
	Question, Answer string
	Asked, Answered  time.Time
	Public           bool
}

func (c *Clarification) scan(rows *sql.Rows) error {
	return rows.Scan(&c.ID, &c.Asker, &c.Problem, &c.Question, instant{&c.Asked}, &c.Answer, instant{&c.Answered},
		&c.Public, &c.Number)
}

// PutClarification adds or replaces one.
func (s *Store) PutClarification(c Clarification) error {
	_, err := s.writer.Exec(`INSERT OR REPLACE INTO clarifications VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		c.ID, c.Asker, c.Problem, c.Question, instant{&c.Asked}, c.Answer, instant{&c.Answered}, c.Public, c.Number)
	return err
}
