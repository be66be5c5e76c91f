package problem

import (
	"bytes"
	"io"
	"io/fs"

	"grader/judge/text"
)

// Data is an input or an answer, in memory or in a file. The zero value is absent.
type Data struct {
	bytes []byte
	files fs.FS
	path  string
	part  *io.SectionReader
}

// Bytes returns data that is in memory.
func Bytes(b []byte) Data {
	if b == nil {
		b = []byte{}
	}
	return Data{bytes: b}
}

// Section returns data that is exactly part of an open file.
func Section(file io.ReaderAt, offset, size int64) Data {
	return Data{part: io.NewSectionReader(file, offset, size)}
}

// Exists reports whether there is data, even if empty.
func (d Data) Exists() bool { return d.bytes != nil || d.files != nil || d.part != nil }

// Open reads the data. A file reads the same however it was saved: see [text.NewReader].
func (d Data) Open() (io.ReadCloser, error) {
	if d.part != nil {
		return io.NopCloser(io.NewSectionReader(d.part, 0, d.part.Size())), nil
	} else if d.files == nil {
		return io.NopCloser(bytes.NewReader(d.bytes)), nil
	}
	f, err := d.files.Open(d.path)
	if err != nil {
		return nil, text.Faultf("%v", err).WithHint("a test must be a readable file inside the problem's folder")
	}
	// A decoder's buffers would cost more than a small file does.
	if info, err := f.Stat(); err == nil && info.Size() <= 16<<10 {
		defer f.Close()
		whole := make([]byte, info.Size())
		_, err := io.ReadFull(f, whole)
		return io.NopCloser(bytes.NewReader(text.Clean(whole))), err
	}
	return struct {
		io.Reader
		io.Closer
	}{text.NewReader(f), f}, nil
}

// Read returns the data, or its first limit bytes. The result must not be changed.
func (d Data) Read(limit int64) ([]byte, error) {
	if d.files == nil && d.part == nil {
		return d.bytes[:min(limit, int64(len(d.bytes)))], nil
	}
	r, err := d.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(io.LimitReader(r, limit))
}

// MaxInput is the most that is read of an input in order to parse or solve it.
const MaxInput = int64(text.GiB)
