package contest

import (
	"context"
	"time"

	"grader/judge/account"
)

// allowances are those of one account.
type allowances struct {
	submitting, asking account.Allowance
	signIns            *account.SignIns
}

func (v View) allowances() *allowances {
	c := v.contest
	a, ok := c.allowances.Load(v.id())
	if !ok {
		a, _ = c.allowances.LoadOrStore(v.id(), &allowances{
			submitting: c.Settings.SubmitRate.Allowance(),
			asking:     account.Rate{Count: 5, Per: 5 * time.Minute}.Allowance(),
			signIns:    account.NewSignIns(c.Settings.SignInRate, c.hasher),
		})
	}
	return a.(*allowances)
}

// SignIn returns an account's view to one who knows its password.
func (c *Contest) SignIn(ctx context.Context, shown account.Credential) (View, error) {
	if a := c.now().account(shown.Name); a != nil {
		v := c.View(a.ID)
		if right, wait := v.allowances().signIns.Check(ctx, v.Account.Account, shown); right {
			return v, nil
		} else if wait > 0 {
			return View{}, tooMany("wrong passwords for this account", wait)
		}
	}
	return View{}, Refuse(Unauthorised, "The name or the password is wrong.")
}

// OpenSession returns a token that signs the visitor in again.
func (v View) OpenSession() (string, error) {
	if err := v.MustSignIn(); err != nil {
		return "", err
	}
	return v.contest.store.OpenSession(v.id())
}

// Resume returns the view of a session, or the public one if there is no such session.
func (c *Contest) Resume(token string) (View, error) {
	id, err := c.store.Session(token)
	return c.View(id), err
}

// CloseSession signs a session out.
func (c *Contest) CloseSession(token string) error { return c.store.CloseSession(token) }
