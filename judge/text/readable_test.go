package text

import "testing"

func TestReadable(t *testing.T) {
	for data, want := range map[string]string{
		"// 中文\r\nx":                       "// 中文\nx",
		"// \xd6\xd0\xce\xc4\r\nx":         "// 中文\nx",
		"// \xd5\x5c\nx":                   "// 誠\nx",
		"\xd6\xd0\n\xd6\xa3\xce\xb0":       "中\n郑伟", // the second line alone is valid UTF-8
		"// 中\n// \xce\xc4\n// caf\xe9\nx": "// 中\n// 文\n// café\nx",
	} {
		if got := Readable([]byte(data)); got != want {
			t.Errorf("%q gave %q, want %q", data, got, want)
		}
	}
}
