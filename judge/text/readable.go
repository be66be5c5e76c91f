package text

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
)

// Readable returns a file's text in UTF-8, for showing. It is [Clean], and what
// is not UTF-8 it reads as GBK, or failing that as Windows-1252.
func Readable(data []byte) string {
	data = Clean(data)
	if whole, ok := fromUTF8OrGBK(data); ok {
		return whole
	}
	// A file that was pasted together has lines of each kind.
	var b strings.Builder
	for line := range bytes.Lines(data) {
		decoded, ok := fromUTF8OrGBK(line)
		if !ok {
			decoded, _ = charmap.Windows1252.NewDecoder().String(string(line)) // it takes any byte
		}
		b.WriteString(decoded)
	}
	return b.String()
}

func fromUTF8OrGBK(data []byte) (decoded string, ok bool) {
	if utf8.Valid(data) {
		return string(data), true
	}
	decoded, _ = simplifiedchinese.GB18030.NewDecoder().String(string(data)) // bad bytes become U+FFFD
	return decoded, !strings.ContainsRune(decoded, utf8.RuneError)
}
