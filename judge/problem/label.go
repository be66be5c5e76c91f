package problem

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"grader/judge/verdict"
)

// A Label is what a solution should get. It is the part of the file's name
// before two underscores: verdicts, any of which will do, and perhaps a score,
// as in AC__dp.cpp, RE-MLE__deep.cpp and TLE-30__slow.cpp. FAIL stands for
// every way to fail a test, and PARTIAL for that with some of the score.
type Label struct {
	Verdicts []verdict.Verdict
	Score    *float64
	Partial  bool
}

// ParseLabel reports false for a name that has no label.
func ParseLabel(file string) (l Label, ok bool) {
	label, _, ok := strings.Cut(path.Base(file), "__")
	for word := range strings.SplitSeq(strings.ToUpper(label), "-") {
		var named verdict.Verdict
		if score, err := strconv.ParseFloat(word, 64); err == nil {
			l.Score = &score
		} else if word == "FAIL" || word == "PARTIAL" {
			l.Verdicts = append(l.Verdicts, verdict.WA, verdict.TLE, verdict.MLE, verdict.OLE, verdict.RE)
			l.Partial = word == "PARTIAL"
		} else if word != "" && named.UnmarshalText([]byte(word)) == nil {
			l.Verdicts = append(l.Verdicts, named)
		} else {
			return l, false
		}
	}
	return l, ok && len(l.Verdicts) > 0
}

func (l Label) String() string {
	label := strings.ReplaceAll(strings.Trim(fmt.Sprint(l.Verdicts), "[]"), " ", " or ")
	if l.Score != nil {
		label += fmt.Sprint(" with score ", *l.Score)
	} else if l.Partial {
		label += " with some score"
	}
	return label
}

// Met reports whether a result is what the label says.
func (l Label) Met(r verdict.Result) bool {
	if l.Partial && r.Score.IsZero() {
		return false
	}
	return slices.Contains(l.Verdicts, r.Verdict) && (l.Score == nil || math.Abs(*l.Score-r.Score.Float()) < 0.01)
}
