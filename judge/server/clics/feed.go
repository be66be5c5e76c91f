package clics

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"slices"
	"time"

	"grader/judge/contest"
)

type event struct {
	Type  string  `json:"type"`
	ID    *string `json:"id"`
	Data  any     `json:"data"`
	Token string  `json:"token"`
}

// A position is a place in the feed.
//
// No events are stored. The feed is a series of batches, each of the objects
// that have changed since the one before, in the order of the collections. A
// position names its batch and the last event taken from it.
type position struct {
	since, until contest.Revision
	kind         int
	id           string
}

const tokenFormat = "%x.%x.%d.%s"

func (p position) token() string { return fmt.Sprintf(tokenFormat, p.since, p.until, p.kind, "_"+p.id) }

// kinds has the state last, so that a reader who sees it final has seen all else.
func (a *API) kinds() []collection {
	lone := func(name string, of func(contest.View) entry) collection {
		entries := func(v contest.View) iter.Seq[entry] { return slices.Values([]entry{of(v)}) }
		return collection{endpoint: endpoint{Type: name}, entries: entries}
	}
	first := lone("contest", func(v contest.View) entry {
		return entry{changed: v.Marks().Epoch, object: func() any { return contestOf(v) }}
	})
	last := lone("state", func(v contest.View) entry {
		s, changed := stateOf(v)
		return entry{changed: changed, object: func() any { return s }}
	})
	return slices.Concat([]collection{first}, a.collections(), []collection{last})
}

func (a *API) feed(w http.ResponseWriter, r *http.Request, v contest.View) error {
	f := feed{kinds: a.kinds(), out: json.NewEncoder(w)}
	var at position
	if token := r.FormValue("since_token"); token != "" {
		_, err := fmt.Sscanf(token, tokenFormat, &at.since, &at.until, &at.kind, &at.id)
		if err != nil || at.until > f.latest(v) {
			return contest.Refuse(contest.Invalid, "This feed never gave the token %q.", token)
		}
		at.id = at.id[1:]
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	var seen contest.Marks
	written := time.Time{}
	for next := range v.Follow(r.Context()) {
		if next.Account == nil && v.Account != nil {
			break
		}
		if marks := next.Marks(); marks != seen {
			seen, at = marks, f.send(next, at)
		} else if time.Since(written) < 30*time.Second {
			continue
		} else {
			io.WriteString(w, "\n")
		}
		written = time.Now()
		if http.NewResponseController(w).Flush() != nil || r.FormValue("stream") == "false" {
			break
		}
	}
	return nil
}

type feed struct {
	kinds []collection
	out   *json.Encoder
}

func (f feed) latest(v contest.View) (latest contest.Revision) {
	for _, kind := range f.kinds {
		for e := range kind.entries(v) {
			latest = max(latest, e.changed)
		}
	}
	return latest
}

// missing yields what a reader at the position lacks, each with the index of its kind.
func (f feed) missing(v contest.View, at position) iter.Seq2[int, entry] {
	return func(yield func(int, entry) bool) {
		for i, kind := range f.kinds {
			taken := i <= at.kind
			for e := range kind.entries(v) {
				if (e.changed > at.until || e.changed > at.since && !taken) && !yield(i, e) {
					return
				}
				taken = taken && (i != at.kind || e.id != at.id)
			}
		}
	}
}

// send writes all that a reader lacks, and returns the position after it. The
// rest of an unfinished batch joins the next, since it may refer to objects
// that have changed again.
func (f feed) send(v contest.View, at position) position {
	since, until := at.until, at.until
	for _, e := range f.missing(v, at) {
		until = max(until, e.changed)
		if e.changed <= at.until {
			since = at.since
		}
	}
	for i, e := range f.missing(v, at) {
		sent := event{f.kinds[i].Type, nil, e.object(), position{since, until, i, e.id}.token()}
		if e.id != "" {
			sent.ID = new(e.id)
		}
		if f.out.Encode(sent) != nil {
			break
		}
	}
	return position{since: until, until: until}
}
