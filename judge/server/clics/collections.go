package clics

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"grader/judge/contest"
	"grader/judge/contest/standings"
	"grader/judge/text"
	"grader/judge/verdict"
)

// An entry is an object of a collection. It is only built if it is wanted.
type entry struct {
	id      string
	changed contest.Revision
	// The objects that it refers to, for filters.
	team       int
	problem    string
	submission int
	object     func() any
}

// A collection is an endpoint that lists objects. Its order does not change as it grows.
type collection struct {
	endpoint
	entries func(contest.View) iter.Seq[entry]
	// Where entries have the IDs of submissions, this finds one without a walk through the log.
	find func(v contest.View, id int) iter.Seq[entry]
}

// around yields some entries, and among them any that belong to the submission.
func (c collection) around(v contest.View, submission string) iter.Seq[entry] {
	if id, err := strconv.Atoi(submission); err == nil && c.find != nil {
		return c.find(v, id)
	}
	return c.entries(v)
}

func listOf[T any](name string, entries func(contest.View) iter.Seq[entry]) collection {
	return collection{endpoint: endpoint{name, properties[T]()}, entries: entries}
}

// logOf is for the objects that follow from submissions.
func logOf[T any](name string, entries func(contest.View, iter.Seq[contest.Submission]) iter.Seq[entry]) collection {
	c := listOf[T](name, func(v contest.View) iter.Seq[entry] { return entries(v, v.Log()) })
	c.find = func(v contest.View, id int) iter.Seq[entry] {
		if s, ok := v.Submission(id); ok {
			return entries(v, slices.Values([]contest.Submission{s}))
		}
		return slices.Values([]entry{})
	}
	return c
}

// collections are in such an order that each refers only to earlier ones.
func (a *API) collections() []collection {
	return []collection{
		listOf[judgementType]("judgement-types", judgementTypes),
		listOf[languageObject]("languages", a.languages),
		listOf[problemObject]("problems", problems),
		listOf[group]("groups", groups),
		listOf[team]("teams", teams),
		logOf[submission]("submissions", submissions),
		logOf[judgement]("judgements", judgements),
		listOf[clarification]("clarifications", clarifications),
	}
}

// fixed makes entries of objects that change only with the clock or the problems.
func fixed[T any](v contest.View, objects []T, id func(T) string) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for _, o := range objects {
			if !yield(entry{id: id(o), changed: v.Marks().Epoch, object: func() any { return o }}) {
				return
			}
		}
	}
}

func scored(v contest.View) bool { return v.Settings.Rules != standings.ICPC }

// elapsed is the contest time of an instant.
func elapsed(v contest.View, t time.Time) relTime {
	if v.Start.IsZero() {
		return 0
	}
	return relTime(t.Sub(v.Start))
}

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

func contestOf(v contest.View) contestObject {
	s := v.Settings
	o := contestObject{ID: s.ID, Shortname: s.ID, Name: s.Title, Type: "score", Rules: s.Rules}
	o.Start, o.Duration = absTime(v.Start), relTime(v.Duration)
	if !scored(v) {
		o.Type, o.Penalty = "pass-fail", new(relTime(s.Scoring().Penalty))
	}
	if !v.Freeze.IsZero() {
		o.Freeze = new(relTime(max(0, v.End.Sub(v.Freeze))))
	} else if !v.Started && s.Freeze > 0 {
		o.Freeze = new(relTime(s.Freeze))
	}
	return o
}

func stateOf(v contest.View) (s state, changed contest.Revision) {
	finalized, changed := v.Finalized()
	s.Thawed, s.Finalized = absTime(v.Thawed), absTime(finalized)
	if v.Started {
		s.Started = absTime(v.Start)
	}
	if v.Frozen || !v.Thawed.IsZero() {
		s.Frozen = absTime(v.Freeze)
	}
	if v.Ended {
		s.Ended = absTime(v.End)
	}
	return s, max(changed, v.Marks().Epoch)
}

func judgementTypes(v contest.View) iter.Seq[entry] {
	var list []judgementType
	for kind := verdict.AC; kind <= verdict.JE; kind++ {
		free := kind == verdict.AC || kind == verdict.CE || kind == verdict.JE
		list = append(list, judgementType{typeID(kind), kind.Name(), !free && !scored(v), kind == verdict.AC})
	}
	return fixed(v, list, func(t judgementType) string { return t.ID })
}

func (a *API) languages(v contest.View) iter.Seq[entry] {
	var list []languageObject
	for _, l := range a.contest.Languages {
		o := languageObject{ID: l.ID, Name: l.Name}
		for _, extension := range l.Extensions {
			o.Extensions = append(o.Extensions, strings.TrimPrefix(extension, "."))
		}
		if o.Extensions == nil {
			o.Extensions = []string{l.ID} // DOMjudge's client refuses a language with none
		}
		list = append(list, o)
	}
	return fixed(v, list, func(l languageObject) string { return l.ID })
}

func problems(v contest.View) iter.Seq[entry] {
	var list []problemObject
	for _, p := range v.Problems() {
		o := problemObject{ID: p.ID, Label: p.Label, Name: p.Title, Ordinal: p.Index, Tests: p.TestCount}
		o.TimeLimit, o.MemoryLimit = seconds(time.Duration(p.TimeLimit)), int64(p.MemoryLimit/text.MiB)
		if scored(v) {
			o.MaxScore = p.MaxScore()
		}
		list = append(list, o)
	}
	return fixed(v, list, func(p problemObject) string { return p.ID })
}

// contestants are in order of ID.
func contestants(v contest.View) []*contest.Account {
	return slices.SortedFunc(slices.Values(v.Teams()), func(a, b *contest.Account) int { return a.ID - b.ID })
}

// groups all change with any team, since a team that moves can reorder them.
func groups(v contest.View) iter.Seq[entry] {
	var changed contest.Revision
	for _, a := range v.Teams() {
		changed = max(changed, a.Changed)
	}
	var list []entry
	seen := map[string]bool{"": true}
	for _, a := range contestants(v) {
		if !seen[a.Group] {
			o := group{contest.Identifier(a.Group), a.Group}
			seen[a.Group], list = true, append(list, entry{id: o.ID, changed: changed, object: func() any { return o }})
		}
	}
	return slices.Values(list)
}

func teams(v contest.View) iter.Seq[entry] {
	var list []entry
	for _, a := range contestants(v) {
		list = append(list, entry{id: strconv.Itoa(a.ID), changed: a.Changed, object: func() any {
			o := team{a.ID, a.Name, a.Name, a.Title(), []string{}}
			if a.Group != "" {
				o.Groups = append(o.Groups, contest.Identifier(a.Group))
			}
			return o
		}})
	}
	return slices.Values(list)
}

// listed reports whether a submission counts, or is a contestant's own.
func listed(v contest.View, s *contest.Submission) bool { return s.Counts || !v.Organiser() }

func submissions(v contest.View, log iter.Seq[contest.Submission]) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		var s contest.Submission
		object := func() any { return submissionOf(v, s) }
		for s = range log {
			changed := s.Sent
			if v.Settings.Rules == standings.OI {
				changed = max(changed, v.Marks().Epoch) // the end reveals it
			}
			if listed(v, &s) && !yield(entry{strconv.Itoa(s.Number), changed, s.Account, s.Problem, s.Number, object}) {
				return
			}
		}
	}
}

func submissionOf(v contest.View, s contest.Submission) submission {
	o := submission{
		ID: s.Number, Language: s.Language, Problem: s.Problem, Team: s.Account,
		Time: absTime(s.Time), ContestTime: elapsed(v, s.Time), Files: []file{},
	}
	if v.Organiser() || v.Account != nil && v.Account.ID == s.Account {
		href := fmt.Sprintf("contests/%s/submissions/%d/files", v.Settings.ID, s.Number)
		o.Files = []file{{href, "files.zip", "application/zip"}}
	}
	return o
}

func judgements(v contest.View, log iter.Seq[contest.Submission]) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		var s contest.Submission
		object := func() any {
			o := judgement{
				s.Number, s.Number, typeID(s.Verdict), nil,
				absTime(s.Began), elapsed(v, s.Began), absTime(s.Ended), elapsed(v, s.Ended), seconds(s.CPU),
			}
			if scored(v) {
				o.Score = new(s.Score)
			}
			return o
		}
		// What a freeze or the OI rules hid comes to light with a change of the clock.
		epoch := v.Marks().Epoch
		for s = range log {
			e := entry{strconv.Itoa(s.Number), max(s.Changed, epoch), s.Account, s.Problem, s.Number, object}
			if s.Verdict != 0 && listed(v, &s) && !yield(e) {
				return
			}
		}
	}
}

func clarifications(v contest.View) iter.Seq[entry] {
	var list []entry
	for _, c := range slices.Backward(v.Clarifications()) {
		for _, o := range messages(v, c) {
			changed, object := max(c.Changed, v.Marks().Epoch), func() any { return o }
			list = append(list, entry{id: o.ID, changed: changed, team: o.From, problem: o.Problem, object: object})
		}
	}
	return slices.Values(list)
}

// messages splits a clarification into its question, "qN", and its answer, "aN".
func messages(v contest.View, c *contest.Clarification) (list []clarification) {
	answer := clarification{
		ID: fmt.Sprint("a", c.Number), Problem: c.Problem, Text: c.Answer,
		Time: absTime(c.Answered), ContestTime: elapsed(v, c.Answered),
	}
	if c.Asker != 0 && (v.Organiser() || c.Asker == v.Account.ID) {
		answer.ReplyTo = fmt.Sprint("q", c.Number)
		list = append(list, clarification{
			ID: answer.ReplyTo, From: c.Asker, Problem: c.Problem, Text: c.Question,
			Time: absTime(c.Asked), ContestTime: elapsed(v, c.Asked),
		})
	} else if c.Asker != 0 {
		answer.Text = "> " + strings.ReplaceAll(c.Question, "\n", "\n> ") + "\n\n" + c.Answer
	}
	if !c.Public {
		answer.To, answer.ToOne = []string{strconv.Itoa(c.Asker)}, c.Asker
	}
	if c.Answer != "" {
		list = append(list, answer)
	}
	return list
}

func rowsOf(b *contest.Board, group string) []row {
	rows := make([]row, 0, len(b.Rows))
	for _, r := range b.Of(group) {
		o := row{Rank: r.Rank, Team: b.Teams[r.Team].ID, Problems: make([]cell, len(r.Cells))}
		if b.ICPC() {
			o.Score.Solved, o.Score.TotalTime = new(r.Solved), new(relTime(r.Penalty))
		} else {
			o.Score.Score = new(r.Score)
		}
		if !r.Score.IsZero() {
			o.Score.Time = new(relTime(r.Last))
		}
		for i := range r.Cells {
			c := &r.Cells[i]
			o.Problems[i] = cell{Problem: b.Problems[i].ID, Judged: c.Judged, Pending: c.Pending, Score: &c.Score}
			if b.ICPC() {
				o.Problems[i].Score, o.Problems[i].Solved = nil, &c.Solved
			}
			if !c.Score.IsZero() {
				o.Problems[i].Time = (*relTime)(&c.At)
			}
		}
		rows = append(rows, o)
	}
	return rows
}
