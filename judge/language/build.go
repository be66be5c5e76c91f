package language

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"grader/judge/cache"
	"grader/judge/sandbox"
	"grader/judge/text"
)

// A Builder compiles in the sandbox and keeps what it built. It is safe for
// concurrent use.
type Builder struct {
	Languages Table
	Sandbox   *sandbox.Sandbox
	Cache     cache.Cache

	// Preparing, if set, is called before the slow step that a language needs once.
	Preparing func(*Language)

	toolchains sync.Map // of *Toolchain by how it is found
}

// A CompileError is the compiler's refusal of a source.
type CompileError struct{ Message string }

func (e *CompileError) Error() string { return e.Message }

// The limits of a compile.
const (
	compileTime   = 30 * time.Second
	prepareTime   = 5 * time.Minute
	compileMemory = 2 * text.GiB
	compileSpace  = 512 * text.MiB
	maxMessage    = 8 << 10
)

// A build is one use of a toolchain.
type build struct {
	*Builder
	language  *Language
	toolchain *Toolchain
	hidden    []string
	env       []string
	visible   []string
	probed    string // what the probe printed, with which each later script begins
}

// Build compiles a source, or finds it built. The compiler does not see the
// hidden paths, nor will the program. The error is a *CompileError if the
// source is at fault, and a *text.Fault if its language is unknown or not installed.
func (b *Builder) Build(ctx context.Context, s Source, hidden ...string) (*Program, error) {
	l, err := b.Languages.Of(s)
	if err != nil {
		return nil, err
	}
	t, err := b.Toolchain(ctx, l)
	if err != nil {
		return nil, err
	}
	p := &Program{Language: l, Name: s.Name, builder: b, toolchain: t, hidden: hidden, source: l.Source}
	p.Sanitized = s.Sanitize && l.Sanitize != ""
	code := l.compilerText(s)
	if strings.Contains(l.Source, "$CLASS") {
		var class string
		class, p.main = javaClasses(code)
		p.source = strings.ReplaceAll(l.Source, "$CLASS", class)
	}
	files := map[string][]byte{}
	maps.Copy(files, s.Beside)
	files[p.source] = code

	job := build{Builder: b, language: l, toolchain: t, hidden: hidden, visible: t.visible}
	job.env = append(l.compileEnv(), "TOOL="+t.Tool, "FLAGS="+l.Flags)
	if p.Sanitized {
		job.env = append(job.env, "SANITIZE="+l.Sanitize)
	}
	parts := []string{l.Compile}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parts = append(parts, name, fmt.Sprint(sha256.Sum256(files[name])))
	}
	p.entry, err = b.Cache.Derive(ctx, job.key(parts...), func(dir string) ([]string, error) {
		return job.compile(ctx, code, files, dir)
	})
	if refusal, ok := errors.AsType[*CompileError](err); ok {
		refusal.Message = p.rename(refusal.Message)
	}
	if err != nil {
		return nil, err
	}
	p.Key = cache.Key(slices.Concat([]string{p.entry.Key, p.main}, l.Run, l.Env)...)
	return p, nil
}

func (b build) key(parts ...string) string {
	return cache.Key(slices.Concat([]string{b.toolchain.stamp, b.language.Probe, b.language.Prepare}, b.env, parts)...)
}

// compile builds files into dir, and returns the paths of the other files that it read.
func (b build) compile(ctx context.Context, code []byte, files map[string][]byte, dir string) ([]string, error) {
	l := b.language
	if l.Compile == "" {
		root, err := os.OpenRoot(dir)
		if err != nil {
			return nil, err
		}
		defer root.Close()
		return nil, write(root, files)
	}
	var inputs []string
	if l.Probe != "" {
		probe, err := b.shared(ctx, "exec >out/probed\n"+l.Probe, nil)
		if err != nil {
			return nil, err
		}
		defer probe.Close()
		probed, err := os.ReadFile(filepath.Join(probe.Dir, "probed"))
		if err != nil {
			return nil, err
		}
		b.probed = string(probed) + "\n"
	}
	if l.Prepare != "" && regexp.MustCompile(l.PrepareIf).Match(code) {
		prepared, err := b.shared(ctx, l.Prepare, b.Preparing)
		if err != nil {
			return nil, err
		}
		defer prepared.Close()
		b.env = append(slices.Clip(b.env), "PREPARED="+prepared.Dir)
		b.visible, inputs = append(slices.Clip(b.visible), prepared.Dir), prepared.Inputs
	}
	opened, err := b.script(ctx, l.Compile, compileTime, files, dir)
	return append(inputs, opened...), err
}

// shared returns the result of a script that all builds share. It sees no
// source, so no submission can alter what others are built with.
func (b build) shared(ctx context.Context, script string, starting func(*Language)) (*cache.Derived, error) {
	entry, err := b.Cache.Derive(ctx, b.key(b.probed, script), func(dir string) ([]string, error) {
		if starting != nil {
			starting(b.language)
		}
		return b.script(ctx, script, prepareTime, nil, dir)
	})
	if refusal, ok := errors.AsType[*CompileError](err); ok {
		return nil, fmt.Errorf("preparing %s: %s", b.language.Name, refusal.Message)
	}
	return entry, err
}

// script runs a shell script among files, and copies what it leaves in out to
// dir. It returns the paths of the files that the script read.
func (b build) script(
	ctx context.Context, script string, limit time.Duration, files map[string][]byte, dir string,
) ([]string, error) {
	spec := sandbox.Spec{Visible: b.visible, Hidden: b.hidden, Space: int64(compileSpace), Children: true, Record: true}
	box, err := b.Sandbox.Open(spec)
	if err != nil {
		return nil, err
	}
	defer box.Close()
	if err := errors.Join(box.Dir.Mkdir("out", 0o755), write(box.Dir, files)); err != nil {
		return nil, err
	}
	result, err := box.Run(ctx, sandbox.Command{
		Args:   []string{"/bin/sh", "-ec", b.probed + script},
		Env:    slices.Concat(b.toolchain.environment(box), b.env),
		Limits: sandbox.Limits{CPU: limit, Wall: limit, Memory: int64(compileMemory), Output: int64(compileSpace)},
	})
	if err != nil {
		return nil, err
	}
	if !result.Succeeded() {
		return nil, &CompileError{compilerMessage(result)}
	}
	out, err := fs.Sub(box.Dir.FS(), "out")
	if err != nil {
		return nil, err
	}
	return result.Opened, copyOut(dir, out)
}

// compileEnv is those of the language's variables that do not depend on a run.
func (l *Language) compileEnv() []string {
	return slices.DeleteFunc(slices.Clone(l.Env), func(setting string) bool { return strings.Contains(setting, "$") })
}

func write(root *os.Root, files map[string][]byte) error {
	for name, data := range files {
		if err := errors.Join(root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, data, 0o755)); err != nil {
			return err
		}
	}
	return nil
}

// copyOut makes every file executable, since the sandbox refuses the chmod with
// which some linkers finish. It writes in large pieces: the kernel then keeps
// the file in large folios, which are much quicker to map at each run.
func copyOut(dir string, out fs.FS) error {
	return fs.WalkDir(out, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return errors.Join(err, os.MkdirAll(filepath.Join(dir, name), 0o755))
		}
		from, err := out.Open(name)
		if err != nil {
			return err
		}
		defer from.Close()
		to, err := os.OpenFile(filepath.Join(dir, name), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o755)
		if err != nil {
			return err
		}
		_, err = io.Copy(struct{ io.Writer }{to}, bufio.NewReaderSize(struct{ io.Reader }{from}, 2<<20))
		return errors.Join(err, to.Close())
	})
}

func compilerMessage(r sandbox.Result) string {
	stdout, _ := io.ReadAll(io.LimitReader(r.Stdout, maxMessage))
	message := string(stdout) + r.Stderr
	if len(message) > maxMessage {
		message = message[:strings.LastIndexByte(message[:maxMessage], '\n')+1] + "..."
	}
	switch r.Exceeded {
	case sandbox.CPUTime, sandbox.WallTime:
		message += fmt.Sprintf("\nthe compiler took more than %v", compileTime)
	case sandbox.Memory:
		message += fmt.Sprintf("\nthe compiler needed more than %v of memory", compileMemory)
	case sandbox.Output:
		message += fmt.Sprintf("\nthe compiler wrote more than %v", compileSpace)
	case sandbox.Tasks:
		message += fmt.Sprintf("\nthe compiler started more than %d threads", sandbox.MaxTasks)
	}
	return strings.TrimSpace(message)
}
