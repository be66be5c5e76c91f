package evaluate

import (
	"context"
	"io"
	"os"
	"time"

	"grader/judge/problem"
	"grader/judge/run"
	"grader/judge/sandbox"
	"grader/judge/verdict"
)

// interact runs a solution against the interactor. Who is at fault is decided
// by what each side read, never by which ended first:
//
//  1. If the solution failed and the interactor then asked for more, the
//     solution's failure stands: the interactor only met the end of its input.
//  2. Otherwise an interactor that failed is an error,
//  3. and one that rejected gives a wrong answer, whatever the solution did next.
//  4. Otherwise the solution's failure stands, and then the checker's verdict.
//
// This side keeps every end of both pipes open until its user has ended, so
// that neither program meets a broken pipe or an early end of input.
func (e *Evaluator) interact(
	ctx context.Context, r *run.Runner, solution run.Invocation, t Test,
) (verdict.Case, error) {
	p := e.problem
	interactor, err := e.checkerInvocation(ctx, problem.Interacting, p.Interactor, t)
	if err != nil {
		return verdict.Case{}, err
	}
	interactor.Limits.Wall += 5 * solution.Limits.Wall
	asks, err := newPipe()
	if err != nil {
		return verdict.Case{}, err
	}
	defer asks.close()
	replies, err := newPipe()
	if err != nil {
		return verdict.Case{}, err
	}
	defer replies.close()
	solution.Stdin, solution.Pipes = nil, []*os.File{replies.out, asks.in}
	interactor.Pipes = []*os.File{asks.out, replies.in}

	ours, theirs := r.Start(ctx, solution), r.Start(ctx, interactor)
	defer ours.Stop()
	defer theirs.Stop()
	var c verdict.Case
	probed := false
	select {
	case <-theirs.Done:
	case <-ours.Done:
		go io.Copy(io.Discard, replies.out)
		if ours.Err != nil {
			return c, ours.Err
		}
		if c = ours.Assess(t.TimeLimit); c.Verdict != verdict.AC {
			probed = asks.probe(theirs.Done)
		}
		asks.in.Close()
		<-theirs.Done
		// The time that the interactor took, or stood in line for a core, is not the solution's.
		busy := theirs.CPU + theirs.Queued
		keptWaiting := ours.Exceeded == sandbox.WallTime && solution.Limits.Wall-busy < t.TimeLimit
		if keptWaiting && theirs.Err == nil && theirs.Exceeded == 0 {
			solution.Limits.Wall = 2 * (solution.Limits.Wall + busy)
			return e.interact(ctx, r, solution, t)
		}
	}
	if theirs.Err != nil {
		return c, theirs.Err
	}
	if probed && sandbox.Unread(asks.out) == 0 {
		c.Stderr = solution.Program.Explain(ours.Stderr).Stderr
		return c, nil
	}

	replies.in.Close()
	go io.Copy(io.Discard, asks.out)
	marked := verdict.Case{Verdict: verdict.AC}
	if err := (reply{problem.Interacting, p.Interactor, t.Worth, theirs.Finished}).apply(&marked); err != nil {
		return c, err
	}
	if marked.Credit == 0 {
		// Its measurements are worth a short wait, and no more.
		defer time.AfterFunc(100*time.Millisecond, ours.Cancel).Stop()
	}
	<-ours.Done
	if ours.Err == nil {
		c = ours.Assess(t.TimeLimit)
	} else if marked.Credit > 0 || ctx.Err() != nil {
		return c, ours.Err
	}
	if marked.Credit == 0 || c.Verdict == verdict.AC {
		c.Verdict, c.Credit, c.Reason, c.Marginal = marked.Verdict, marked.Credit, marked.Reason, false
	}
	if t.Transcript != nil {
		*t.Transcript, err = run.Read(theirs.Output(outputFile), problem.MaxInput)
	} else if c.Verdict == verdict.AC && p.Checker != nil {
		err = e.check(ctx, r, &c, t, theirs.Output(outputFile))
	}
	if c.Verdict != verdict.AC {
		c.Stderr = solution.Program.Explain(ours.Stderr).Stderr
	}
	return c, err
}

// A pipe's ends are named from its own point of view.
type pipe struct{ out, in *os.File }

func newPipe() (p pipe, err error) {
	p.out, p.in, err = os.Pipe()
	return p, err
}

func (p pipe) close() {
	p.in.Close()
	p.out.Close()
}

// probe waits for the reader to take all that was written, and then writes one
// more newline, which it will take only if it asks for more. It reports false
// if the reader ended first.
func (p pipe) probe(readerDone <-chan struct{}) bool {
	for sandbox.Unread(p.out) > 0 {
		select {
		case <-readerDone:
			return false
		case <-time.After(time.Millisecond):
		}
	}
	_, err := p.in.Write([]byte("\n"))
	return err == nil
}
