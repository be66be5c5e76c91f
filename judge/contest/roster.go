package contest

import (
	"slices"

	"grader/judge/account"
)

// Import enrols the accounts of a CSV file, and makes a password for each that
// would have none. It returns those whose passwords it knows, for their slips.
// It refuses a file that gives a known name to what may be another person,
// unless the organiser says that it is correcting them.
func (v View) Import(name string, data []byte, correcting bool) ([]account.Entry, error) {
	if err := v.MustOrganise(); err != nil {
		return nil, err
	}
	entries, err := account.ReadRoster(name, data)
	if err != nil {
		return nil, forOrganiser(err)
	}
	for i, e := range entries {
		old := v.account(e.Name)
		if old != nil && !correcting && e.Contradicts(old.Display, old.Group) {
			return nil, Refuse(Conflict, "Nothing was added: %s. Give each person a name of their own, "+
				"such as with the class in front. If it is the same person, press Correct.", e.Clash(old))
		}
		if e.Password == "" && (old == nil || old.Hash == "") {
			entries[i] = e.WithNewPassword()
		}
	}
	if err := v.contest.enrol(entries, true); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(entries, func(e account.Entry) bool { return e.Password == "" }), nil
}

// LoadRoster enrols the accounts of the settings' CSV file. Only the cells that
// were edited since last time take effect, so the organiser's changes stay.
func (c *Contest) LoadRoster(name string, data []byte) error {
	s := c.now()
	listed := slices.ContainsFunc(s.accounts, func(a *Account) bool { return a.Listed != nil })
	past := account.History{Unchanged: c.hasher.Matches(string(data), s.roster), Unlisted: s.roster != "" && !listed}
	if past.Unchanged && listed {
		return nil
	}
	entries, err := c.hasher.Edits(name, data, past, s.account)
	if err != nil {
		return err
	}
	if err := c.enrol(entries, true); err != nil {
		return err
	}
	return c.change(func(s *state) error {
		s.roster = c.hasher.Hash(string(data))
		return c.store.SetRoster(s.roster)
	})
}
