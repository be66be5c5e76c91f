package verdict

import (
	"slices"
	"time"

	"grader/judge/text"
)

// A Result is a judged submission. Contests store the parts of it by their JSON keys, so those never change.
type Result struct {
	Verdict  Verdict         `json:"Verdict"` // of the first test that failed
	Score    Score           `json:"Score"`
	Subtasks []SubtaskResult `json:"Subtasks"`
	Cases    []Case          `json:"Cases"`   // those that were run, in order
	Tests    int             `json:"Tests"`   // in the whole set
	Message  string          `json:"Message"` // the compiler's for CE, and the error for JE

	TimeLimit   time.Duration `json:"TimeLimit"` // as they applied to this submission
	MemoryLimit text.Size     `json:"MemoryLimit"`
}

// Unjudged returns the result that stands for an error.
func Unjudged(err error) Result { return Result{Verdict: JE, Message: err.Error()} }

// Failure returns the first case that failed, or nil.
func (r *Result) Failure() *Case {
	if i := slices.IndexFunc(r.Cases, func(c Case) bool { return c.Verdict != AC }); i >= 0 {
		return &r.Cases[i]
	}
	return nil
}

// A SubtaskResult is the score of one subtask.
type SubtaskResult struct {
	Verdict Verdict `json:"Verdict"` // its own first failure, or else that of a subtask it needs
	Score   Score   `json:"Score"`
	Max     Score   `json:"Max"`
	Passed  int     `json:"Passed"`
	Tests   int     `json:"Tests"`
}

// A Case is one run of a submission.
type Case struct {
	Name    string        `json:"Name"`
	Verdict Verdict       `json:"Verdict"`
	Credit  float64       `json:"Credit"` // from 0 to 1; a checker may give a wrong answer some
	CPU     time.Duration `json:"CPU"`
	Wall    time.Duration `json:"Wall"`
	Memory  text.Size     `json:"Memory"`
	Reason  Reason        `json:"Note,omitzero"` // why it failed, or the checker's message

	// For a failure, the start of each, or of the two outputs the lines around their difference.
	Input    string `json:"Input"`
	Expected string `json:"Expected"`
	Output   string `json:"Output"`
	Stderr   string `json:"Stderr"`

	Marginal bool `json:"-"` // it ended by itself, only just over the time limit
}

// ExcerptSize is how much a Case keeps of each text.
const ExcerptSize = 4096

// Fail gives the case a verdict that earns nothing.
func (c *Case) Fail(v Verdict, why Reason) { c.Verdict, c.Credit, c.Reason = v, 0, why }
