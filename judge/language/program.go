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
	Key       string // the same for the same source and toolchain
	Sanitized bool

	builder   *Builder
	toolchain *Toolchain
	entry     *cache.Entry
	hidden    []string
	source    string // the name that the compiler got
	main      string // Java's class
}

// Close releases the program's files.
func (p *Program) Close() { p.entry.Close() }

// Open starts a box that shows the program and its toolchain.
func (p *Program) Open(space int64, children bool) (*sandbox.Box, error) {
	return p.builder.Sandbox.Open(sandbox.Spec{
		Visible: append(slices.Clip(p.toolchain.visible), p.entry.Dir), Hidden: p.hidden,
		Space: space, Children: children,
		Proc: p.Sanitized, // AddressSanitizer reads its own memory map
	})
}

// Command runs the program in a box of its own. It is warm if asked and the
// language allows.
func (p *Program) Command(box *sandbox.Box, limits sandbox.Limits, warm bool, args ...string) sandbox.Command {
	// The heap leaves room for the runtime itself, which also counts as memory.
	const runtimeMiB = 40
	mib := limits.Memory >> 20
	values := map[string]string{
		"TOOL": p.toolchain.Tool, "HOME": p.toolchain.home, "BUILD": p.entry.Dir, "MAIN": p.main,
		"HEAP": fmt.Sprint(max(mib-runtimeMiB, mib/2, 8)), "STACK": fmt.Sprint(min(max(mib-1, 1), 1024)),
	}
	expand := func(words []string) (expanded []string) {
		for _, word := range words {
			expanded = append(expanded, os.Expand(word, func(name string) string { return values[name] }))
		}
		return expanded
	}
	l := p.Language
	c := sandbox.Command{Args: expand(l.Run), Env: append(p.toolchain.environment(box), expand(l.Env)...), Limits: limits}
	if c.Warm = warm && l.Warm != nil; c.Warm && len(l.Warm) > 0 {
		c.Args = expand(l.Warm)
	}
	c.Args = append(c.Args, args...)
	if p.Sanitized {
		// The leak check would trace the program, and leaks are no fault here.
		c.Env = append(c.Env, "ASAN_OPTIONS=detect_leaks=0:handle_abort=1:quarantine_size_mb=16:print_legend=0", "UBSAN_OPTIONS=print_stacktrace=1")
	}
	return c
}

func (t *Toolchain) environment(box *sandbox.Box) []string {
	return []string{"PATH=" + filepath.Join(t.home, "/bin") + ":/usr/bin:/bin", "HOME=" + box.Path, "TMPDIR=" + box.Path, "LANG=C.UTF-8"}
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
