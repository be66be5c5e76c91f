package workspace

import (
	"context"
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"grader/judge/text"
)

//go:embed contest.toml
var firstContest string

// Init writes a new configuration, for a contest of some problems.
func Init(ctx context.Context, o Options, names []string) error {
	if len(names) == 0 {
		names = []string{"tortoise", "minesweeper"}
	}
	file := o.Path()
	o.File = ""
	w, err := Open(ctx, o)
	if err != nil {
		return err
	}
	var quoted []string
	for _, name := range names {
		if _, err := w.Problem(ctx, name, Overrides{}); err != nil {
			return err
		}
		if _, err := os.Stat(name); err == nil && filepath.Dir(file) != "." {
			name, _ = filepath.Abs(name)
		}
		quoted = append(quoted, strconv.Quote(filepath.ToSlash(name)))
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return text.Faultf("%s already exists", file).WithHint("edit it, or name another file with --config")
	} else if err != nil {
		return text.Faultf("%v", err)
	}
	_, err = f.WriteString(strings.Replace(firstContest, "$PROBLEMS", strings.Join(quoted, ", "), 1))
	return errors.Join(err, f.Close())
}
