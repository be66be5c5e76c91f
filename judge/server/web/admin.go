package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"grader/judge/account"
	"grader/judge/contest"
)

func (s *site) admin(v *visit) error {
	data := struct {
		load
		Queue    table
		Unopened int
	}{load: s.load(v.View), Unopened: v.unopened()}
	var queue []contest.Submission
	for one := range v.Log() {
		if len(queue) < 20 && one.Waiting() {
			queue = append(queue, one)
		}
	}
	data.Queue = s.table(v, queue)
	return render(s, v, "admin", "Organiser", data)
}

// unopened counts the contestants who have no password.
func (v *visit) unopened() (n int) {
	for _, team := range v.Teams() {
		if team.Hash == "" {
			n++
		}
	}
	return n
}

func control(v *visit) (next string, err error) {
	// A second click hangs up on the first, and then waits for its outcome.
	ctx := context.WithoutCancel(v.r.Context())
	next = "/admin"
	switch v.Field("do") {
	case "start":
		err = v.StartNow()
	case "extend":
		minutes, _ := strconv.ParseInt(v.Field("minutes"), 10, 24)
		err = v.Extend(time.Duration(minutes) * time.Minute)
	case "freeze":
		err = v.FreezeNow()
	case "thaw":
		err = v.Thaw()
	case "end":
		err = v.EndNow()
	case "rejudge":
		problem := v.Field("problem")
		next, err = "/submissions?problem="+url.QueryEscape(problem), v.RejudgeProblem(ctx, problem)
	case "rejudge-one":
		id, _ := strconv.Atoi(v.Field("id"))
		next, err = fmt.Sprint("/submissions/", id), v.RejudgeSubmission(ctx, id)
	default:
		err = contest.Refuse(contest.Invalid, "There is no action %q.", v.Field("do"))
	}
	return next, err
}

func (s *site) accounts(v *visit) error {
	var data struct {
		Accounts []*contest.Account
		Pager    pager
		Unopened int
	}
	data.Unopened = v.unopened()
	data.Accounts, data.Pager = pageOf(v, v.Teams(), 200)
	return render(s, v, "accounts", "Accounts", data)
}

// slipsLife is how long new passwords stay in memory, so that their page can be shown again.
const slipsLife = time.Hour

func (s *site) enrol(v *visit) (next string, err error) {
	var slips []account.Entry
	if whose := v.Field("passwords"); whose != "" {
		slips, err = v.NewPasswords(func(a *contest.Account) bool {
			return whose == "all" || whose == "missing" && a.Hash == "" || whose == strconv.Itoa(a.ID)
		})
	} else if name, data, failure := v.upload("csv"); failure != nil {
		err = failure
	} else {
		slips, err = v.Import(cmp.Or(name, "the text"), data, v.Field("correct") != "")
	}
	if err != nil {
		return "", err
	}
	key := rand.Text()
	s.batches.Store(key, slips)
	time.AfterFunc(slipsLife, func() { s.batches.Delete(key) })
	return "/admin/slips?batch=" + key, nil
}

func (s *site) slips(v *visit) error {
	slips, ok := s.batches.Load(v.Field("batch"))
	if !ok {
		const why = "These slips can no longer be shown. Those that were printed still work."
		return contest.Refuse(contest.Expired, why)
	}
	return render(s, v, "slips", "Slips", struct {
		Slips   []account.Entry
		Address string
	}{slips.([]account.Entry), s.address(v)})
}

// address is where contestants should go. The organiser may be on loopback, which they cannot reach.
func (s *site) address(v *visit) string {
	if v.r.TLS != nil {
		return "https://" + cmp.Or(s.host, v.r.Host)
	}
	return "http://" + cmp.Or(s.host, v.r.Host)
}

// sources downloads the submissions that count, or the others.
func sources(name string, counting bool) handler {
	return func(v *visit) error {
		v.download(v.Settings.ID+"-"+name+".zip", "application/zip")
		if v.WriteSources(v.w, counting) != nil {
			panic(http.ErrAbortHandler) // so that the browser reports a failed download
		}
		return nil
	}
}

func backup(v *visit) error {
	f, err := v.Backup(v.r.Context())
	if err != nil {
		return err
	}
	defer f.Close()
	v.download(v.Settings.ID+time.Now().Format("-20060102-1504.db"), "application/vnd.sqlite3")
	http.ServeContent(v.w, v.r, "", time.Time{}, f)
	return nil
}
