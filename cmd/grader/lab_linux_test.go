package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"grader/judge/judgetest"
	"grader/judge/queue"
	"grader/judge/server/remote"
)

// A daemon is a process beside a site's server, with a log of its own.
type daemon struct {
	site *site
	make func() *exec.Cmd
	cmd  *exec.Cmd
	file string
}

func (s *site) daemon(make func() *exec.Cmd) *daemon {
	d := &daemon{site: s, make: make, file: s.TempDir() + "/log"}
	s.Cleanup(func() {
		d.stop(syscall.SIGKILL)
		if s.Failed() {
			s.Logf("the log of %s:\n%s", d.cmd, d.log())
		}
	})
	d.start()
	return d
}

func (d *daemon) start() {
	log, err := os.OpenFile(d.file, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	d.site.must(err)
	defer log.Close()
	d.cmd = d.make()
	d.cmd.Stderr, d.cmd.SysProcAttr = log, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	d.site.must(d.cmd.Start())
}

func (d *daemon) stop(signal syscall.Signal) error {
	d.cmd.Process.Signal(signal)
	return d.cmd.Wait()
}

func (d *daemon) log() string {
	text, _ := os.ReadFile(d.file)
	return string(text)
}

func (d *daemon) says(text string) {
	d.site.Helper()
	eventually(d.site, fmt.Sprintf("a log says %q", text), func() bool { return strings.Contains(d.log(), text) })
}

// A natsServer has a loopback address to itself, so nothing takes its ports while it is down.
type natsServer struct {
	*daemon
	url, store string
}

func ownLoopback() string { return fmt.Sprintf("127.2.%d.%d", rand.N(256), 1+rand.N(254)) }

func (s *site) nats(host string, flags ...string) natsServer {
	// Debian puts it where an ordinary user's PATH does not lead.
	program, _ := exec.LookPath("nats-server")
	program, err := exec.LookPath(cmp.Or(program, "/usr/sbin/nats-server"))
	if err != nil {
		judgetest.Missing(s.TB, "nats-server")
	}
	free, err := net.Listen("tcp", host+":0")
	s.must(err)
	_, port, _ := net.SplitHostPort(free.Addr().String())
	free.Close()
	n := natsServer{url: "nats://" + host + ":" + port, store: s.TempDir()}
	n.daemon = s.daemon(func() *exec.Cmd {
		cmd := exec.Command(program, append([]string{"-js", "-sd", n.store, "-a", host, "-p", port}, flags...)...)
		cmd.Dir = s.dir
		return cmd
	})
	n.says("Server is ready")
	return n
}

func (s *site) cluster() (nodes []natsServer, urls string) {
	var hosts, routes, all []string
	for range 3 {
		hosts = append(hosts, ownLoopback())
		routes = append(routes, "nats://"+hosts[len(hosts)-1]+":6222")
	}
	for i, host := range hosts {
		nodes = append(nodes, s.nats(host, "-n", fmt.Sprint("n", i), "--cluster_name", "lab",
			"--cluster", routes[i], "--routes", strings.Join(routes, ",")))
		all = append(all, nodes[i].url)
	}
	return nodes, strings.Join(all, ",")
}

// worker starts one in an empty folder, so that all it knows comes through NATS.
func (s *site) worker(url string, flags ...string) *daemon {
	dir := s.TempDir()
	return s.daemon(func() *exec.Cmd {
		cmd := s.grader(append([]string{"worker", "--nats", url, "--jobs=1"}, flags...)...)
		cmd.Dir = dir
		return cmd
	})
}

// A decision stands in for judging.
type decision func(*remote.Link, *remote.Request) (queue.Judgement, error)

// simulate runs a worker that compiles and runs nothing. Closing its link is its death.
func (s *site) simulate(url string, p remote.Profile, decide decision) {
	link, err := remote.Connect(s.Context(), remote.Address{URL: url}, slog.New(slog.DiscardHandler))
	s.must(err)
	if p.Version == "" {
		p.Version = regexp.MustCompile(`msg=dispatching version="?([^"\n]+)`).FindStringSubmatch(s.log())[1]
	}
	p.Slots, p.Calibration = cmp.Or(p.Slots, 1), cmp.Or(p.Calibration, time.Millisecond)
	w := remote.Worker{Link: link, Profile: p}
	w.Judge = func(_ context.Context, r *remote.Request) (queue.Judgement, error) { return decide(link, r) }
	var running sync.WaitGroup
	running.Go(func() {
		defer link.Close()
		w.Run(s.Context())
	})
	s.Cleanup(running.Wait)
}
