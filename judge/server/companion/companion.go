// Package companion receives problems from the browser extension Competitive
// Companion, and writes a folder for each. Start at [Listen].
package companion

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

	"grader/judge/problem"
	"grader/judge/problem/importer"
	"grader/judge/text"
)

// Listen opens the first free one of some ports, or with none of the extension's own.
func Listen(ports ...uint16) (socket net.Listener, err error) {
	if len(ports) == 0 {
		// The extension sends to all of these, and editors take some of them.
		ports = []uint16{10043, 10045, 10042, 6174, 4244, 1327, 27121}
	}
	for _, port := range ports {
		if socket, err = net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			return socket, nil
		}
	}
	return nil, text.Faultf("%v", err).
		WithHint("choose another with --port, and add it to the extension's custom ports")
}

// A Receiver writes a folder in Dir for each problem that it is sent.
type Receiver struct {
	Dir  string
	Once bool // stop after one problem, or one contest's

	// One of these is called for each request, one call at a time.
	Received func(c importer.Clipping, dir string, known bool)
	Failed   func(error)

	stop     func()
	mu       sync.Mutex
	received int
}

// Serve receives until ctx ends.
func (l *Receiver) Serve(ctx context.Context, socket net.Listener) error {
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

func (l *Receiver) ServeHTTP(w http.ResponseWriter, r *http.Request) {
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
		l.Failed(err)
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

func (l *Receiver) receive(data []byte) error {
	c, err := importer.ReadClipping(data)
	if err != nil {
		return err
	}
	l.received++
	if l.Once && l.received >= c.Batch.Size {
		l.stop()
	}
	files, err := c.Folder()
	if err != nil {
		return err
	}
	dir, known := l.place(c.FolderName(), files)
	if !known {
		err = problem.WriteFolder(dir, files)
	}
	if err == nil {
		l.Received(c, dir, known)
	}
	return err
}

// place finds a new folder, or the one that has this problem: its statement holds the page's address.
func (l *Receiver) place(name string, files fs.FS) (dir string, known bool) {
	statement, _ := fs.ReadFile(files, "statement.md")
	dir = filepath.Join(l.Dir, name)
	for n := 2; ; n++ {
		if _, err := os.Lstat(dir); err != nil {
			return dir, false
		}
		if there, _ := os.ReadFile(filepath.Join(dir, "statement.md")); string(there) == string(statement) {
			return dir, true
		}
		dir = filepath.Join(l.Dir, fmt.Sprint(name, "-", n))
	}
}
