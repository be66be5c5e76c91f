package text

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
)

// DecodeNames returns file names in UTF-8, each part of a slash-separated path
// having been either UTF-8 or GBK, as a zip from Chinese Windows has them.
//
// About one short GBK name in fifty is also valid UTF-8, where it reads as a
// jumble of alphabets. The few that read well either way go with the other
// names, so pass all the names of an archive or a folder at once.
func DecodeNames(names []string) []string {
	guesses, anyGBK := map[string]guess{}, false
	for _, name := range names {
		for part := range strings.SplitSeq(name, "/") {
			guesses[part] = guessEncoding(part)
			anyGBK = anyGBK || guesses[part] == isGBK
		}
	}
	decoded := make([]string, len(names))
	for i, name := range names {
		parts := strings.Split(name, "/")
		for k, part := range parts {
			if guesses[part] == isGBK || guesses[part] == isEither && anyGBK {
				parts[k], _ = simplifiedchinese.GB18030.NewDecoder().String(part) // bad bytes become U+FFFD
			}
		}
		decoded[i] = strings.Join(parts, "/")
	}
	return decoded
}

// IsLitter reports whether a file's name is that of something that file managers and editors leave about.
func IsLitter(name string) bool {
	known := []string{"__macosx", "thumbs.db", "desktop.ini"}
	return strings.HasPrefix(name, ".") || slices.Contains(known, strings.ToLower(name))
}

type guess int

const (
	isUTF8 guess = iota
	isGBK
	isEither
)

var nonASCII = regexp.MustCompile(`[^[:ascii:]]+`)

func guessEncoding(name string) guess {
	if !utf8.ValidString(name) {
		return isGBK
	}
	runs := nonASCII.FindAllString(name, -1)
	switch {
	case len(runs) == 0, slices.ContainsFunc(runs, notCommonGBK):
		return isUTF8
	case slices.ContainsFunc(runs, isJumble):
		return isGBK
	case slices.ContainsFunc(strings.FieldsFunc(name, isNotLetter), isClearWord):
		return isUTF8
	}
	return isEither
}

// notCommonGBK reports whether valid UTF-8 is unlikely to be GBK: it has a
// byte that GB 2312 lacks, or a character of three bytes or more, as Chinese is.
func notCommonGBK(run string) bool {
	return slices.Min([]byte(run)) < 0xa1 ||
		strings.ContainsFunc(run, func(r rune) bool { return utf8.RuneLen(r) > 2 && unicode.IsGraphic(r) })
}

// longName is more characters than Chinese personal names have.
const longName = 4

// isJumble reports whether characters that stand together are no part of a word in any one alphabet.
func isJumble(run string) bool {
	runes := []rune(run)
	switch {
	case len(runes) == 1:
		return !unicode.IsGraphic(runes[0])
	case len(runes) >= longName:
		return !inOneScript(run)
	case strings.ContainsFunc(run, isNotLetter), unicode.IsMark(runes[0]), !inOneScript(run):
		return true
	case unicode.IsLower(runes[0]) && strings.ContainsFunc(run, unicode.IsUpper):
		return true
	}
	return len(runes) == 2 && !inOneCodePage(run)
}

// isClearWord reports whether a word is long, like Хана, or has accents among plain letters, like Zoë.
func isClearWord(word string) bool {
	accented := nonASCII.FindString(word)
	return accented != "" && inOneScript(word) && (accented != word || utf8.RuneCountInString(word) >= longName)
}

func isNotLetter(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark) }

func inOneScript(s string) bool {
	for _, script := range unicode.Scripts {
		outside := func(r rune) bool { return !unicode.In(r, script, unicode.Common, unicode.Inherited) }
		if !strings.ContainsFunc(s, outside) {
			return true
		}
	}
	return false
}

// inOneCodePage tells the letters of everyday alphabets from the rare ones that Unicode has besides.
func inOneCodePage(s string) bool {
	return slices.ContainsFunc([]*charmap.Charmap{
		charmap.Windows1250, charmap.Windows1251, charmap.Windows1252, charmap.Windows1253, charmap.Windows1254,
		charmap.Windows1255, charmap.Windows1256, charmap.Windows1257, charmap.Windows1258,
	}, func(page *charmap.Charmap) bool {
		_, err := page.NewEncoder().String(s)
		return err == nil
	})
}
