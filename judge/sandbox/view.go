package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A view is the part of the file system that a box shows.
type view struct {
	Paths []string          // real paths, none beneath another
	Links map[string]string // symbolic links and their targets
}

// newView shows the visible paths less the hidden ones. Neither Landlock nor a
// bind mount can leave out part of a folder, so a folder that holds something
// hidden is replaced by its other entries.
func newView(visible, hidden []string) (view, error) {
	v := view{Links: map[string]string{}}
	var secrets []string
	for _, path := range hidden {
		if real, err := realPath(path); err == nil && path != "" {
			secrets = append(secrets, real)
		}
	}
	for _, path := range visible {
		real, err := realPath(path)
		if err != nil {
			continue
		}
		if real != path {
			v.Links[path] = real
		}
		if err := v.add(real, secrets); err != nil {
			return view{}, err
		}
	}
	slices.Sort(v.Paths)
	all := slices.Compact(v.Paths)
	v.Paths = slices.DeleteFunc(slices.Clone(all), func(path string) bool {
		return slices.ContainsFunc(all, func(dir string) bool { return beneath(dir, path) })
	})
	return v, nil
}

func (v *view) add(path string, secrets []string) error {
	if slices.Contains(secrets, path) {
		return nil
	}
	if !slices.ContainsFunc(secrets, func(secret string) bool { return beneath(path, secret) }) {
		v.Paths = append(v.Paths, path)
		return nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		if target, err := os.Readlink(child); err == nil {
			v.Links[child] = target
		} else if err := v.add(child, secrets); err != nil {
			return err
		}
	}
	return nil
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// beneath reports whether path lies strictly inside dir.
func beneath(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && rest != "" && (rest[0] == '/' || dir == "/")
}
