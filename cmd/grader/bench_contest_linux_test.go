package main

import (
	"bufio"
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"grader/judge/account"
	"grader/judge/contest"
	"grader/judge/contest/store"
	"grader/judge/judgetest"
	"grader/judge/language"
	"grader/judge/verdict"
)

// A solution is one of the catalogue's, in C++.
type solution struct {
	problem, file string
	verdict       verdict.Verdict // on an idle server
}

func solutions(b *testing.B, pattern string) (list []solution) {
	files, _ := filepath.Glob(judgetest.Root(b) + "/problems/" + pattern + ".cpp")
	for _, file := range files {
		list = append(list, solution{problem: filepath.Base(filepath.Dir(filepath.Dir(file))), file: file})
	}
	return list
}

// fresh is the source with a comment that no cache has seen.
func (s solution) fresh() []byte {
	code, _ := os.ReadFile(s.file)
	return fmt.Appendln(code, "\n//", rand.Uint64())
}

// hall starts a contest of the catalogue's problems. Its teams are called by their IDs, from 1.
func (r rig) hall(teams int, problems ...string) *site {
	s := newSite(r.B, "")
	s.program, s.client.Transport = []string{r.dir + "/grader"}, &http.Transport{MaxIdleConnsPerHost: 2 * teams}
	s.write("judge.toml", fmt.Sprintf("[contest]\nid = 'test'\nproblems = ['%s']\naccounts = 'accounts.csv'\n"+
		"start = %s\nduration = '5h'\nsubmit_rate = '100/1s'",
		strings.Join(problems, "', '"), time.Now().Add(-4*time.Hour).Format(time.RFC3339)))
	var names []string
	for i := range teams {
		names = append(names, fmt.Sprint(i+1))
	}
	s.write("accounts.csv", "name\n"+strings.Join(names, "\n"))
	s.start()
	s.issuePasswords(names...)
	return s
}

// try submits a solution and waits.
func (s *site) try(name string, one solution) (verdict.Verdict, error) {
	receipt, err := s.as(name).Submit(s.Context(), one.problem, language.Source{Name: "a.cpp", Text: one.fresh()})
	if err != nil {
		return 0, err
	}
	judged, err := s.as(name).Await(s.Context(), receipt)
	return judged.Verdict, err
}

// multiply copies the judged submissions up to a total, at random among the teams and over four hours.
func (s *site) multiply(teams, total int, flags ...string) {
	s.must(s.stop(syscall.SIGTERM))
	db, err := sql.Open("sqlite", filepath.Join(s.dir, "test-data", store.File))
	s.must(err)
	_, err = db.Exec(fmt.Sprintf(`
		CREATE TEMP TABLE copies AS
			WITH RECURSIVE ids(n) AS
				(SELECT max(id) + 1 FROM submissions UNION ALL SELECT n + 1 FROM ids WHERE n < %[2]d)
			SELECT n, 1 + abs(random()) %% (SELECT max(id) FROM submissions) AS original FROM ids;
		INSERT INTO submissions SELECT n, 1 + abs(random()) %% %[1]d, problem, language, file, time, counts,
			attempt, judged, outcome, n FROM copies JOIN submissions ON id = original;
		INSERT INTO sources SELECT n, text FROM copies JOIN sources ON submission = original;
		INSERT INTO reports SELECT n, report, hunt FROM copies JOIN reports ON submission = original;
		UPDATE submissions SET time = %[3]d - (%[2]d - id) * %[4]d`,
		teams, total, time.Now().UnixNano(), 4*time.Hour/time.Duration(total)))
	s.must(err)
	s.must(db.Close())
	s.start(flags...)
}

// A crowd uses a site until its context ends, and times the replies.
type crowd struct {
	*site
	ctx context.Context
	sync.WaitGroup

	mu   sync.Mutex
	took map[string][]time.Duration // by route
}

// open returns nil once the time is up. It signs in to the API if there is a name.
func (c *crowd) open(client *http.Client, name, path string) io.ReadCloser {
	request, _ := http.NewRequestWithContext(c.ctx, http.MethodGet, c.url+path, nil)
	if name != "" {
		request.SetBasicAuth(name, c.passwords[name])
	}
	reply, err := client.Do(request)
	if err == nil && reply.StatusCode == http.StatusOK {
		return reply.Body
	} else if c.ctx.Err() == nil {
		c.Errorf("%s: %v, %v", path, reply, err)
	}
	return nil
}

func (c *crowd) fetch(client *http.Client, name, route, rest string) {
	began := time.Now()
	if body := c.open(client, name, route+rest); body != nil {
		io.Copy(io.Discard, body)
		body.Close()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.took[route] = append(c.took[route], time.Since(began))
}

// every does something at random moments, once in each period on average.
func (c *crowd) every(period time.Duration, do func()) {
	c.Go(func() {
		for {
			select {
			case <-time.After(time.Duration(rand.ExpFloat64() * float64(period))):
				do()
			case <-c.ctx.Done():
				return
			}
		}
	})
}

// watch keeps a page open as its script does, fetching it again when its marks change.
func (c *crowd) watch(browser *http.Client, route, rest string) {
	live, mark := "/live", func(m contest.Marks) contest.Revision { return m.Own }
	if route == "/scoreboard" {
		live, mark = "/live?board=1", func(m contest.Marks) contest.Revision { return m.Board }
	}
	events := c.open(browser, "", live)
	if events == nil {
		return
	}
	c.Go(func() {
		defer events.Close()
		var shown, told contest.Marks
		for lines := bufio.NewScanner(events); lines.Scan(); shown = told {
			json.Unmarshal(bytes.TrimPrefix(lines.Bytes(), []byte("data:")), &told)
			if shown.Epoch != 0 && mark(told) != mark(shown) {
				c.fetch(browser, "", route, rest)
			}
		}
	})
}

func pick[T any](list []T) T { return list[rand.N(len(list))] }

func percentile(took []time.Duration, p int) float64 {
	slices.Sort(took)
	return took[len(took)*p/100].Seconds() * 1000
}

// BenchmarkCrowd has a live page open for each contestant, a quarter of them on
// the scoreboard. Each opens another page every 20 seconds and asks the API
// every minute. The organiser follows the event feed and now and then fetches
// the whole log, and the queue is never empty.
func BenchmarkCrowd(b *testing.B) {
	const teams, stored, length, api = 1000, 20_000, 40 * time.Second, "/api/contests/test/"
	programs := slices.Concat(solutions(b, "*/_solutions/AC*"),
		solutions(b, "tortoise/_solutions/[^A]*"), solutions(b, "minesweeper/_solutions/[^A]*"))
	problems := map[string]bool{}
	for _, one := range programs {
		problems[one.problem] = true
	}
	s := newRig(b).hall(teams, slices.Sorted(maps.Keys(problems))...)
	for i := range programs {
		var err error
		programs[i].verdict, err = s.try("1", programs[i])
		s.must(err)
	}
	s.multiply(teams, stored)
	s.client.Timeout = 0 // for the live pages
	browsers := map[string]*http.Client{}
	for name := range s.passwords {
		browsers[name] = s.browser(name)
	}
	delete(browsers, account.OrganiserName)

	ctx, stop := context.WithCancel(b.Context())
	c := &crowd{site: s, ctx: ctx, took: map[string][]time.Duration{}}
	pages := [][2]string{{"/scoreboard"}, {"/"}, {"/submissions"}, {"/problems/", "tortoise"}}
	for name, browser := range browsers {
		page := pick(pages)
		c.watch(browser, page[0], page[1])
		c.every(20*time.Second, func() { page := pick(pages); c.fetch(browser, "", page[0], page[1]) })
		c.every(time.Minute, func() {
			call := pick([][2]string{{"scoreboard"}, {"state"}, {"problems"},
				{"submissions?team_id=", name}, {"judgements?team_id=", name}})
			c.fetch(s.client, name, api+call[0], call[1])
		})
	}
	if feed := c.open(s.client, account.OrganiserName, api+"event-feed"); feed != nil {
		c.Go(func() { io.Copy(io.Discard, feed) })
	}
	c.every(10*time.Second, func() { c.fetch(s.client, account.OrganiserName, api+"judgements", "") })
	var same float64
	for range runtime.NumCPU() + 2 {
		c.every(0, func() {
			one := pick(programs)
			verdict, err := s.try(fmt.Sprint(1+rand.N(teams)), one)
			c.mu.Lock()
			defer c.mu.Unlock()
			if same++; verdict != one.verdict {
				b.Errorf("%s is %v, but %v on an idle server: %v", one.file, verdict, one.verdict, err)
			}
		})
	}
	time.Sleep(length)
	stop()
	c.Wait()

	kinds := map[string][]time.Duration{}
	for _, route := range slices.Sorted(maps.Keys(c.took)) {
		took, kind := c.took[route], "page"
		if route == api+"judgements" {
			kind = "whole-log"
		} else if strings.HasPrefix(route, api) {
			kind = "api"
		}
		kinds[kind] = append(kinds[kind], took...)
		fmt.Printf("%-40s %5d requests, median %4.0f ms, p99 %4.0f ms\n",
			route, len(took), percentile(took, 50), percentile(took, 99))
	}
	for kind, took := range kinds {
		b.ReportMetric(percentile(took, 99), kind+"-p99-ms")
	}
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	var kib float64
	fmt.Sscanf(string(regexp.MustCompile(`VmHWM:.*`).Find(status)), "VmHWM: %f", &kib)
	b.ReportMetric(kib/1024, "server-MiB")
	b.ReportMetric(same, "same-verdicts")
	b.ReportMetric(0, "ns/op")
}

func BenchmarkSubmitToVerdict(b *testing.B) {
	r := newRig(b)
	s, table := r.hall(1, "tortoise"), solutions(b, "tortoise/_solutions/AC__table")[0]
	b.Setenv("GRADER_PASSWORD", s.passwords["1"])
	edited := func(args ...string) way {
		return way{args[0], 1, func() {
			r.write("a.cpp", table.fresh())
			r.run(slices.Concat([]string{"./grader"}, args, []string{"tortoise", "a.cpp"})...)
		}}
	}
	r.times(edited("check"), edited("submit", "--url", s.url, "--user", "1"))
}

// ticks returns the machine's time so far, over all cores.
func ticks() (busy, all float64) {
	stat, _ := os.ReadFile("/proc/stat")
	var user, nice, system, idle, disk, hard, soft float64
	fmt.Sscanf(string(stat), "cpu %f %f %f %f %f %f %f", &user, &nice, &system, &idle, &disk, &hard, &soft)
	busy = user + nice + system + hard + soft
	return busy, busy + idle + disk
}

// BenchmarkGrade has 300 contestants, or with -short 20, each with four sources of their own.
func BenchmarkGrade(b *testing.B) {
	r, problems, people := newRig(b), []string{"tortoise", "minesweeper", "knapsack", "stones"}, 300
	if testing.Short() {
		people = 20
	}
	for _, problem := range problems {
		list := solutions(b, problem+"/_solutions/[AW]*")
		for i := range people {
			r.write(fmt.Sprintf("source/%d/%s.cpp", i, problem), list[i%len(list)].fresh())
		}
	}
	began := time.Now()
	busyBefore, allBefore := ticks()
	r.run("./grader", "grade", "source", "--problems", strings.Join(problems, ","))
	busy, all := ticks()
	b.ReportMetric(100*(busy-busyBefore)/(all-allBefore), "%-busy")
	b.ReportMetric(float64(people*len(problems))/time.Since(began).Seconds(), "sources/s")
	b.ReportMetric(0, "ns/op")
}
