package testset

import (
	"bytes"
	"testing"

	"grader/judge/cache"
)

func TestStorageGivesBackTheSameBytesPastItsMemory(t *testing.T) {
	s := &storage{shared: &Resources{Cache: cache.Cache{Dir: t.TempDir()}}}
	for i := range byte(5) {
		data := bytes.Repeat([]byte{i, '\r', '\n', 0xff}, int(maxHeld/10))
		if got, err := s.keep(data).Read(int64(maxHeld)); err != nil || !bytes.Equal(got, data) {
			t.Errorf("test %d came back as %d bytes: %v", i, len(got), err)
		}
	}
	if held := s.shared.held.Load(); held == 0 || held > int64(maxHeld) {
		t.Errorf("%d bytes are in memory", held)
	}
	if s.clear(); s.shared.held.Load() != 0 {
		t.Error("closing did not give the room back")
	}
}
