// Package remote judges a contest's submissions on other machines, through NATS
// JetStream. Start at [Connect], then [Dispatcher.Run] and [Worker.Run].
//
// # Theory of operation
//
// The contest's database is the record, and NATS only delivers: all that it
// holds may be lost at any moment.
//
// Workers are a NATS service, which the dispatcher polls. Those with the same
// version and languages form a pool, and share one consumer of a work-queue
// stream. The dispatcher gives a pool only jobs that it can judge, and only
// twice as many as it has slots, so the order of judging is still the contest's.
// A job names its problem by a hash, under which the object store holds it.
//
// A worker reports progress on a job while it works; if that stops, JetStream
// gives the job to another. It sends the judgement as a request, and acknowledges
// the job once the dispatcher replies that the judgement is on disk. The contest
// keeps the first judgement of each attempt and no other.
//
// One rule covers every other fault: the dispatcher takes back any job that it
// cannot find in the stream, or whose pool is gone, and the contest hands it out
// again.
package remote

import (
	"time"

	"grader/judge"
	"grader/judge/language"
	"grader/judge/queue"
)

// The names in NATS. Several contests may share them, and the workers too.
const (
	service      = "grader-worker"
	jobStream    = "grader-jobs"
	jobSubjects  = "grader.jobs." // then a pool and a job
	problemStore = "grader-problems"
)

const (
	interval  = time.Second    // between polls, and between reports of progress
	timeout   = 5 * interval   // after which a silent worker is taken for lost
	maxTries  = 4              // workers that one job may lose
	retention = 24 * time.Hour // how long NATS holds what nobody has cleared away
)

// An attempt names a job.
type attempt struct {
	ID      int `json:"ID"`
	Attempt int `json:"Attempt"`
}

// An Request is a job as a worker gets it.
type Request struct {
	attempt
	ReplyTo string `json:"ReplyTo"`
	Tries   int    `json:"Tries"` // that were lost before it was published

	Problem  string             `json:"Problem"`
	Hash     string             `json:"Hash"`
	Seed     uint64             `json:"Seed"`
	Language *language.Language `json:"Language"` // as the server defines it
	Base     string             `json:"Base"`     // the worker's language that has its tools
	File     string             `json:"File"`
	Source   []byte             `json:"Source"`
	Depth    judge.Depth        `json:"Depth"`
}

// A reply is a worker's answer to a request.
type reply struct {
	attempt
	Worker    string           `json:"Worker"`
	Judgement *queue.Judgement `json:"Ruling"` // nil if the job is handed back
}
