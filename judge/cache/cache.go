// Package cache keeps folders on disk by key, within a size limit. Any number
// of goroutines and processes may share one cache, and may be killed at any
// moment. Start at [Cache.Get].
//
// An entry is a folder that is also its own lock: shared while it is in use,
// exclusive while it is filled or removed. Its contents are written beside
// their final name and then renamed, so they are whole or absent, and carry a
// checksum, so that those which a power cut or a person has damaged are made again.
package cache

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A Cache is a folder of entries.
type Cache struct {
	Dir   string
	Limit int64 // bytes; entries in use are never removed to meet it
}

// An Entry is a folder that stays as it is until Close.
type Entry struct {
	Dir  string
	lock *os.File
}

// Close lets the entry be removed.
func (e *Entry) Close() { e.lock.Close() }

// Log is the path of a file that goes with the entry, and that its user may
// change. It is not checked for damage.
func (e *Entry) Log() string { return filepath.Join(e.Dir, "../log") }

const keySize = 16

// Key names the contents that follow from parts.
func Key(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprint(hash, len(part), ":", part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:keySize])
}

// Get returns the entry for a [Key]. If there is none, one caller's fill writes it
// into an empty folder while the others wait. An error from fill is returned
// as it is and nothing is kept.
func (c Cache) Get(ctx context.Context, key string, fill func(dir string) error) (*Entry, error) {
	home := filepath.Join(c.Dir, key)
	data := filepath.Join(home, "data")
	for {
		if err := os.MkdirAll(home, 0o700); err != nil {
			return nil, fmt.Errorf("the cache cannot be written (set XDG_CACHE_HOME to move it): %w", err)
		}
		_, err := os.Stat(data)
		missing := err != nil
		lock, err := acquire(home, missing)
		if err != nil {
			return nil, err
		}
		if lock == nil {
			select {
			case <-ctx.Done():
				return nil, ctx.Err()
			case <-time.After(5 * time.Millisecond):
				continue
			}
		}
		if _, err = os.Stat(data); err != nil && missing {
			if err = c.store(home, fill); err != nil {
				os.RemoveAll(home)
				lock.Close()
				return nil, err
			}
		} else if err == nil && !missing {
			if intact(home) {
				os.Chtimes(home, time.Time{}, time.Now())
				return &Entry{data, lock}, nil
			}
			if err := c.discard(home, lock); err != nil {
				lock.Close()
				return nil, err
			}
		}
		lock.Close()
	}
}

// Scratch returns a file that has no name, and so goes when it is closed or the process ends.
func (c Cache) Scratch() (*os.File, error) {
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return nil, err
	}
	f, err := os.CreateTemp(c.Dir, "scratch-*")
	if err == nil {
		os.Remove(f.Name())
	}
	return f, err
}

// acquire locks a folder. It returns nil if somebody else holds it or has removed it.
func acquire(dir string, exclusive bool) (*os.File, error) {
	f, err := os.Open(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	locked, err := tryLock(f, exclusive)
	if !locked || !isAt(f, dir) {
		f.Close()
		return nil, err
	}
	return f, nil
}

// isAt reports whether path still leads to an open file.
func isAt(f *os.File, path string) bool {
	opened, _ := f.Stat()
	current, _ := os.Stat(path)
	return os.SameFile(opened, current)
}

// discard removes an entry in one step, without waiting for its other users.
func (c Cache) discard(home string, lock *os.File) error {
	if !isAt(lock, home) {
		return nil
	}
	// Under a key's name, so that trim removes what a killed process leaves.
	aside := filepath.Join(c.Dir, Key(rand.Text()))
	if err := os.Rename(home, aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(aside)
}

func (c Cache) store(home string, fill func(dir string) error) error {
	draft := filepath.Join(home, "draft")
	if err := errors.Join(os.RemoveAll(draft), os.Mkdir(draft, 0o700)); err != nil {
		return err
	}
	if err := fill(draft); err != nil {
		return err
	}
	if err := seal(home, draft); err != nil {
		return err
	}
	c.account(size(home))
	return os.Rename(draft, filepath.Join(home, "data"))
}

// account trims the cache each time that a sixteenth of the limit has been
// added. Processes share the count as the length of a file that they append to.
func (c Cache) account(added int64) {
	const marks = 4096
	tally, err := os.OpenFile(filepath.Join(c.Dir, "tally"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	defer tally.Close()
	tally.Write(make([]byte, min(marks, 1+added*16*marks/c.Limit)))
	if info, err := tally.Stat(); err == nil && info.Size() >= marks {
		tally.Truncate(0)
		c.trim()
	}
}

// trim removes the entries that have been unused for longest.
func (c Cache) trim() {
	children, _ := os.ReadDir(c.Dir)
	var entries []fs.FileInfo
	for _, child := range children {
		// The folder may hold the user's own things too, by some mistake.
		key, _ := hex.DecodeString(child.Name())
		if info, err := child.Info(); err == nil && len(key) == keySize {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	room := c.Limit - c.Limit/16
	for _, entry := range entries {
		home := filepath.Join(c.Dir, entry.Name())
		if room -= size(home); room >= 0 {
			continue
		}
		if lock, _ := acquire(home, true); lock != nil {
			c.discard(home, lock)
			lock.Close()
		}
	}
}

// size counts each file and folder as at least one block.
func size(dir string) (total int64) {
	filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if info, err := os.Lstat(path); err == nil {
			total += max(info.Size(), 4096)
		}
		return nil
	})
	return total
}
