package account

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An Entry is an account as a person writes it down.
type Entry struct {
	Name, Password, Display, Group string

	generated bool     // the password is one of ours
	hash      string   // of the password, once [Hasher.HashAll] has found it new
	listed    *Listing // its whole row, if it is from the settings' file
}

// Objection says what is wrong with an entry, if anything.
func (e Entry) Objection() string {
	const longest = 100
	isControl := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	for _, field := range []struct{ name, value string }{
		{"name", e.Name}, {"password", e.Password}, {"display name", e.Display}, {"group", e.Group},
	} {
		if utf8.RuneCountInString(field.value) > longest {
			return fmt.Sprintf("the %s is longer than %d characters", field.name, longest)
		}
		if !utf8.ValidString(field.value) || strings.ContainsFunc(field.value, isControl) {
			return fmt.Sprintf("the %s holds a line break or another control character", field.name)
		}
	}
	switch {
	case e.Name == "":
		return "the name is empty"
	case strings.Contains(e.Name, ":"):
		return fmt.Sprintf("the name %q has a colon, with which the API could not sign in", e.Name)
	case Fold(e.Name) == OrganiserName:
		return fmt.Sprintf("the name %q is the organiser's", e.Name)
	}
	return ""
}

// Update returns an account with the fields that the entry gives.
func (e Entry) Update(a Account) Account {
	a.Display, a.Group, a.Hash = cmp.Or(e.Display, a.Display), cmp.Or(e.Group, a.Group), cmp.Or(e.hash, a.Hash)
	if e.listed != nil && e.Password != "" {
		e.listed.Hash = a.Hash
	}
	a.Listed = cmp.Or(e.listed, a.Listed)
	return a
}

// Contradicts reports whether the entry may be another person than the one with
// that display name and group. The same display name in a new group has only moved.
func (e Entry) Contradicts(display, group string) bool {
	return differ(e.Display, display) || differ(e.Group, group) && (e.Display == "" || display == "")
}

func differ(a, b string) bool { return a != "" && b != "" && Fold(a) != Fold(b) }

// Clash says whose name an entry would take.
func (e Entry) Clash(old *Account) string {
	person := func(title, group string) string {
		if group == "" {
			return title
		}
		return title + " of " + group
	}
	return fmt.Sprintf("the name %q belongs to %s, not to %s",
		e.Name, person(old.Title(), old.Group), person(cmp.Or(e.Display, e.Name), e.Group))
}
