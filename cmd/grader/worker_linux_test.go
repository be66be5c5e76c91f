package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"grader/judge/account"
	"grader/judge/judgetest"
	"grader/judge/language"
	"grader/judge/queue"
	"grader/judge/server/clics"
	"grader/judge/server/remote"
	"grader/judge/verdict"
)

// atOnce runs subtests that mostly wait, all together however few the cores.
func atOnce(t *testing.T, tests map[string]func(*testing.T)) {
	var all sync.WaitGroup
	for name, test := range tests {
		all.Go(func() { t.Run(name, test) })
	}
	all.Wait()
}

func (s *site) edit(file, old, new string) {
	text, err := os.ReadFile(filepath.Join(s.dir, file))
	s.must(err)
	s.write(file, strings.Replace(string(text), old, new, 1))
}

func (s *site) send(name, code string) clics.Receipt {
	s.Helper()
	receipt, err := s.submit(name, code)
	s.must(err)
	return receipt
}

func (s *site) expect(name string, receipt clics.Receipt, want verdict.Verdict) {
	s.Helper()
	if got := s.await(name, receipt).Verdict; got != want {
		s.Errorf("submission %s got %v, want %v", receipt.ID, got, want)
	}
}

func (s *site) organiserSees(path string, texts ...string) {
	s.Helper()
	page := string(s.body(s.browser(account.OrganiserName).Get(s.url + path)))
	for _, text := range texts {
		if !strings.Contains(page, text) {
			s.Errorf("%s lacks %q:\n%s", path, text, page)
		}
	}
}

func TestVerdictsAreTheSameThroughNATS(t *testing.T) {
	judgetest.Need(t, "cpp", "python")
	root := judgetest.Root(t)
	type trial struct {
		problem, language, file string
		verdict                 verdict.Verdict
		score                   float64
	}
	suite := []trial{
		{"tortoise", "", root + "/problems/tortoise/_solutions/AC__table.cpp", verdict.AC, 100},
		{"tortoise", "", root + "/problems/tortoise/_solutions/WA__caps_fours_at_39.cpp", verdict.WA, 50},
		{"odd", "", "three.c", verdict.AC, 100},
		{"odd", "", "flag.c", verdict.WA, 0},
		{"odd", "c-three", "flag.c", verdict.AC, 100},
		{"odd", "", "none.c", verdict.JE, 0},
		{"plain.zip", "", "three.c", verdict.AC, 100},
	}
	for _, name := range []string{
		"AC__no_final_newline.c", "AC__open_fd_zero.py", "CE__missing_semicolon.cpp", "MLE__malloc_200mib.c",
		"OLE__endless_output.cpp", "RE__null_pointer_write.c", "TLE__busy_loop.cpp", "WA__off_by_one.c",
	} {
		one := trial{problem: "sum", file: root + "/judge/testdata/verdicts/programs/" + name}
		code, _, _ := strings.Cut(name, "__")
		one.verdict.UnmarshalText([]byte(code))
		if one.verdict == verdict.AC {
			one.score = 100
		}
		suite = append(suite, one)
	}
	for _, place := range []string{"here", "on a worker"} {
		t.Run(place, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, "rules = 'ioi'\n[languages.c-three]\nlike = 'c'\nflags = '-DN=3'")
			s.edit("judge.toml", `["sum"]`, `["sum", "tortoise", "odd", "plain.zip"]`)
			s.edit("judge.toml", `["c"]`, `["c", "cpp", "python", "c-three"]`)
			for name, text := range map[string]string{
				"odd/problem.toml": "time_limit = '1s'\nmemory_limit = '64MiB'\n[checker]\nprogram = 'task/check.c'",
				"odd/tests/1.in":   "",
				"odd/task/check.c": "#include \"odd.h\"\nint main(int c, char **v) { int n; " +
					"return fscanf(fopen(v[2], \"r\"), \"%d\", &n) == 1 ? !ODD(n) : 3; }",
				"odd/odd.h": "#include <stdio.h>\n#define ODD(n) (n % 2)",
				"three.c":   "#include <stdio.h>\nint main() { puts(\"3\"); }",
				"flag.c": "#include <stdio.h>\n#ifndef N\n#define N 2\n#endif\n" +
					"int main() { printf(\"%d\", N); }",
				"none.c": "int main() {}",
			} {
				s.write(name, text)
			}
			s.write("three/problem.toml", "time_limit = '1s'\nmemory_limit = '64MiB'")
			s.write("three/tests/1.in", "1")
			s.write("three/tests/1.ans", "3")
			s.must(s.grader("export", "three", "plain.zip", "--format=hydro").Run())
			if place == "here" {
				s.start()
			} else {
				n := s.nats(ownLoopback())
				s.worker(n.url, "--languages=c,cpp,python")
				s.start("--jobs=0", "--nats", n.url)
			}
			for _, one := range suite {
				if !filepath.IsAbs(one.file) {
					one.file = filepath.Join(s.dir, one.file)
				}
				code, err := os.ReadFile(one.file)
				s.must(err)
				source := language.Source{Name: one.file, Language: one.language, Text: code}
				receipt, err := s.as("ann").Submit(t.Context(), one.problem, source)
				s.must(err)
				got := s.await("ann", receipt)
				if got.Verdict != one.verdict || got.Score != nil && got.Score.Float() != one.score {
					t.Errorf("%+v: got %v with %v", one, got.Verdict, *got.Score)
				}
			}
		})
	}
}

// A lab is a server that judges nothing itself, and two workers.
type lab struct {
	*site
	nodes   []natsServer
	flags   []string
	workers [2]*daemon
}

func (s *site) health() int {
	reply, err := s.client.Get(s.url + "/healthz")
	s.must(err)
	reply.Body.Close()
	return reply.StatusCode
}

func TestNoFaultLosesOrRepeatsASubmission(t *testing.T) {
	t.Parallel()
	faults := map[string]func(*lab){
		"worker killed": func(l *lab) { l.workers[0].stop(syscall.SIGKILL) },
		"worker stopped": func(l *lab) {
			l.must(l.workers[0].stop(syscall.SIGTERM))
		},
		"worker paused": func(l *lab) {
			l.workers[0].cmd.Process.Signal(syscall.SIGSTOP)
			eventually(l, "a worker has gone", func() bool { return strings.Contains(l.log(), "a worker has gone") })
			l.workers[0].cmd.Process.Signal(syscall.SIGCONT)
		},
		"NATS restarted": func(l *lab) {
			l.nodes[0].stop(syscall.SIGKILL)
			eventually(l, "there is ill health", func() bool { return l.health() == http.StatusServiceUnavailable })
			l.nodes[0].start()
			eventually(l, "there is health", func() bool { return l.health() == http.StatusOK })
		},
		"NATS wiped": func(l *lab) {
			l.nodes[0].stop(syscall.SIGKILL)
			l.must(os.RemoveAll(l.nodes[0].store))
			l.nodes[0].start()
		},
		"server restarted": func(l *lab) {
			l.stop(syscall.SIGKILL)
			l.start(l.flags...)
		},
		"node lost": func(l *lab) {
			// The worst to lose is the one that leads the stream.
			for _, node := range l.nodes {
				if regexp.MustCompile(`new stream leader for '\S+ > grader-jobs'`).MatchString(node.log()) {
					node.stop(syscall.SIGKILL)
					return
				}
			}
			l.Error("no node leads the stream")
		},
	}
	tests := map[string]func(*testing.T){}
	for name, fault := range faults {
		tests[name] = func(t *testing.T) {
			l, address := &lab{site: newSite(t, "")}, ""
			if name == "node lost" {
				l.nodes, address = l.cluster()
			} else {
				l.nodes = append(l.nodes, l.nats(ownLoopback()))
				address = l.nodes[0].url
			}
			l.flags = []string{"--jobs=0", "--nats", address}
			l.start(l.flags...)
			for i := range l.workers {
				l.workers[i] = l.worker(address, "--languages=c", "--grace=1ms")
			}
			for _, w := range l.workers {
				w.says("taking work")
			}
			joined := func() bool { return strings.Count(l.log(), "has joined") >= len(l.workers) }
			eventually(l, "there is word of both workers", joined)
			l.playThrough(func() { l.workers[0].says("judged"); fault(l) })
		}
	}
	atOnce(t, tests)
}

// playThrough has each account send wrong answers and then a right one, all slow
// enough that the workers are busy with them when the fault comes.
func (l *lab) playThrough(fault func()) {
	const wrong = 4
	names, sent := []string{"ann", "bob", "cat"}, map[string][]clics.Receipt{}
	slowly := func(code string) string {
		return "#include <unistd.h>\n" + strings.Replace(code, "() {", "() { usleep(200000);", 1)
	}
	for _, code := range append(slices.Repeat([]string{wrongSum}, wrong), rightSum) {
		for _, name := range names {
			sent[name] = append(sent[name], l.send(name, slowly(code)))
		}
	}
	fault()
	for name, receipts := range sent {
		for _, receipt := range receipts[:wrong] {
			l.expect(name, receipt, verdict.WA)
		}
		l.expect(name, receipts[wrong], verdict.AC)
	}
	if judgements := getJSON[[]struct{}](l.site, "judgements"); len(judgements) != len(names)*(wrong+1) {
		l.Errorf("there are %d judgements", len(judgements))
	}
	board := getJSON[struct {
		Rows []struct {
			Problems []struct {
				Judged int `json:"num_judged"`
				Solved bool
			}
		}
	}](l.site, "scoreboard")
	if got, want := fmt.Sprint(board.Rows), "[{[{5 true}]} {[{5 true}]} {[{5 true}]}]"; got != want {
		l.Errorf("the standings are %s, want %s", got, want)
	}
}

func judgement(v verdict.Verdict) (queue.Judgement, error) {
	return queue.Judgement{Outcome: queue.Outcome{Verdict: v}}, nil
}

func always(v verdict.Verdict) decision {
	return func(*remote.Link, *remote.Request) (queue.Judgement, error) { return judgement(v) }
}

func TestDispatching(t *testing.T) {
	t.Parallel()
	c := remote.Profile{Languages: []string{"c"}}
	tests := map[string]func(*testing.T){}
	for name, test := range map[string]func(s *site, address string){
		"a job that kills workers is JE, and spares the others": func(s *site, address string) {
			var deaths atomic.Int32
			var decide decision
			decide = func(link *remote.Link, o *remote.Request) (queue.Judgement, error) {
				if string(o.Source) == "poison" {
					link.Close()
					deaths.Add(1)
					s.simulate(address, c, decide)
				}
				return judgement(verdict.AC)
			}
			s.simulate(address, c, decide)
			poison, other := s.send("ann", "poison"), s.send("bob", rightSum)
			s.expect("ann", poison, verdict.JE)
			s.expect("bob", other, verdict.AC)
			if deaths.Load() > 4 {
				s.Errorf("%d workers died", deaths.Load())
			}
		},
		"a broken machine's job is tried again": func(s *site, address string) {
			s.simulate(address, c, func(_ *remote.Link, o *remote.Request) (queue.Judgement, error) {
				if o.Tries == 0 || string(o.Source) == "never" {
					return queue.Judgement{}, errors.New("no space left on device")
				}
				return judgement(verdict.AC)
			})
			s.expect("ann", s.send("ann", rightSum), verdict.AC)
			s.expect("ann", s.send("ann", "never"), verdict.JE)
		},
		"a broken machine leaves its job to a busy, sound one": func(s *site, address string) {
			busy, broke := make(chan bool, 10), make(chan bool, 10)
			s.simulate(address, c, func(_ *remote.Link, o *remote.Request) (queue.Judgement, error) {
				if string(o.Source) == "slow" {
					busy <- true
					<-broke
					time.Sleep(6 * time.Second)
				}
				return judgement(verdict.AC)
			})
			s.send("ann", "slow")
			<-busy
			s.simulate(address, c, func(*remote.Link, *remote.Request) (queue.Judgement, error) {
				broke <- true
				return queue.Judgement{}, errors.New("no space left on device")
			})
			s.expect("bob", s.send("bob", rightSum), verdict.AC)
		},
		"only the right version and language get work": func(s *site, address string) {
			s.simulate(address, remote.Profile{Languages: c.Languages, Version: "other"}, always(verdict.WA))
			s.simulate(address, remote.Profile{Languages: []string{"pascal"}}, always(verdict.WA))
			receipt := s.send("ann", rightSum)
			eventually(s, "both workers are seen", func() bool {
				return strings.Contains(s.log(), "another version") && strings.Contains(s.log(), "has joined")
			})
			s.organiserSees("/admin", "No machine can judge c.", "other version: other")
			s.organiserSees("/metrics", "\ngrader_queue_waiting 1\n", "\ngrader_workers 1\n")
			old := remote.Profile{Languages: c.Languages, Name: "<old>", Calibration: time.Second}
			s.simulate(address, old, always(verdict.AC))
			s.expect("ann", receipt, verdict.AC)
			s.organiserSees("/admin", "&lt;old&gt;", "slower")
		},
		"a judgement from before a rejudge is not kept": func(s *site, address string) {
			began, rejudged := make(chan bool, 10), make(chan bool)
			s.simulate(address, c, func(_ *remote.Link, o *remote.Request) (queue.Judgement, error) {
				began <- true
				if o.Attempt > 1 {
					return judgement(verdict.AC)
				}
				<-rejudged
				return judgement(verdict.WA)
			})
			receipt := s.send("ann", rightSum)
			<-began
			form := url.Values{"do": {"rejudge"}, "problem": {"sum"}}
			s.body(s.browser(account.OrganiserName).PostForm(s.url+"/admin", form))
			close(rejudged)
			s.expect("ann", receipt, verdict.AC)
		},
	} {
		tests[name] = func(t *testing.T) {
			s := newSite(t, "")
			n := s.nats(ownLoopback())
			s.start("--jobs=0", "--nats", n.url)
			test(s, n.url)
		}
	}
	atOnce(t, tests)
}

func TestNATSWithPasswordAndTLS(t *testing.T) {
	s, host := newSite(t, ""), ownLoopback()
	s.url = "//" + host
	s.certify()
	s.url = ""
	n := s.nats(host, "--user=lab", "--pass=secret", "--tls", "--tlscert=cert.pem", "--tlskey=key.pem")
	trust := "--nats-ca=" + s.dir + "/cert.pem"
	for hint, flag := range map[string]string{"--nats-ca": "--jobs=1", "NATS_PASSWORD": trust} {
		worker := s.grader("worker", "--nats", n.url, flag)
		out, _ := worker.CombinedOutput()
		if worker.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), hint) {
			t.Errorf("%v, want a hint of %s\n%s", worker.ProcessState, hint, out)
		}
	}
	s.start("--jobs=0", "--nats", strings.Replace(n.url, "//", "//lab:secret@", 1), trust)
	t.Setenv("NATS_USER", "lab")
	t.Setenv("NATS_PASSWORD", "secret")
	w := s.worker(n.url, trust, "--languages=c")
	s.expect("ann", s.send("ann", rightSum), verdict.AC)
	if strings.Contains(s.log()+w.log(), "secret") {
		t.Error("the password is in a log")
	}
}

// The NATS here listens on loopback alone, and only says that it can be reached elsewhere.
// exposed starts a NATS server that claims to listen on every network, although it is on loopback.
func (s *site) exposed(host string, flags ...string) natsServer {
	return s.nats(host, append(flags, "--client_advertise", "0.0.0.0")...)
}

func TestOpenNATSIsRefused(t *testing.T) {
	s := newSite(t, "")
	const users = "authorization { users: [{user: lab, password: secret}] }\n"
	s.write("guest.conf", users+"no_auth_user: lab")
	s.write("closed.conf", users)
	open, guest := s.exposed(ownLoopback()).url, s.exposed(ownLoopback(), "-c", "guest.conf").url
	closed := s.exposed(ownLoopback(), "-c", "closed.conf").url
	t.Setenv("NATS_USER", "lab")
	t.Setenv("NATS_PASSWORD", "secret")
	for _, urls := range []string{open, guest, strings.Replace(guest, "//", "//lab:secret@", 1), closed + "," + open} {
		for _, command := range [][]string{{"worker"}, {"serve", "--listen=127.0.0.1:0"}} {
			cmd := s.grader(append(command, "--nats", urls)...)
			out, _ := cmd.CombinedOutput()
			if cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "asks for no credentials") {
				t.Errorf("%s: %v\n%s", urls, cmd.ProcessState, out)
			}
		}
	}
	s.worker(closed, "--languages=c").says("ready")
}

func TestTLSClosesNATSOnlyWithClientCertificates(t *testing.T) {
	s, host := newSite(t, ""), ownLoopback()
	s.url = "//" + host
	s.certify()
	cert, key := s.dir+"/cert.pem", s.dir+"/key.pem"
	n := s.exposed(host, "--tlsverify", "--tlscert", cert, "--tlskey", key, "--tlscacert", cert)
	s.worker(n.url, "--languages=c", "--nats-ca", cert, "--nats-cert", cert, "--nats-key", key).says("ready")

	n = s.exposed(host, "--tls", "--tlscert", cert, "--tlskey", key)
	s.worker(n.url, "--nats-ca", cert).says("asks for no credentials")
}
