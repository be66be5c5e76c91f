package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"strconv"
	"strings"
	"time"

	"grader/judge/contest"
	"grader/judge/text"
)

// formats are the templates' functions.
func formats() template.FuncMap {
	return template.FuncMap{
		"clock":    clock,
		"cells":    cells,
		"minutes":  func(d time.Duration) int { return int(d.Minutes()) },
		"ms":       func(d time.Duration) string { return fmt.Sprint(d.Milliseconds(), "\u00a0ms") },
		"until":    time.Until,
		"inc":      func(i int) int { return i + 1 },
		"hue":      func(i int) string { return fmt.Sprint("hue", i%8) },
		"upper":    strings.ToUpper,
		"readable": readable,
		"under":    strings.HasPrefix,
		"marks": func(m contest.Marks) (string, error) {
			data, err := json.Marshal(m)
			return string(data), err
		},
		"nativeName": func(code string) string {
			return cmp.Or(map[string]string{
				"en": "English", "zh": "中文", "ru": "Русский", "ja": "日本語",
				"de": "Deutsch", "fr": "Français", "es": "Español",
			}[code], code)
		},
	}
}

func readable(s string) string { return text.Readable([]byte(s)) }

func clock(d time.Duration) string {
	s := int(max(0, d).Seconds())
	if s >= 48*3600 {
		return fmt.Sprintf("%d days", s/(24*3600))
	}
	return fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
}

// When gives an instant as contest time if it has one.
func (v *visit) When(t time.Time) string {
	if v.Started && !t.Before(v.Start) && t.Before(v.End) && v.Duration <= 48*time.Hour {
		return clock(t.Sub(v.Start))
	}
	return t.Format("2 Jan 15:04")
}

// A pager is a place in a long list.
type pager struct {
	Page, Pages    int
	Previous, Next string
}

// pageOf returns the part of a list that the query asks for.
func pageOf[T any](v *visit, list []T, size int) ([]T, pager) {
	p := pager{Pages: max(1, (len(list)+size-1)/size)}
	asked, _ := strconv.Atoi(v.Field("page"))
	if p.Page = min(max(asked, 1), p.Pages); p.Page > 1 {
		p.Previous = v.With("page", strconv.Itoa(p.Page-1))
	}
	if p.Page < p.Pages {
		p.Next = v.With("page", strconv.Itoa(p.Page+1))
	}
	return list[(p.Page-1)*size : min(p.Page*size, len(list))], p
}
