package judge

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"grader/judge/problem"
	"grader/judge/verdict"
)

// The names of a referee's files.
const (
	inputFile   = "input"
	outputFile  = "output"
	answerFile  = "answer"
	feedbackDir = "feedback/"
	scoreFile   = "score"
	messageFile = "message"
)

// refereeCall is a checker's or an interactor's run, with the contestant's
// output yet to be supplied.
func (r *Runner) refereeCall(ctx context.Context, role string, referee *problem.Referee, e exercise) (invocation, error) {
	v, err := r.juryCall(ctx, role, referee.Program)
	v.files = map[string]opener{inputFile: e.in, answerFile: plainText{e.answer}}
	v.args = []string{inputFile, outputFile, answerFile}
	if referee.Protocol == problem.ICPC {
		v.files[feedbackDir] = nil
		v.args = []string{inputFile, answerFile, feedbackDir}
	} else if referee.Protocol == problem.Lemon {
		v.args = append(v.args, fmt.Sprint(lemonMarks(e.worth)), scoreFile, messageFile)
	}
	v.args = append(v.args, referee.Args...)
	return v, err
}

// Check judges an output that no program made.
func (r *Runner) Check(ctx context.Context, in, answer, output problem.Data) (Case, error) {
	c := Case{Verdict: AC, Credit: 1}
	if r.jury.Problem.Checker == nil {
		return c, r.compare(&c, answer, output)
	}
	return c, r.check(ctx, &c, exercise{in: in, answer: answer}, output)
}

func (r *Runner) check(ctx context.Context, c *Case, e exercise, output opener) error {
	checker := r.jury.Problem.Checker
	v, err := r.refereeCall(ctx, "checker", checker, e)
	if err != nil {
		return err
	}
	if checker.Protocol == problem.ICPC {
		v.stdin = plainText{output}
	} else {
		v.files[outputFile] = plainText{output}
	}
	f, err := r.invoke(ctx, v)
	if err != nil {
		return err
	}
	return ruling{"checker", checker, v, f}.apply(c, e)
}

// A ruling is a referee's finished run.
type ruling struct {
	role    string
	referee *problem.Referee
	call    invocation
	finished
}

// apply gives the case the referee's verdict. Less than full credit is a wrong answer.
func (r ruling) apply(c *Case, e exercise) error {
	read := r.testlib
	if r.referee.Protocol == problem.ICPC {
		read = func() (float64, string, error) { return r.icpc(e.worth) }
	} else if r.referee.Protocol == problem.Lemon {
		read = func() (float64, string, error) { return r.lemon(e.worth) }
	}
	credit, message, err := read()
	if err != nil {
		return err
	}
	if !(0 <= credit && credit <= 1) {
		return r.nonsense("its score is not between nothing and full marks: %s", message)
	}
	if r.referee.RoundDown && credit < 1 && e.worth > 0 {
		const noise = 1e-9 // 0.29 × 100 is just below 29
		credit = math.Floor(credit*e.worth+noise) / e.worth
	}
	if c.Credit, c.Note = credit, message; credit < 1 {
		c.Verdict, c.Note = WA, cmp.Or(message, "the "+r.role+" rejects the output")
	}
	return nil
}

// testlib reads the start of the message before the exit status, since a
// partial score of N also exits with N.
func (r ruling) testlib() (credit float64, message string, err error) {
	message = firstLine(r.Stderr)
	// A message that quotes the contestant must not be taken for a crash.
	spoke := strings.HasPrefix(message, "wrong ") || strings.HasPrefix(message, "points ") || strings.HasPrefix(message, "partially ")
	if r.Signal != 0 || r.Exceeded != 0 || !spoke && crashed(r.call, r.finished) {
		return 0, "", juryFailure(r.role, r.call, r.finished)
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
		return 0, "", r.nonsense("%s", cmp.Or(message, "exit status 3"))
	case 7:
		if _, err := fmt.Sscanf(message, "points %g", &credit); err != nil {
			return 0, "", r.nonsense(`exit status 7 without "points P"`)
		} else if credit > r.referee.Points.PercentAbove() {
			credit /= 100
		} else if credit > 1 {
			const advice = `points %v is more than the whole test; for percentages, set %s.points = "percent" in %s`
			return 0, "", r.nonsense(advice, credit, r.role, problem.SettingsFile)
		}
		return credit, message, nil
	}
	return 0, "", r.nonsense("exit status %d is not one of testlib's", r.ExitCode)
}

func (r ruling) icpc(worth float64) (credit float64, message string, err error) {
	feedback := func(name string) string { return firstLine(excerpt(r.output(feedbackDir + name))) }
	message = cmp.Or(feedback("judgemessage.txt"), feedback("teammessage.txt"))
	switch {
	case r.Signal != 0 || r.Exceeded != 0 || r.ExitCode != 42 && r.ExitCode != 43 && crashed(r.call, r.finished):
		return 0, "", juryFailure(r.role, r.call, r.finished)
	case r.ExitCode == 43:
		return 0, message, nil
	case r.ExitCode != 42:
		return 0, "", r.nonsense("exit status %d is neither 42 nor 43", r.ExitCode)
	}
	written, full := feedback("score_multiplier.txt"), 1.0
	if written == "" && worth > 0 {
		written, full = feedback("score.txt"), worth
	}
	if written == "" {
		return 1, message, nil
	}
	score, err := strconv.ParseFloat(written, 64)
	if err != nil {
		return 0, "", r.nonsense("its score %q is not a number", written)
	}
	if credit = score / full; 1-1e-9 < credit && credit < 1+1e-9 {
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

func (r ruling) lemon(worth float64) (credit float64, message string, err error) {
	if !r.Succeeded() {
		return 0, "", juryFailure(r.role, r.call, r.finished)
	}
	if _, err := fmt.Sscan(excerpt(r.output(scoreFile)), &credit); err != nil {
		return 0, "", r.nonsense("it wrote no score")
	}
	return min(1, credit/float64(lemonMarks(worth))), firstLine(excerpt(r.output(messageFile))), nil
}

func (r ruling) nonsense(format string, args ...any) error {
	return &JuryError{Role: r.role, Name: r.call.program.Name, Message: fmt.Sprintf(format, args...), Stderr: r.Stderr}
}
