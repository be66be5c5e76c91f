package run

import (
	"io"
	"os"

	"grader/judge/verdict"
)

// An Opener is data that can be read from the start more than once.
type Opener interface{ Open() (io.ReadCloser, error) }

// An Output is a finished run's standard output or one of its files. A file
// that is missing, or is not one that can be read, is empty.
type Output struct {
	stdout *io.SectionReader
	dir    *os.Root
	file   string
}

// Output returns the file of a name, or for "" the standard output.
func (f Finished) Output(file string) Output { return Output{f.Stdout, f.box.Dir, file} }

// Clear empties the run's directory and returns the names that were in it.
func (f Finished) Clear() ([]string, error) { return f.box.Clear() }

// Size is in bytes.
func (o Output) Size() int64 {
	if o.file == "" {
		return o.stdout.Size()
	}
	if info, err := o.dir.Lstat(o.file); err == nil && info.Mode().IsRegular() && info.Mode()&0o400 != 0 {
		return info.Size()
	}
	return 0
}

// Open reads the output from its start.
func (o Output) Open() (io.ReadCloser, error) {
	if size := o.Size(); o.file == "" || size == 0 {
		return io.NopCloser(io.NewSectionReader(o.stdout, 0, size)), nil
	}
	return o.dir.Open(o.file)
}

// Read returns data, or its first limit bytes.
func Read(data Opener, limit int64) ([]byte, error) {
	r, err := data.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(io.LimitReader(r, limit))
}

// Excerpt returns the start of data for showing. What cannot be read is empty.
func Excerpt(data Opener) string {
	start, _ := Read(data, verdict.ExcerptSize)
	return string(start)
}
