package text

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
)

// ReadFile reads a file that the user named, or standard input for "-". A
// terminal or a pipe can block for ever, so the end of ctx abandons the read.
func ReadFile(ctx context.Context, name string, limit Size) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = readWithin(name, limit)
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func readWithin(name string, limit Size) (_ []byte, err error) {
	f := os.Stdin
	if name != "-" {
		if f, err = os.Open(name); err != nil {
			return nil, Faultf("cannot read %s: %v", name, errors.Unwrap(err)).WithHint("check the path")
		}
		defer f.Close()
	}
	data, err := ReadAll(f, name, limit)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, Faultf("cannot read %s: %v", name, failure.Err).WithHint("name a file")
	}
	return data, err
}

// ReadAll reads an open file, which messages call name. One that is larger than
// limit is a [Fault], and is not read at all if its size is known. Unlike
// [io.ReadAll], it holds no second copy of an ordinary file or an endless one.
func ReadAll(f fs.File, name string, limit Size) ([]byte, error) {
	tooLarge := Faultf("%s is larger than %v", name, limit)
	size := int64(MiB)
	if info, err := f.Stat(); err == nil && info.Size() > int64(limit) {
		return nil, tooLarge
	} else if err == nil && info.Size() > 0 {
		size = info.Size() + 1
	}
	var pieces [][]byte
	for left := int64(limit) + 1; left > 0; left -= size {
		piece := make([]byte, min(size, left))
		n, err := io.ReadFull(f, piece)
		switch {
		case err == nil:
			pieces = append(pieces, piece)
		case err != io.EOF && err != io.ErrUnexpectedEOF:
			return nil, err
		case pieces == nil:
			return piece[:n], nil
		default:
			return slices.Concat(append(pieces, piece[:n])...), nil
		}
	}
	return nil, tooLarge
}
