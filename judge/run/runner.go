package run

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"slices"

	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/sandbox"
	"grader/judge/text"
)

// A Runner keeps a box open for each program that it runs. It serves one
// goroutine, which should hold a core while it is used.
type Runner struct {
	Warm   bool // start warm whatever invocation may
	Copies int  // counts the runs that did start warm

	worker int
	cold   map[*language.Program]bool // found not to start warm
	boxes  map[boxKey]*sandbox.Box
	opened map[string]bool // while not nil, gets the files that programs open
}

type boxKey struct {
	program               *language.Program
	warm, trusted, record bool
}

// NewRunner returns a runner, which must be closed.
func NewRunner() *Runner {
	return &Runner{cold: map[*language.Program]bool{}, boxes: map[boxKey]*sandbox.Box{}}
}

// Close closes the runner's boxes.
func (r *Runner) Close() {
	for _, box := range r.boxes {
		box.Close()
	}
}

// An Invocation is a program's run with what it needs around it.
type Invocation struct {
	Program *language.Program
	Limits  sandbox.Limits
	Heap    int64 // if not the usual
	Args    []string
	Stdin   Opener
	Files   map[string]Opener // put in its directory first; nil makes a folder
	Pipes   []*os.File        // in place of standard input and output
	Trusted bool              // it may start processes, unless it starts warm
	MayWarm bool
}

// A Finished invocation's output and directory last until the program's next one.
type Finished struct {
	Invocation
	sandbox.Result
	box *sandbox.Box
}

// Invoke runs a program to its end. The error is never about what the program did.
func (r *Runner) Invoke(ctx context.Context, v Invocation) (f Finished, err error) {
	key, box, err := r.open(v)
	if err == nil {
		f, err = v.runIn(ctx, box, key.warm, r.worker)
	}
	for _, path := range f.Opened {
		r.opened[path] = true
	}
	if err != nil {
		r.discard(key)
	} else if f.Warm {
		r.Copies++
	} else if key.warm {
		r.cold[v.Program] = true
	}
	return f, err
}

// Record returns the paths of the files that programs look for during work.
func (r *Runner) Record(work func() error) ([]string, error) {
	r.opened = map[string]bool{}
	defer func() { r.opened = nil }()
	err := work()
	return slices.Collect(maps.Keys(r.opened)), err
}

// A Process is a run in the background. Its result may be read once Done is closed.
type Process struct {
	Finished
	Err    error
	Done   chan struct{}
	Cancel func()
	Stop   func() // cancels it and waits; it must be called
}

// Start is [Runner.Invoke] in the background.
func (r *Runner) Start(ctx context.Context, v Invocation) *Process {
	ctx, cancel := context.WithCancel(ctx)
	p := &Process{Done: make(chan struct{}), Cancel: cancel}
	key, box, err := r.open(v)
	go func() {
		defer close(p.Done)
		p.Err = err
		if err == nil {
			p.Finished, p.Err = v.runIn(ctx, box, false, 0)
		}
	}()
	p.Stop = func() {
		cancel()
		<-p.Done
		if p.Err != nil {
			r.discard(key)
		}
	}
	return p
}

// open returns the invocation's box, holding its files and nothing else.
func (r *Runner) open(v Invocation) (key boxKey, box *sandbox.Box, err error) {
	warm := v.MayWarm && r.Warm && !r.cold[v.Program]
	key = boxKey{v.Program, warm, v.Trusted && !warm, r.opened != nil}
	if box = r.boxes[key]; box != nil {
		_, err = box.Clear()
	} else {
		space := v.Limits.Output + int64(16*text.MiB)
		if len(v.Files) > 0 {
			space += 2 * problem.MaxInput
		}
		box, err = v.Program.Open(sandbox.Spec{Space: space, Children: key.trusted, Record: key.record})
		if err == nil {
			r.boxes[key] = box
		}
	}
	for name, data := range v.Files {
		if err == nil {
			err = place(box.Dir, name, data)
		}
	}
	return key, box, err
}

// discard closes a box that an error has left unusable.
func (r *Runner) discard(key boxKey) {
	if box := r.boxes[key]; box != nil {
		box.Close()
		delete(r.boxes, key)
	}
}

// place writes a file, or makes a folder if there is no data.
func place(dir *os.Root, name string, data Opener) error {
	if data == nil {
		return dir.Mkdir(name, 0o755)
	}
	from, err := data.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := dir.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

func (v Invocation) runIn(ctx context.Context, box *sandbox.Box, warm bool, worker int) (Finished, error) {
	command := v.Program.Command(box, language.Invocation{Limits: v.Limits, Args: v.Args, Warm: warm, Heap: v.Heap})
	command.Pipes, command.Worker = v.Pipes, worker
	if v.Stdin != nil {
		stdin, err := v.Stdin.Open()
		if err != nil {
			return Finished{}, err
		}
		defer stdin.Close()
		command.Stdin = stdin
	}
	result, err := box.Run(ctx, command)
	return Finished{v, result, box}, err
}
