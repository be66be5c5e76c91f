package evaluate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"grader/judge/jury"
	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/text"
	"grader/judge/verdict"
)

// The names of a checker's or an interactor's files.
const (
	inputFile   = "input"
	outputFile  = "output"
	answerFile  = "answer"
	feedbackDir = "feedback/"
	scoreFile   = "score"
	messageFile = "message"
)

// checkerInvocation is a checker's or an interactor's run, with the contestant's output yet to be supplied.
func (e *Evaluator) checkerInvocation(
	ctx context.Context, role problem.Role, checker *problem.Checker, t Test,
) (run.Invocation, error) {
	v, err := e.programs.Invocation(ctx, role, checker.Program)
	v.Files = map[string]run.Opener{inputFile: t.Input, answerFile: plainText{t.Answer}}
	v.Args = []string{inputFile, outputFile, answerFile}
	if checker.Protocol == problem.ICPC {
		v.Files[feedbackDir] = nil
		v.Args = []string{inputFile, answerFile, feedbackDir}
	} else if checker.Protocol == problem.Lemon {
		v.Args = append(v.Args, fmt.Sprint(lemonMarks(t.Worth)), scoreFile, messageFile)
	}
	v.Args = append(v.Args, checker.Args...)
	return v, err
}

func (e *Evaluator) check(ctx context.Context, r *run.Runner, c *verdict.Case, t Test, output run.Opener) error {
	checker := e.problem.Checker
	v, err := e.checkerInvocation(ctx, problem.Checking, checker, t)
	if err != nil {
		return err
	}
	if checker.Protocol == problem.ICPC {
		v.Stdin = plainText{output}
	} else {
		v.Files[outputFile] = plainText{output}
	}
	f, err := r.Invoke(ctx, v)
	if err != nil {
		return err
	}
	return reply{problem.Checking, checker, t.Worth, f}.apply(c)
}

// A reply is a checker's or an interactor's finished run.
type reply struct {
	role    problem.Role
	checker *problem.Checker
	worth   float64 // the test's
	run.Finished
}

// apply gives the case the checker's verdict. Less than full credit is a wrong answer.
func (r reply) apply(c *verdict.Case) error {
	read := r.testlib
	if r.checker.Protocol == problem.ICPC {
		read = r.icpc
	} else if r.checker.Protocol == problem.Lemon {
		read = r.lemon
	}
	credit, message, err := read()
	if err != nil {
		return err
	}
	if !(0 <= credit && credit <= 1) {
		return r.invalid("its score is not between nothing and full marks: %s", message)
	}
	if r.checker.RoundDown && credit < 1 && r.worth > 0 {
		const noise = 1e-9 // 0.29 × 100 is just below 29
		credit = math.Floor(credit*r.worth+noise) / r.worth
	}
	c.Credit, c.Reason = credit, verdict.Reason{Code: verdict.Message, Text: message}
	if credit < 1 {
		c.Verdict = verdict.WA
	}
	if credit < 1 && message == "" {
		c.Reason = verdict.Reason{Code: verdict.Rejected, Text: string(r.role)}
	}
	return nil
}

// crashed reports whether the checker failed, whatever its exit status means. One that has spoken
// may have quoted the contestant, which must not be taken for a crash.
func (r reply) crashed(spoke bool) bool {
	return r.Signal != 0 || r.Exceeded != 0 || !spoke && r.ExitCode != 0 && r.Crash().Reason != ""
}

// testlib reads the start of the message before the exit status, since a
// partial score of N also exits with N.
func (r reply) testlib() (credit float64, message string, err error) {
	message = text.FirstLine(r.Stderr)
	word, _, spaced := strings.Cut(message, " ")
	if r.crashed(spaced && (word == "wrong" || word == "points" || word == "partially")) {
		return 0, "", jury.Failure(r.role, r.Finished)
	}
	if _, err := fmt.Sscanf(message, "partially correct (%g)", &credit); err == nil {
		return credit / 100, message, nil
	}
	switch r.ExitCode {
	case 0:
		return 1, message, nil
	case 1, 2, 4, 8:
		return 0, message, nil
	case 3:
		return 0, "", r.invalid("%s", cmp.Or(message, "exit status 3"))
	case 7:
		if _, err := fmt.Sscanf(message, "points %g", &credit); err != nil {
			return 0, "", r.invalid(`exit status 7 without "points P"`)
		} else if credit > r.checker.Points.PercentAbove() {
			credit /= 100
		} else if credit > 1 {
			const advice = `points %v is more than the whole test; for percentages, set %s.points = "percent" in %s`
			return 0, "", r.invalid(advice, credit, r.role, problem.SettingsFile)
		}
		return credit, message, nil
	}
	return 0, "", r.invalid("exit status %d is not one of testlib's", r.ExitCode)
}

func (r reply) icpc() (credit float64, message string, err error) {
	feedback := func(name string) string { return text.FirstLine(run.Excerpt(r.Output(feedbackDir + name))) }
	message = cmp.Or(feedback("judgemessage.txt"), feedback("teammessage.txt"))
	switch {
	case r.crashed(r.ExitCode == 42 || r.ExitCode == 43):
		return 0, "", jury.Failure(r.role, r.Finished)
	case r.ExitCode == 43:
		return 0, message, nil
	case r.ExitCode != 42:
		return 0, "", r.invalid("exit status %d is neither 42 nor 43", r.ExitCode)
	}
	written, full := feedback("score_multiplier.txt"), 1.0
	if written == "" && r.worth > 0 {
		written, full = feedback("score.txt"), r.worth
	}
	if written == "" {
		return 1, message, nil
	}
	score, err := strconv.ParseFloat(written, 64)
	if err != nil {
		return 0, "", r.invalid("its score %q is not a number", written)
	}
	credit = score / full
	if 1-1e-9 < credit && credit < 1+1e-9 {
		credit = 1
	}
	return credit, cmp.Or(message, "score "+written), nil
}

// lemonMarks is the full score that a Lemon checker is told, which must be a whole number.
func lemonMarks(worth float64) int {
	if whole := int(worth + 0.5); whole > 0 && verdict.ScoreOf(worth).Equal(verdict.Points(whole)) {
		return whole
	}
	return 100
}

func (r reply) lemon() (credit float64, message string, err error) {
	if !r.Succeeded() {
		return 0, "", jury.Failure(r.role, r.Finished)
	}
	if _, err := fmt.Sscan(run.Excerpt(r.Output(scoreFile)), &credit); err != nil {
		return 0, "", r.invalid("it wrote no score")
	}
	return min(1, credit/float64(lemonMarks(r.worth))), text.FirstLine(run.Excerpt(r.Output(messageFile))), nil
}

func (r reply) invalid(format string, args ...any) error {
	return &jury.Error{Role: r.role, Name: r.Program.Name, Message: fmt.Sprintf(format, args...), Stderr: r.Stderr}
}
