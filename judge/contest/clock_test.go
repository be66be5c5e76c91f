package contest

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"grader/judge/contest/standings"
	"grader/judge/text"
)

// lasting plans a freeze for the last half of an hour that began some minutes ago.
func lasting(minutes time.Duration) func(*Settings) {
	return func(s *Settings) { s.Start, s.Freeze = ago(minutes*time.Minute), Span(30*time.Minute) }
}

func TestNoEditLiftsAFreeze(t *testing.T) {
	for name, edit := range map[string]func(*Settings){
		"longer":         func(s *Settings) { s.Duration *= 5 },
		"shorter freeze": func(s *Settings) { s.Freeze = Span(time.Minute) },
		"no freeze":      func(s *Settings) { s.Freeze = 0 },
	} {
		for _, minutes := range []time.Duration{40, 70} {
			f := newFixture(t, lasting(minutes))
			want := f.View(0).Freeze
			edit(&f.next)
			f.must(f.restart())
			f.must(f.restart())
			k := f.View(0).Clock
			if !k.Frozen || !k.Freeze.Equal(want) || k.Duration != time.Duration(f.next.Duration) {
				t.Errorf("%s, at minute %d: got %+v, want a freeze at %v", name, minutes, k, want)
			}
		}
	}
}

func TestThePlannedFreezeComesAfterAnExtension(t *testing.T) {
	for _, test := range []struct {
		at      time.Duration // in minutes
		presses string
		freeze  time.Duration // the minute from which results are hidden in the end
	}{
		{10, "extend", 90},
		{10, "freeze thaw extend", 90},
		{10, "end extend", 40},
		{10, "end nudge", 10},
		{10, "freeze end thaw extend", 40},
		{40, "extend", 30},
		{40, "end extend", 30},
		{40, "extend thaw", 90},
		{40, "thaw extend", 90},
		{40, "thaw lengthen", 90},
		{40, "thaw nudge", 40},
		{70, "thaw extend", 90},
		{70, "thaw nudge extend", 100},
	} {
		f := newFixture(t, lasting(test.at))
		for press := range strings.FieldsSeq(test.presses) {
			v := f.organiser()
			f.must(map[string]func() error{
				"freeze": v.FreezeNow, "thaw": v.Thaw, "end": v.EndNow,
				"extend":   func() error { return v.Extend(time.Hour) },
				"nudge":    func() error { return v.Extend(10 * time.Minute) },
				"lengthen": func() error { f.next.Duration *= 2; return f.restart() },
			}[press]())
		}
		v := f.View(0)
		last := clockAt(v.timing, v.End)
		if got := last.Freeze.Sub(v.Start) / time.Minute; !last.Frozen || got != test.freeze {
			t.Errorf("%v: frozen is %v, from minute %d", test, last.Frozen, got)
		}
	}
}

func TestNextWeeksSettingsAreRefused(t *testing.T) {
	for _, test := range []struct {
		ended bool
		edit  func(*fixture)
		want  string // empty if it is allowed
	}{
		{true, func(f *fixture) { f.next.Problems = []string{"c"} }, "leaves out a, which has submissions"},
		{false, func(f *fixture) { f.next.Problems = []string{"b"} }, "leaves out a"},
		{true, func(f *fixture) { f.next.Problems = []string{"a", "c"} }, "the problem c was not in it"},
		{true, func(f *fixture) { f.title = "Another" }, `no longer the one titled "Title"`},
		{true, func(f *fixture) { f.next.Start = ago(-7 * 24 * time.Hour) }, "contest.start has been added"},
		{false, func(f *fixture) { f.next.Rules = standings.IOI }, `contest.rules is no longer "icpc"`},
		{false, func(f *fixture) { f.next.Duration = 1 }, "would end it at once"},
		{false, func(f *fixture) { f.next.Problems = []string{"c", "a"} }, ""},
		{false, func(f *fixture) { f.title = "Corrected" }, ""},
		{true, func(f *fixture) { f.next.Duration = text.Duration(5 * time.Hour) }, ""},
	} {
		f := newFixture(t, nil)
		f.must(f.organiser().StartNow())
		f.submit()
		if test.ended {
			f.must(f.organiser().EndNow())
		}
		settings, title := f.next, f.title
		test.edit(f)
		if err := f.restart(); test.want != "" {
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %s", err, test.want)
			}
			f.next, f.title = settings, title
			f.must(f.restart())
		} else {
			f.must(err)
		}
		if v := f.View(2); !v.Started || v.Ended != test.ended || v.OwnCells()[v.problem("a").Index].Pending != 1 {
			t.Errorf("%q: the clock is %+v, and the cells are %v", test.want, v.Clock, v.OwnCells())
		}
	}
}

func TestAContestThatNobodyEnteredWaitsForItsNewStart(t *testing.T) {
	for name, edit := range map[string]func(*Settings){
		"other problems": func(s *Settings) { s.Problems = []string{"c"} },
		"a start":        func(s *Settings) { s.Start = ago(-time.Hour) },
	} {
		f := newFixture(t, nil)
		f.must(f.organiser().StartNow())
		edit(&f.next)
		f.must(f.restart())
		if len(f.View(2).Problems()) > 0 {
			t.Errorf("with %s, the problems are open", name)
		}
	}
}

func TestAVersion1ContestGoesOnOnlyAsItself(t *testing.T) {
	f := newFixture(t, nil)
	f.useVersion1()
	f.next.Problems = []string{"a"}
	if f.restart() == nil {
		t.Fatal("it opens with other problems")
	}
	f.next.Problems, f.next.Start = []string{"sum"}, Moment{time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC)}
	if f.restart() == nil {
		t.Fatal("it opens with a later start")
	}
	f.next.Start = Moment{}
	f.must(f.restart())
	k := clockAt(f.View(0).timing, time.Date(2027, 2, 1, 0, 0, 0, 0, time.UTC))
	if !k.Frozen || !k.Ended || k.Duration != 9633927269 {
		t.Errorf("the clock is %+v", k)
	}
}

func TestABackupDoesNotTurnTheClockBack(t *testing.T) {
	f := newFixture(t, nil)
	backup := func() []byte {
		file, err := f.organiser().Backup(t.Context())
		f.must(err)
		defer file.Close()
		data, err := io.ReadAll(file)
		f.must(err)
		return data
	}
	restore := func(data []byte) Phase {
		f.stop()
		f.options.Data = filepath.Join(t.TempDir(), "restored.db")
		f.must(os.WriteFile(f.options.Data, data, 0o600))
		f.must(f.restart())
		return f.View(0).Phase
	}
	waiting := backup()
	f.must(f.organiser().StartNow())
	f.submit()
	running := backup()
	f.must(f.organiser().FreezeNow())
	if got := restore(running); got != (Phase{Started: true, Frozen: true}) || !f.submit().Counts {
		t.Errorf("during the contest: %+v", got)
	}
	f.must(f.organiser().EndNow())
	if got := restore(waiting); got.Started {
		t.Errorf("a backup from before the start gives %+v", got)
	}
	if got := restore(running); !got.Ended || !got.Frozen || f.submit().Counts {
		t.Errorf("after the end: %+v", got)
	}
}
