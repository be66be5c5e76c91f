package web

import (
	"fmt"
	"math"
	"strings"

	"grader/judge/contest"
	"grader/judge/contest/standings"
	"grader/judge/verdict"
)

// A chart shows how the leaders' scores grew. Its coordinates are percentages.
type chart struct {
	Series        []series
	Times, Scores []tick
}

type series struct{ Name, Path string }

type tick struct {
	At    float64
	Label string
}

// newChart returns nil while nobody has scored.
func newChart(b *contest.Board, rows []standings.Row) *chart {
	const leaders = 8
	var minutes, top float64
	rows = rows[:min(leaders, len(rows))]
	for _, row := range rows {
		for _, step := range row.Progress {
			minutes, top = max(minutes, step.At.Minutes()), max(top, step.Score.Float())
		}
	}
	if top == 0 {
		return nil
	}
	c := new(chart)
	width, times := axis(minutes*1.05, []float64{1, 2, 5, 10, 15, 30, 60, 120, 360, 720, 1440})
	height, scores := axis(top, []float64{1, 2, 5, 10, 25, 50, 100})
	for _, t := range times {
		c.Times = append(c.Times, tick{100 * t / width, fmt.Sprintf("%d:%02d", int(t)/60, int(t)%60)})
	}
	for _, score := range scores {
		c.Scores = append(c.Scores, tick{100 - 100*score/height, verdict.ScoreOf(score).String()})
	}
	for i, row := range rows {
		// A small offset keeps equal scores from hiding each other.
		var path strings.Builder
		offset := 0.9 * float64(i)
		fmt.Fprintf(&path, "M0 %.1f", 100+offset/3)
		for _, step := range row.Progress {
			fmt.Fprintf(&path, "H%.1fV%.1f", 100*step.At.Minutes()/width, 100-100*step.Score.Float()/height+offset)
		}
		if len(row.Progress) > 0 {
			c.Series = append(c.Series, series{b.Teams[row.Team].Title(), path.String() + "H100"})
		}
	}
	return c
}

// axis covers a value with at most five steps of a round size.
func axis(value float64, sizes []float64) (end float64, ticks []float64) {
	largest := sizes[len(sizes)-1]
	step := largest * math.Ceil(value/5/largest)
	for _, size := range sizes {
		if 5*size >= value {
			step = size
			break
		}
	}
	for ticks = []float64{0}; end < value || end == 0; ticks = append(ticks, end) {
		end += step
	}
	return end, ticks
}
