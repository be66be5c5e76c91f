package account

import (
	"cmp"

	"grader/judge/text"
)

// A History is what is known of the accounts file as it was last read.
type History struct {
	Unchanged bool // it is the same now
	Unlisted  bool // it was read by version 1, which kept no [Listing]
}

// Edits reads the accounts file, and returns its entries less the cells that are
// as they last were. It refuses a file that would hand an account to another person.
func (h *Hasher) Edits(name string, data []byte, past History, lookup Lookup) ([]Entry, error) {
	entries, err := ReadRoster(name, data)
	if err != nil && past.Unchanged {
		return nil, nil // its accounts are enrolled, by the laxer rules of version 1
	} else if err != nil {
		return nil, err
	}
	last := make([]*Listing, len(entries))
	forEach(entries, func(i int, e *Entry) {
		if old := lookup(e.Name); old != nil && past.Unlisted {
			last[i] = h.guessListing(*e, old, past.Unchanged)
		} else if old != nil {
			last[i] = old.Listed
		}
	})
	if e, found := takeover(entries, last, lookup); found {
		return nil, text.Faultf("%s: %s", name, e.Clash(lookup(e.Name))).WithHint("give each person a name of " +
			"their own; if it is the same person, undo the edit until Correct on the Accounts page has made it")
	}
	forEach(entries, func(i int, e *Entry) { *e = h.editedCells(*e, last[i]) })
	return entries, nil
}

// guessListing returns what the file most likely said of an account of version 1.
func (h *Hasher) guessListing(e Entry, old *Account, unchanged bool) *Listing {
	listing := &Listing{Display: old.Display, Group: old.Group, Hash: old.Hash}
	if unchanged {
		listing.Display, listing.Group = e.Display, e.Group
	}
	if e.Password != "" && (unchanged || isGenerated(old.Hash)) {
		listing.Hash = h.Hash(e.Password)
	}
	return listing
}

// takeover finds an entry that would hand an account to another person. Last is
// what the file said of each before. A few of its own rows may be corrected, but
// where most are, it is another class's list.
func takeover(entries []Entry, last []*Listing, lookup Lookup) (_ Entry, found bool) {
	var doubtful []Entry
	known, renamed := 0, false
	for i, e := range entries {
		old := lookup(e.Name)
		if old == nil {
			continue
		}
		known++
		asListed := last[i] != nil && !e.Contradicts(last[i].Display, last[i].Group)
		if asListed || !e.Contradicts(old.Display, old.Group) {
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

// editedCells returns an entry of the file less the cells that are as they last were.
func (h *Hasher) editedCells(e Entry, last *Listing) Entry {
	last = cmp.Or(last, &Listing{})
	e.listed = &Listing{Display: e.Display, Group: e.Group, Hash: last.Hash}
	if e.Display == last.Display {
		e.Display = ""
	}
	if e.Group == last.Group {
		e.Group = ""
	}
	if e.Password != "" && h.Matches(e.Password, last.Hash) {
		e.Password = ""
	}
	return e
}
