package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"grader/judge/problem"
)

func TestListen(t *testing.T) {
	dir := t.TempDir()
	cmd := exec.CommandContext(t.Context(), "grader", "listen", dir, "--port", "0", "--once")
	stdout, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("grader did not start:", err)
	}
	printed := bufio.NewReader(stdout)
	first, _ := printed.ReadString('\n')
	address := regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(first)
	if address == "" {
		t.Fatalf("it is not on the loopback address: %q", first)
	}
	post := func(want int, host, origin, body string) {
		t.Helper()
		r, _ := http.NewRequest(http.MethodPost, "http://"+address, strings.NewReader(body))
		r.Host, r.Header = host, http.Header{"Origin": {origin}}
		reply, err := http.DefaultClient.Do(r)
		if err != nil {
			t.Fatal(err)
		}
		if reply.Body.Close(); reply.StatusCode != want {
			t.Errorf("to %s from %q: status %d, want %d", host, origin, reply.StatusCode, want)
		}
	}
	page := func(url string) string {
		return `{"name": "A. Sum", "url": "` + url +
			`", "batch": {"size": 3}, "tests": [{"input": "1 2\n", "output": "3\n"}]}`
	}
	const extension = "moz-extension://abc"
	post(http.StatusForbidden, "localhost", "https://page.test", page("x"))
	post(http.StatusForbidden, "localhost", "null", page("x"))
	post(http.StatusForbidden, "page.test", "", page("x"))
	post(http.StatusBadRequest, "localhost", extension, "{")
	post(http.StatusOK, "localhost", extension, page("one"))
	post(http.StatusOK, "localhost", "", page("one"))
	post(http.StatusOK, "localhost", extension, page("two"))
	rest, _ := io.ReadAll(printed)
	if err := cmd.Wait(); err != nil || !strings.Contains(string(rest), "a-sum already") {
		t.Errorf("%v, after\n%s", err, rest)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("it wrote %v, want a folder for each page", entries)
	}
	p, err := problem.Open(filepath.Join(dir, "a-sum-2"))
	if err != nil {
		t.Fatal(err)
	}
	if tests, err := p.Tests(problem.DefaultSeed); len(tests) != 1 {
		t.Errorf("its tests are %v: %v", tests, err)
	}
}
