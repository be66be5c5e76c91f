//go:build unix

package text

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestReadingStopsAtTheLimit(t *testing.T) {
	const limit = 8 * MiB
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := readWithin("/dev/zero", limit)
	runtime.ReadMemStats(&after)
	if used := Size(after.TotalAlloc - before.TotalAlloc); err == nil || used > 2*limit {
		t.Errorf("an endless file gave %v after %v", err, used)
	}
	file, content := filepath.Join(t.TempDir(), "in"), []byte("12345")
	if err := os.WriteFile(file, content, 0o666); err != nil {
		t.Fatal(err)
	}
	if got, err := readWithin(file, 5); !bytes.Equal(got, content) {
		t.Errorf("a file of just the limit gave %q, %v", got, err)
	}
	if _, err := readWithin(file, 4); err == nil {
		t.Error("a file past the limit was read")
	}
}
