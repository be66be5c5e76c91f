package contest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"grader/judge/account"
)

// MinPassword is the fewest characters in a password chosen when registering.
const MinPassword = 8

const maxContestants = 20_000

// An Account is a contestant or the organiser.
type Account struct {
	account.Account
	Changed Revision
}

// account is the state's [account.Lookup].
func (s *state) account(name string) *account.Account {
	if a := byID(s.accounts, s.named[account.Fold(name)]); a != nil {
		return &a.Account
	}
	return nil
}

func (s *state) putAccounts(accounts []account.Account) {
	s.accounts, s.named, s.teams = slices.Clone(s.accounts), maps.Collect(maps.All(s.named)), nil
	for _, a := range accounts {
		if a.ID > len(s.accounts) {
			s.accounts, s.own = append(s.accounts, nil), append(s.own, s.revision)
		}
		s.accounts[a.ID-1], s.named[account.Fold(a.Name)] = &Account{a, s.revision}, a.ID
	}
	s.teams = slices.DeleteFunc(slices.Clone(s.accounts), func(a *Account) bool { return a.Organiser })
	slices.SortFunc(s.teams, func(a, b *Account) int {
		return cmp.Or(strings.Compare(a.Title(), b.Title()), a.ID-b.ID)
	})
	s.rerank(true)
}

// enrol adds the entries whose names are new. It updates the others, in the
// fields that they give, if update is set.
func (c *Contest) enrol(entries []account.Entry, update bool) error {
	before := c.now()
	if !update {
		before = new(state) // to compare passwords would let whoever registers a taken name time a guess
	}
	c.hasher.HashAll(entries, before.account)
	return c.change(func(s *state) error {
		var accounts []account.Account
		last := len(s.accounts)
		for _, e := range entries {
			a := s.account(e.Name)
			if a == nil {
				last++
				a = &account.Account{ID: last, Name: e.Name, Organiser: e.Name == account.OrganiserName}
			} else if !update {
				return Refuse(Conflict, "The name %s is taken.", e.Name)
			}
			accounts = append(accounts, e.Update(*a))
		}
		s.putAccounts(accounts)
		if len(s.teams) > maxContestants {
			return Refuse(Invalid, "A contest has at most %d contestants.", maxContestants)
		}
		return c.store.PutAccounts(accounts)
	})
}

// OrganiserPassword gives the organiser a new password and returns it, if
// there is none yet or reset is set.
func (c *Contest) OrganiserPassword(reset bool) (string, error) {
	if !reset && c.now().account(account.OrganiserName) != nil {
		return "", nil
	}
	e := account.Entry{Name: account.OrganiserName, Display: "Organiser"}.WithNewPassword()
	return e.Password, c.enrol([]account.Entry{e}, true)
}

// Register adds a contestant, where the settings allow it, and signs it in.
func (c *Contest) Register(name, display, password string) (View, error) {
	trim := strings.TrimSpace
	e := account.Entry{Name: trim(name), Display: trim(display), Password: trim(password)}
	if !c.Settings.Register {
		return View{}, Refuse(Forbidden, "The organiser hands out the accounts for this contest.")
	} else if objection := e.Objection(); objection != "" {
		return View{}, Refuse(Invalid, "That will not do: %s.", objection)
	} else if len([]rune(e.Password)) < MinPassword {
		return View{}, Refuse(Invalid, "A password needs at least %d characters.", MinPassword)
	} else if !c.registering.Allow() {
		return View{}, tooMany("new accounts", c.registering.Delay())
	}
	if err := c.enrol([]account.Entry{e}, false); err != nil {
		return View{}, err
	}
	return c.View(c.now().account(e.Name).ID), nil
}

// NewPasswords replaces the passwords of the chosen contestants, and returns their slips.
func (v View) NewPasswords(chosen func(*Account) bool) (slips []account.Entry, err error) {
	if err := v.MustOrganise(); err != nil {
		return nil, err
	}
	for _, a := range v.accounts {
		if !a.Organiser && chosen(a) {
			slips = append(slips, account.Entry{Name: a.Name, Display: a.Display, Group: a.Group}.WithNewPassword())
		}
	}
	return slips, v.contest.enrol(slips, true)
}
