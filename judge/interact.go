package judge

import (
	"context"
	"io"
	"os"
	"time"

	"grader/judge/problem"
	"grader/judge/sandbox"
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
func (r *Runner) interact(ctx context.Context, solution invocation, limit time.Duration, e exercise) (Case, error) {
	p := r.jury.Problem
	interactor, err := r.refereeCall(ctx, "interactor", p.Interactor, e)
	if err != nil {
		return Case{}, err
	}
	interactor.limits.Wall += 5 * solution.limits.Wall
	asks, err := newPipe()
	if err != nil {
		return Case{}, err
	}
	defer asks.close()
	replies, err := newPipe()
	if err != nil {
		return Case{}, err
	}
	defer replies.close()
	solution.stdin, solution.pipes = nil, []*os.File{replies.out, asks.in}
	interactor.pipes = []*os.File{asks.out, replies.in}

	ours, theirs := r.start(ctx, solution), r.start(ctx, interactor)
	defer ours.stop()
	defer theirs.stop()
	var c Case
	probed := false
	select {
	case <-theirs.done:
	case <-ours.done:
		go io.Copy(io.Discard, replies.out)
		if ours.err != nil {
			return c, ours.err
		}
		if c = assess(solution, ours.finished, limit); c.Verdict != AC {
			probed = asks.probe(theirs.done)
		}
		asks.in.Close()
		<-theirs.done
		// The time that the interactor took, or stood in line for a core, is not the solution's.
		busy := theirs.CPU + theirs.Queued
		if theirs.err == nil && theirs.Exceeded == 0 && ours.Exceeded == sandbox.WallTime && solution.limits.Wall-busy < limit {
			solution.limits.Wall = 2 * (solution.limits.Wall + busy)
			return r.interact(ctx, solution, limit, e)
		}
	}
	if theirs.err != nil {
		return c, theirs.err
	}
	if probed && sandbox.Unread(asks.out) == 0 {
		c.Stderr = solution.program.Explain(ours.Stderr).Stderr
		return c, nil
	}

	replies.in.Close()
	go io.Copy(io.Discard, asks.out)
	ruled := Case{Verdict: AC}
	if err := (ruling{"interactor", p.Interactor, interactor, theirs.finished}).apply(&ruled, e); err != nil {
		return c, err
	}
	if ruled.Credit == 0 {
		// Its measurements are worth a short wait, and no more.
		defer time.AfterFunc(100*time.Millisecond, ours.cancel).Stop()
	}
	if <-ours.done; ours.err == nil {
		c = assess(solution, ours.finished, limit)
	} else if ruled.Credit > 0 || ctx.Err() != nil {
		return c, ours.err
	}
	if ruled.Credit == 0 || c.Verdict == AC {
		c.Verdict, c.Credit, c.Note, c.marginal = ruled.Verdict, ruled.Credit, ruled.Note, false
	}
	if e.report != nil {
		*e.report, err = readAll(theirs.output(outputFile), problem.MaxInput)
	} else if c.Verdict == AC && p.Checker != nil {
		err = r.check(ctx, &c, e, theirs.output(outputFile))
	}
	if c.Verdict != AC {
		c.Stderr = solution.program.Explain(ours.Stderr).Stderr
	}
	return c, err
}

// A party is one side of a dialogue. Its result may be read once done is closed.
type party struct {
	finished
	err    error
	done   chan struct{}
	cancel func()
	stop   func() // cancels it and waits
}

func (r *Runner) start(ctx context.Context, v invocation) *party {
	ctx, cancel := context.WithCancel(ctx)
	p := &party{done: make(chan struct{}), cancel: cancel}
	box, err := r.open(v)
	go func() {
		defer close(p.done)
		if p.err = err; err == nil {
			p.finished, p.err = v.runIn(ctx, box)
		}
	}()
	p.stop = func() {
		cancel()
		if <-p.done; p.err != nil {
			r.discard(v)
		}
	}
	return p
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
