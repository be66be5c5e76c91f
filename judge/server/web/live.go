package web

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"grader/judge/contest"
)

// live sends the visitor's marks as server-sent events, whenever they change.
func (s *site) live(v *visit) error {
	v.w.Header().Set("Content-Type", "text/event-stream")
	v.w.Header().Set("X-Accel-Buffering", "no")
	watching := v.Field("board") != ""
	if watching {
		s.watching.Add(1)
		defer s.watching.Add(-1)
	}
	var sent contest.Marks
	var written, due time.Time
	for view := range v.Follow(v.r.Context()) {
		marks, now := view.Marks(), time.Now()
		if !written.IsZero() && (!watching || now.Before(due)) {
			marks.Board = sent.Board
		}
		if marks == sent && now.Sub(written) < 25*time.Second {
			continue
		}
		if marks.Board != sent.Board {
			// However many watch, together they fetch about 100 scoreboards a second, and not all at once.
			pace := time.Second + time.Duration(s.watching.Load())*10*time.Millisecond
			due = now.Add(pace/2 + rand.N(pace))
			if !written.IsZero() {
				time.Sleep(rand.N(pace - time.Second + 1)) // one change wakes them all in the same instant
			}
		}
		data, _ := json.Marshal(marks)
		fmt.Fprintf(v.w, "data: %s\n\n", data)
		sent, written = marks, now
		if http.NewResponseController(v.w).Flush() != nil {
			break
		}
	}
	return nil
}
