package store

import (
	"database/sql"
	"errors"
	"time"

	"grader/judge/queue"
	"grader/judge/verdict"
)

// A Submission is a line of the log.
type Submission struct {
	ID, Account             int
	Number                  int // what visitors know it by
	Problem, Language, File string
	Time                    time.Time
	Counts                  bool // a contestant sent it during the contest

	Attempt int // from 1; each rejudge adds one
	Judged  int // the attempt that gave the outcome, or 0
	queue.Outcome
}

// Waiting reports whether the current attempt is yet to be judged.
func (s *Submission) Waiting() bool { return s.Judged < s.Attempt }

// A Search is the outcome of a search for a counterexample.
type Search struct {
	Cases int           `json:"Cases"`
	Found *verdict.Case `json:"Found"` // nil if all passed
}

func (s *Submission) scan(rows *sql.Rows) error {
	return rows.Scan(&s.ID, &s.Account, &s.Problem, &s.Language, &s.File, instant{&s.Time}, &s.Counts,
		&s.Attempt, &s.Judged, outcomeColumn{&s.Outcome}, &s.Number)
}

// AddSubmission appends to the log.
func (s *Store) AddSubmission(sub Submission, source []byte) error {
	return s.write(func(tx *sql.Tx) error {
		if _, err := tx.Exec(`INSERT INTO submissions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			sub.ID, sub.Account, sub.Problem, sub.Language, sub.File, instant{&sub.Time}, sub.Counts,
			sub.Attempt, sub.Judged, outcomeColumn{&sub.Outcome}, sub.Number); err != nil {
			return err
		}
		_, err := tx.Exec(`INSERT INTO sources VALUES (?, ?)`, sub.ID, source)
		return err
	})
}

// Source returns a submission's bytes.
func (s *Store) Source(id int) (source []byte, err error) {
	err = s.readers.QueryRow(`SELECT text FROM sources WHERE submission = ?`, id).Scan(&source)
	return source, err
}

// A Result is what came of one attempt.
type Result struct {
	ID, Attempt int
	Next        int // the submission's attempt from now on, which is higher if it is to be judged again
	Outcome     queue.Outcome
	Report      queue.Report
}

// Record keeps results, each in place of its submission's last.
func (s *Store) Record(results []Result) error {
	return s.write(func(tx *sql.Tx) error {
		judged, err := tx.Prepare(`UPDATE submissions SET judged = ?, attempt = ?, outcome = ? WHERE id = ?`)
		if err != nil {
			return err
		}
		report, err := tx.Prepare(`INSERT OR REPLACE INTO reports (submission, report) VALUES (?, ?)`)
		for i := 0; i < len(results) && err == nil; i++ {
			r := &results[i]
			if _, err = judged.Exec(r.Attempt, r.Next, outcomeColumn{&r.Outcome}, r.ID); err == nil {
				_, err = report.Exec(r.ID, asJSON(&r.Report))
			}
		}
		return err
	})
}

// Rejudge begins a new attempt of each submission. Outcomes stay until they are replaced.
func (s *Store) Rejudge(ids []int) error {
	_, err := s.writer.Exec(`UPDATE submissions SET attempt = attempt + 1
		WHERE id IN (SELECT value FROM json_each(?))`, asJSON(&ids))
	return err
}

// Report returns a submission's report, which is empty before it is judged, and its search, if there was one.
func (s *Store) Report(id int) (r queue.Report, search *Search, err error) {
	row := s.readers.QueryRow(`SELECT report, hunt FROM reports WHERE submission = ?`, id)
	err = row.Scan(asJSON(&r), asJSON(&search))
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return r, search, err
}

// RecordSearch keeps a search, unless the attempt is stale.
func (s *Store) RecordSearch(id, attempt int, search Search) error {
	_, err := s.writer.Exec(`UPDATE reports SET hunt = ?3
		WHERE submission = (SELECT id FROM submissions WHERE id = ?1 AND attempt = ?2)`, id, attempt, asJSON(&search))
	return err
}
