package judge

import (
	"bytes"
	"testing"
)

func TestShelfGivesBackTheSameBytesPastItsMemory(t *testing.T) {
	j, err := New(Settings{CacheDir: t.TempDir()}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	s := &j.Jury(nil, 0).shelf
	for i := range byte(5) {
		data := bytes.Repeat([]byte{i, '\r', '\n', 0xff}, int(maxHeld/10))
		if got, err := s.keep(data).Read(int64(maxHeld)); err != nil || !bytes.Equal(got, data) {
			t.Errorf("test %d came back as %d bytes: %v", i, len(got), err)
		}
	}
	if held := j.held.Load(); held == 0 || held > int64(maxHeld) {
		t.Errorf("%d bytes are in memory", held)
	}
	if s.clear(); j.held.Load() != 0 {
		t.Error("closing did not give the room back")
	}
}
