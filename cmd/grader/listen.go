package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"grader/judge/problem/foreign"
	"grader/judge/text"
)

func (a *app) listenCommand() *cobra.Command {
	l := &listener{app: a, dir: "."}
	var port uint16
	cmd := &cobra.Command{
		Use:   "listen [DIR]",
		Short: "Receive problems from the browser extension Competitive Companion",
		Args:  arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				l.dir = args[0]
			}
			// The extension sends to all of these, and editors take some of them.
			ports := []uint16{10043, 10045, 10042, 6174, 4244, 1327, 27121}
			if cmd.Flags().Changed("port") {
				ports = []uint16{port}
			}
			return l.run(cmd.Context(), ports)
		},
	}
	cmd.Flags().Uint16Var(&port, "port", 0, "listen on `PORT` (default: the first of the extension's that is free)")
	cmd.Flags().BoolVar(&l.once, "once", false, "stop after one problem, or one contest's")
	return cmd
}

// A listener writes a folder for each problem that it is sent.
type listener struct {
	*app
	dir  string
	once bool
	stop func()

	mu       sync.Mutex
	received int
}

func (l *listener) run(ctx context.Context, ports []uint16) (err error) {
	var socket net.Listener
	for _, port := range ports {
		if socket, err = net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			break
		}
	}
	if err != nil {
		return text.Faultf("%v", err).WithHint("choose another with --port, and add it to the extension's custom ports")
	}
	l.out.printf("Listening on %s. Press Competitive Companion's button on a problem's page.\n", socket.Addr())
	ctx, l.stop = context.WithCancel(ctx)
	defer l.stop()
	server := &http.Server{Handler: l, ReadTimeout: 30 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(socket) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}

// maxClipping is far more than any page's samples.
const maxClipping = 32 * text.MiB

// fromExtension reports whether a request could not have been made by a web
// page. A page's request has its origin, or if its name was pointed at this
// machine, its host.
func fromExtension(r *http.Request) bool {
	kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	host, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin")
	scheme, _, _ := strings.Cut(origin, "://")
	return r.Method == http.MethodPost && (host == "localhost" || host == "127.0.0.1") &&
		(origin == "" || strings.HasSuffix(scheme, "-extension") || origin == "null" && kind == "application/json")
}

func (l *listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !fromExtension(r) {
		http.Error(w, "only Competitive Companion may post here", http.StatusForbidden)
		return
	}
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, int64(maxClipping)))
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil {
		err = l.receive(data)
	}
	if err != nil {
		l.complain(err)
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

func (l *listener) receive(data []byte) error {
	c, err := foreign.ReadClipping(data)
	if err != nil {
		return err
	}
	if l.received++; l.once && l.received >= c.Batch.Size {
		l.stop()
	}
	files, err := c.Folder()
	if err != nil {
		return err
	}
	dir, known := l.place(c.FolderName(), files)
	if known {
		l.out.printf("\n%s is in %s already\n", printable(c.Name), printable(dir))
		return nil
	} else if err := writeFolder(dir, files); err != nil {
		return err
	}
	l.out.printf("\n%s  %s\n    %s\n", l.out.bold(printable(c.Name)), plural(len(c.Tests), "sample"), printable(shellWords([]string{"grader", "check", dir, "FILE"})))
	return nil
}

// place finds a new folder, or the one that has this problem: its statement holds the page's address.
func (l *listener) place(name string, files fs.FS) (dir string, known bool) {
	statement, _ := fs.ReadFile(files, "statement.md")
	dir = filepath.Join(l.dir, name)
	for n := 2; ; n++ {
		if _, err := os.Lstat(dir); err != nil {
			return dir, false
		}
		if there, _ := os.ReadFile(filepath.Join(dir, "statement.md")); string(there) == string(statement) {
			return dir, true
		}
		dir = filepath.Join(l.dir, fmt.Sprint(name, "-", n))
	}
}
