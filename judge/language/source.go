package language

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"grader/judge/text"
)

// A Source is a program's code, or a ready executable.
type Source struct {
	Name     string // of the file: it shows the language, and appears in messages
	Language string // an id that overrides the name
	Text     []byte
	Beside   map[string][]byte // other files that it needs, such as testlib.h
	Sanitize bool              // build with run-time checks, where the language has them

	Defined *Language // if set, its language, whatever the table says
}

// compilerText is the source as the compiler should get it.
func (l *Language) compilerText(s Source) []byte {
	if l.ID == Executable {
		return s.Text
	}
	code := text.Clean(s.Text)
	if l.UTF8 && !utf8.Valid(code) && !regexp.MustCompile(`\A(.*\n)?#.*coding[:=]`).Match(code) {
		// These bytes are in comments, or in strings that no answer could match.
		code = slices.Clone(code)
		for i, c := range code {
			if c >= utf8.RuneSelf {
				code[i] = '?'
			}
		}
	}
	return code
}

// javaClasses returns the class that Java wants the file named after, and the
// full name of the class to run.
func javaClasses(code []byte) (file, main string) {
	tokens := regexp.MustCompile(`//.*|(?s:/\*.*?\*/|""".*?""")|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\pL\pN_$.]+|[{}(;]`).FindAllString(string(code), -1)
	tokens = slices.DeleteFunc(tokens, func(t string) bool { return strings.ContainsAny(t[:1], `/"'`) })
	var (
		prefix, declared string
		public           bool
		open             []string // for each open brace, the class that it begins, if any
		mains            []string
	)
	for i, token := range tokens {
		next := tokens[min(i+1, len(tokens)-1)]
		switch token {
		case "package":
			prefix = next + "."
		case "public":
			public = true
		case "class", "interface", "enum", "record":
			if declared == "" && !strings.ContainsAny(next, "{}(;.") {
				declared = next
			}
			if public && len(open) == 0 && file == "" {
				file = declared
			}
		case "void":
			if next == "main" && len(open) > 0 && !slices.Contains(open, "") {
				mains = append(mains, strings.Join(open, "$"))
			}
		case "{":
			open, declared, public = append(open, declared), "", false
		case "}":
			open, public = open[:max(0, len(open)-1)], false
		case ";":
			declared, public = "", false
		}
	}
	file = cmp.Or(file, "Main")
	if len(mains) == 0 || slices.Contains(mains, file) {
		return file, prefix + file
	}
	return file, prefix + mains[0]
}
