package remote

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"time"

	"grader/judge/cache"
	"grader/reference"
)

// A Profile is what a worker says of itself.
type Profile struct {
	ID          string        `json:"ID"`
	Name        string        `json:"Name"`
	Version     string        `json:"Version"`
	Languages   []string      `json:"Languages"`
	Slots       int           `json:"Slots"`
	Calibration time.Duration `json:"Calibration"`
}

// pool is the same for the workers that can stand in for each other.
func (p Profile) pool() string { return cache.Key(append([]string{p.Version}, p.Languages...)...) }

// ExactVersion refines a build's version, so that it is the same only for programs that make the
// same tests and give the same verdicts. A build that is not of one commit is known by its bytes.
func ExactVersion(v string) string {
	if v == "(devel)" || strings.HasSuffix(v, "dirty") {
		program, _ := os.Executable()
		code, _ := os.ReadFile(program)
		v += fmt.Sprintf(" %.4x", sha256.Sum256(code))
	}
	return v
}

// Calibrate times a typical solution on this machine, as the best of a few runs.
func Calibrate() time.Duration {
	a, b := strings.Repeat("calibration", 200), strings.Repeat("measurement", 200)
	best := time.Hour
	for range 30 {
		start := time.Now()
		reference.EditDistance(a, b)
		best = min(best, time.Since(start))
	}
	return best
}
