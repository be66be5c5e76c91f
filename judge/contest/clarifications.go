package contest

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"grader/judge/contest/store"
)

// MaxMessage is the most characters in a question, an answer or an announcement.
const MaxMessage = 4000

// A Clarification is a question with its answer, or an announcement.
type Clarification struct {
	store.Clarification
	Changed Revision
}

// Clarifications lists those that the visitor may read, newest first.
func (v View) Clarifications() (list []*Clarification) {
	for _, c := range slices.Backward(v.clarifications) {
		if v.Organiser() || v.Account != nil && (c.Public || c.Asker == v.id()) && (v.Started || c.Problem == "") {
			list = append(list, c)
		}
	}
	return list
}

func message(text string) (string, error) {
	text = strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\r\n", "\n"))
	if text == "" || utf8.RuneCountInString(text) > MaxMessage {
		return "", Refuse(Invalid, "Write from 1 to %d characters.", MaxMessage)
	}
	return text, nil
}

// Post sends a contestant's question or the organiser's announcement, about a
// problem or in general.
func (v View) Post(problem, text string) (_ *Clarification, err error) {
	if err := v.MustSignIn(); err != nil {
		return nil, err
	}
	if text, err = message(text); err != nil {
		return nil, err
	}
	now := time.Now().Round(0)
	c := store.Clarification{Answer: text, Answered: now, Public: true}
	if !v.Organiser() {
		c = store.Clarification{Asker: v.id(), Question: text, Asked: now}
	}
	if problem != "" {
		p, err := v.Problem(problem)
		if err != nil {
			return nil, Refuse(Invalid, "There is no problem %q.", problem)
		}
		c.Problem = p.ID
	}
	if left := v.allowances().asking; !v.Organiser() && !left.Allow() {
		return nil, tooMany("questions", left.Delay())
	}
	err = v.contest.change(func(s *state) error {
		c.ID, c.Number = len(s.clarifications)+1, nextNumber(s.clarifications, v.Settings.Rules, s.Clock, now)
		s.clarifications = append(s.clarifications, nil)
		return v.contest.putClarification(s, c)
	})
	return &Clarification{Clarification: c}, err
}

// Answer replies to a question, to its asker or to all, or rewords an earlier
// answer. What was public stays so.
func (v View) Answer(number int, text string, public bool) (_ *Clarification, err error) {
	if err := v.MustOrganise(); err != nil {
		return nil, err
	}
	if text, err = message(text); err != nil {
		return nil, err
	}
	var c store.Clarification
	err = v.contest.change(func(s *state) error {
		held := byNumber(s.clarifications, number)
		if held == nil {
			return NotFound("question")
		}
		c = held.Clarification
		c.Answer, c.Answered, c.Public = text, time.Now().Round(0), c.Public || public
		return v.contest.putClarification(s, c)
	})
	return &Clarification{Clarification: c}, err
}

func (c *Contest) putClarification(s *state, put store.Clarification) error {
	s.clarifications = slices.Clone(s.clarifications)
	s.clarifications[put.ID-1] = &Clarification{put, s.revision}
	if !put.Public {
		s.touch(put.Asker)
	} else if s.Started || put.Problem == "" {
		s.news = s.revision
	}
	return c.store.PutClarification(put)
}
