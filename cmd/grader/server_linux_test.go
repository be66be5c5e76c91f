package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"grader/judge/account"
	"grader/judge/judgetest"
	"grader/judge/language"
	"grader/judge/server/clics"
)

// Two programs for the problem sum.
const (
	rightSum = "#include <stdio.h>\nint main() { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }"
	wrongSum = "int main() {}"
)

// A site is a folder with a contest, and the process that serves it. The folder
// has the problem sum, and the accounts ann, bob and cat, each its own password.
type site struct {
	testing.TB
	dir, url  string
	program   []string // what runs the grader
	passwords map[string]string
	client    *http.Client
	process   *exec.Cmd
}

// newSite makes a contest that began an hour ago, and adds settings to its judge.toml.
func newSite(t testing.TB, settings string) *site {
	judgetest.Need(t, "c")
	s := &site{TB: t, dir: t.TempDir(), program: []string{"grader"}, passwords: map[string]string{}}
	s.client = &http.Client{Timeout: time.Minute}
	s.must(os.CopyFS(s.dir+"/sum", os.DirFS(judgetest.Root(t)+"/judge/testdata/verdicts/sum")))
	s.write("judge.toml", fmt.Sprintf(`[contest]
		id = "test"
		problems = ["sum"]
		languages = ["c"]
		accounts = "accounts.csv"
		start = %s
		duration = "5h"
		submit_rate = "100000/1s"
		%s`, time.Now().Add(-time.Hour).Format(time.RFC3339), settings))
	s.write("accounts.csv", "name,password\nann,ann\nbob,bob\ncat,cat\n")
	t.Cleanup(func() {
		s.stop(syscall.SIGKILL)
		if t.Failed() && s.log() != "" {
			t.Log("the server's log:\n" + s.log())
		}
	})
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) write(name, text string) {
	path := filepath.Join(s.dir, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	s.must(os.WriteFile(path, []byte(text), 0o600))
}

// log is what all the site's servers have written to standard error.
func (s *site) log() string {
	text, _ := os.ReadFile(s.dir + "/log")
	return string(text)
}

// grader prepares a command in the site's folder.
func (s *site) grader(args ...string) *exec.Cmd {
	cmd := exec.Command(s.program[0], slices.Concat(s.program[1:], args)...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), "XDG_CACHE_HOME="+judgetest.CacheDir())
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

// start returns once a server listens, with the data and address of any earlier one.
func (s *site) start(flags ...string) {
	s.Helper()
	// On a loopback address of its own, nothing takes the port between two servers.
	_, address, _ := strings.Cut(s.url, "://")
	address = cmp.Or(address, fmt.Sprintf("127.1.%d.%d:0", rand.N(256), 1+rand.N(254)))
	s.process = s.grader(append([]string{"serve", "--listen", address}, flags...)...)
	log, err := os.OpenFile(s.dir+"/log", os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	s.must(err)
	defer log.Close()
	s.process.Stderr = log
	greeting, err := s.process.StdoutPipe()
	s.must(err)
	s.must(s.process.Start())
	for lines := bufio.NewScanner(greeting); lines.Scan(); {
		switch name, value, _ := strings.Cut(strings.TrimSpace(lines.Text()), " "); name {
		case "address":
			if s.url == "" {
				s.url = strings.TrimSpace(value)
			}
		case "password":
			s.passwords[account.OrganiserName] = strings.TrimSpace(value)
		case "data":
			return
		}
	}
	s.Fatal("the server did not start")
}

// stop signals the server, if there is one, and returns how it ended.
func (s *site) stop(signal syscall.Signal) error {
	if s.process == nil || s.process.Process == nil {
		return nil
	}
	defer func() { s.process = nil }()
	s.process.Process.Signal(signal)
	return s.process.Wait()
}

func (s *site) as(name string) clics.Client {
	return clics.Client{URL: s.url, Name: name, Password: cmp.Or(s.passwords[name], name)}
}

// submit sends a C program for sum.
func (s *site) submit(name, code string) (clics.Receipt, error) {
	return s.as(name).Submit(s.Context(), "sum", language.Source{Name: "sum.c", Text: []byte(code)})
}

func (s *site) await(name string, receipt clics.Receipt) clics.Judgement {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), 3*time.Minute)
	defer cancel()
	judged, err := s.as(name).Await(ctx, receipt)
	s.must(err)
	return judged
}

// body returns what a successful request brings.
func (s *site) body(reply *http.Response, err error) []byte {
	s.Helper()
	s.must(err)
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	if err != nil || reply.StatusCode != http.StatusOK {
		s.Fatalf("%s: %s, %v\n%s", reply.Request.URL, reply.Status, err, data)
	}
	return data
}

// get reads a path beneath the contest in the API, as the organiser.
func (s *site) get(path string) []byte {
	s.Helper()
	request, err := http.NewRequest(http.MethodGet, s.url+"/api/contests/test/"+path, nil)
	s.must(err)
	request.SetBasicAuth(account.OrganiserName, s.passwords[account.OrganiserName])
	return s.body(s.client.Do(request))
}

func getJSON[T any](s *site, path string) (reply T) {
	s.Helper()
	s.must(json.Unmarshal(s.get(path), &reply))
	return reply
}

// issuePasswords gives all contestants, named in order of ID, generated passwords, which are quick to check.
func (s *site) issuePasswords(names ...string) {
	s.Helper()
	page := s.body(s.browser(account.OrganiserName).PostForm(s.url+"/admin/accounts", url.Values{"passwords": {"all"}}))
	for i, slip := range regexp.MustCompile(`class="password">([^<]+)`).FindAllSubmatch(page, -1) {
		s.passwords[names[i]] = string(slip[1])
	}
}

// press presses one of the organiser's buttons, such as "end".
func (s *site) press(button string) {
	s.Helper()
	s.body(s.browser(account.OrganiserName).PostForm(s.url+"/admin", url.Values{"do": {button}}))
}

// browser returns a client that has signed in to the pages.
func (s *site) browser(name string) *http.Client {
	s.Helper()
	client := *s.client
	client.Jar, _ = cookiejar.New(nil)
	s.body(client.PostForm(s.url+"/signin", url.Values{"name": {name}, "password": {s.as(name).Password}}))
	return &client
}
