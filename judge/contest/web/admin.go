package web

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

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

func control(v *visit) (err error) {
	next := "/admin"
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
		next, err = "/submissions?problem="+url.QueryEscape(v.Field("problem")), v.RejudgeProblem(v.r.Context(), v.Field("problem"))
	case "rejudge-one":
		id, _ := strconv.Atoi(v.Field("id"))
		next, err = fmt.Sprint("/submissions/", id), v.RejudgeSubmission(v.r.Context(), id)
	default:
		err = contest.Refuse(http.StatusBadRequest, "There is no action %q.", v.Field("do"))
	}
	if err != nil {
		return err
	}
	return v.redirect(next)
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

// enrol replies with the slips, since their passwords are kept nowhere.
func (s *site) enrol(v *visit) (err error) {
	var slips []contest.Entry
	if whose := v.Field("passwords"); whose != "" {
		slips, err = v.NewPasswords(func(a *contest.Account) bool {
			return whose == "all" || whose == "missing" && a.Hash == "" || whose == strconv.Itoa(a.ID)
		})
	} else if name, data, failure := v.upload("csv"); failure != nil {
		err = failure
	} else if v.Field("correct") != "" {
		slips, err = v.Correct(cmp.Or(name, "the text"), data)
	} else {
		slips, err = v.Import(cmp.Or(name, "the text"), data)
	}
	if err != nil {
		return err
	}
	return render(s, v, "slips", "Slips", struct {
		Slips   []contest.Entry
		Address string
	}{slips, s.address(v)})
}

// address is where contestants should go. The organiser may be on loopback, which they cannot reach.
func (s *site) address(v *visit) string {
	if v.r.TLS != nil {
		return "https://" + cmp.Or(s.host, v.r.Host)
	}
	return "http://" + cmp.Or(s.host, v.r.Host)
}

func sources(v *visit) error {
	v.download(v.Settings.ID+"-sources.zip", "application/zip")
	if v.WriteSources(v.w) != nil {
		panic(http.ErrAbortHandler) // so that the browser reports a failed download
	}
	return nil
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
