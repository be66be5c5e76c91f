package language

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"grader/judge/cache"
	"grader/judge/sandbox"
)

// A Program is a built source. Its files stay in the cache until Close.
type Program struct {
	Language  *Language
	Name      string
	Key       string // the same for the same source, toolchain and command
	Sanitized bool

	builder   *Builder
	toolchain *Toolchain
	entry     *cache.Derived
	hidden    []string
	source    string // the name that the compiler got
	main      string // Java's class
}

// Close releases the program's files.
func (p *Program) Close() { p.entry.Close() }

// Open starts a box that shows the program and its toolchain, and is otherwise as spec says.
func (p *Program) Open(spec sandbox.Spec) (*sandbox.Box, error) {
	spec.Visible, spec.Hidden = append(slices.Clip(p.toolchain.visible), p.entry.Dir), p.hidden
	spec.Proc = p.Sanitized // AddressSanitizer reads its own memory map
	return p.builder.Sandbox.Open(spec)
}

// Heap is the size in bytes to which the program's runtime lets its heap grow
// under a memory limit, unless an [Invocation] says otherwise. It is 0 for a
// language that has no such setting.
func (p *Program) Heap(memory int64) int64 {
	mentions := func(word string) bool { return strings.Contains(word, "HEAP") }
	if !slices.ContainsFunc(p.Language.Run, mentions) && !slices.ContainsFunc(p.Language.Env, mentions) {
		return 0
	}
	const runtime = 40 << 20 // which also counts as memory
	return max(memory-runtime, memory/2)
}

// An Invocation says how to run a program.
type Invocation struct {
	Limits sandbox.Limits
	Args   []string
	Warm   bool  // where the language allows
	Heap   int64 // in place of [Program.Heap]
}

// Command runs the program in a box of its own.
func (p *Program) Command(box *sandbox.Box, v Invocation) sandbox.Command {
	heap, stack := cmp.Or(v.Heap, p.Heap(v.Limits.Memory))>>20, v.Limits.Memory>>20-1
	values := map[string]string{
		"TOOL": p.toolchain.Tool, "HOME": p.toolchain.home, "BUILD": p.entry.Dir, "MAIN": p.main,
		"HEAP": fmt.Sprint(max(heap, 8)), "STACK": fmt.Sprint(min(max(stack, 1), 1024)),
	}
	expand := func(words []string) (expanded []string) {
		for _, word := range words {
			expanded = append(expanded, os.Expand(word, func(name string) string { return values[name] }))
		}
		return expanded
	}
	l := p.Language
	c := sandbox.Command{
		Args: expand(l.Run), Env: append(p.toolchain.environment(box), expand(l.Env)...), Limits: v.Limits,
	}
	if v.Warm && len(l.Warm) > 0 {
		c.Args, c.Copy = expand(l.Warm), sandbox.AtFirstRead
	} else if v.Warm && l.Warm != nil {
		c.Copy = sandbox.AtFirstCall
	}
	c.Args = append(c.Args, v.Args...)
	if p.Sanitized {
		// The leak check would trace the program, and leaks are no fault here.
		c.Env = append(c.Env, "ASAN_OPTIONS=detect_leaks=0:handle_abort=1:quarantine_size_mb=16:print_legend=0",
			"UBSAN_OPTIONS=print_stacktrace=1")
	}
	return c
}

func (t *Toolchain) environment(box *sandbox.Box) []string {
	return []string{"PATH=" + filepath.Join(t.home, "/bin") + ":/usr/bin:/bin", "HOME=" + box.Path,
		"TMPDIR=" + box.Path, "LANG=C.UTF-8"}
}

// A Crash is what a failed program's standard error tells.
type Crash struct {
	OutOfMemory bool
	Reason      string // the uncaught exception or failed check, with its line; may be empty
	Stderr      string // with the source under its own name
}

// Explain reads the standard error of a failed run.
func (p *Program) Explain(stderr string) Crash {
	l := p.Language
	c := Crash{Stderr: p.rename(stderr)}
	if stderr == "" {
		return c
	}
	c.OutOfMemory = find(l.OutOfMemory, "", stderr) != ""
	c.Reason = strings.Join(strings.Fields(p.rename(find(l.Reason, "reason", stderr))), " ")
	if line := find(l.Line, "line", stderr); c.Reason != "" && line != "" {
		c.Reason += fmt.Sprintf(" (%s:%s)", filepath.Base(p.Name), line)
	}
	return c
}

// find returns the named group of pattern's first match, or else all the match.
func find(pattern, group, text string) string {
	re := regexp.MustCompile(pattern)
	match := re.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	return cmp.Or(match[max(0, re.SubexpIndex(group))], match[0])
}

// rename calls the source by the user's name for it.
func (p *Program) rename(message string) string {
	if p.Language.ID == Executable {
		return message
	}
	path := regexp.MustCompile(`(?:[\w./-]*/|\b)` + regexp.QuoteMeta(p.source) + `\b`)
	return path.ReplaceAllLiteralString(message, filepath.Base(p.Name))
}
