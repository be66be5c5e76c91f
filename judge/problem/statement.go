package problem

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"grader/judge/text"
	"grader/judge/verdict"
)

// Document returns a Markdown file such as "editorial" in a language such as
// "zh", or else in the default one. It is empty if there is none.
func (p *Problem) Document(kind, lang string) string {
	data, _ := fs.ReadFile(p.Files, p.translation(kind, lang, ".md"))
	return string(text.Clean(data))
}

// StatementFile names the statement among the problem's Files, in a language
// or else in the default one: Markdown, or else HTML, or else PDF. It is empty
// if there is none. HTML is somebody else's, and must be shown without scripts.
func (p *Problem) StatementFile(lang string) string {
	return p.translation("statement", lang, ".md", ".html", ".pdf")
}

func (p *Problem) translation(kind, lang string, extensions ...string) string {
	for _, stem := range []string{kind + "." + strings.ToLower(lang), kind + "." + baseLanguage(lang), kind} {
		for _, extension := range extensions {
			if _, err := fs.Stat(p.Files, stem+extension); err == nil {
				return stem + extension
			}
		}
	}
	return ""
}

// baseLanguage drops the region from a language such as "zh-CN".
func baseLanguage(lang string) string {
	lang, _, _ = strings.Cut(strings.ReplaceAll(lang, "_", "-"), "-")
	return strings.ToLower(lang)
}

// AttachmentsDir holds what contestants may download. A statement refers to
// its pictures by their names in this folder.
const AttachmentsDir = "attachments"

// IsPicture reports whether a file is one that a statement can show.
func IsPicture(file string) bool {
	pictures := []string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"}
	return slices.Contains(pictures, strings.ToLower(path.Ext(file)))
}

// Attachments lists the files beneath [AttachmentsDir], by their paths within it.
func (p *Problem) Attachments() (names []string) {
	fs.WalkDir(p.Files, AttachmentsDir, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.Contains(file, "/.") {
			names = append(names, strings.TrimPrefix(file, AttachmentsDir+"/"))
		}
		return nil
	})
	return names
}

// Statement returns the statement as Markdown, followed by the constraints and
// subtasks as the settings have them.
func (p *Problem) Statement(lang string) string {
	words := struct{ files, read, write, constraints, subtasks, points, rest string }{
		"Files", "Read the input from %s.", "Write the output to %s.",
		"Constraints", "Subtasks", "%v points: ", "no further constraints",
	}
	if baseLanguage(lang) == "zh" {
		words.files, words.read, words.write = "文件", "从 %s 读入。", "输出到 %s。"
		words.constraints, words.subtasks, words.points, words.rest = "数据范围", "子任务", "%v 分：", "无额外限制"
	}
	var b strings.Builder
	b.WriteString(strings.TrimSpace(p.Document("statement", lang)) + "\n")
	if p.InputFile+p.OutputFile != "" {
		fmt.Fprintf(&b, "\n## %s\n\n", words.files)
	}
	if p.InputFile != "" {
		fmt.Fprintf(&b, words.read+"\n", formulas(p.InputFile))
	}
	if p.OutputFile != "" {
		fmt.Fprintf(&b, words.write+"\n", formulas(p.OutputFile))
	}
	if p.Input != nil && len(p.Input.Constraints) > 0 {
		fmt.Fprintf(&b, "\n## %s\n\n", words.constraints)
		for _, constraint := range p.Input.Constraints {
			fmt.Fprintf(&b, "- %s\n", formulas(constraint))
		}
	}
	if p.HasConstrainedSubtasks() {
		fmt.Fprintf(&b, "\n## %s\n\n", words.subtasks)
		for i, s := range p.Subtasks {
			rule := words.rest
			if len(s.Constraints) > 0 {
				rule = formulas(s.Constraints...)
			}
			fmt.Fprintf(&b, "%d. %s%s\n", i+1, fmt.Sprintf(words.points, verdict.ScoreOf(s.Score)), rule)
		}
	}
	return b.String()
}

func formulas(constraints ...string) string {
	signs := strings.NewReplacer("<=", "≤", ">=", "≥", "==", "=", "!=", "≠")
	return "`" + signs.Replace(strings.Join(constraints, "`, `")) + "`"
}
