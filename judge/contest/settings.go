package contest

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"grader/judge/account"
	"grader/judge/contest/standings"
	"grader/judge/text"
)

// Settings are the [contest] table of judge.toml.
type Settings struct {
	ID       string         `toml:"id"`
	Title    string         `toml:"title"`
	Rules    standings.Kind `toml:"rules"`
	Start    Moment         `toml:"start"` // zero: the organiser presses Start
	Duration text.Duration  `toml:"duration"`
	Problems []string       `toml:"problems"`
	Accounts string         `toml:"accounts"`

	Freeze  Span   `toml:"freeze"` // before the end
	Penalty *Span  `toml:"penalty"`
	Best    string `toml:"best"` // "subtask" or "submission"

	Practice  bool     `toml:"practice"`
	Register  bool     `toml:"register"`
	Languages []string `toml:"languages"`

	SourceLimit text.Size    `toml:"source_limit"`
	SubmitRate  account.Rate `toml:"submit_rate"`
	SignInRate  account.Rate `toml:"sign_in_rate"`
}

// The limits that no setting moves.
const (
	maxProblems = 26 * 2
	maxSource   = 8 * text.MiB
	maxDuration = 10 * 365 * 24 * time.Hour
)

// isID reports whether CLICS takes the text for an identifier.
func isID(id string) bool {
	return regexp.MustCompile(`^\w([\w.-]{0,34}[\w-])?$`).MatchString(id)
}

// Checked returns the settings with their defaults, or the first fault in them.
func (s Settings) Checked() (Settings, error) {
	s.ID, s.Rules = cmp.Or(s.ID, "contest"), cmp.Or(s.Rules, standings.ICPC)
	s.Title = cmp.Or(s.Title, s.ID)
	s.SourceLimit = cmp.Or(s.SourceLimit, 256*text.KiB)
	usual := account.Rate{Count: 10, Per: time.Minute}
	s.SubmitRate, s.SignInRate = cmp.Or(s.SubmitRate, usual), cmp.Or(s.SignInRate, usual)
	switch {
	case !isID(s.ID):
		return s, text.Faultf("contest.id %q is not an identifier", s.ID).
			WithHint("use up to 36 of a-z, A-Z, 0-9, _, . and -; the title may be any text")
	case len(s.Problems) == 0:
		return s, text.Faultf("contest.problems is missing").WithHint(`add, for example, problems = ["tortoise"]`)
	case len(s.Problems) > maxProblems:
		return s, text.Faultf("contest.problems has more than %d problems", maxProblems)
	case s.Duration == 0 || time.Duration(s.Duration) > maxDuration:
		return s, text.Faultf("contest.duration is missing, or above ten years").
			WithHint(`write, for example, duration = "3h"`)
	case !s.Start.IsZero() && (s.Start.Year() < 2000 || s.Start.Year() > 2200):
		return s, text.Faultf("contest.start needs a date as well as a time").
			WithHint("write, for example, start = 2027-03-06T09:00:00+08:00")
	case s.Freeze > Span(s.Duration):
		return s, text.Faultf("contest.freeze is longer than the contest").
			WithHint("it is the time before the end at which the scoreboard freezes")
	case s.Freeze > 0 && s.Rules == standings.OI:
		return s, text.Faultf("contest.freeze means nothing under oi rules, which hide all results").
			WithHint("leave it out")
	case s.Best != "" && s.Best != "subtask" && s.Best != "submission":
		return s, text.Faultf("contest.best is %q", s.Best).WithHint(`write "subtask" or "submission"`)
	case s.SourceLimit > maxSource:
		return s, text.Faultf("contest.source_limit is above %v", maxSource)
	}
	return s, nil
}

// Scoring returns the rules of the standings.
func (s Settings) Scoring() standings.Rules {
	rules := standings.Rules{Kind: s.Rules, Penalty: 20 * time.Minute, BestRun: s.Best == "submission"}
	if s.Penalty != nil {
		rules.Penalty = time.Duration(*s.Penalty)
	}
	return rules
}

// A Moment is a date and a time. With no offset, it is by this machine's clock on that date.
type Moment struct{ time.Time }

// UnmarshalTOML reads a TOML date, or the same in quotes with its offset.
func (m *Moment) UnmarshalTOML(value any) error {
	t, ok := value.(time.Time)
	if !ok && t.UnmarshalText(fmt.Append(nil, value)) != nil {
		return fmt.Errorf("%q is not a date and time such as 2027-03-06T09:00:00+08:00, without quotes",
			fmt.Sprint(value))
	}
	// The decoder gives these today's offset, which summer time may change before then.
	if strings.HasSuffix(t.Location().String(), "-local") {
		t = time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.Local)
	}
	m.Time = t
	return nil
}

// A Span is a duration that may be zero.
type Span time.Duration

// UnmarshalText reads a duration with its unit.
func (s *Span) UnmarshalText(data []byte) error {
	if d, err := time.ParseDuration(string(data)); err == nil && d == 0 {
		*s = 0
		return nil
	}
	return (*text.Duration)(s).UnmarshalText(data)
}
