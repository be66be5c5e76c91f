package store

import (
	"errors"
	"os"
	"path/filepath"
)

// CheckRoom fails unless the database could grow by size bytes. It tries on a
// file of its own, so that it holds up no write and leaves nothing behind.
func (s *Store) CheckRoom(size int) error {
	var path string
	if err := s.readers.QueryRow(`SELECT file FROM pragma_database_list WHERE name = 'main'`).Scan(&path); err != nil {
		return err
	}
	// Writes go to the end of the log, which a limit on a file's size may forbid.
	log, err := os.Stat(path + "-wal")
	if err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), "room-*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.WriteAt(make([]byte, size), log.Size())
	return errors.Join(err, f.Close())
}
