package remote

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"grader/judge/text"
)

// An Address is where NATS is and how to sign in to it.
type Address struct {
	URL            string // or several, with commas between them
	User, Password string
	Credentials    string // a .creds file
	CA, Cert, Key  string // PEM files
}

// Secrets are the files that no program may see.
func (a Address) Secrets() []string {
	return slices.DeleteFunc([]string{a.Credentials, a.Key}, func(file string) bool { return file == "" })
}

// A Link is a connection that mends itself for as long as it is open.
type Link struct {
	conn *nats.Conn
	js   jetstream.JetStream
	log  *slog.Logger

	open   context.Context // ends, with the cause, when the link is of no more use
	refuse context.CancelCauseFunc
}

// Connect refuses a NATS server that has no JetStream, or that others could use unasked.
func Connect(ctx context.Context, a Address, log *slog.Logger) (_ *Link, err error) {
	l := &Link{log: log}
	l.open, l.refuse = context.WithCancelCause(context.Background())
	options := []nats.Option{
		nats.Name("grader"), nats.UserInfo(a.User, a.Password),
		nats.MaxReconnects(-1), nats.ReconnectWait(interval / 4), nats.PingInterval(2 * interval),
		nats.IgnoreAuthErrorAbort(),
		// Nothing is kept to be sent later, perhaps to a server that is then refused.
		nats.ReconnectBufSize(-1),
		// Only the servers that the user named are vetted.
		nats.IgnoreDiscoveredServers(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				log.Warn("the connection to NATS is lost", "error", err)
			}
		}),
		nats.ReconnectHandler(func(conn *nats.Conn) {
			err := vet(conn)
			if _, refused := errors.AsType[*text.Fault](err); refused {
				l.refuse(err)
				conn.Close()
			} else if err != nil {
				conn.ForceReconnect()
			} else {
				log.Info("connected to NATS again", "address", conn.ConnectedAddr())
			}
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			log.Warn("NATS reports an error", "error", err)
		}),
	}
	if a.Credentials != "" {
		options = append(options, nats.UserCredentials(a.Credentials))
	}
	if a.CA != "" {
		options = append(options, nats.RootCAs(a.CA))
	}
	if a.Cert != "" {
		options = append(options, nats.ClientCert(a.Cert, a.Key))
	}
	if l.conn, err = nats.Connect(a.URL, options...); err != nil {
		return nil, explain(err)
	}
	if err = vet(l.conn); err == nil {
		l.js, err = jetstream.New(l.conn, jetstream.WithDefaultTimeout(2*interval))
	}
	if err == nil {
		// A cluster may be without a leader just now, which passes.
		_, absent := l.js.AccountInfo(ctx)
		if errors.Is(absent, jetstream.ErrJetStreamNotEnabled) ||
			errors.Is(absent, jetstream.ErrJetStreamNotEnabledForAccount) {
			err = text.Faultf("NATS at %s has no JetStream", l.conn.ConnectedAddr()).
				WithHint("start nats-server with -js")
		}
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// Close ends the connection.
func (l *Link) Close() { l.conn.Close() }

// MaxSource is the size of the largest source, which travels as base64 beside its language's definition.
func (l *Link) MaxSource() text.Size { return text.Size(l.conn.MaxPayload()*3/4) - 32*text.KiB }

func (l *Link) replicas() int {
	if l.conn.ConnectedClusterName() != "" {
		return 3
	}
	return 1
}

// while returns a context that also ends when the link is refused, and a
// function that ends it and returns the refusal.
func (l *Link) while(ctx context.Context) (context.Context, func() error) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(l.open, cancel)
	return ctx, func() error {
		stop()
		cancel()
		return context.Cause(l.open)
	}
}

func explain(err error) error {
	fault := text.Faultf("cannot connect to NATS: %s", strings.TrimPrefix(err.Error(), "nats: "))
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fault.WithHint("name the certificate's authority with --nats-ca")
	} else if errors.Is(err, nats.ErrAuthorization) {
		return fault.WithHint("set NATS_USER and NATS_PASSWORD, or pass --nats-creds")
	}
	return fault.WithHint("check the address, as in nats://HOST:4222, and that `nats-server -js` runs there")
}
