package clics

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	"grader/judge/contest/standings"
	"grader/judge/verdict"
)

// An absTime is a TIME, or null if zero.
type absTime time.Time

func (t absTime) MarshalJSON() ([]byte, error) {
	if time.Time(t).IsZero() {
		return []byte("null"), nil
	}
	return time.Time(t).AppendFormat(make([]byte, 0, 32), `"2006-01-02T15:04:05.000Z07:00"`), nil
}

// A relTime is a RELTIME.
type relTime time.Duration

func (d relTime) MarshalText() ([]byte, error) {
	ms, sign := time.Duration(d).Milliseconds(), ""
	if ms < 0 {
		ms, sign = -ms, "-"
	}
	return fmt.Appendf(nil, "%s%d:%02d:%02d.%03d", sign, ms/3_600_000, ms/60_000%60, ms/1000%60, ms%1000), nil
}

type information struct {
	Version    string `json:"version"`
	VersionURL string `json:"version_url"`
	Provider   struct {
		Name string `json:"name"`
	} `json:"provider"`
}

type access struct {
	Capabilities []string   `json:"capabilities"`
	Endpoints    []endpoint `json:"endpoints"`
}

type endpoint struct {
	Type       string   `json:"type"`
	Properties []string `json:"properties"`
}

// properties names the properties of an object, so that access cannot differ from what is served.
func properties[T any]() (names []string) {
	for field := range reflect.TypeFor[T]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			names = append(names, name)
		}
	}
	return names
}

type contestObject struct {
	ID        string   `json:"id"`
	Name      string   `json:"name"`
	Start     absTime  `json:"start_time"`
	Duration  relTime  `json:"duration"`
	Freeze    *relTime `json:"scoreboard_freeze_duration"`
	Type      string   `json:"scoreboard_type"`
	Penalty   *relTime `json:"penalty_time,omitempty"`
	Shortname string   `json:"shortname"` // for DOMjudge's submit client

	Rules standings.Kind `json:"rules"` // tells our own client whether a verdict will come
}

type judgementType struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Penalty bool   `json:"penalty"`
	Solved  bool   `json:"solved"`
}

func typeID(v verdict.Verdict) string {
	if v == verdict.RE {
		return "RTE" // CLICS has RE for "rejected"
	}
	return v.String()
}

type languageObject struct {
	ID         string   `json:"id"`
	Name       string   `json:"name"`
	EntryPoint bool     `json:"entry_point_required"`
	Extensions []string `json:"extensions"`
}

type problemObject struct {
	ID          string        `json:"id"`
	Label       string        `json:"label"`
	Name        string        `json:"name"`
	Ordinal     int           `json:"ordinal"`
	TimeLimit   float64       `json:"time_limit"`
	MemoryLimit int64         `json:"memory_limit"`
	Tests       int           `json:"test_data_count"`
	MaxScore    verdict.Score `json:"max_score,omitzero"`
}

type group struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

type team struct {
	ID      int      `json:"id,string"`
	Name    string   `json:"name"`
	Label   string   `json:"label"`
	Display string   `json:"display_name"`
	Groups  []string `json:"group_ids"`
}

type accountObject struct {
	ID       int    `json:"id,string"`
	Username string `json:"username"`
	Name     string `json:"name"`
	Type     string `json:"type"`
	Team     int    `json:"team_id,string,omitempty"`
}

type state struct {
	Started      absTime `json:"started"`
	Frozen       absTime `json:"frozen"`
	Ended        absTime `json:"ended"`
	Thawed       absTime `json:"thawed"`
	Finalized    absTime `json:"finalized"`
	EndOfUpdates absTime `json:"end_of_updates"` // never: a rejudge is always possible
}

type submission struct {
	ID          int     `json:"id,string"`
	Language    string  `json:"language_id"`
	Problem     string  `json:"problem_id"`
	Team        int     `json:"team_id,string"`
	Time        absTime `json:"time"`
	ContestTime relTime `json:"contest_time"`
	EntryPoint  *string `json:"entry_point"` // always null: the judge finds it
	Files       []file  `json:"files"`
}

type file struct {
	Href     string `json:"href"`
	Filename string `json:"filename"`
	MIME     string `json:"mime"`
}

// A judgement has the ID of its submission. A rejudge replaces it.
type judgement struct {
	ID               int            `json:"id,string"`
	Submission       int            `json:"submission_id,string"`
	Type             string         `json:"judgement_type_id"`
	Score            *verdict.Score `json:"score,omitempty"`
	Start            absTime        `json:"start_time"`
	StartContestTime relTime        `json:"start_contest_time"`
	End              absTime        `json:"end_time"`
	EndContestTime   relTime        `json:"end_contest_time"`
	MaxRunTime       float64        `json:"max_run_time,omitempty"`
}

type clarification struct {
	ID          string   `json:"id"`
	From        int      `json:"from_team_id,string,omitempty"`
	To          []string `json:"to_team_ids,omitempty"`
	ToOne       int      `json:"to_team_id,string,omitempty"` // as the schema and older clients have it
	ReplyTo     string   `json:"reply_to_id,omitempty"`
	Problem     string   `json:"problem_id,omitempty"`
	Text        string   `json:"text"`
	Time        absTime  `json:"time"`
	ContestTime relTime  `json:"contest_time"`
}

type scoreboard struct {
	Time        absTime         `json:"time"`
	ContestTime relTime         `json:"contest_time"`
	State       state           `json:"state"`
	Rows        json.RawMessage `json:"rows,omitempty"`
}

type row struct {
	Rank  int `json:"rank"`
	Team  int `json:"team_id,string"`
	Score struct {
		Solved    *int           `json:"num_solved,omitempty"`
		TotalTime *relTime       `json:"total_time,omitempty"`
		Score     *verdict.Score `json:"score,omitempty"`
		Time      *relTime       `json:"time"`
	} `json:"score"`
	Problems []cell `json:"problems"`
}

type cell struct {
	Problem string         `json:"problem_id"`
	Judged  int            `json:"num_judged"`
	Pending int            `json:"num_pending"`
	Solved  *bool          `json:"solved,omitempty"`
	Score   *verdict.Score `json:"score,omitempty"`
	Time    *relTime       `json:"time,omitempty"`
}
