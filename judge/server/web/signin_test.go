package web

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"grader/judge/account"
	"grader/judge/contest"
)

// newGuardedFixture allows each sender two wrong passwords. Only "chooser" has a password that was not generated.
func newGuardedFixture(t *testing.T) *fixture {
	f := newFixture(t, contest.Settings{SignInRate: account.Rate{Count: 2, Per: 100 * time.Hour}}, double())
	f.enrol("name,password\nchooser,secret")
	return f
}

// from makes later requests come from an address.
func (f *fixture) from(address string) *fixture {
	moved := *f
	moved.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.RemoteAddr = address + ":1234"
		f.ServeHTTP(w, r)
	})
	return &moved
}

const (
	rightGuess = "POST /signin name=chooser&password=secret"
	wrongGuess = "POST /signin name=CHOOSER&password=guess"
)

func TestWrongPasswordsStopOnlyTheirSender(t *testing.T) {
	t.Parallel()
	f := newGuardedFixture(t)
	owner, guesser := f.from("192.0.2.2"), f.from("192.0.2.3")
	for range 2 {
		f.expect(guesser.ask(public, wrongGuess), 401)
	}
	locked := guesser.ask(public, rightGuess, "X-Forwarded-For", "192.0.2.2", "Cookie", "grader~c=0")
	f.expect(locked, 429)
	if locked.Header().Get("Retry-After") == "" {
		t.Error("the refusal does not say when to try again")
	}
	f.expect(guesser.ask("chooser", "GET "+api+"/account"), 429)
	f.expect(guesser.ask(rival, "GET "+api+"/account"), 200)
	f.expect(owner.ask("chooser", "GET "+api+"/account"), 200)
	welcome := owner.ask(public, rightGuess)
	f.expect(welcome, 303)

	t.Log("The owner's browser is known even at the guesser's address.")
	cookie := welcome.Result().Cookies()[1]
	f.expect(guesser.ask(public, rightGuess, "Cookie", cookie.Name+"="+cookie.Value), 303)
}

func TestManyAddressesBuyFewGuesses(t *testing.T) {
	t.Parallel()
	f := newGuardedFixture(t)
	f.expect(f.ask(public, rightGuess), 303)
	checked := 0
	for i := range 50 {
		if f.from(fmt.Sprint("198.51.100.", i)).ask(public, wrongGuess).Code == 401 {
			checked++
		}
	}
	if checked != 20 {
		t.Errorf("%d guesses were checked, want 20", checked)
	}
	f.expect(f.from("192.0.2.9").ask(public, rightGuess), 429)
	f.expect(f.ask(public, rightGuess), 303) // it has signed in from there
}

func TestAProxysClientsAreToldApart(t *testing.T) {
	t.Parallel()
	f := newGuardedFixture(t).from("127.0.0.1")
	for i, want := range []int{401, 401, 429} {
		f.expect(f.ask(public, wrongGuess, "X-Forwarded-For", fmt.Sprintf("198.51.100.%d, 192.0.2.3", i)), want)
	}
	f.expect(f.ask(public, rightGuess, "X-Forwarded-For", "192.0.2.2"), 303)
}

func TestAGeneratedPasswordIsNeverRefused(t *testing.T) {
	t.Parallel()
	f := newGuardedFixture(t)
	for _, want := range []int{401, 401, 429, 429} {
		f.expect(f.ask(public, "POST /signin name=team&password=guess"), want)
		f.expect(f.ask(public, "POST /signin name=team&password="+f.passwords[team]), 303)
		f.expect(f.ask(team, "GET "+api+"/account"), 200)
	}
}
