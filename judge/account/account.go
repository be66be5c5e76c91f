// Package account holds who may sign in: accounts, the rosters that list them,
// their passwords, and the allowances that limit guessing. It stores nothing.
// Start at [ReadRoster], [Hasher] and [SignIns].
package account

import (
	"cmp"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// OrganiserName is the name of the account that runs the contest.
const OrganiserName = "admin"

// An Account is a contestant or an organiser.
type Account struct {
	ID                   int
	Name, Display, Group string
	Hash                 string // of the password; empty if there is none yet
	Organiser            bool
	Listed               *Listing // nil unless it has been in the accounts file
}

// A Listing is what the accounts file last said of an account.
type Listing struct {
	Display string `json:"Display"`
	Group   string `json:"Group"`
	Hash    string `json:"Hash"`
}

// Title is what others see the account called.
func (a Account) Title() string { return cmp.Or(a.Display, a.Name) }

// Fold makes names equal that differ only in letter case or width.
func Fold(name string) string { return cases.Fold().String(norm.NFKC.String(strings.TrimSpace(name))) }

// A Lookup returns the account of a name, or nil.
type Lookup func(name string) *Account
