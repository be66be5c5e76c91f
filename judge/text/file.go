package text

import (
	"context"
	"errors"
	"io"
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

// readWithin refuses a file that is larger than limit. It reads in pieces, since
// a buffer that doubles would take four times the limit on an endless file.
func readWithin(name string, limit Size) (_ []byte, err error) {
	f := os.Stdin
	if name != "-" {
		if f, err = os.Open(name); err != nil {
			return nil, Faultf("cannot read %s: %v", name, errors.Unwrap(err)).WithHint("check the path")
		}
		defer f.Close()
	}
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
			return nil, Faultf("cannot read %s: %v", name, errors.Unwrap(err)).WithHint("name a file")
		case pieces == nil:
			return piece[:n], nil
		default:
			return slices.Concat(append(pieces, piece[:n])...), nil
		}
	}
	return nil, tooLarge
}
