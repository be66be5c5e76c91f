// Package store keeps a contest in one SQLite database. Start at [Open] and
// [Store.Load]. A write that returns nil is on disk; one that fails has changed
// nothing.
package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite"

	"grader/judge/account"
	"grader/judge/text"
)

// File is the database's name in the data folder.
const File = "contest.db"

//go:embed migrations/*.sql
var migrations embed.FS

// A Store is an open data folder. It is safe for concurrent use.
type Store struct {
	dir  string
	lock *flock.Flock
	// Readers have their own connections, so that they never wait for the disk to sync.
	writer, readers *sql.DB
}

// Open opens or creates the data of the contest called id, and locks it against other
// servers. The data is a folder, or else a backup, which is used where it lies.
func Open(data, id string) (*Store, error) {
	path := filepath.Join(data, File)
	if info, err := os.Stat(data); err == nil && info.Mode().IsRegular() {
		path = data
	} else if err != nil && filepath.Ext(data) == ".db" {
		return nil, text.Faultf("there is no backup called %s", data).
			WithHint("check the path; a new contest takes a folder's name")
	}
	s := &Store{dir: filepath.Dir(path), lock: flock.New(path + ".lock")}
	// A server that was just killed takes a moment to let go.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	err := os.MkdirAll(s.dir, 0o700)
	if err == nil {
		_, err = s.lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, text.Faultf("another server is using %s", data).
			WithHint("stop it, or name another folder with --data")
	} else if err != nil {
		return nil, text.Faultf("%v", err).WithHint("name another folder with --data")
	}
	if err := s.open(path, id); err != nil {
		s.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (s *Store) open(path, id string) error {
	// SQLite would make it readable by all.
	f, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(dropStaleLog(f), f.Close()); err != nil {
		return err
	}
	address := "file:" + url.PathEscape(path) + "?_pragma=busy_timeout(10000)"
	const durably = "&_pragma=journal_mode(wal)&_pragma=synchronous(full)&_pragma=foreign_keys(on)"
	if s.writer, err = sql.Open("sqlite", address+durably); err != nil {
		return err
	}
	s.writer.SetMaxOpenConns(1)
	if s.readers, err = sql.Open("sqlite", address); err != nil {
		return err
	}
	s.readers.SetMaxOpenConns(4)
	s.readers.SetMaxIdleConns(4)
	if err := s.writer.Ping(); err != nil {
		return text.Faultf("%v", err).WithHint("--data takes a folder or a backup")
	}
	return s.write(func(tx *sql.Tx) error {
		if err := migrate(tx); err != nil {
			return err
		}
		var held string
		switch err := tx.QueryRow(`SELECT id FROM contest`).Scan(&held); {
		case errors.Is(err, sql.ErrNoRows):
			_, err = tx.Exec(`INSERT INTO contest (id, seed) VALUES (?, ?)`, id, rand.Int64())
			return err
		case err == nil && held != id:
			return text.Faultf("it holds the contest %q, not %q", held, id).WithHint("name another folder with --data")
		default:
			return err
		}
	})
}

// dropStaleLog removes the write-ahead log of a database that has since been
// replaced by a copy. SQLite would replay it into the copy, and corrupt that.
// A backup or a closed database says in its header that it has no log.
func dropStaleLog(database *os.File) error {
	const versionOffset, withoutLog = 18, 1
	var version [1]byte
	if _, err := database.ReadAt(version[:], versionOffset); err != nil || version[0] != withoutLog {
		return nil
	}
	for _, suffix := range []string{"-wal", "-shm"} {
		if err := os.Remove(database.Name() + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func migrate(tx *sql.Tx) error {
	var version int
	steps, _ := migrations.ReadDir("migrations")
	if err := tx.QueryRow(`PRAGMA user_version`).Scan(&version); err != nil {
		return err
	} else if version > len(steps) {
		return text.Faultf("its version %d is newer than this grader's %d", version, len(steps)).
			WithHint("upgrade grader")
	}
	for version++; version <= len(steps); version++ {
		script, err := migrations.ReadFile(fmt.Sprintf("migrations/%d.sql", version))
		if err == nil {
			_, err = tx.Exec(fmt.Sprintf("%s\nPRAGMA user_version = %d", script, version))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Close releases the folder, and leaves the database as whole as a backup.
func (s *Store) Close() (err error) {
	if s.readers != nil {
		err = s.readers.Close()
	}
	if s.writer != nil {
		s.writer.Exec(`PRAGMA journal_mode = delete`) // if it fails, the log stays and is still valid
		err = errors.Join(err, s.writer.Close())
	}
	return errors.Join(err, s.lock.Close())
}

func (s *Store) write(change func(*sql.Tx) error) error {
	tx, err := s.writer.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Contents are all that a contest holds but sources and reports. Each list is
// in order of ID, from 1.
type Contents struct {
	Seed           uint64
	Timing         Timing
	Roster         string
	Accounts       []account.Account
	Submissions    []Submission
	Clarifications []Clarification
}

// Load reads the contents.
func (s *Store) Load() (c Contents, err error) {
	var errs [4]error
	errs[0] = s.readers.QueryRow(`SELECT seed, timing, roster FROM contest`).Scan(&c.Seed, asJSON(&c.Timing), &c.Roster)
	c.Accounts, errs[1] = all(s,
		`SELECT id, name, display, grouping, hash, organiser, listed FROM accounts ORDER BY id`, scanAccount)
	c.Submissions, errs[2] = all(s, `SELECT id, account, problem, language, file, time, counts,
		attempt, judged, outcome, number FROM submissions ORDER BY id`, (*Submission).scan)
	c.Clarifications, errs[3] = all(s, `SELECT id, asker, problem, question, asked, answer, answered,
		public, number FROM clarifications ORDER BY id`, (*Clarification).scan)
	return c, errors.Join(errs[:]...)
}

func all[T any](s *Store, query string, scan func(*T, *sql.Rows) error) (list []T, err error) {
	rows, err := s.readers.Query(query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var item T
		if err := scan(&item, rows); err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	return list, rows.Err()
}

// Backup returns a consistent copy of the database, while writing goes on.
func (s *Store) Backup(ctx context.Context) (io.ReadSeekCloser, error) {
	f, err := os.CreateTemp(s.dir, "backup-*")
	if err != nil {
		return nil, err
	}
	defer os.Remove(f.Name())
	if _, err := s.readers.ExecContext(ctx, `VACUUM INTO ?`, f.Name()); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// A document is a column that holds JSON.
type document[T any] struct{ value *T }

func asJSON[T any](value *T) document[T] { return document[T]{value} }

func (d document[T]) Value() (driver.Value, error) {
	data, err := json.Marshal(d.value)
	return string(data), err
}

func (d document[T]) Scan(column any) error {
	data, _ := column.(string)
	return json.Unmarshal([]byte(data), d.value)
}

// An instant is a column that holds a time, or 0 for none.
type instant struct{ *time.Time }

func (i instant) Value() (driver.Value, error) {
	if i.IsZero() {
		return int64(0), nil
	}
	return i.UnixNano(), nil
}

func (i instant) Scan(column any) error {
	if nanoseconds, _ := column.(int64); nanoseconds != 0 {
		*i.Time = time.Unix(0, nanoseconds)
	}
	return nil
}
