package language

import (
	"debug/elf"
	"errors"
	"path/filepath"
	"regexp"
	"slices"

	"grader/judge/text"
)

// An Exam is how an exam room's judge counts a language's memory. The zero
// value counts what a program touches, against the problem's limit.
type Exam struct {
	Static       bool      `json:"Static"`   // static data counts in full
	Reserved     bool      `json:"Reserved"` // so does all that is allocated
	MemoryFactor int       `json:"MemoryFactor"`
	LeastMemory  text.Size `json:"LeastMemory"`
}

// MemoryLimit returns what the language may use under a problem's limit.
func (e Exam) MemoryLimit(limit text.Size) text.Size {
	return max(limit*text.Size(max(e.MemoryFactor, 1)), e.LeastMemory)
}

// Offline returns the language without ONLINE_JUDGE, unless the user's own flags define it.
func (l Language) Offline() *Language {
	definition := regexp.MustCompile(`-[Dd]ONLINE_JUDGE(=\w+)?`)
	l.Compile, l.Prepare = definition.ReplaceAllString(l.Compile, ""), definition.ReplaceAllString(l.Prepare, "")
	l.Run = slices.DeleteFunc(slices.Clone(l.Run), func(word string) bool { return word == "-DONLINE_JUDGE=true" })
	return &l
}

// StaticMemory returns the size of the program's code and static data, where
// the exam counts that and the program is an executable. Otherwise it is 0.
func (p *Program) StaticMemory() (size text.Size, err error) {
	if !p.Language.Exam.Static || p.Language.Compile == "" || p.Language.Run[0] != "$BUILD/main" {
		return 0, nil
	}
	file, err := elf.Open(filepath.Join(p.entry.Dir, "main"))
	if _, script := errors.AsType[*elf.FormatError](err); script {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer file.Close()
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD {
			size += text.Size(segment.Memsz)
		}
	}
	return size, nil
}
