package judge

import (
	"io"

	"grader/judge/compare"
	"grader/judge/text"
)

// compare judges an output by the problem's rule. One that is right as it
// stands is spared the cost of being read as plain text.
func (r *Runner) compare(c *Case, answer, output opener) error {
	difference, err := r.difference(answer, output)
	if difference != nil && err == nil {
		difference, err = r.difference(plainText{answer}, plainText{output})
	}
	if difference != nil {
		c.fail(WA, "%v", difference)
	}
	return err
}

func (r *Runner) difference(answer, output opener) (*compare.Difference, error) {
	expected, err := answer.Open()
	if err != nil {
		return nil, err
	}
	defer expected.Close()
	got, err := output.Open()
	if err != nil {
		return nil, err
	}
	defer got.Close()
	return r.comparer.Compare(expected, got)
}

// plainText is what a program printed, read as a test's files are: see [text.NewReader].
type plainText struct{ opener }

func (p plainText) Open() (io.ReadCloser, error) {
	r, err := p.opener.Open()
	if err != nil {
		return nil, err
	}
	return struct {
		io.Reader
		io.Closer
	}{text.NewReader(r), r}, nil
}
