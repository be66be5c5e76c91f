package compare

import "io"

// A blankCollapser drops the blanks at the start of a line, and makes one space of each other run of them.
type blankCollapser struct {
	io.Reader
	inWord bool
}

func (s *blankCollapser) Read(p []byte) (kept int, err error) {
	for kept == 0 && err == nil && len(p) > 0 {
		var n int
		n, err = s.Reader.Read(p)
		for _, c := range p[:n] {
			if c == '\t' {
				c = ' '
			}
			if c != ' ' || s.inWord {
				p[kept] = c
				kept++
			}
			s.inWord = c != ' ' && c != '\n'
		}
	}
	return kept, err
}
