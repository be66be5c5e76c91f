package remote

import (
	"bufio"
	"crypto/tls"
	"encoding/json"
	"errors"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"grader/judge/text"
)

// vet returns a [text.Fault] if a stranger could use any of a connection's
// servers, since one node opens the whole cluster. Only the server in use has to answer.
func vet(conn *nats.Conn) error {
	inUse, err := url.Parse(conn.ConnectedUrl())
	if err != nil {
		return err
	}
	for _, address := range conn.Servers() {
		server, err := url.Parse(address) // which has no user or password
		if err != nil {
			return err
		}
		if open, err := isOpen(server); open {
			const why = "NATS at %s is open to the network and asks for no credentials, so anybody could read the tests"
			const hint = "give nats-server a user and a password and remove any no_auth_user, " +
				"or start it for this machine alone with -a 127.0.0.1"
			return text.Faultf(why, server.Host).WithHint(hint)
		} else if err != nil && server.Host == inUse.Host {
			return err
		}
	}
	return nil
}

// isOpen connects as a stranger would. A server's own word will not do: with
// no_auth_user it says that it requires credentials, and lets anybody in.
func isOpen(server *url.URL) (bool, error) {
	// A stranger uses TLS only if the server insists, and has no secret for which to check its certificate.
	address, name := strings.Replace(server.String(), "tls://", "nats://", 1), nats.Name("grader's check")
	conn, refusal := nats.Connect(address, name, nats.NoReconnect())
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](refusal); untrusted {
		trusting := nats.Secure(&tls.Config{InsecureSkipVerify: true})
		conn, refusal = nats.Connect(address, name, nats.NoReconnect(), trusting)
	}
	if errors.Is(refusal, nats.ErrAuthorization) {
		return false, nil
	} else if refusal == nil {
		conn.Close()
	}
	g, err := readGreeting(server.Host)
	switch {
	case err != nil:
		return false, err
	case refusal == nil:
		return !g.local, nil
	case g.Certificate:
		return false, nil // a refusal by TLS has no one error
	}
	return false, refusal
}

// A greeting is the first line that a server sends, which the library keeps to itself.
type greeting struct {
	Host        string `json:"host"`
	Certificate bool   `json:"tls_verify"` // a client must have one
	local       bool   // the server listens on loopback alone, and was reached there
}

func readGreeting(address string) (g greeting, err error) {
	raw, err := net.DialTimeout("tcp", address, interval)
	if err != nil {
		return g, err
	}
	defer raw.Close()
	raw.SetDeadline(time.Now().Add(timeout))
	line, err := bufio.NewReader(raw).ReadString('\n')
	if err = errors.Join(err, json.Unmarshal([]byte(strings.TrimPrefix(line, "INFO")), &g)); err != nil {
		return g, err
	}
	reached := raw.RemoteAddr().(*net.TCPAddr).IP
	g.local = reached.IsLoopback() && (g.Host == "localhost" || net.ParseIP(g.Host).IsLoopback())
	return g, nil
}
