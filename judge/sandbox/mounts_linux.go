package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	workPath = "/grader-work" // the working directory inside a mount namespace
	hostPath = "/grader-host" // the host's root while the new one is built
	maxFiles = 16384          // in a working directory
)

// devices leaves out /dev/zero, whose shared mappings can hide memory.
func devices() []string { return []string{"/dev/null", "/dev/random", "/dev/urandom"} }

// enterRoot replaces the root of a new mount namespace with a read-only one
// that holds the view, a /proc of its own and a working directory of size space.
func enterRoot(v view, space int64) error {
	if err := mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return err
	}
	// Any folder will do as a base: pivot_root uncovers it again.
	if err := mount("tmpfs", "/dev", "tmpfs", unix.MS_NOSUID, "mode=755"); err != nil {
		return err
	}
	const oldRoot = "/dev" + hostPath
	if err := errors.Join(os.Mkdir(oldRoot, 0o755), unix.PivotRoot("/dev", oldRoot), os.Chdir("/")); err != nil {
		return fmt.Errorf("pivot_root: %w", err)
	}

	// Everything is created before anything is bound, so that nothing can be
	// created in a folder of the host's.
	paths := slices.Concat(v.Paths, devices())
	if err := makeMountPoints(paths, v.Links); err != nil {
		return err
	}
	for _, path := range paths {
		if err := mount(hostPath+path, path, "", unix.MS_BIND|unix.MS_REC, ""); err != nil {
			return err
		}
	}
	// The kernel allows a new /proc only while the host's is still in sight.
	if err := mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return err
	}
	if err := errors.Join(unix.Unmount(hostPath, unix.MNT_DETACH), os.Remove(hostPath)); err != nil {
		return fmt.Errorf("leaving the host's root: %w", err)
	}
	if err := remountReadOnly(); err != nil {
		return err
	}
	return mount("tmpfs", workPath, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV,
		fmt.Sprintf("mode=700,size=%d,nr_inodes=%d", max(space, 1), maxFiles))
}

func makeMountPoints(paths []string, links map[string]string) error {
	for _, path := range paths {
		info, err := os.Stat(hostPath + path)
		if err != nil {
			return err
		}
		if info.IsDir() {
			err = os.MkdirAll(path, 0o755)
		} else {
			err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o644))
		}
		if err != nil {
			return err
		}
	}
	for path, target := range links {
		// A link fails only where another link already leads to the same place.
		os.MkdirAll(filepath.Dir(path), 0o755)
		os.Symlink(target, path)
	}
	return errors.Join(
		os.Mkdir("/proc", 0o755), os.Mkdir(workPath, 0o755),
		os.Symlink("/proc/self/fd", "/dev/fd"), os.Symlink("fd/0", "/dev/stdin"),
		os.Symlink("fd/1", "/dev/stdout"), os.Symlink("fd/2", "/dev/stderr"))
}

// remountReadOnly goes through the mounts one by one, since mount_setattr is
// missing from the very kernels that lack Landlock.
func remountReadOnly() error {
	table, err := os.ReadFile("/proc/self/mountinfo")
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(table)) {
		// The table writes spaces and backslashes as octal escapes.
		path, err := strconv.Unquote(`"` + strings.ReplaceAll(strings.Split(line, " ")[4], `"`, `\"`) + `"`)
		if err != nil {
			return err
		}
		var stat unix.Statfs_t
		if err := unix.Statfs(path, &stat); errors.Is(err, fs.ErrPermission) {
			continue // out of a program's reach too
		} else if err != nil {
			return fmt.Errorf("statfs %s: %w", path, err)
		}
		// A user namespace may not clear these.
		locked := uintptr(stat.Flags) & (unix.MS_NODEV | unix.MS_NOEXEC)
		const readOnly = unix.MS_REMOUNT | unix.MS_BIND | unix.MS_RDONLY | unix.MS_NOSUID
		if err := mount("", path, "", readOnly|locked, ""); err != nil {
			return err
		}
	}
	return nil
}

func mount(source, target, kind string, flags uintptr, options string) error {
	if err := unix.Mount(source, target, kind, flags, options); err != nil {
		return &fs.PathError{Op: "mount", Path: target, Err: err}
	}
	return nil
}
