package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Timing is the plan, and what the organiser has done to the clock.
type Timing struct {
	Plan     Plan          `json:"Plan"` // zero in the data of version 1
	Started  time.Time     `json:"Started"`
	Frozen   time.Time     `json:"Frozen"`
	Thawed   time.Time     `json:"Thawed"`
	Extra    time.Duration `json:"Extra"`    // may be negative
	CutShort bool          `json:"CutShort"` // it was ended early, which cancels a planned freeze
	Changed  time.Time     `json:"Changed"`
}

// A Plan is the settings that decide what is hidden, as the contest last ran with them.
type Plan struct {
	Start    time.Time         `json:"Start"`
	Duration time.Duration     `json:"Duration"`
	Freeze   time.Duration     `json:"Freeze"`
	Rules    string            `json:"Rules"`
	Problems map[string]string `json:"Problems"` // their titles, by ID
}

// SetTiming replaces the timing.
func (s *Store) SetTiming(t Timing) error {
	_, err := s.writer.Exec(`UPDATE contest SET timing = ?`, asJSON(&t))
	return err
}

// A ClockFile is the path of a second copy of the timing. It lies apart from
// the data, so that restoring a backup does not turn the clock back.
type ClockFile string

// ClockFileIn names a contest's clock file. The seed tells apart contests of the same id.
func ClockFileIn(dir, id string, seed uint64) ClockFile {
	return ClockFile(filepath.Join(dir, fmt.Sprintf("%s-%.4x.clock", id, digest(fmt.Sprint(seed)))))
}

// Read returns the timing, which is zero if there is no file.
func (f ClockFile) Read() (t Timing, err error) {
	data, err := os.ReadFile(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return Timing{}, nil
	} else if err == nil {
		err = json.Unmarshal(data, &t)
	}
	return t, err
}

// Write replaces the timing in one step.
func (f ClockFile) Write(t Timing) error {
	next, err := os.CreateTemp(filepath.Dir(string(f)), ".clock-*")
	if err != nil {
		return err
	}
	defer os.Remove(next.Name())
	if err := errors.Join(json.NewEncoder(next).Encode(t), next.Sync(), next.Close()); err != nil {
		return err
	}
	return os.Rename(next.Name(), string(f))
}
