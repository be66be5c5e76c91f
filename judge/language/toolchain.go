package language

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"grader/judge/sandbox"
	"grader/judge/text"
)

// A Toolchain is a language's compiler or interpreter as installed here.
type Toolchain struct {
	Tool    string // the real program, past any shim
	home    string // the folder above its bin
	visible []string
	stamp   string // changes when the tool does
}

// systemPaths are what any program or compiler may read.
func systemPaths() []string {
	return []string{
		"/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/include",
		"/usr/local/include", "/usr/local/lib", "/etc/ld.so.cache", "/etc/alternatives",
	}
}

// Toolchain finds the language's tool. The error is a fault that says what to install.
func (b *Builder) Toolchain(ctx context.Context, l *Language) (*Toolchain, error) {
	if err := sandbox.Supported(); err != nil {
		return nil, err
	}
	key := fmt.Sprint(l.Tools, l.Locate, l.Located, l.Reads)
	if found, ok := b.toolchains.Load(key); ok {
		return found.(*Toolchain), nil
	}
	t := &Toolchain{visible: systemPaths()}
	if len(l.Tools) > 0 {
		if err := t.find(ctx, l); err != nil {
			return nil, err
		}
	}
	b.toolchains.Store(key, t)
	return t, nil
}

func (t *Toolchain) find(ctx context.Context, l *Language) (err error) {
	for _, name := range l.Tools {
		if t.Tool, err = exec.LookPath(name); err == nil {
			break
		}
	}
	if err != nil {
		return text.Faultf("%s needs %s, which is not on PATH", l.Name, strings.Join(l.Tools, " or ")).
			WithHint("install it, or set languages.%s.tools in judge.toml", l.ID)
	}
	if t.Tool, err = filepath.Abs(t.Tool); err != nil {
		return err
	}
	if len(l.Locate) > 0 && isShim(t.Tool) {
		if err := t.locate(ctx, l); err != nil {
			return err
		}
	}
	real, err := filepath.EvalSymlinks(t.Tool)
	if err != nil {
		return err
	}
	info, err := os.Stat(real)
	if err != nil {
		return err
	}
	t.home = filepath.Dir(filepath.Dir(real))
	t.stamp = fmt.Sprint(real, info.Size(), info.ModTime().UnixNano(), t.Tool, l.Reads)
	// The tool is called by its own name, which can matter (clang++ is a link
	// to clang). Its home may be the user's, so only the usual parts are shown.
	t.visible = append(t.visible, t.Tool, real)
	usual := []string{"$HOME/bin", "$HOME/lib", "$HOME/lib64", "$HOME/libexec", "$HOME/include", "$HOME/*-linux-gnu"}
	for _, pattern := range append(usual, l.Reads...) {
		paths, _ := filepath.Glob(strings.ReplaceAll(pattern, "$HOME", t.home))
		t.visible = append(t.visible, paths...)
	}
	return nil
}

// isShim reports whether path is a script, or a link to a program of another
// name, as version managers and virtual environments make.
func isShim(path string) bool {
	real, err := filepath.EvalSymlinks(path)
	if err == nil && !strings.HasPrefix(filepath.Base(real), filepath.Base(path)) {
		return true
	}
	if _, err := os.Stat(filepath.Join(path, "../../pyvenv.cfg")); err == nil {
		return true
	}
	self, _ := os.Stat(path)
	if rustup, err := os.Stat(filepath.Join(path, "../rustup")); err == nil && os.SameFile(self, rustup) {
		return true
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, 2))
	return bytes.Equal(start, []byte("#!"))
}

// locate asks the tool where it is. The first line of the answer is the program
// or its home; the others are more paths that it reads.
func (t *Toolchain) locate(ctx context.Context, l *Language) error {
	ask := exec.CommandContext(ctx, t.Tool, l.Locate...)
	// It runs unconfined, and a file such as rust-toolchain.toml in a downloaded folder could choose what it runs.
	ask.Dir = "/"
	var stderr bytes.Buffer
	ask.Stderr = &stderr
	out, err := ask.Output()
	if err != nil {
		return text.Faultf("%s does not run: %v", t.Tool, err).
			WithHint("try it by hand; its version manager may have no global version selected")
	}
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if l.Located != "" {
		lines = []string{find(l.Located, "path", string(out)+stderr.String())}
	}
	if info, err := os.Stat(lines[0]); err == nil && info.IsDir() {
		lines[0] = filepath.Join(lines[0], "bin", filepath.Base(t.Tool))
	}
	t.Tool, t.visible = lines[0], append(t.visible, lines[1:]...)
	return nil
}
