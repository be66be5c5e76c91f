package importer

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"grader/judge/cache"
	"grader/judge/text"
)

// The limits on a package.
const (
	maxUnpacked = 16 * text.GiB
	maxFiles    = 100_000
	maxDepth    = 32
)

// unpack returns a zip's contents, which it unpacks only the first time.
func unpack(ctx context.Context, name string, info fs.FileInfo, store cache.Cache) (*cache.Entry, error) {
	if !info.Mode().IsRegular() {
		return nil, text.Faultf("%s is neither a folder nor a file", name).WithHint("give a folder or a zip")
	}
	archive, err := zip.OpenReader(name)
	if errors.Is(err, zip.ErrFormat) && !strings.EqualFold(path.Ext(name), ".zip") {
		return nil, text.Faultf("%s is not a problem", name).
			WithHint("PROBLEM comes first, and is a name from `grader list`, a folder or a zip; " +
				"unpack any other archive")
	} else if err != nil {
		return nil, text.Faultf("%s is not a problem: %v", name, err).WithHint("give a folder or a sound zip")
	}
	defer archive.Close()
	refuse := func(err error) error {
		return text.Faultf("%s: %v", name, err).
			WithHint("nothing was unpacked; pack the problem again as a plain zip, or give its folder")
	}
	if err := checkHeaders(archive.File); err != nil {
		return nil, refuse(err)
	}
	// Checksums alone could be forged to pass one package off as another.
	key := []string{"zip", fmt.Sprint(info.Name(), info.Size(), info.ModTime().UnixNano())}
	for _, f := range archive.File {
		key = append(key, fmt.Sprint(f.Name, f.Mode(), f.CRC32, f.UncompressedSize64))
	}
	return store.Get(ctx, cache.Key(key...), func(dir string) error {
		err := extract(ctx, archive.File, dir)
		if err != nil && ctx.Err() == nil {
			return refuse(err)
		}
		return err
	})
}

// checkHeaders makes each name a clean path in UTF-8, and refuses all that the headers
// show to be wrong. The reader holds each file to the size that it declares.
func checkHeaders(files []*zip.File) error {
	if len(files) > maxFiles {
		return fmt.Errorf("it holds more than %d files", maxFiles)
	}
	room := uint64(maxUnpacked)
	decodeNames(files)
	for _, f := range files {
		written := strings.ReplaceAll(f.Name, `\`, "/")
		f.Name = path.Clean(written)
		if strings.HasSuffix(written, "/") {
			f.SetMode(fs.ModeDir)
		}
		switch {
		case !fs.ValidPath(f.Name):
			return fmt.Errorf("the path %s leaves the package", written)
		case strings.Count(f.Name, "/") > maxDepth:
			return fmt.Errorf("its folders nest more than %d deep", maxDepth)
		case f.Flags&1 != 0:
			return fmt.Errorf("%s is encrypted", f.Name)
		case f.UncompressedSize64 > room:
			return fmt.Errorf("it unpacks to more than %v", maxUnpacked)
		}
		room -= f.UncompressedSize64
	}
	return nil
}

// decodeNames decodes the names that are not marked as UTF-8, which Windows writes in its local code page.
func decodeNames(files []*zip.File) {
	unmarked := slices.DeleteFunc(slices.Clone(files), func(f *zip.File) bool { return !f.NonUTF8 })
	var names []string
	for _, f := range unmarked {
		names = append(names, f.Name)
	}
	for i, name := range text.DecodeNames(names) {
		unmarked[i].Name = name
	}
}

// extract writes the files to dir. It makes the links last, so that nothing is written through one.
func extract(ctx context.Context, files []*zip.File, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, links := range []bool{false, true} {
		group, running := errgroup.WithContext(ctx)
		group.SetLimit(runtime.GOMAXPROCS(0))
		for _, f := range files {
			if running.Err() != nil || f.Mode().IsDir() || (f.Mode()&fs.ModeSymlink != 0) != links {
				continue
			}
			group.Go(func() error {
				if err := extractFile(root, f, links); errors.Is(err, fs.ErrExist) {
					return fmt.Errorf("it holds %s twice", f.Name)
				} else if err != nil {
					return fmt.Errorf("%s: %w", f.Name, err)
				}
				return nil
			})
		}
		if err := errors.Join(group.Wait(), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func extractFile(root *os.Root, f *zip.File, link bool) error {
	from, err := f.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	if err := root.MkdirAll(path.Dir(f.Name), 0o700); err != nil {
		return err
	}
	if link {
		target, err := io.ReadAll(io.LimitReader(from, 4096))
		if err != nil {
			return err
		} else if path.IsAbs(string(target)) || !fs.ValidPath(path.Join(path.Dir(f.Name), string(target))) {
			return fmt.Errorf("its link to %s leaves the package", target)
		}
		return root.Symlink(string(target), f.Name)
	}
	to, err := root.OpenFile(f.Name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
