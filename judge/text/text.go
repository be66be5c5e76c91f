// Package text reads files as people save them, and says what is wrong with
// them. [NewReader] and [Clean] decode; [DecodeTOML] reads settings; a [Fault]
// is a mistake that the user can mend.
package text

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func decoder() transform.Transformer {
	return transform.Chain(unicode.BOMOverride(transform.Nop), unixLines{})
}

// NewReader drops a byte order mark, turns UTF-16 that has one into UTF-8, turns
// CRLF and CR into LF, and drops a final Ctrl-Z. Other bytes pass unchanged.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }

// Clean is [NewReader] for bytes. It may return data itself.
func Clean(data []byte) []byte {
	mayHaveBOM := len(data) > 0 && data[0] >= utf8.RuneSelf
	if !mayHaveBOM && bytes.IndexByte(data, '\r') < 0 && bytes.IndexByte(data, ctrlZ) < 0 {
		return data
	}
	clean, _, _ := transform.Bytes(decoder(), data) // neither step can fail
	return clean
}

// DOS ends a file with Ctrl-Z. More of them may pad it, and an editor may add a newline.
const (
	ctrlZ      = 0x1a
	maxPadding = 1024
)

type unixLines struct{ transform.NopResetter }

// Transform also takes CR CR LF, which comes of converting a file twice, for one line's end.
func (unixLines) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		rest := src[read:]
		switch {
		case written == len(dst):
			return written, read, transform.ErrShortDst
		case rest[0] == ctrlZ && len(rest) <= maxPadding && len(bytes.TrimLeft(rest, "\x1a\r\n")) == 0:
			if !atEOF {
				return written, read, transform.ErrShortSrc
			}
			read = len(src)
		case rest[0] != '\r':
			line, _, _ := bytes.Cut(rest, []byte("\r"))
			if i := bytes.IndexByte(line[1:], ctrlZ); i >= 0 {
				line = line[:1+i]
			}
			n := copy(dst[written:], line)
			written, read = written+n, read+n
		case len(rest) < 3 && !atEOF:
			return written, read, transform.ErrShortSrc
		case bytes.HasPrefix(rest, []byte("\r\n")), bytes.HasPrefix(rest, []byte("\r\r\n")):
			read++
		default:
			dst[written], written, read = '\n', written+1, read+1
		}
	}
	return written, read, nil
}

// FirstLine returns the start of a program's message.
func FirstLine(message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return line[:min(len(line), 500)]
}
