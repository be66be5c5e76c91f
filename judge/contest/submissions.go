package contest

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"grader/judge/contest/store"
	"grader/judge/language"
	"grader/judge/queue"
	"grader/judge/verdict"
)

// A Submission is a line of the log.
type Submission struct {
	store.Submission
	Sent, Changed Revision
}

// Submit adds to the log, and returns the submission once it is on
// disk. The file's name shows the language where the source names none.
func (v View) Submit(problem string, source language.Source) (Submission, error) {
	c, now := v.contest, time.Now().Round(0)
	if err := v.MustSignIn(); err != nil {
		return Submission{}, err
	} else if !v.Started && !v.Organiser() {
		return Submission{}, Refuse(Forbidden, "The contest has not started.")
	}
	p, err := v.Problem(problem)
	if err != nil {
		var names []string
		for _, p := range v.Problems() {
			names = append(names, p.Label+" "+p.ID)
		}
		all := strings.Join(names, ", ")
		return Submission{}, Refuse(Invalid, "There is no problem %q. There are: %s.", problem, all)
	}
	l, err := c.admit(source)
	if err != nil {
		return Submission{}, err
	}
	if left := v.allowances().submitting; !v.Organiser() && !left.Allow() {
		return Submission{}, tooMany("submissions", left.Delay())
	}
	added := store.Submission{Account: v.id(), Problem: p.ID, Language: l.ID, Time: now, Attempt: 1}
	added.File = fileName(source.Name)
	if source.Name == "" || len(added.File) > 100 {
		added.File = p.ID + strings.Join(l.Extensions[:min(1, len(l.Extensions))], "")
	}
	err = c.change(func(s *state) error {
		added.ID, added.Counts = len(s.submissions)+1, !v.Organiser() && now.Before(s.End)
		added.Number = nextNumber(s.submissions, c.Settings.Rules, s.Clock, now)
		s.submissions = append(s.submissions, &Submission{added, s.revision, s.revision})
		s.touch(added.Account)
		if added.Counts {
			s.rerank(!s.Sealed)
		}
		return c.store.AddSubmission(added, source.Text)
	})
	if err != nil {
		return Submission{}, err
	}
	c.queue.Add(ticket(added))
	return Submission{Submission: added}, nil
}

// CheckRoom fails unless the disk could take a submission of the largest size.
func (c *Contest) CheckRoom() error {
	const overhead = 64 << 10 // the other pages of the database that it changes
	return c.store.CheckRoom(int(c.Settings.SourceLimit) + overhead)
}

// admit returns the language of a source that may be submitted.
func (c *Contest) admit(source language.Source) (*language.Language, error) {
	if len(bytes.TrimSpace(source.Text)) == 0 {
		return nil, Refuse(Invalid, "The source is empty.")
	} else if len(source.Text) > int(c.Settings.SourceLimit) {
		return nil, Refuse(TooLarge, "The source is larger than %v.", c.Settings.SourceLimit)
	}
	l, _ := c.Judge.Languages.Of(source)
	if !slices.Contains(c.Languages, l) {
		return nil, Refuse(Invalid, "Choose one of this contest's languages: %s.", strings.Join(c.LanguageIDs(), ", "))
	}
	return l, nil
}

// fileName makes text safe as one element of a path on any system.
func fileName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune(".-+", r) {
			return r
		}
		return '_'
	}, path.Base(strings.ReplaceAll(name, `\`, "/")))
	if strings.Trim(name, ".") == "" {
		return "_"
	}
	return name
}

// Details are as much of a submission as its sender or the organiser may see.
type Details struct {
	Submission
	Source    []byte
	Report    queue.Report
	Search    *store.Search
	Searching bool // a search is to come
}

// Details returns one of the visitor's own submissions, or any to the organiser.
func (v View) Details(number int) (d Details, err error) {
	var ok bool
	if d.Submission, ok = v.Submission(number); !ok || d.Account != v.id() && !v.Organiser() {
		return Details{}, NotFound("submission")
	}
	if d.Source, err = v.contest.store.Source(d.ID); err != nil || d.Verdict == 0 {
		return d, err
	}
	if d.Report, d.Search, err = v.contest.store.Report(d.ID); err != nil {
		return d, err
	}
	if !v.showsCounterexample(d.Submission.Submission) {
		d.Search = nil
	} else if d.Search == nil && !d.Report.Sample {
		d.Searching = v.contest.searches.ask(d.ID)
	}
	if r := &d.Report; !v.Organiser() {
		// A program can copy a hidden test into its output, its messages or its exit status.
		r.Tests = nil
		if !r.Sample {
			r.Failure = nil
		}
		if d.Verdict != verdict.CE {
			r.Message = ""
		}
	}
	return d, nil
}

// RejudgeProblem reads a problem from its files again, and judges all its submissions anew.
func (v View) RejudgeProblem(ctx context.Context, name string) error { return v.rejudge(ctx, name, 0) }

// RejudgeSubmission also reads the problem again, but judges only one.
func (v View) RejudgeSubmission(ctx context.Context, number int) error {
	s, ok := v.Submission(number)
	if !ok {
		return NotFound("submission")
	}
	return v.rejudge(ctx, s.Problem, s.ID)
}

func (v View) rejudge(ctx context.Context, problem string, id int) error {
	if err := v.MustOrganise(); err != nil {
		return err
	}
	c := v.contest
	old, err := v.Problem(problem)
	if err != nil {
		return err
	}
	p, err := c.prepare(ctx, old.Index)
	if err != nil {
		return forOrganiser(err)
	}
	p.ID = old.ID
	var ids []int
	err = c.change(func(s *state) error {
		s.problems, s.submissions = slices.Clone(s.problems), slices.Clone(s.submissions)
		old, s.problems[p.Index] = s.problems[p.Index], p
		for i, held := range s.submissions {
			if held.Problem == p.ID && (id == 0 || id == held.ID) {
				again := *held
				again.Attempt++
				s.submissions[i], ids = &again, append(ids, held.ID)
			}
		}
		s.newEpoch()
		return c.store.Rejudge(ids)
	})
	if err != nil {
		p.Task.Close()
		return err
	}
	old.Task.Close()
	for _, id := range ids {
		c.queue.Add(ticket(*c.submission(id)))
	}
	return nil
}
