package contest

import (
	"runtime"
	"testing"
	"weak"

	"grader/judge"
	"grader/judge/queue"
)

func isOpen(task *judge.Task) bool {
	if !task.Hold() {
		return false
	}
	task.Close()
	return true
}

func TestARejudgeLetsGoOfTheOldTests(t *testing.T) {
	f := newFixture(t, func(s *Settings) { s.Start = ago(0) })
	f.submit()
	job, err := f.Take(t.Context(), func(*judge.Task, string) bool { return true })
	f.must(err)
	f.must(f.organiser().RejudgeProblem(t.Context(), "a"))
	if !isOpen(job.Task) {
		t.Fatal("the old task is closed under its job")
	}
	f.Release(job)
	if isOpen(job.Task) {
		t.Error("the old task is still open")
	}
	old := weak.Make(job.Task)
	job = queue.Job{}
	runtime.GC()
	if old.Value() != nil {
		t.Error("the old task is still held")
	}
	current := f.organiser().Problems()[0].Task
	f.stop()
	if isOpen(current) {
		t.Error("a task outlasts its contest")
	}
}
