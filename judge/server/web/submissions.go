package web

import (
	"html/template"
	"slices"
	"strconv"
	"strings"

	"grader/judge/contest"
	"grader/judge/contest/standings"
	"grader/judge/server/markup"
	"grader/judge/text"
	"grader/judge/verdict"
)

// A table is a list of submissions, ready to show.
type table struct {
	Lines   []line
	Senders bool
	Scores  bool
}

type line struct {
	contest.Submission
	Task                       *contest.Problem
	Sender                     *contest.Account
	When, LanguageName, Status string
	Class                      string // of the status
}

func (s *site) table(v *visit, submissions []contest.Submission) table {
	t := table{Senders: v.Organiser(), Scores: v.Settings.Rules != standings.ICPC}
	for _, submission := range submissions {
		l := line{Submission: submission, Sender: v.Sender(submission.Account), When: v.When(submission.Time)}
		l.LanguageName = l.Language
		l.Task, _ = v.Problem(submission.Problem)
		if known := s.contest.Judge.Languages[l.Language]; slices.Contains(s.contest.Languages, known) {
			l.LanguageName = known.Name
		}
		switch {
		case v.Sealed && !v.Organiser():
			l.Status, l.Class = "received", "sealed"
		case v.Judging(submission):
			l.Status, l.Class = "judging", "pending"
		case l.Verdict == 0:
			l.Status, l.Class = "waiting", "pending"
		case l.Waiting():
			l.Status, l.Class = "rejudging", "pending"
		default:
			l.Status, l.Class = l.Verdict.Name(), l.Verdict.String()
		}
		t.Lines = append(t.Lines, l)
	}
	return t
}

func (s *site) submissions(v *visit) error {
	var data struct {
		Table    table
		Pager    pager
		Verdicts []verdict.Verdict
	}
	all := v.OwnSubmissions()
	if v.Organiser() {
		all = v.Submissions()
	}
	var ids []int
	problem, wanted, name := v.Field("problem"), v.Field("verdict"), strings.ToLower(strings.TrimSpace(v.Field("name")))
	named := func(a *contest.Account) bool { return strings.Contains(strings.ToLower(a.Name+"\n"+a.Display), name) }
	for one := range all {
		if (problem == "" || one.Problem == problem) && (wanted == "" || one.Verdict.String() == wanted) &&
			(name == "" || named(v.Sender(one.Account))) {
			ids = append(ids, one.Number)
		}
	}
	ids, data.Pager = pageOf(v, ids, 50)
	shown := make([]contest.Submission, len(ids))
	for i, id := range ids {
		shown[i], _ = v.Submission(id)
	}
	data.Table = s.table(v, shown)
	for kind := verdict.AC; kind <= verdict.JE; kind++ {
		data.Verdicts = append(data.Verdicts, kind)
	}
	return render(s, v, "submissions", "Submissions", data)
}

func (v *visit) details() (contest.Details, error) {
	id, _ := strconv.Atoi(v.r.PathValue("id"))
	return v.Details(id)
}

func (s *site) submission(v *visit) error {
	d, err := v.details()
	if err != nil {
		return err
	}
	t := s.table(v, []contest.Submission{d.Submission})
	return render(s, v, "submission", "Submission "+strconv.Itoa(d.Number), struct {
		contest.Details
		Line   line
		Scores bool
		Code   template.HTML
	}{d, t.Lines[0], t.Scores, markup.Highlight(text.Readable(d.Source), d.Language)})
}

func source(v *visit) error {
	d, err := v.details()
	if err == nil {
		v.download(d.File, "application/octet-stream")
		v.w.Write(d.Source)
	}
	return err
}
