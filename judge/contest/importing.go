package contest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"golang.org/x/sync/errgroup"

	"grader/judge/contest/store"
	"grader/judge/text"
)

// Import enrols the accounts of a CSV file, and makes a password for each that
// would have none. It returns those whose passwords it knows, for their slips.
// It refuses a file that gives a known name to what may be another person.
func (v View) Import(name string, data []byte) ([]Entry, error) {
	return v.importRoster(name, data, false)
}

// Correct is [View.Import] on the organiser's word that a known name means the same person.
func (v View) Correct(name string, data []byte) ([]Entry, error) {
	return v.importRoster(name, data, true)
}

func (v View) importRoster(name string, data []byte, correcting bool) ([]Entry, error) {
	if err := v.MustOrganise(); err != nil {
		return nil, err
	}
	entries, err := ReadRoster(name, data)
	if err != nil {
		return nil, forOrganiser(err)
	}
	for i, e := range entries {
		old := v.account(e.Name)
		if old != nil && !correcting && e.contradicts(old.Display, old.Group) {
			return nil, Refuse(http.StatusConflict, "Nothing was added: %s. Give each person a name of their own, "+
				"such as with the class in front. If it is the same person, press Correct.", clash(e, old))
		}
		if e.Password == "" && (old == nil || old.Hash == "") {
			entries[i].Password, entries[i].generated = newPassword(), true
		}
	}
	if err := v.contest.enrol(entries, true); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.Password == "" }), nil
}

func differ(a, b string) bool { return a != "" && b != "" && fold(a) != fold(b) }

// contradicts reports whether the entry may be another person than the one with
// that display name and group. The same display name in a new group has only moved.
func (e Entry) contradicts(display, group string) bool {
	return differ(e.Display, display) || differ(e.Group, group) && (e.Display == "" || display == "")
}

func clash(e Entry, old *Account) string {
	person := func(title, group string) string {
		if group == "" {
			return title
		}
		return title + " of " + group
	}
	return fmt.Sprintf("the name %q belongs to %s, not to %s",
		e.Name, person(old.Title(), old.Group), person(cmp.Or(e.Display, e.Name), e.Group))
}

// LoadRoster enrols the accounts of the settings' CSV file. Only the cells that
// were edited since last time take effect, so the organiser's changes stay.
func (c *Contest) LoadRoster(name string, data []byte) error {
	s := c.now()
	unchanged := c.matches(string(data), s.roster)
	// Version 1 noted that it had read a file, but not what was in it.
	unlisted := s.roster != "" && !slices.ContainsFunc(s.accounts, func(a *Account) bool { return a.Listed != nil })
	if unchanged && !unlisted {
		return nil
	}
	entries, err := ReadRoster(name, data)
	if err != nil && unchanged {
		return nil // its accounts are enrolled, by the laxer rules of version 1
	} else if err != nil {
		return err
	}
	last := make([]*store.Listing, len(entries))
	var group errgroup.Group
	group.SetLimit(2)
	for i, e := range entries {
		if old := s.account(e.Name); old != nil && unlisted {
			group.Go(func() error { last[i] = c.guessListing(e, old, unchanged); return nil })
		} else if old != nil {
			last[i] = old.Listed
		}
	}
	group.Wait()
	if e, found := s.stranger(entries, last); found {
		return text.Faultf("%s: %s", name, clash(e, s.account(e.Name))).WithHint("give each person a name of their " +
			"own; if it is the same person, undo the edit until Correct on the Accounts page has made it")
	}
	for i := range entries {
		group.Go(func() error { entries[i] = c.edits(entries[i], last[i]); return nil })
	}
	group.Wait()
	if err := c.enrol(entries, true); err != nil {
		return err
	}
	return c.change(func(s *state) error {
		s.roster = c.hash(string(data), chosenCost)
		return c.store.SetRoster(s.roster)
	})
}

// guessListing returns what the file most likely said of an account of version 1.
func (c *Contest) guessListing(e Entry, old *Account, unchanged bool) *store.Listing {
	listing := &store.Listing{Display: old.Display, Group: old.Group, Hash: old.Hash}
	if unchanged {
		listing.Display, listing.Group = e.Display, e.Group
	}
	if e.Password != "" && (unchanged || isGenerated(old.Hash)) {
		listing.Hash = c.hash(e.Password, chosenCost)
	}
	return listing
}

// stranger finds an entry that would hand an account to another person. Last is
// what the file said of each before. A few of its own rows may be corrected, but
// where most are, it is another class's list.
func (s *state) stranger(entries []Entry, last []*store.Listing) (_ Entry, found bool) {
	var doubtful []Entry
	known, renamed := 0, false
	for i, e := range entries {
		old := s.account(e.Name)
		if old == nil {
			continue
		}
		known++
		if !e.contradicts(old.Display, old.Group) || last[i] != nil && !e.contradicts(last[i].Display, last[i].Group) {
			continue
		}
		if last[i] == nil || differ(e.Display, old.Display) && differ(e.Group, old.Group) {
			return e, true
		}
		doubtful, renamed = append(doubtful, e), renamed || differ(e.Display, old.Display)
	}
	if 2*len(doubtful) > known && (renamed || len(doubtful) > 1) {
		return doubtful[0], true
	}
	return Entry{}, false
}

// edits returns an entry of the file less the cells that are as they last were.
func (c *Contest) edits(e Entry, last *store.Listing) Entry {
	last = cmp.Or(last, &store.Listing{})
	e.listed = &store.Listing{Display: e.Display, Group: e.Group, Hash: last.Hash}
	if e.Display == last.Display {
		e.Display = ""
	}
	if e.Group == last.Group {
		e.Group = ""
	}
	if e.Password != "" && c.matches(e.Password, last.Hash) {
		e.Password = ""
	}
	return e
}
