package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"grader/judge/compare"
	"grader/judge/language"
	"grader/judge/problem"
	"grader/judge/sandbox"
	"grader/judge/text"
)

// A Runner runs programs on single inputs, and keeps a box open for each. It
// serves one goroutine, which should hold a core while it is used.
type Runner struct {
	// Warm asks for warm starts of the submission and the reference.
	Warm bool
	// Patience, if set, replaces the time limit of the reference.
	Patience time.Duration
	// Keep is how many bytes of a wrong output a case keeps.
	Keep int64

	// Solving is the CPU time of the latest run of a reference program.
	Solving time.Duration
	// Copies counts the runs that did start warm.
	Copies int

	jury     *Jury
	lane     int
	cold     map[*language.Program]bool // found not to start warm
	boxes    map[boxKey]*sandbox.Box
	comparer compare.Comparer
	opened   map[string]bool // while not nil, gets the files that programs open
}

type boxKey struct {
	program               *language.Program
	warm, trusted, record bool
}

// Runner returns a runner, which must be closed.
func (j *Jury) Runner() *Runner {
	return &Runner{
		Keep: ExcerptSize, jury: j, cold: map[*language.Program]bool{}, boxes: map[boxKey]*sandbox.Box{},
		comparer: compare.Comparer{Rule: j.Problem.Rule()},
	}
}

// Close closes the runner's boxes.
func (r *Runner) Close() {
	for _, box := range r.boxes {
		box.Close()
	}
}

// An invocation is a program's run with what it needs around it.
type invocation struct {
	boxKey
	limits sandbox.Limits
	heap   int64 // if not the usual
	args   []string
	stdin  opener
	files  map[string]opener // put in its directory first
	pipes  []*os.File
	lane   int
}

// An opener is data that can be read from the start more than once.
type opener interface{ Open() (io.ReadCloser, error) }

// A finished invocation. Its output and directory last until the program's next one.
type finished struct {
	sandbox.Result
	box *sandbox.Box
}

// open returns the invocation's box, holding its files and nothing else.
func (r *Runner) open(v invocation) (box *sandbox.Box, err error) {
	if box = r.boxes[v.boxKey]; box != nil {
		_, err = box.Clear()
	} else {
		space := v.limits.Output + int64(16*text.MiB)
		if len(v.files) > 0 {
			space += 2 * problem.MaxInput
		}
		box, err = v.program.Open(sandbox.Spec{Space: space, Children: v.trusted, Record: v.record})
		if err == nil {
			r.boxes[v.boxKey] = box
		}
	}
	for name, data := range v.files {
		if err == nil {
			err = place(box.Dir, name, data)
		}
	}
	return box, err
}

// place writes a file, or makes a folder if there is no data.
func place(dir *os.Root, name string, data opener) error {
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

func (v invocation) runIn(ctx context.Context, box *sandbox.Box) (finished, error) {
	command := v.program.Command(box, language.Invocation{Limits: v.limits, Args: v.args, Warm: v.warm, Heap: v.heap})
	command.Pipes, command.Lane = v.pipes, v.lane
	if v.stdin != nil {
		stdin, err := v.stdin.Open()
		if err != nil {
			return finished{}, err
		}
		defer stdin.Close()
		command.Stdin = stdin
	}
	result, err := box.Run(ctx, command)
	return finished{result, box}, err
}

func (r *Runner) invoke(ctx context.Context, v invocation) (f finished, err error) {
	v.lane, v.record = r.lane, r.opened != nil
	box, err := r.open(v)
	if err == nil {
		f, err = v.runIn(ctx, box)
	}
	for _, path := range f.Opened {
		r.opened[path] = true
	}
	if err != nil {
		r.discard(v)
	} else if f.Warm {
		r.Copies++
	} else if v.warm {
		r.cold[v.program] = true
	}
	return f, err
}

// discard closes a box that an error has left unusable.
func (r *Runner) discard(v invocation) {
	if box := r.boxes[v.boxKey]; box != nil {
		box.Close()
		delete(r.boxes, v.boxKey)
	}
}

// solution is how the problem has a solution run on an input.
func (r *Runner) solution(program *language.Program, limits sandbox.Limits, in problem.Data) invocation {
	limits.Reserved = program.Language.Exam.Reserved
	v := invocation{boxKey: boxKey{program: program}, limits: limits}
	p := r.jury.Problem
	v.files = map[string]opener{}
	for name, data := range p.Included(program.Language) {
		v.files[name] = problem.Bytes(data)
	}
	if p.InputFile != "" {
		v.files[p.InputFile] = in
	} else {
		v.stdin, v.warm = in, r.Warm && !r.cold[program] && p.Interactor == nil && p.Include == ""
	}
	return v
}

// Limits returns the time and memory that a program may use. A sanitized one
// gets more, for its checks.
func (j *Jury) Limits(program *language.Program) (time.Duration, text.Size) {
	limit, memory := time.Duration(float64(j.Problem.TimeLimit)*program.Language.TimeFactor), j.Problem.MemoryLimit
	if program.Sanitized {
		return 10 * limit, 4*memory + 256*text.MiB
	}
	return limit, memory
}

// Run judges one run of a submission.
func (r *Runner) Run(ctx context.Context, program *language.Program, in, answer problem.Data) (Case, error) {
	return r.run(ctx, program, exercise{in: in, answer: answer})
}

// An exercise is what one run is judged on.
type exercise struct {
	in, answer problem.Data
	worth      float64       // in points, if known
	limit      time.Duration // if not the problem's
	memory     text.Size     // likewise
	report     *[]byte       // if set, gets what the interactor wrote, in place of the checker
}

func (r *Runner) run(ctx context.Context, program *language.Program, e exercise) (c Case, err error) {
	p := r.jury.Problem
	limit, memory := r.jury.Limits(program)
	if limit = cmp.Or(e.limit, limit); !program.Sanitized {
		memory = cmp.Or(e.memory, memory)
	}
	// It runs on past the limit, to show whether it is near enough to try again.
	v := r.solution(program, sandbox.Limits{CPU: limit + limit*3/10, Wall: 2*limit + time.Second, Memory: int64(memory), Output: int64(p.OutputLimit)}, e.in)
	c, err = fitHeap(program.Heap(v.limits.Memory), memory, func(heap int64) (Case, error) {
		v.heap = heap
		if p.Interactor != nil {
			return r.interact(ctx, v, limit, e)
		}
		return r.batch(ctx, v, limit, e)
	})
	if failure, ok := errors.AsType[*JuryError](err); ok {
		failure.Input = excerpt(e.in)
	} else if err == nil && c.Verdict != AC {
		c.Input, c.Expected = excerpt(e.in), excerpt(e.answer)
	}
	return c, err
}

func (r *Runner) batch(ctx context.Context, v invocation, limit time.Duration, e exercise) (Case, error) {
	f, err := r.invoke(ctx, v)
	if err != nil {
		return Case{}, err
	}
	p := r.jury.Problem
	c, output := assess(v, f, limit), f.output(p.OutputFile)
	switch {
	case c.Verdict != AC:
	case output.size() > v.limits.Output:
		c.fail(OLE, "it wrote more than %v", p.OutputLimit)
	case p.Checker != nil:
		err = r.check(ctx, &c, e, output)
	default:
		err = r.compare(&c, e.answer, output)
	}
	if err != nil || c.Verdict == AC {
		return c, err
	}
	start, err := readAll(output, r.Keep)
	c.Output, c.Stderr = string(start), v.program.Explain(f.Stderr).Stderr
	if err == nil && c.Verdict == WA && c.Output == "" && p.Include == "" {
		c.Note, err = r.explainSilence(f, c.Note)
	}
	return c, err
}

// explainSilence says where the output went, if not where it should have.
func (r *Runner) explainSilence(f finished, note string) (string, error) {
	p := r.jury.Problem
	names, err := f.box.Clear()
	var strays []string
	for _, name := range names {
		if name != p.InputFile && name != p.OutputFile {
			strays = append(strays, fmt.Sprintf("%q", name))
		}
	}
	wrote := strings.Join(strays[:min(3, len(strays))], ", ")
	switch {
	case p.OutputFile != "" && wrote != "":
		note = fmt.Sprintf("it wrote %s, but the output must go to %s", wrote, p.OutputFile)
	case p.OutputFile != "" && f.Stdout.Size() > 0:
		note = "it printed to standard output, but the output must go to " + p.OutputFile
	case wrote != "":
		note = fmt.Sprintf("it printed nothing, but wrote the file %s: is there a stray freopen?", wrote)
	}
	return note, err
}

// An output is a finished run's standard output or one of its files. A file
// that is missing, or is not one that can be read, is empty.
type output struct {
	finished
	file string
}

func (f finished) output(file string) output { return output{f, file} }

func (o output) size() int64 {
	if o.file == "" {
		return o.Stdout.Size()
	}
	if info, err := o.box.Dir.Lstat(o.file); err == nil && info.Mode().IsRegular() && info.Mode()&0o400 != 0 {
		return info.Size()
	}
	return 0
}

func (o output) Open() (io.ReadCloser, error) {
	if size := o.size(); o.file == "" || size == 0 {
		return io.NopCloser(io.NewSectionReader(o.Stdout, 0, size)), nil
	}
	return o.box.Dir.Open(o.file)
}

func readAll(data opener, limit int64) ([]byte, error) {
	r, err := data.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(io.LimitReader(r, limit))
}

// excerpt is only for showing, so data that cannot be read is empty.
func excerpt(data opener) string {
	start, _ := readAll(data, ExcerptSize)
	return string(start)
}
