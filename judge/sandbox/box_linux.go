package sandbox

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// A Box runs programs one at a time, in one working directory.
type Box struct {
	Layers Layers   // that are in force
	Path   string   // of the working directory, as programs see it
	Dir    *os.Root // the working directory, for use between runs

	dir  *os.File
	wire *wire
	streams

	cores    cores
	wasQuick bool // the last run
}

// Run runs a program to its end. The error is about the sandbox or ctx, never
// about what the program did; after one, the box can only be closed.
func (b *Box) Run(ctx context.Context, c Command) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	core := -1
	if c.Worker > 0 && b.wasQuick {
		core = b.cores.ofWorker(c.Worker)
		defer b.cores.keepTo(core)()
	}
	if err := b.rewind(c.Stdin); err != nil {
		return Result{}, fmt.Errorf("sandbox: preparing the input: %w", err)
	}
	for _, pipe := range c.Pipes {
		b.wire.attach(int(pipe.Fd()))
	}
	start, stop := time.Now(), context.AfterFunc(ctx, b.wire.hangUp)
	var r reply
	err := b.wire.out.Encode(request{c.Args, c.Env, c.Limits, c.Copy, core})
	if err == nil {
		r, err = b.wire.reply()
	}
	b.wasQuick = time.Since(start) < quick
	if !stop() {
		return Result{}, ctx.Err()
	}
	if err != nil {
		return Result{}, fmt.Errorf("sandbox: running %s: %w", c.Args[0], err)
	}
	size, err := b.stdout.Seek(0, io.SeekEnd)
	if size > c.Limits.Output || r.Usage.Signal == unix.SIGXFSZ {
		r.Usage.Exceeded = Output
	}
	return Result{r.Usage, io.NewSectionReader(b.stdout, 0, size), b.takeStderr(), r.Opened}, err
}

// Clear empties the working directory and returns the names that were in it.
func (b *Box) Clear() ([]string, error) {
	if _, err := b.dir.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	names, err := b.dir.Readdirnames(0)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if err := b.Dir.RemoveAll(name); err != nil {
			return nil, err
		}
	}
	slices.Sort(names)
	return names, nil
}

// Close ends the helper, which kills what is running and removes the directory.
func (b *Box) Close() {
	if b.wire != nil {
		b.wire.file.Close()
	}
	if b.Dir != nil {
		b.Dir.Close()
	}
	b.dir.Close()
	b.streams.close()
}

// SignalName returns a name such as "SIGSEGV".
func SignalName(signal unix.Signal) string { return unix.SignalName(signal) }
