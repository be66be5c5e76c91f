package text

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// A Fault is a mistake in what the user gave: a file, a name or an option.
type Fault struct {
	Message    string
	Source     string // the line at fault, if there is one
	Start, End int    // the bytes of Source to point at
	Hint       string // what to do
}

func (f *Fault) Error() string { return f.Message }

// Faultf returns a fault with a formatted message.
func Faultf(format string, args ...any) *Fault { return &Fault{Message: fmt.Sprintf(format, args...)} }

// WithHint sets the hint and returns f.
func (f *Fault) WithHint(format string, args ...any) *Fault {
	f.Hint = fmt.Sprintf(format, args...)
	return f
}

// Unwritable returns the fault of a file or folder that could not be made.
func Unwritable(err error) *Fault {
	return Faultf("%v", err).WithHint("choose a folder that you can write to")
}

// Nearest returns the choice that takes the fewest edits to reach from word,
// and whether it is near enough to be a likely slip.
func Nearest(word string, choices []string) (nearest string, near bool) {
	least := -1
	for _, choice := range choices {
		d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(choice))
		if least < 0 || d < least {
			nearest, least = choice, d
		}
	}
	return nearest, least >= 0 && least <= max(2, len(word)/3)
}
