package language

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"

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

// MaxProgram is the most that one program's files may add up to. It leaves room
// for a static executable with debugging information.
const MaxProgram = 128 * text.MiB

// ReadSource reads a file that the user named.
func ReadSource(ctx context.Context, name string) (Source, error) {
	data, err := text.ReadFile(ctx, name, MaxProgram)
	return Source{Name: name, Text: data}, err
}

// compilerText is the source as the compiler should get it.
func (l *Language) compilerText(s Source) []byte {
	if l.ID == Executable {
		return s.Text
	}
	code := text.Clean(s.Text)
	switch {
	case utf8.Valid(code) || regexp.MustCompile(`\A(.*\n)?#.*coding[:=]`).Match(code):
	case l.UTF8:
		code = []byte(text.Readable(code))
	default:
		code = endGBKComments(code)
	}
	return code
}

// endGBKComments adds a full stop to each line that ends in a character whose
// second byte is a backslash, which would join the next line to the comment.
func endGBKComments(code []byte) (mended []byte) {
	for line := range bytes.Lines(code) {
		body := bytes.TrimRight(line, " \t\n")
		decoded, _ := simplifiedchinese.GBK.NewDecoder().Bytes(body)
		if bytes.HasSuffix(body, []byte(`\`)) && !bytes.HasSuffix(decoded, []byte(`\`)) {
			line = slices.Concat(body, []byte(".\n"))
		}
		mended = append(mended, line...)
	}
	return mended
}

// javaClasses returns the class that Java wants the file named after, and the
// full name of the class to run.
func javaClasses(code []byte) (file, main string) {
	const commentOrLiteral = `//.*|(?s:/\*.*?\*/|""".*?""")|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`
	tokens := regexp.MustCompile(commentOrLiteral+`|[\pL\pN_$.]+|[{}(),;\[\]]`).FindAllString(string(code), -1)
	tokens = slices.DeleteFunc(tokens, func(t string) bool { return strings.ContainsAny(t[:1], `/"'`) })
	var (
		prefix, declared string
		public           bool
		open             []string // for each open brace, the class that it begins, if any
		best             int      // the rank of main
	)
	for i, token := range tokens {
		next := tokens[min(i+1, len(tokens)-1)]
		switch token {
		case "package":
			prefix = next + "."
		case "public":
			public = true
		case "class", "interface", "enum", "record":
			if declared == "" && !strings.ContainsAny(next, "{}(),;.[]") {
				declared = next
			}
			if public && len(open) == 0 && file == "" {
				file = declared
			}
		case "void":
			if next == "main" && len(open) > 0 && !slices.Contains(open, "") {
				class := strings.Join(open, "$")
				if rank := rankMain(tokens[:i], tokens[i+1:], class == file || class == "Main"); rank > best {
					main, best = class, rank
				}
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
	return file, prefix + cmp.Or(main, file)
}

// rankMain says how fit a method called main is to start the program, from the
// tokens on either side of its "void". It is 0 if the method cannot.
func rankMain(before, after []string, inMainClass bool) (rank int) {
	const arguments = `(final)?(java\.lang\.)?String(\[\][^(),\[]+|\.\.\.[^(),\[]+|[^(),\[]+\[\])`
	signature := strings.Join(after[:min(len(after), 12)], "")
	modifiers := before[max(0, len(before)-4):]
	switch {
	case regexp.MustCompile(`^main\(` + arguments + `\)`).MatchString(signature):
		rank = 4
		if slices.Contains(modifiers, "public") && slices.Contains(modifiers, "static") {
			rank = 6
		}
	case strings.HasPrefix(signature, "main()"):
		rank = 2 // as Java 25 allows
	default:
		return 0
	}
	if inMainClass {
		rank++
	}
	return rank
}
