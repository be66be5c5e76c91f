package text

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func FuzzClean(f *testing.F) {
	f.Add([]byte("a\r\n\r\r\nb\rc\r\r\r\n\r"))
	f.Add([]byte(strings.Repeat("12\r\n", 5000) + "\xc7\xf3"))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = append([]byte("x"), bytes.ReplaceAll(data, []byte{ctrlZ}, nil)...)
		want := []byte(strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(string(data)))
		read, err := io.ReadAll(NewReader(iotest.OneByteReader(bytes.NewReader(data))))
		marked := Clean(append([]byte("\ufeff"), data...))
		if err != nil || !bytes.Equal(read, want) || !bytes.Equal(Clean(data), want) || !bytes.Equal(marked, want) {
			t.Errorf("%q read as %q, cleaned as %q, and with a mark as %q: %v", data, read, Clean(data), marked, err)
		}
	})
}

func TestOnlyAFinalCtrlZIsDropped(t *testing.T) {
	long := strings.Repeat("1\n", 5000)
	for saved, want := range map[string]string{
		"3\r\n\x1a": "3\n", "3\x1a": "3", "3\n\x1a\x1a\x1a\r\n": "3\n", "\x1a": "", long + "\x1a": long,
		"a\x1ab\n": "a\x1ab\n", "\x1a\n" + long: "\x1a\n" + long,
		strings.Repeat("\x1a", 9000) + "a": strings.Repeat("\x1a", 9000) + "a",
	} {
		read, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(saved))))
		if clean := Clean([]byte(saved)); err != nil || string(read) != want || string(clean) != want {
			t.Errorf("%.20q read as %.20q and cleaned as %.20q: %v", saved, read, clean, err)
		}
	}
}

func TestDecodeTOMLFaults(t *testing.T) {
	type settings struct {
		Limit Duration `toml:"time_limit"`
		Size  Size     `toml:"size"`
		Rows  []struct {
			Score int `toml:"score"`
		} `toml:"rows"`
	}
	for source, want := range map[string]string{
		`time_limt = "1s"`:      `f.toml: unknown key "time_limt" / the nearest known key is "time_limit"`,
		"[[rows]]\nscroe = 1":   `unknown key "rows.scroe" / the nearest known key is "score"`,
		"\ntime_limit = 1":      `f.toml:2: "1" is not a time`,
		`size = "lots"`:         `is not a size`,
		`size = 256`:            `is not a size`,
		`size = "-1MiB"`:        `is not a size`,
		"size = '1k'\rx = 1":    `unknown key "x"`,
		"size\u00a0= '1k'":      `this line has '\u00a0'`,
		"size = “1k”":           `this line has '\u201c'`,
		"[[rows]]\nsize = '1k'": "move it above the first [table]",
		"score = 1":             "it belongs beneath [rows]",
		"# \xc7\xf3":            "f.toml is not UTF-8",
		"time_limit = 1s":       "f.toml:1: ",
		"[[rows]]\nscore = 'x'": "rows.score",
	} {
		fault, ok := errors.AsType[*Fault](DecodeTOML("f.toml", []byte(source), new(settings)))
		if !ok || !strings.Contains(fault.Message+" / "+fault.Hint, want) {
			t.Errorf("%q: got %+v, want %s", source, fault, want)
		}
	}
}

func TestSizesSurviveWriting(t *testing.T) {
	for written, want := range map[string]Size{
		"125MiB": 125 * MiB, "256 MB": 256 * MiB, "1.5g": 1536 * MiB, "64k": 64 * KiB, "100B": 100,
	} {
		var got, again Size
		err := got.UnmarshalText([]byte(written))
		text, _ := got.MarshalText()
		if err := errors.Join(err, again.UnmarshalText(text)); err != nil || got != want || again != want {
			t.Errorf("%s: got %d and then %d, want %d: %v", written, got, again, want, err)
		}
	}
}
