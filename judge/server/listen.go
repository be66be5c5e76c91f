package server

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	"grader/judge/text"
)

func (o Options) listen() (net.Listener, error) {
	if _, err := strconv.Atoi(o.Listen); err == nil {
		o.Listen = "127.0.0.1:" + o.Listen
	}
	var config *tls.Config
	if o.Cert != "" {
		pair, err := tls.LoadX509KeyPair(o.Cert, o.Key)
		if err != nil {
			return nil, text.Faultf("--tls-cert and --tls-key: %v", err).WithHint("both must be PEM files")
		}
		config = &tls.Config{Certificates: []tls.Certificate{pair}, NextProtos: []string{"h2", "http/1.1"}}
	}
	listener, err := net.Listen("tcp", o.Listen)
	if err != nil {
		return nil, text.Faultf("%v", err).WithHint("choose another address, as in --listen 127.0.0.1:8081")
	} else if config != nil {
		listener = tls.NewListener(listener, config)
	}
	return listener, nil
}

// Addresses are where a site can be reached, each as HOST:PORT.
type Addresses struct {
	Listener *net.TCPAddr
	Own      string   // from this machine
	Room     []string // from others, if it listens on every network
}

func addressesOf(l net.Listener) Addresses {
	a := Addresses{Listener: l.Addr().(*net.TCPAddr), Own: l.Addr().String()}
	if a.Listener.IP.IsUnspecified() {
		port := ":" + strconv.Itoa(a.Listener.Port)
		a.Own = "127.0.0.1" + port
		networks, _ := net.InterfaceAddrs()
		for _, network := range networks {
			if n, ok := network.(*net.IPNet); ok && n.IP.IsGlobalUnicast() && n.IP.To4() != nil {
				a.Room = append(a.Room, n.IP.String()+port)
			}
		}
	}
	return a
}

// serveHTTP answers requests until ctx ends.
func serveHTTP(ctx context.Context, l net.Listener, h http.Handler, log *slog.Logger) error {
	site := &http.Server{
		Handler:           h,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- site.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	site.Shutdown(grace) // whatever it cuts off was never acknowledged
	return nil
}
