package text

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"
)

// MaxSettings is the size in bytes past which a TOML file is refused.
const MaxSettings = 4 << 20

// lookAlikes come from web pages, word processors and Chinese keyboards.
const lookAlikes = "\u00a0\u3000\u200b“”‘’＝，"

// DecodeTOML reads the file called name into settings. An unknown key is a
// fault, as is all else that goes wrong.
func DecodeTOML[T any](name string, data []byte, settings *T) error {
	if len(data) > MaxSettings {
		return Faultf("%s is larger than %v", name, Size(MaxSettings))
	}
	source := string(Clean(data))
	if !utf8.ValidString(source) {
		return Faultf("%s is not UTF-8", name).WithHint("save it again, with UTF-8 as its encoding")
	}
	meta, err := toml.Decode(source, settings)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		return syntaxFault(name, source, syntax)
	} else if err != nil {
		return Faultf("%s: %s", name, strings.TrimPrefix(err.Error(), "toml: ")).
			WithHint(`a slice is a list, as in ["a", "b"]; a table is keys beneath a [heading]`)
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		key := unknown[0]
		fault := Faultf("%s: unknown key %q", name, key.String())
		last, root := key[len(key)-1], reflect.TypeFor[T]()
		if nearest, _ := Nearest(last, keysAt(root, key[:len(key)-1])); nearest != "" {
			fault.WithHint("the nearest known key is %q", nearest)
		}
		for _, top := range keysAt(root, nil) {
			if top == last {
				return fault.WithHint("move it above the first [table]")
			} else if len(key) == 1 && slices.Contains(keysAt(root, []string{top}), last) {
				fault.WithHint("it belongs beneath [%s]", top)
			}
		}
		return fault
	}
	return nil
}

// syntaxFault points at the place in the source that could not be parsed.
func syntaxFault(name, source string, syntax toml.ParseError) *Fault {
	at := syntax.Position
	fault := Faultf("%s:%d: %s", name, at.Line, syntax.Message)
	if lines := strings.Split(source, "\n"); 0 < at.Line && at.Line <= len(lines) {
		fault.Source, fault.Start, fault.End = lines[at.Line-1], at.Col-1, at.Col-1+at.Len
	}
	if i := strings.IndexAny(fault.Source, lookAlikes); i >= 0 {
		r, _ := utf8.DecodeRuneInString(fault.Source[i:])
		return fault.WithHint("this line has %+q, which only looks like a plain space, quote or sign; type it again", r)
	}
	return fault.WithHint("mend this line; text values go in double quotes")
}

// keysAt lists the keys of the table that path leads to from t.
func keysAt(t reflect.Type, path []string) (keys []string) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return keysAt(t.Elem(), path)
	case reflect.Map:
		if len(path) > 0 {
			return keysAt(t.Elem(), path[1:])
		}
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
			if len(path) > 0 && strings.EqualFold(key, path[0]) {
				return keysAt(field.Type, path[1:])
			}
			if key != "" && key != "-" {
				keys = append(keys, key)
			}
		}
	}
	return keys
}
