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

const maxContestants = 20_000

// An Account is a contestant or the organiser.
type Account struct {
	store.Account
	Changed Revision
}

// fold makes names equal that differ only in letter case or width.
func fold(name string) string { return cases.Fold().String(norm.NFKC.String(strings.TrimSpace(name))) }

// account returns the account of a name, or nil.
func (s *state) account(name string) *Account { return byID(s.accounts, s.named[fold(name)]) }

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
			old := before.account(e.Name)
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
			if old := s.account(e.Name); old == nil {
				last++
				a.ID = last
			} else if a = old.Account; !update {
				return Refuse(http.StatusConflict, "The name %s is taken.", e.Name)
			}
			a.Display, a.Group, a.Hash = cmp.Or(e.Display, a.Display), cmp.Or(e.Group, a.Group), cmp.Or(hashes[i], a.Hash)
			if e.listed != nil && e.Password != "" {
				e.listed.Hash = a.Hash
			}
			a.Listed = cmp.Or(e.listed, a.Listed)
			accounts = append(accounts, a)
		}
		s.putAccounts(accounts)
		if len(s.teams) > maxContestants {
			return invalid("A contest has at most %d contestants.", maxContestants)
		}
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

// NewPasswords replaces the passwords of the chosen contestants, and returns their slips.
func (v View) NewPasswords(chosen func(*Account) bool) (slips []Entry, err error) {
	if err := v.MustOrganise(); err != nil {
		return nil, err
	}
	for _, a := range v.accounts {
		if !a.Organiser && chosen(a) {
			slips = append(slips, Entry{
				Name: a.Name, Password: newPassword(), Display: a.Display, Group: a.Group, generated: true,
			})
		}
	}
	return slips, v.contest.enrol(slips, true)
}
