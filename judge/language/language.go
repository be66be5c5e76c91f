// Package language turns source code into a program that the sandbox can run.
// Languages are data: see languages.toml. Start at [NewTable] and [Builder.Build].
package language

import (
	"bytes"
	_ "embed"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"grader/judge/text"
)

// A Language says how to build and run one kind of source.
type Language struct {
	ID         string   `toml:"-" json:"ID"`
	Like       string   `toml:"like" json:"Like"` // the language that supplies the keys left out
	Name       string   `toml:"name" json:"Name"`
	Extensions []string `toml:"extensions" json:"Extensions"`
	TimeFactor float64  `toml:"time_factor" json:"TimeFactor"`

	Tools   []string `toml:"tools" json:"Tools"`     // the first of these on PATH is $TOOL
	Locate  []string `toml:"locate" json:"Locate"`   // arguments that make a version manager's shim print the real tool
	Located string   `toml:"located" json:"Located"` // a pattern for that path, where it is not the first line
	Reads   []string `toml:"reads" json:"Reads"`     // what it needs besides its own folders and the system's

	Source    string `toml:"source" json:"Source"` // the name that the compiler gets
	UTF8      bool   `toml:"utf8" json:"UTF8"`     // the compiler refuses other encodings, even in comments
	Flags     string `toml:"flags" json:"Flags"`
	Sanitize  string `toml:"sanitize" json:"Sanitize"`
	Probe     string `toml:"probe" json:"Probe"`     // a script that prints what the toolchain supports
	Prepare   string `toml:"prepare" json:"Prepare"` // a script whose result all builds share
	PrepareIf string `toml:"prepare_if" json:"PrepareIf"`
	Compile   string `toml:"compile" json:"Compile"`

	Run  []string `toml:"run" json:"Run"`
	Warm []string `toml:"warm" json:"Warm"` // replaces Run for a warm start; empty is Run itself, absent is never
	Env  []string `toml:"env" json:"Env"`

	Hello string `toml:"hello" json:"Hello"` // a program that prints "hello", to try the toolchain

	// Patterns for what a failed program wrote to standard error.
	OutOfMemory string `toml:"out_of_memory" json:"OutOfMemory"`
	Reason      string `toml:"reason" json:"Reason"`
	Line        string `toml:"line" json:"Line"`

	Exam Exam `toml:"-" json:"Exam"`
}

// Executable is the id under which a ready program is run.
const Executable = "executable"

// A Table holds languages by id.
type Table map[string]*Language

//go:embed languages.toml
var builtIn []byte

// NewTable returns the built-in languages with the user's added. Keys that the
// user leaves out of a built-in language keep their values.
func NewTable(own Table) (Table, error) {
	var table Table
	if err := text.DecodeTOML("languages.toml", builtIn, &table); err != nil {
		return nil, err
	}
	for id, l := range own {
		l := *l
		l.inherit(table[id])
		table[id] = &l
	}
	for _, id := range table.IDs() {
		l := table[id]
		for like, steps := l.Like, 0; like != "" && steps < len(table); like, steps = table[like].Like, steps+1 {
			if table[like] == nil {
				return nil, text.Faultf("languages.%s.like: unknown language %q", id, like).
					WithHint("%s", table.choices())
			}
			l.inherit(table[like])
		}
		l.inherit(&Language{Name: id, TimeFactor: 1})
		l.ID = id
		if own[id] != nil {
			if err := l.check(); err != nil {
				return nil, err
			}
			table.claimExtensions(l, own[id].Extensions)
		}
	}
	return table, nil
}

// inherit fills l's empty fields from base.
func (l *Language) inherit(base *Language) {
	if base == nil {
		return
	}
	to, from := reflect.ValueOf(l).Elem(), reflect.ValueOf(base).Elem()
	for i := range to.NumField() {
		if to.Field(i).IsZero() {
			to.Field(i).Set(from.Field(i))
		}
	}
}

func (l *Language) check() error {
	if len(l.Run) == 0 || l.Source == "" {
		return text.Faultf("languages.%s: source and run are required", l.ID).
			WithHint(`or borrow them, as in like = "cpp"`)
	}
	if !(0 < l.TimeFactor && l.TimeFactor <= 100) {
		return text.Faultf("languages.%s.time_factor: %v is not above 0 and at most 100", l.ID, l.TimeFactor)
	}
	for _, pattern := range []string{l.Located, l.PrepareIf, l.OutOfMemory, l.Reason, l.Line} {
		if _, err := regexp.Compile(pattern); err != nil {
			return text.Faultf("languages.%s: %v", l.ID, err)
		}
	}
	return nil
}

// claimExtensions gives l the extensions that the user listed for it. Those
// that it merely borrowed stay with their owner.
func (t Table) claimExtensions(l *Language, listed []string) {
	if listed == nil && l.Like != "" && slices.Equal(l.Extensions, t[l.Like].Extensions) {
		l.Extensions = nil
	}
	for _, other := range t {
		if other != l {
			other.Extensions = slices.DeleteFunc(slices.Clone(other.Extensions), func(e string) bool {
				return slices.Contains(listed, e)
			})
		}
	}
}

// Base returns the language from which l has its tools, which may be l itself.
func (t Table) Base(l *Language) *Language {
	for range len(t) {
		if like := t[l.Like]; like != nil && slices.Equal(like.Tools, l.Tools) {
			l = like
		}
	}
	return l
}

// On returns another machine's language with the tools that base has on this one.
// All else that a language says takes effect only inside the sandbox.
func (l Language) On(base *Language) *Language {
	l.Tools, l.Locate, l.Located, l.Reads = base.Tools, base.Locate, base.Located, base.Reads
	return &l
}

// IDs lists the languages in order.
func (t Table) IDs() []string { return slices.Sorted(maps.Keys(t)) }

func (t Table) choices() string { return "the languages are " + strings.Join(t.IDs(), ", ") }

// Of returns the language of a source: the one that it names, or else the one
// that its extension or first bytes show.
func (t Table) Of(s Source) (*Language, error) {
	if s.Defined != nil {
		return s.Defined, nil
	}
	if s.Language != "" {
		if l := t[strings.ToLower(s.Language)]; l != nil {
			return l, nil
		} else if l := t.byExtension("." + s.Language); l != nil {
			return l, nil
		}
		return nil, text.Faultf("unknown language %q", s.Language).WithHint("%s", t.choices())
	}
	if bytes.HasPrefix(s.Text, []byte("\x7fELF")) {
		return t[Executable], nil
	}
	if l := t.byExtension(filepath.Ext(s.Name)); l != nil {
		return l, nil
	}
	if bytes.HasPrefix(s.Text, []byte("#!")) {
		return t[Executable], nil
	}
	return nil, text.Faultf("cannot tell the language of %s", s.Name).WithHint("name it with --lang; %s", t.choices())
}

func (t Table) byExtension(extension string) *Language {
	for _, id := range t.IDs() {
		if slices.ContainsFunc(t[id].Extensions, func(e string) bool { return strings.EqualFold(e, extension) }) {
			return t[id]
		}
	}
	return nil
}
