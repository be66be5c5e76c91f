package cache

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Derived entry was made from files outside the cache, and they have not changed since.
type Derived struct {
	*Entry
	Key    string   // covers those files too
	Inputs []string // their paths, with those that were looked for and missing
}

// Derive is [Cache.Get] for contents that also follow from the files that fill
// finds it has to read. It returns their paths.
//
// An entry whose inputs have changed stays, and leads to the one whose key also
// holds their present state. So no entry changes while it is in use.
func (c Cache) Derive(ctx context.Context, key string, fill func(dir string) ([]string, error)) (*Derived, error) {
	const maxFills = 3 // for an input that never stops changing
	key, fills := Key("derived", key), 0
	for {
		entry, err := c.Get(ctx, key, func(dir string) error {
			fills++
			return c.fillAndRecord(dir, fill)
		})
		if err != nil {
			return nil, err
		}
		record, err := os.ReadFile(filepath.Join(entry.Dir, "inputs"))
		if err != nil {
			entry.Close()
			return nil, err
		}
		fields := strings.Split(string(record), "\x00")
		then, inputs := fields[0], fields[1:]
		now := fingerprint(inputs)
		key = Key(key, now)
		if now == then || fills == maxFills {
			entry.Dir = filepath.Join(entry.Dir, "out")
			return &Derived{entry, key, inputs}, nil
		}
		entry.Close()
	}
}

func (c Cache) fillAndRecord(dir string, fill func(dir string) ([]string, error)) error {
	out, start := filepath.Join(dir, "out"), time.Now()
	if err := os.Mkdir(out, 0o700); err != nil {
		return err
	}
	inputs, err := fill(out)
	if err != nil {
		return err
	}
	// Other entries come and go, but a key always stands for the same contents.
	inputs = slices.DeleteFunc(inputs, func(path string) bool { return strings.HasPrefix(path, c.Dir+"/") })
	inputs = slices.Compact(slices.Sorted(slices.Values(inputs)))
	then := fingerprint(inputs)
	savedMeanwhile := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && !info.IsDir() && info.ModTime().After(start) && info.ModTime().Before(time.Now())
	}
	if slices.ContainsFunc(inputs, savedMeanwhile) {
		then = rand.Text() // nobody knows which version was read
	}
	record := strings.Join(slices.Insert(inputs, 0, then), "\x00")
	return os.WriteFile(filepath.Join(dir, "inputs"), []byte(record), 0o600)
}

func fingerprint(paths []string) string {
	var parts []string
	for _, path := range paths {
		parts = append(parts, path, state(path))
	}
	return Key(parts...)
}
