package store

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"grader/judge/account"
)

func TestACopyIgnoresTheLogOfWhatItReplaces(t *testing.T) {
	path := filepath.Join(t.TempDir(), "restored.db")
	open := func() *Store {
		s, err := Open(path, "old")
		must(t, err)
		return s
	}
	copyFile(t, version1, path)
	s := open()
	want := describe(t, s)
	file, err := s.Backup(t.Context())
	must(t, err)
	defer file.Close()
	backup, err := io.ReadAll(file)
	must(t, err)
	must(t, s.Close())
	closed, err := os.ReadFile(path)
	must(t, err)

	// What a killed server leaves is its database and the log, as they are while it runs.
	s = open()
	must(t, s.PutAccounts([]account.Account{{ID: 5, Name: "late"}}))
	later := describe(t, s)
	killed, err := os.ReadFile(path)
	must(t, err)
	copyFile(t, path+"-wal", path+".kept")
	must(t, s.Close())

	for name, test := range map[string]struct {
		database []byte
		want     string
	}{"a backup": {backup, want}, "a stopped server's": {closed, want}, "the log's own": {killed, later}} {
		must(t, os.WriteFile(path, test.database, 0o600))
		copyFile(t, path+".kept", path+"-wal")
		s := open()
		if got := describe(t, s); got != test.want {
			t.Errorf("%s holds\n%s", name, got)
		}
		must(t, s.Close())
	}
}
