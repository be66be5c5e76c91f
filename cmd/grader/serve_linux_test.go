package main

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"grader/judge/verdict"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestContestIsFinalOnceAllIsJudged(t *testing.T) {
	s := newSite(t, "")
	s.start()
	right, err := s.submit("ann", rightSum)
	s.must(err)
	wrong, err := s.submit("bob", wrongSum)
	s.must(err)
	s.press("end")
	ann, bob := s.await("ann", right), s.await("bob", wrong)
	if ann.Verdict != verdict.AC || bob.Verdict != verdict.WA {
		t.Errorf("got %v and %v, want AC and WA", ann.Verdict, bob.Verdict)
	}
	if state := getJSON[struct{ Finalized string }](s, "state"); state.Finalized == "" {
		t.Error("the contest has ended and all is judged, but it is not final")
	}
	s.must(s.stop(syscall.SIGTERM))
}

func TestSecondServerOnTheSameDataIsRefused(t *testing.T) {
	s := newSite(t, "")
	s.start("--jobs=0")
	// The address is taken, so a second server that got past the lock would end too.
	second := s.grader("serve", "--listen", strings.TrimPrefix(s.url, "http://"), "--reset-password")
	out, _ := second.CombinedOutput()
	if second.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "another server is using") {
		t.Errorf("%v\n%s", second.ProcessState, out)
	}
	s.get("account")
}

// certify writes cert.pem and key.pem for the site's address, and has its client trust them.
func (s *site) certify() {
	address, err := url.Parse(s.url)
	s.must(err)
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	s.must(err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.ParseIP(address.Hostname())}}
	template.NotAfter = time.Now().Add(time.Hour)
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	s.must(err)
	secret, err := x509.MarshalPKCS8PrivateKey(key)
	s.must(err)
	certificate, trusted := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), x509.NewCertPool()
	s.write("cert.pem", string(certificate))
	s.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret})))
	trusted.AppendCertsFromPEM(certificate)
	s.client.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}, ForceAttemptHTTP2: true}
	s.url = "https://" + address.Host
}

// script runs one of testdata/submit, with the site as $SITE, $GRADER_URL and $ADDRESS.
func (s *site) script(t *testing.T, name string) {
	params := scriptParams(t, "")
	setup := params.Setup
	params.Files, params.Setup = []string{"testdata/submit/" + name + ".txtar"}, func(env *testscript.Env) error {
		_, address, _ := strings.Cut(s.url, "://")
		env.Vars = append(env.Vars, "SITE="+s.dir, "GRADER_URL="+s.url, "ADDRESS="+address,
			"GRADER_USER=ann", "GRADER_PASSWORD=ann")
		return setup(env)
	}
	testscript.Run(t, params)
}

func TestTLS(t *testing.T) {
	s := newSite(t, "")
	s.start("--jobs=0") // to learn the address
	s.stop(syscall.SIGTERM)
	s.certify()
	s.start("--tls-cert=cert.pem", "--tls-key=key.pem")
	s.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	reply, err := s.client.PostForm(s.url+"/signin", url.Values{"name": {"ann"}, "password": {"ann"}})
	s.must(err)
	reply.Body.Close()
	if reply.ProtoMajor != 2 || len(reply.Cookies()) != 2 || !reply.Cookies()[0].Secure {
		t.Errorf("signing in over %s gave %v", reply.Proto, reply.Cookies())
	}
	s.script(t, "tls")
}

func TestSubmit(t *testing.T) {
	for _, rules := range []string{"icpc", "ioi", "oi"} {
		s := newSite(t, "rules = '"+rules+"'")
		s.start()
		s.script(t, rules)
	}
}

func TestSubmitWaitsThroughARestart(t *testing.T) {
	s := newSite(t, "")
	s.write("sum.c", rightSum)
	s.start("--jobs=0")
	t.Setenv("GRADER_PASSWORD", "ann")
	submit := func() *exec.Cmd { return s.grader("submit", "--url", s.url, "--user", "ann", "sum.c") }
	waiting := submit()
	out, err := waiting.StdoutPipe()
	s.must(err)
	s.must(waiting.Start())
	defer waiting.Process.Kill()
	lines := bufio.NewScanner(out)
	lines.Scan() // it is received
	s.stop(syscall.SIGKILL)
	if out, _ := submit().CombinedOutput(); !strings.Contains(string(out), "nothing was submitted") {
		t.Errorf("with no server: %s", out)
	}
	s.start()
	lines.Scan()
	if !strings.Contains(lines.Text(), "ACCEPTED") || waiting.Wait() != nil {
		t.Errorf("got %q, %v", lines.Text(), waiting.ProcessState)
	}
}
