package main

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
)

func TestInterruptedGradingResumes(t *testing.T) {
	const stuck = "#include <sys/prctl.h>\n#include <unistd.h>\n" +
		"int main() { prctl(PR_SET_NAME, \"stuck\"); sleep(600); }"
	for name, c := range map[string]struct {
		signal   syscall.Signal
		code     string // that ann and bob hand in
		changes  map[string]string
		flag     string
		resumes  bool
		verdicts string
	}{
		"interrupted": {signal: syscall.SIGINT, code: rightSum, resumes: true, verdicts: "AC"},
		"killed":      {signal: syscall.SIGKILL, code: "?", resumes: true, verdicts: "CE"},
		"changed sources": {signal: syscall.SIGINT, code: rightSum, changes: map[string]string{
			"in/ann/sum.c": wrongSum, "in/bob/sum.c": wrongSum,
		}, verdicts: "WA"},
		"changed test": {signal: syscall.SIGINT, code: rightSum, changes: map[string]string{
			"sum/tests/2.ans": "77\n",
		}, verdicts: "WA"},
		"changed flags": {signal: syscall.SIGINT, code: rightSum, flag: "--file-io", verdicts: "WA"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, "")
			s.write("in/ann/sum.c", c.code)
			s.write("in/bob/sum.c", c.code)
			s.write("in/cat/sum.c", stuck)
			// One job has two sources in hand, so cat's runs only once another is done.
			args := []string{"grade", "in", "--jobs=1", "--time-limit=5m"}
			s.process = s.grader(args...)
			s.must(s.process.Start())
			eventually(t, "cat's program runs", func() bool {
				return strings.Contains(fmt.Sprint(descendants(fmt.Sprint(s.process.Process.Pid), map[string]string{})),
					":stuck")
			})
			s.stop(c.signal)

			s.write("in/cat/sum.c", "#error")
			for file, text := range c.changes {
				s.write(file, text)
			}
			if c.flag != "" {
				args = append(args, c.flag)
			}
			// A run that was complete leaves nothing to resume.
			for _, resumes := range []bool{c.resumes, false} {
				out, err := s.grader(args...).CombinedOutput()
				table := strings.Join(strings.Fields(string(out)), " ")
				if err != nil || strings.Contains(table, "resumed") != resumes ||
					!strings.Contains(table, c.verdicts+" 1 bob") || strings.Count(table, c.verdicts) < 2 {
					t.Errorf("%v\n%s", err, out)
				}
			}
		})
	}
}
