package folder

import (
	"os"
	"slices"
	"strings"

	"grader/judge"
	"grader/judge/language"
	"grader/judge/problem/importer"
	"grader/judge/text"
)

// A Task is a problem, and the rules of the exam that set it.
type Task struct {
	*judge.Task
	Lemon *importer.Rules // nil unless it is a LemonLime contest's
}

// language returns l as the exam has it, or nil if the exam disables it.
// The note, if any, is for the user.
func (t Task) language(l *language.Language) (_ *language.Language, note string) {
	own := *l
	own.Exam.Static = true
	// A source tells an online judge by ONLINE_JUDGE, and then leaves the files alone.
	if t.Lemon != nil || t.Problem.InputFile != "" || t.Problem.OutputFile != "" {
		own = *own.Offline()
	}
	if t.Lemon != nil {
		return t.Lemon.Language(own)
	}
	return &own, ""
}

func (t Task) maxSource() text.Size {
	if t.Lemon != nil {
		return importer.LemonMaxSource
	}
	return MaxSource
}

// read returns a submission's code. The file may have grown since it was found, so the limit holds here too.
func (t Task) read(sub *Submission) ([]byte, error) {
	file, err := os.Open(sub.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return text.ReadAll(file, sub.File, t.maxSource())
}

// objection says why the exam does not take a source that lies in these folders of its contestant's.
func (t Task) objection(folders []string, l *language.Language, size text.Size) string {
	if t.Lemon != nil {
		switch inFolder := t.Lemon.SubFolderCheck; {
		case inFolder != nil && *inFolder && len(folders) == 0:
			return "the contest wants it in the folder " + t.Problem.Name
		case inFolder != nil && !*inFolder && len(folders) > 0:
			return "the contest wants it outside any folder"
		}
	}
	if own, _ := t.language(l); own == nil {
		return "the contest disables " + l.Name
	} else if size > t.maxSource() {
		return "it is larger than " + t.maxSource().String()
	}
	return ""
}

// task returns the index of the task that has a name, or -1. Problems' own names come before their other ones.
func (f *Folder) task(name string) int {
	is := func(known string) bool { return name != "" && strings.EqualFold(known, name) }
	if i := slices.IndexFunc(f.Tasks, func(t Task) bool { return is(t.Problem.Name) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(f.Tasks, func(t Task) bool {
		p := t.Problem
		return t.Lemon == nil && (slices.ContainsFunc(p.Aliases, is) || is(strings.TrimSuffix(p.InputFile, ".in")))
	})
}

// Notes tells of the contest's settings that had to be guessed, for the languages that were handed in.
func (f *Folder) Notes() (notes []string) {
	for task, sub := range f.submissions {
		if _, note := f.Tasks[task].language(sub.language); note != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}
