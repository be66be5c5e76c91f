package main

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"grader/judge/verdict"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

// A screen is an output stream. Colour and progress appear only on a terminal.
type screen struct {
	file     *os.File
	terminal bool

	mu    sync.Mutex
	shown time.Time // when the progress line was drawn; zero if there is none
}

func newScreen(f *os.File) *screen {
	return &screen{file: f, terminal: term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"}
}

func (s *screen) printf(format string, args ...any) { fmt.Fprintf(s.file, format, args...) }

func printJSON[T any](s *screen, value T) error {
	encoder := json.NewEncoder(s.file)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (s *screen) paint(text string, attributes ...color.Attribute) string {
	if !s.terminal || os.Getenv("NO_COLOR") != "" {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

func (s *screen) bold(text string) string  { return s.paint(text, color.Bold) }
func (s *screen) faint(text string) string { return s.paint(text, color.Faint) }
func (s *screen) good(text string) string  { return s.paint(text, color.FgGreen, color.Bold) }
func (s *screen) bad(text string) string   { return s.paint(text, color.FgRed, color.Bold) }
func (s *screen) warn(text string) string  { return s.paint(text, color.FgYellow, color.Bold) }

// verdict colours text for a verdict.
func (s *screen) verdict(v verdict.Verdict, text string) string {
	switch v {
	case verdict.AC:
		return s.good(text)
	case verdict.WA:
		return s.bad(text)
	case verdict.TLE, verdict.MLE, verdict.OLE:
		return s.warn(text)
	}
	return s.paint(text, color.FgMagenta, color.Bold)
}

// status draws the progress line.
func (s *screen) status(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.terminal {
		width, _, _ := term.GetSize(int(s.file.Fd()))
		if width <= 0 {
			width = 80 // a serial line, or a terminal that nobody has sized
		}
		s.printf("\r\x1b[K%s", s.faint(runewidth.Truncate(printable(fmt.Sprintf(format, args...)), width-1, "")))
		s.shown = time.Now()
	}
}

// step draws the progress line, or for "" clears it.
func (s *screen) step(text string) {
	if text == "" {
		s.clearProgress()
	} else {
		s.status("%s", text)
	}
}

func (s *screen) note(subject, note string) {
	s.printf("%s %s: %s\n", s.bold("note:"), printable(subject), printable(note))
}

// command shows a command line that can be pasted into a shell.
func (s *screen) command(words ...string) {
	plain, quoted := regexp.MustCompile(`^[\w./=:,+-]+$`), slices.Clone(words)
	for i, word := range words {
		if !plain.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	s.printf("    %s\n", printable(strings.Join(quoted, " ")))
}

// due reports whether it is time to draw the progress line again.
func (s *screen) due() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.terminal && time.Since(s.shown) > 50*time.Millisecond
}

// bar shows how much of some work is done.
func (s *screen) bar(label string, done, total int) {
	const width = 24
	if full := width * done / max(total, 1); s.due() {
		s.status("%s  %s%s  %d/%d", label, strings.Repeat("█", full), strings.Repeat("░", width-full), done, total)
	}
}

func (s *screen) clearProgress() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.shown.IsZero() {
		s.printf("\r\x1b[K")
		s.shown = time.Time{}
	}
}

// block shows the start of some text under a heading, or nothing if it is empty.
func (s *screen) block(heading, text string) {
	const most, width = 20, 160
	if text == "" {
		return
	}
	if heading != "" {
		s.printf("%s\n", s.bold(heading))
	}
	lines := strings.SplitN(strings.TrimRight(text, "\r\n"), "\n", most+1)
	for i, line := range lines {
		if i == most {
			line = "..."
		}
		line = strings.TrimSuffix(line[:min(len(line), 4*width)], "\r")
		s.printf("    %s\n", runewidth.Truncate(printable(line), width, " ..."))
	}
}

// underline shows a line and points at some of its bytes.
func (s *screen) underline(line string, start, end int) {
	line = strings.ReplaceAll(line, "\t", " ")
	start = min(max(start, 0), len(line))
	end = min(max(end, start), len(line))
	width := func(text string) int { return runewidth.StringWidth(printable(text)) }
	indent, marks := strings.Repeat(" ", width(line[:start])), strings.Repeat("^", max(1, width(line[start:end])))
	s.printf("    %s\n    %s%s\n", printable(line), indent, s.bad(marks))
}

// A cell is a table entry, which is painted after it has been measured.
type cell struct {
	text  string
	right bool
	paint func(string) string
}

func left(text string) cell  { return cell{text: text} }
func right(text string) cell { return cell{text: text, right: true} }

func (s *screen) verdictCell(v verdict.Verdict) cell {
	return cell{text: v.String(), paint: func(text string) string { return s.verdict(v, text) }}
}

// table aligns rows by their width on the screen.
func (s *screen) table(indent string, rows [][]cell) {
	widths := map[int]int{}
	for _, row := range rows {
		for i := range row {
			row[i].text = printable(row[i].text)
			widths[i] = max(widths[i], runewidth.StringWidth(row[i].text))
		}
	}
	for _, row := range rows {
		var texts []string
		for i, c := range row {
			padding := strings.Repeat(" ", widths[i]-runewidth.StringWidth(c.text))
			if c.paint != nil {
				c.text = c.paint(c.text)
			}
			if c.right {
				texts = append(texts, padding+c.text)
			} else {
				texts = append(texts, c.text+padding)
			}
		}
		s.printf("%s\n", strings.TrimRight(indent+strings.Join(texts, "  "), " "))
	}
}

// printable keeps text from acting on the terminal.
func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

func duration(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Round(time.Millisecond).Milliseconds())
	}
	return strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%.2f", d.Seconds()), "0"), ".") + " s"
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
