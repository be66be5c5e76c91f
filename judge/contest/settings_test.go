package contest

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"grader/judge/text"
)

func TestStartAsPeopleWriteIt(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	defer func(own *time.Location) { time.Local = own }(time.Local)
	time.Local = berlin
	for written, want := range map[string]string{
		`2027-03-06T09:00:00+08:00`:   "Mar  6 01:00:00",
		`"2027-03-06T09:00:00+08:00"`: "Mar  6 01:00:00",
		`2027-03-06T09:00:00`:         "Mar  6 08:00:00",
		`2027-07-06 09:00:00`:         "Jul  6 07:00:00",
		`"6 March"`:                   `judge.toml:1: "6 March" is not a date and time such as`,
		`9`:                           `judge.toml:1: "9" is not a date and time such as`,
	} {
		var s Settings
		err := text.DecodeTOML("judge.toml", []byte("start = "+written), &s)
		got := s.Start.UTC().Format(time.Stamp)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("start = %s: got %s, want %s", written, got, want)
		}
	}
}
