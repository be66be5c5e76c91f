package cache

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
)

func writing(size int, fills *atomic.Int64) func(string) error {
	return func(dir string) error {
		fills.Add(1)
		return os.WriteFile(filepath.Join(dir, "file"), make([]byte, size), 0o600)
	}
}

func TestOneCallerFills(t *testing.T) {
	c := Cache{t.TempDir(), 1 << 30}
	var fills atomic.Int64
	var callers sync.WaitGroup
	for range 16 {
		callers.Go(func() {
			entry, err := c.Get(t.Context(), Key("a"), writing(100, &fills))
			if err != nil {
				t.Error(err)
				return
			}
			t.Cleanup(entry.Close)
			if data, _ := os.ReadFile(filepath.Join(entry.Dir, "file")); len(data) != 100 {
				t.Errorf("read %d bytes", len(data))
			}
		})
	}
	if callers.Wait(); fills.Load() != 1 {
		t.Errorf("filled %d times", fills.Load())
	}
}

func TestUnfinishedFillLeavesNothing(t *testing.T) {
	c := Cache{t.TempDir(), 1 << 30}
	failure := errors.New("failure")
	if _, err := c.Get(t.Context(), Key("a"), func(string) error { return failure }); err != failure {
		t.Fatalf("got %v", err)
	}
	// As a killed process would leave it.
	if err := os.MkdirAll(filepath.Join(c.Dir, Key("a"), "draft", "half"), 0o700); err != nil {
		t.Fatal(err)
	}
	entry, err := c.Get(t.Context(), Key("a"), writing(1, new(atomic.Int64)))
	if err != nil {
		t.Fatal(err)
	}
	defer entry.Close()
	if files, _ := os.ReadDir(entry.Dir); len(files) != 1 {
		t.Errorf("the entry holds %v", files)
	}
}

func TestLimitSparesOnlyWhatIsInUseOrNotItsOwn(t *testing.T) {
	c := Cache{t.TempDir(), 1 << 20}
	own := filepath.Join(c.Dir, "notes")
	if err := os.Mkdir(own, 0o700); err != nil {
		t.Fatal(err)
	}
	var held *Entry
	for i := range 100 {
		entry, err := c.Get(t.Context(), Key(fmt.Sprint(i)), writing(50<<10, new(atomic.Int64)))
		if err != nil {
			t.Fatal(err)
		}
		if i == 0 {
			held = entry
			defer held.Close()
		} else {
			entry.Close()
		}
	}
	if total := size(c.Dir); total > c.Limit*5/4 || total < c.Limit/2 {
		t.Errorf("the cache holds %d bytes under a limit of %d", total, c.Limit)
	}
	for _, path := range []string{own, filepath.Join(held.Dir, "file")} {
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
	}
}

func TestKeyKeepsPartsApart(t *testing.T) {
	if Key("ab", "c") == Key("a", "bc") {
		t.Error("the keys are the same")
	}
}
