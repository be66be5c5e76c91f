package cache

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"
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

func TestDamagedEntryIsMadeAgain(t *testing.T) {
	for name, damage := range map[string]func(file string) error{
		"emptied":     func(file string) error { return os.Truncate(file, 0) },
		"removed":     os.Remove,
		"overwritten": func(file string) error { return overwrite(file, time.Now().Add(time.Hour)) },
		"lost in a power cut": func(file string) error {
			info, _ := os.Stat(file)
			earlierBoot := os.WriteFile(filepath.Join(file, "../..", stampFile), []byte("another"), 0o600)
			return errors.Join(earlierBoot, overwrite(file, info.ModTime()))
		},
	} {
		c, fills := Cache{t.TempDir(), 1 << 30}, new(atomic.Int64)
		get := func() string {
			entry, err := c.Get(t.Context(), Key("a"), writing(3, fills))
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(entry.Close) // so the damaged one is still in use
			return filepath.Join(entry.Dir, "file")
		}
		if err := os.Chtimes(get(), time.Time{}, time.Unix(1, 0)); err != nil {
			t.Fatal(err)
		}
		if err := damage(get()); err != nil || fills.Load() != 1 {
			t.Fatalf("a whole entry was filled %d times: %v", fills.Load(), err)
		}
		if data, _ := os.ReadFile(get()); string(data) != "\x00\x00\x00" {
			t.Errorf("%s: the file holds %q", name, data)
		}
	}
}

func overwrite(file string, modified time.Time) error {
	return errors.Join(os.WriteFile(file, []byte("abc"), 0o600), os.Chtimes(file, time.Time{}, modified))
}

func TestDerivedEntryFollowsItsInputs(t *testing.T) {
	c, input := Cache{t.TempDir(), 1 << 30}, filepath.Join(t.TempDir(), "input")
	fills, meanwhile := 0, func() {}
	want := func(contents string, wantFills int) {
		t.Helper()
		entry, err := c.Derive(t.Context(), Key("a"), func(dir string) ([]string, error) {
			fills++
			data, _ := os.ReadFile(input)
			meanwhile()
			return []string{input}, os.WriteFile(filepath.Join(dir, "copy"), data, 0o600)
		})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(entry.Close)
		if data, _ := os.ReadFile(filepath.Join(entry.Dir, "copy")); string(data) != contents || fills != wantFills {
			t.Errorf("got %q after %d fills, want %q after %d", data, fills, contents, wantFills)
		}
	}
	want("", 1)
	os.WriteFile(input, []byte("created"), 0o600)
	want("created", 2)
	want("created", 2)
	os.WriteFile(input, []byte("edited"), 0o600)
	meanwhile = func() {
		overwrite(input, time.Now())
		meanwhile = func() {}
	}
	want("abc", 4)
}
