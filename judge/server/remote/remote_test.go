package remote

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/micro"

	"grader/judge"
	"grader/judge/judgetest"
	"grader/judge/problem"
	"grader/judge/queue"
	"grader/judge/verdict"
)

// A source notes the jobs that are released.
type source struct {
	queue.Source
	released []int
}

func (s *source) Release(job queue.Job) { s.released = append(s.released, job.ID) }

// newDispatcher returns one with no connection.
func newDispatcher(jobs queue.Source) *Dispatcher {
	return NewDispatcher(&Link{log: slog.New(slog.DiscardHandler)}, jobs, Profile{Version: "1"}, nil)
}

// newTask returns that of a problem with a checker in C. The caller closes it.
func newTask(t *testing.T) *judge.Task {
	return judgetest.Judge(t, judge.Settings{}).Task(judgetest.Problem(t, map[string]string{
		problem.SettingsFile: "time_limit = '1s'\nmemory_limit = '64MiB'\n[checker]\nprogram = 'check.c'",
		"check.c":            "int main() {}", "tests/1.in": "1", "tests/1.ans": "2", "editorial.md": "secret",
	}), 0)
}

func TestOnlyTheFirstReplyToAnAttemptCounts(t *testing.T) {
	jobs := new(source)
	d, p := newDispatcher(jobs), &pool{out: 2}
	for _, key := range []attempt{{1, 2}, {2, 1}} {
		d.out[key] = &assignment{Job: queue.Job{ID: key.ID, Attempt: key.Attempt}, key: key, pool: p}
	}
	const accepted = `"Ruling": {"Outcome": {"Verdict": "AC"}}}`
	for _, reply := range []struct {
		data string
		want verdict.Verdict
	}{
		{`{"ID": 1, "Attempt": 1, ` + accepted, 0},
		{`{"ID": 1, "Attempt": 2, ` + accepted, verdict.AC},
		{`{"ID": 1, "Attempt": 2, ` + accepted, 0},
		{`{"ID": 2, "Attempt": 1}`, 0},
		{`{"ID": 2, "Attempt": 1}`, 0},
	} {
		got, ok := d.receive(&nats.Msg{Data: []byte(reply.data)})
		if got.Outcome.Verdict != reply.want || ok != (reply.want != 0) {
			t.Errorf("%s gives %q, %v", reply.data, got.Outcome.Verdict, ok)
		}
	}
	if !slices.Equal(jobs.released, []int{2}) || p.out != 0 {
		t.Errorf("%v are released, and %d still out", jobs.released, p.out)
	}
}

func TestPoolsAreOfLiveWorkersWithTheSameVersionAndLanguages(t *testing.T) {
	d := newDispatcher(nil)
	for _, p := range []Profile{
		{ID: "a", Version: "1", Languages: []string{"c"}, Slots: 1},
		{ID: "b", Version: "1", Languages: []string{"c"}, Slots: 2},
		{ID: "silent", Version: "1", Languages: []string{"c"}, Slots: 4},
		{ID: "newer", Version: "2", Languages: []string{"c"}, Slots: 8},
		{ID: "other", Version: "1", Languages: []string{"go"}, Slots: 16},
	} {
		profile, _ := json.Marshal(p)
		ping, _ := json.Marshal(micro.ServiceIdentity{Metadata: map[string]string{"profile": string(profile)}})
		d.receiveProfile(&nats.Msg{Data: ping})
	}
	d.workers["silent"].heard = time.Now().Add(-2 * timeout)
	var slots []int
	for _, p := range d.countSlots() {
		slots = append(slots, p.slots)
	}
	slices.Sort(slots)
	if !slices.Equal(slots, []int{3, 16}) {
		t.Errorf("the pools have %v slots", slots)
	}
}

func TestAWorkerNeedsTheCheckersLanguageToo(t *testing.T) {
	d, task := newDispatcher(nil), newTask(t)
	defer task.Close()
	for languages, want := range map[string]bool{"c python": true, "python": false, "c": false} {
		if got := d.fits(strings.Fields(languages), task, "python"); got != want {
			t.Errorf("%s: got %v", languages, got)
		}
	}
}

func TestABundleHoldsOnlyWhatJudgingNeeds(t *testing.T) {
	task := newTask(t)
	defer task.Close()
	var b bytes.Buffer
	if err := pack(task.Problem, &b); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(b.Bytes()), int64(b.Len()))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"check.c": true, "tests/1.ans": true, "editorial.md": false} {
		if _, err := fs.Stat(archive, name); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestABundleClosesAfterItsTask(t *testing.T) {
	d, task := newDispatcher(nil), newTask(t)
	b := d.bundle(task)
	b.checked = time.Now().Add(time.Hour) // so that nothing is uploaded
	if _, err := b.send(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	d.closeBundles(false)
	if _, err := b.file.Stat(); err != nil {
		t.Errorf("while the task is open: %v", err)
	}
	task.Close()
	d.closeBundles(false)
	if _, err := b.file.Stat(); err == nil {
		t.Error("the file outlasts its task")
	}
}

func TestAnIdleTaskClosesOnceItsLastJobEnds(t *testing.T) {
	tasks, task, key := NewTasks(nil, nil), newTask(t), taskKey{hash: "a"}
	job := tasks.hold(key, task)
	task.Close()
	tasks.open[key] = openTask{task, time.Now().Add(-2 * time.Hour)}
	tasks.hold(taskKey{hash: "b"}, nil)
	if !task.Hold() {
		t.Fatal("the task is closed under its job")
	}
	task.Close()
	job.Close()
	if task.Hold() {
		t.Error("the task is still open")
	}
}
