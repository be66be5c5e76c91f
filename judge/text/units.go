package text

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A Size is a number of bytes, written like "256MiB". As on contest sites, MB
// means the same as MiB.
type Size int64

// Sizes.
const (
	KiB Size = 1 << 10
	MiB Size = 1 << 20
	GiB Size = 1 << 30
)

// UnmarshalText reads a positive size with its unit.
func (s *Size) UnmarshalText(data []byte) error {
	written := strings.ToLower(strings.TrimSpace(string(data)))
	digits := strings.TrimRight(written, "kmgib")
	unit := map[string]Size{
		"b": 1, "k": KiB, "kb": KiB, "kib": KiB, "m": MiB, "mb": MiB, "mib": MiB, "g": GiB, "gb": GiB, "gib": GiB,
	}[written[len(digits):]]
	n, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if n *= float64(unit); err != nil || !(1 <= n && n <= 1<<50) {
		return fmt.Errorf(`%q is not a size such as "256MiB"`, data)
	}
	*s = Size(n)
	return nil
}

// MarshalText writes the size exactly.
func (s Size) MarshalText() ([]byte, error) {
	switch {
	case s%MiB == 0:
		return fmt.Appendf(nil, "%dMiB", s/MiB), nil
	case s%KiB == 0:
		return fmt.Appendf(nil, "%dKiB", s/KiB), nil
	}
	return fmt.Appendf(nil, "%dB", int64(s)), nil
}

// MarshalJSON writes bytes. What is kept as JSON is a measurement, which unlike a setting may be zero.
func (s Size) MarshalJSON() ([]byte, error) { return json.Marshal(int64(s)) }

// UnmarshalJSON reads bytes.
func (s *Size) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, (*int64)(s)) }

// String rounds the size for reading.
func (s Size) String() string {
	switch {
	case s < KiB:
		return fmt.Sprintf("%d B", int64(s))
	case s < MiB/2:
		return fmt.Sprintf("%d KiB", s/KiB)
	case s%MiB == 0:
		return fmt.Sprintf("%d MiB", s/MiB)
	}
	return fmt.Sprintf("%.1f MiB", float64(s)/float64(MiB))
}

// A Duration is written like "1.5s". Unlike time.Duration, it refuses a bare
// number, which TOML would take for nanoseconds.
type Duration time.Duration

// UnmarshalText reads a positive duration with its unit.
func (d *Duration) UnmarshalText(data []byte) error {
	parsed, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(string(data), " ", "")))
	if err != nil || parsed <= 0 {
		return fmt.Errorf(`%q is not a time such as "1s", "500ms" or "1h30m"`, data)
	}
	*d = Duration(parsed)
	return nil
}

// MarshalText writes the duration exactly.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

func (d Duration) String() string { return time.Duration(d).String() }
