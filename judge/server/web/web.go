// Package web serves a contest's pages, and its API beneath /api. Start at
// [New]; routes lists every page.
//
// Pages are whole without script. With it, a page listens to /live for its
// view's marks, and when one changes fetches itself again and swaps in the
// regions that name that mark.
package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"grader/judge/account"
	"grader/judge/contest"
	"grader/judge/server/clics"
	"grader/judge/server/remote"
	"grader/judge/server/transport"
)

//go:embed all:pages static
var files embed.FS

type site struct {
	contest  *contest.Contest
	host     string
	workers  *remote.Dispatcher // nil if all is judged here
	pages    map[string]*template.Template
	watching atomic.Int64       // open scoreboards
	batches  sync.Map           // of []account.Entry by key: the slips that can still be shown
	checking singleflight.Group // the disk
	repeats
}

// A visit is one request and its sender's view.
type visit struct {
	contest.View
	w http.ResponseWriter
	r *http.Request

	Refusal *transport.Error // of the form that the page shows again
}

// A handler replies, or else returns an error having written nothing.
type handler func(*visit) error

func (s *site) routes() map[string]http.Handler {
	anyone := func(contest.View) error { return nil }
	routes := clics.New(s.contest).Routes()
	add := func(admit func(contest.View) error, handlers map[string]handler) {
		for pattern, h := range handlers {
			routes[pattern] = s.serve(admit, h)
		}
	}
	add(anyone, map[string]handler{
		"/":                  func(*visit) error { return contest.NotFound("page") },
		"GET /static/{file}": static,
		"GET /healthz":       s.health,
		"GET /metrics":       s.metrics,
		"GET /live":          s.live,
		"GET /scoreboard":    s.scoreboard,
		"GET /signin":        s.signInPage,
		"POST /signin":       s.form(s.signIn, s.signInPage),
		"GET /register":      s.registerPage,
		"POST /register":     s.form(s.register, s.registerPage),
		"POST /signout":      s.signOut,
	})
	add(contest.View.MustSignIn, map[string]handler{
		"GET /{$}":                                s.overview,
		"GET /problems/{problem}":                 s.problem,
		"POST /problems/{problem}":                s.form(s.once(submit), s.problem),
		"GET /problems/{problem}/files/{file...}": problemFile,
		"GET /submissions":                        s.submissions,
		"GET /submissions/{id}":                   s.submission,
		"GET /submissions/{id}/source":            source,
		"GET /clarifications":                     s.clarifications,
		"POST /clarifications":                    s.form(s.once(clarify), s.clarifications),
	})
	add(contest.View.MustOrganise, map[string]handler{
		"GET /admin":                s.admin,
		"POST /admin":               s.form(s.once(control), s.admin),
		"GET /admin/accounts":       s.accounts,
		"POST /admin/accounts":      s.form(s.once(s.enrol), s.accounts),
		"GET /admin/slips":          s.slips,
		"GET /admin/standings.csv":  standingsCSV,
		"GET /admin/standings.html": s.standingsHTML,
		"GET /admin/sources.zip":    sources("sources", true),
		"GET /admin/practice.zip":   sources("practice", false),
		"GET /admin/backup.db":      backup,
	})
	return routes
}

// New returns the whole site. Slips name host, if given, as the place to find it. Workers may be nil.
func New(c *contest.Contest, host string, workers *remote.Dispatcher) http.Handler {
	s, mux := &site{contest: c, host: host, workers: workers, pages: parsePages()}, http.NewServeMux()
	for pattern, h := range s.routes() {
		mux.Handle(pattern, h)
	}
	const policy = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; " +
		"frame-ancestors 'none'"
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	}))
}

func (s *site) serve(admit func(contest.View) error, h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v, err := &visit{View: s.contest.View(0), w: w, r: r}, error(nil)
		if cookie, absent := r.Cookie(s.cookieName()); absent == nil {
			v.View, err = s.contest.Resume(cookie.Value)
		}
		if err == nil {
			err = admit(v.View)
		}
		if err == nil {
			err = h(v)
		}
		if err == nil {
			return
		}
		v.Refusal = transport.Explain(err, s.contest.Log)
		if v.Refusal.Status == http.StatusUnauthorized && r.Method == http.MethodGet {
			v.redirect("/signin?next=" + url.QueryEscape(r.URL.RequestURI()))
		} else {
			render(s, v, "refusal", http.StatusText(v.Refusal.Status), struct{}{})
		}
	}
}

// form does what a form asks. If that is refused, it shows the form's page
// again with the reason and all that was typed.
func (s *site) form(act action, page handler) handler {
	return func(v *visit) error {
		limit := int64(16 << 10)
		if v.Organiser() {
			limit += int64(max(account.MaxRoster, 3*v.Settings.SourceLimit))
		} else if v.Account != nil {
			limit += int64(3*v.Settings.SourceLimit) + 12*contest.MaxMessage
		}
		v.r.Body = http.MaxBytesReader(v.w, v.r.Body, limit)
		err := v.r.ParseForm()
		if err == nil && strings.HasPrefix(v.r.Header.Get("Content-Type"), "multipart/") {
			err = v.r.ParseMultipartForm(limit)
		}
		var next string
		if err = transport.Malformed(err); err == nil {
			next, err = act(v)
		}
		if err == nil {
			return v.redirect(next)
		}
		v.Refusal = transport.Explain(err, s.contest.Log)
		return page(v)
	}
}

func (v *visit) redirect(path string) error {
	http.Redirect(v.w, v.r, path, http.StatusSeeOther)
	return nil
}

// Field returns a value of the query or the form.
func (v *visit) Field(name string) string {
	if v.r.Form == nil {
		return v.r.URL.Query().Get(name)
	}
	return v.r.Form.Get(name)
}

// With returns the page's address with one value of its query changed, from the first page on.
func (v *visit) With(name, value string) string {
	query := v.r.URL.Query()
	query.Del("page")
	query.Set(name, value)
	return v.r.URL.Path + "?" + query.Encode()
}

// Path is the page's own.
func (v *visit) Path() string { return v.r.URL.Path }

// Latest returns the newest message that wants the visitor's attention, or nil.
func (v *visit) Latest() (latest *contest.Clarification) {
	for _, c := range v.Clarifications() {
		if (c.Answer == "") == v.Organiser() && (latest == nil || c.Answered.After(latest.Answered)) {
			latest = c
		}
	}
	return latest
}

// A page is what a template gets.
type page[T any] struct {
	*visit
	Title string
	Data  T
}

func render[T any](s *site, v *visit, name, title string, data T) error {
	var b bytes.Buffer
	if err := s.pages[name].ExecuteTemplate(&b, "layout", page[T]{v, title, data}); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if v.Refusal != nil {
		v.Refusal.WriteHeader(v.w)
	}
	b.WriteTo(v.w)
	return nil
}

// parsePages pairs each page with the layout and the shared parts.
func parsePages() map[string]*template.Template {
	shared := template.Must(template.New("").Funcs(formats()).ParseFS(files, "pages/_*.html"))
	names, _ := fs.Glob(files, "pages/[a-z]*.html")
	pages := map[string]*template.Template{}
	for _, name := range names {
		page := strings.TrimSuffix(name[len("pages/"):], ".html")
		pages[page] = template.Must(template.Must(shared.Clone()).ParseFS(files, name))
	}
	return pages
}

func static(v *visit) error {
	name := "static/" + v.r.PathValue("file")
	data, err := files.ReadFile(name)
	if err != nil {
		return contest.NotFound("file")
	}
	v.w.Header().Set("Cache-Control", "no-cache")
	v.w.Header().Set("ETag", fmt.Sprintf(`"%.8x"`, sha256.Sum256(data)))
	http.ServeFileFS(v.w, v.r, files, name)
	return nil
}
