package contest

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"grader/judge/contest/store"
)

// OrganiserName is the name of the account that runs the contest.
const OrganiserName = "admin"

// MinPassword is the fewest characters in a password chosen when registering.
const MinPassword = 8

const maxAccounts = 20_000

// An Account is a contestant or the organiser.
type Account struct {
	store.Account
	Changed Revision
}

// fold makes names equal that differ only in letter case or width.
func fold(name string) string { return cases.Fold().String(norm.NFKC.String(strings.TrimSpace(name))) }

func (s *state) putAccounts(accounts []store.Account) {
	s.accounts, s.named, s.teams = slices.Clone(s.accounts), maps.Collect(maps.All(s.named)), nil
	for _, a := range accounts {
		if a.ID > len(s.accounts) {
			s.accounts, s.own = append(s.accounts, nil), append(s.own, s.revision)
		}
		s.accounts[a.ID-1], s.named[fold(a.Name)] = &Account{a, s.revision}, a.ID
	}
	s.teams = slices.DeleteFunc(slices.Clone(s.accounts), func(a *Account) bool { return a.Organiser })
	slices.SortFunc(s.teams, func(a, b *Account) int { return cmp.Or(strings.Compare(a.Title(), b.Title()), a.ID-b.ID) })
	s.rerank(true)
}

// enrol adds the entries whose names are new. It updates the others, in the
// fields that they give, if update is set. A password that is the same as
// before keeps its sessions.
func (c *Contest) enrol(entries []Entry, update bool) error {
	hashes, before := make([]string, len(entries)), c.now()
	var group errgroup.Group
	group.SetLimit(2)
	for i, e := range entries {
		group.Go(func() error {
			old := byID(before.accounts, before.named[fold(e.Name)])
			if e.generated {
				hashes[i] = c.hash(e.Password, generatedCost)
			} else if e.Password != "" && (old == nil || !update || !c.matches(e.Password, old.Hash)) {
				hashes[i] = c.hash(e.Password, chosenCost)
			}
			return nil
		})
	}
	group.Wait()
	return c.change(func(s *state) error {
		var accounts []store.Account
		last := len(s.accounts)
		for i, e := range entries {
			a := store.Account{Name: e.Name, Organiser: e.Name == OrganiserName}
			if old := byID(s.accounts, s.named[fold(e.Name)]); old == nil {
				last++
				a.ID = last
			} else if a = old.Account; !update {
				return Refuse(http.StatusConflict, "The name %s is taken.", e.Name)
			}
			a.Display, a.Group, a.Hash = cmp.Or(e.Display, a.Display), cmp.Or(e.Group, a.Group), cmp.Or(hashes[i], a.Hash)
			accounts = append(accounts, a)
		}
		if last > maxAccounts {
			return invalid("A contest has at most %d accounts.", maxAccounts)
		}
		s.putAccounts(accounts)
		return c.store.PutAccounts(accounts)
	})
}

// OrganiserPassword gives the organiser a new password and returns it, if
// there is none yet or reset is set.
func (c *Contest) OrganiserPassword(reset bool) (string, error) {
	if !reset && c.now().named[OrganiserName] != 0 {
		return "", nil
	}
	e := Entry{Name: OrganiserName, Display: "Organiser", Password: newPassword(), generated: true}
	return e.Password, c.enrol([]Entry{e}, true)
}

// Register adds a contestant, where the settings allow it, and signs it in.
func (c *Contest) Register(e Entry) (View, error) {
	e = Entry{Name: strings.TrimSpace(e.Name), Display: strings.TrimSpace(e.Display), Password: strings.TrimSpace(e.Password)}
	if !c.Settings.Register {
		return View{}, Refuse(http.StatusForbidden, "The organiser hands out the accounts for this contest.")
	} else if objection := e.objection(); objection != "" {
		return View{}, invalid("That will not do: %s.", objection)
	} else if len([]rune(e.Password)) < MinPassword {
		return View{}, invalid("A password needs at least %d characters.", MinPassword)
	} else if !c.registering.Allow() {
		return View{}, tooMany("new accounts", c.registering)
	}
	if err := c.enrol([]Entry{e}, false); err != nil {
		return View{}, err
	}
	return c.View(c.now().named[fold(e.Name)]), nil
}

// LoadRoster enrols the accounts of a CSV file, unless it is the same as last
// time: a password that the organiser has replaced since then stays replaced.
func (c *Contest) LoadRoster(name string, data []byte) error {
	if c.matches(string(data), c.now().roster) {
		return nil
	}
	entries, err := ReadRoster(name, data)
	if err == nil {
		err = c.enrol(entries, true)
	}
	if err != nil {
		return err
	}
	return c.change(func(s *state) error {
		s.roster = c.hash(string(data), chosenCost)
		return c.store.SetRoster(s.roster)
	})
}

// Import enrols the accounts of a CSV file, and makes a password for each that
// would have none. It returns those whose passwords it knows, for their slips.
func (v View) Import(name string, data []byte) ([]Entry, error) {
	if err := v.MustOrganise(); err != nil {
		return nil, err
	}
	entries, err := ReadRoster(name, data)
	if err != nil {
		return nil, forOrganiser(err)
	}
	for i, e := range entries {
		if old := byID(v.accounts, v.named[fold(e.Name)]); e.Password == "" && (old == nil || old.Hash == "") {
			entries[i].Password, entries[i].generated = newPassword(), true
		}
	}
	if err := v.contest.enrol(entries, true); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.Password == "" }), nil
}

// NewPasswords replaces the passwords of the chosen contestants, and returns their slips.
func (v View) NewPasswords(chosen func(*Account) bool) (slips []Entry, err error) {
	if err := v.MustOrganise(); err != nil {
		return nil, err
	}
	for _, a := range v.accounts {
		if !a.Organiser && chosen(a) {
			slips = append(slips, Entry{a.Name, newPassword(), a.Display, a.Group, true})
		}
	}
	return slips, v.contest.enrol(slips, true)
}
