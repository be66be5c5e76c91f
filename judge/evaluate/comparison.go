package evaluate

import (
	"io"

	"grader/judge/compare"
	"grader/judge/run"
	"grader/judge/text"
	"grader/judge/verdict"
)

// compare judges an output by the problem's rule. One that is right as it
// stands is spared the cost of being read as plain text.
func (e *Evaluator) compare(c *verdict.Case, answer, output run.Opener) error {
	difference, err := e.difference(answer, output)
	if difference != nil && err == nil {
		difference, err = e.difference(plainText{answer}, plainText{output})
	}
	if difference != nil {
		c.Fail(verdict.WA, verdict.Reason{Code: verdict.Differs, Difference: *difference})
	}
	return err
}

func (e *Evaluator) difference(answer, output run.Opener) (*verdict.Difference, error) {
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
	comparer := e.comparers.Get().(*compare.Comparer)
	defer e.comparers.Put(comparer)
	return comparer.Compare(expected, got)
}

// plainText is what a program printed, read as a test's files are: see [text.NewReader].
type plainText struct{ run.Opener }

func (p plainText) Open() (io.ReadCloser, error) {
	r, err := p.Opener.Open()
	if err != nil {
		return nil, err
	}
	return struct {
		io.Reader
		io.Closer
	}{text.NewReader(r), r}, nil
}
