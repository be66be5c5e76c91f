package main

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	mathrand "math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"grader/judge/server/clics"
	"grader/judge/server/transport"
	"grader/judge/verdict"
)

// A promise is a submission that the server has acknowledged.
type promise struct {
	clics.Receipt
	sender, code string
	verdict      verdict.Verdict
}

// kept demands that each has its own ID, its source and its verdict.
func (s *site) kept(promises []promise) {
	s.Helper()
	ids := map[string]bool{}
	for _, p := range promises {
		data := s.get("submissions/" + p.ID + "/files")
		archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		s.must(err)
		if code, _ := fs.ReadFile(archive, "sum.c"); string(code) != p.code || ids[p.ID] {
			s.Fatalf("submission %s was lost, and its ID given to another", p.ID)
		} else if got := s.await(p.sender, p.Receipt).Verdict; got != p.verdict {
			s.Fatalf("submission %s is %v, want %v", p.ID, got, p.verdict)
		}
		ids[p.ID] = true
	}
}

func TestFiftyKillsLoseNothingAndCountNothingTwice(t *testing.T) {
	const kills = 50
	// Under OI rules the standings count every run, also after a problem is solved.
	s := newSite(t, "rules = 'oi'")
	s.start()
	names := []string{"ann", "bob", "cat"}
	s.issuePasswords(names...)
	s.edit("judge.toml", `accounts = "accounts.csv"`, "") // which would cost each start a slow hash

	// Few differ, and each is built before the kills begin, so that judging keeps
	// up and kills fall on the saving of results too.
	const different = 6
	nth := func(name string, i int) promise {
		p := []promise{{code: rightSum, verdict: verdict.AC}, {code: wrongSum, verdict: verdict.WA}}[i%2]
		if i%different == 2 { // only one, since the compiler runs for it each time
			p = promise{code: "?", verdict: verdict.CE}
		}
		p.sender, p.code = name, fmt.Sprintf("%s // %s %d", p.code, name, i%different)
		return p
	}
	var promises []promise
	for i := range different {
		for _, name := range names {
			p := nth(name, i)
			p.Receipt = s.send(name, p.code)
			promises = append(promises, p)
		}
	}
	early := len(promises)
	eventually(t, "each is built", func() bool { return len(getJSON[[]struct{}](s, "judgements")) == early })

	var mu sync.Mutex
	var senders sync.WaitGroup
	load, stop := context.WithCancel(t.Context())
	defer senders.Wait()
	defer stop()
	acknowledged := make(chan struct{})
	for _, name := range names {
		senders.Go(func() {
			for i := 0; load.Err() == nil; i++ {
				p := nth(name, i)
				var err error
				if p.Receipt, err = s.submit(name, p.code); err == nil {
					mu.Lock()
					promises = append(promises, p)
					mu.Unlock()
					select {
					case acknowledged <- struct{}{}:
					default:
					}
				}
				time.Sleep(10 * time.Millisecond)
			}
		})
	}

	// A judgement has the time at which it was made, so a second one would show.
	type judgement struct {
		ID    string
		Ended string `json:"end_time"`
	}
	first := map[string]string{}
	judgements := func() int {
		list, found := getJSON[[]judgement](s, "judgements"), 0
		for _, j := range list {
			if first[j.ID] == j.Ended {
				found++
			} else if first[j.ID] != "" {
				t.Fatalf("submission %s was judged at %s and at %s", j.ID, first[j.ID], j.Ended)
			}
		}
		if found != len(first) {
			t.Fatalf("of %d judgements, %d are left", len(first), found)
		}
		for _, j := range list {
			first[j.ID] = j.Ended
		}
		return len(list)
	}
	moments := mathrand.New(mathrand.NewPCG(1, 2))
	for range kills {
		select {
		case <-acknowledged:
		case <-time.After(time.Minute):
			t.Fatal("the server takes no submissions")
		}
		judgements()
		time.Sleep(time.Duration(moments.Int64N(int64(100 * time.Millisecond))))
		s.stop(syscall.SIGKILL)
		s.start()
	}
	stop()
	senders.Wait()
	t.Logf("%d submissions were acknowledged, and %d judged between the kills", len(promises), judgements()-early)

	// One that was saved just before a kill is there too, although its sender never heard.
	sent := map[string]int{}
	all := getJSON[[]struct {
		Team string `json:"team_id"`
	}](s, "submissions")
	for _, submission := range all {
		sent[submission.Team]++
	}
	s.press("end")
	s.kept(promises)
	eventually(t, "all are judged", func() bool { return judgements() == len(all) })
	for _, row := range getJSON[struct {
		Rows []struct {
			Team     string `json:"team_id"`
			Problems []struct {
				Judged int `json:"num_judged"`
			}
		}
	}](s, "scoreboard").Rows {
		if row.Problems[0].Judged == sent[row.Team] {
			delete(sent, row.Team)
		}
	}
	if len(sent) > 0 {
		t.Errorf("the teams sent %v, but the standings are %s", sent, s.get("scoreboard"))
	}
}

func TestAFullDiskGivesAnErrorAndLosesNothing(t *testing.T) {
	s := newSite(t, "")
	// It judges nothing, since compilers would inherit the limit.
	s.start("--jobs=0")
	var room unix.Rlimit
	s.must(unix.Prlimit(s.process.Process.Pid, unix.RLIMIT_FSIZE, nil, &room))
	limit := func(size uint64) {
		s.must(unix.Prlimit(s.process.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: room.Max}, nil))
	}
	var promises []promise
	submit := func() (err error) {
		p := promise{sender: "ann", code: rightSum + " // " + strings.Repeat(rand.Text(), 8000), verdict: verdict.AC}
		if p.Receipt, err = s.submit(p.sender, p.code); err == nil {
			promises = append(promises, p)
		}
		return err
	}
	fill := func() {
		err := submit()
		limit(1 << 20)
		for s.must(err); err == nil && len(promises) < 50; {
			err = submit()
		}
		refusal, ok := errors.AsType[*transport.Error](err)
		if !ok || refusal.Status != http.StatusServiceUnavailable || !strings.Contains(refusal.Message, "disk") {
			t.Fatalf("after %d submissions: %v", len(promises), err)
		}
		s.get("scoreboard")
		if got := s.health(); got != http.StatusServiceUnavailable {
			t.Errorf("/healthz gives %d on a full disk", got)
		}
	}
	fill()
	limit(room.Cur) // the organiser makes room
	if got := s.health(); got != http.StatusOK {
		t.Errorf("/healthz gives %d once there is room", got)
	}
	fill()
	s.stop(syscall.SIGKILL)
	s.start()
	s.kept(promises)
	if all := getJSON[[]struct{}](s, "submissions"); len(all) != len(promises) {
		t.Errorf("%d were acknowledged, but %d saved", len(promises), len(all))
	}
}

func TestAShortageOfDescriptorsOnlyDelaysAVerdict(t *testing.T) {
	s := newSite(t, "")
	s.start()
	s.await("ann", s.send("ann", wrongSum)) // which leaves a connection open for the next
	var room unix.Rlimit
	s.must(unix.Prlimit(s.process.Process.Pid, unix.RLIMIT_NOFILE, nil, &room))
	s.must(unix.Prlimit(s.process.Process.Pid, unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: 3, Max: room.Max}, nil))
	receipt := s.send("ann", rightSum)
	eventually(t, "three tries have failed", func() bool { return strings.Count(s.log(), "will be tried again") >= 3 })
	s.must(unix.Prlimit(s.process.Process.Pid, unix.RLIMIT_NOFILE, &room, nil))
	s.expect("ann", receipt, verdict.AC)
}
