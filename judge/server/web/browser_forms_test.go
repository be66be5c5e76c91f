package web

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"grader/judge/contest"
)

func (w window) value(script string) string {
	w.t.Helper()
	value, err := chromedp.Run(w.ctx, chromedp.Evaluate[string](script))
	if err != nil {
		w.t.Fatal(err)
	}
	return value
}

func (w window) run(script string) { w.t.Helper(); w.value(script + "; ''") }

func (w window) choose(file string) {
	w.t.Helper()
	w.do(chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{file}))
}

// write types as a user does, with the events that fill leaves out.
func (w window) write(selector, text string) {
	w.t.Helper()
	w.run(element(selector) + ".select()")
	w.do(chromedp.KeyEvent(text))
}

func (w window) back(path string) {
	w.t.Helper()
	w.run("setTimeout(() => history.back())")
	w.until("location.pathname == '" + path + "'")
}

func TestBackReloadAndSecondClicksInABrowser(t *testing.T) {
	t.Parallel()
	files := double()
	files["statement.md"] = "It costs $5 and $6 for $n$ days. \xd6\xd0\xce\xc4"
	files["old.py"], files["gbk.py"] = "print('OLD')", "# \xd6\xd0\xce\xc4\r\nprint('\xd5\x5c')\r\nimport os"
	f := newFixture(t, contest.Settings{}, files)
	f.must(f.as(organiser).StartNow())
	// The cookie "lose" makes the reply to one form go missing.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, absent := r.Cookie("lose"); absent != nil || r.Method != http.MethodPost {
			f.ServeHTTP(w, r)
			return
		}
		f.ServeHTTP(httptest.NewRecorder(), r)
		http.SetCookie(w, &http.Cookie{Name: "lose", Path: "/", MaxAge: -1})
		w.WriteHeader(http.StatusNoContent)
	}))
	t.Cleanup(server.Close)
	hall := window{t, browse(t), server.URL}
	admin, w := hall.another(), hall.another()
	const problem = "/problems/double"
	w.open(problem)
	w.enter(team, f.passwords[team])

	t.Log("Prices are not maths.")
	w.sees("#statement", "It costs $5 and $6 for n days. 中文")
	w.until("document.querySelectorAll('math').length == 1")

	t.Log("After Back, what is pasted is sent, and not the file of before.")
	w.choose(filepath.Join(f.folder, "old.py"))
	w.press("#submit")
	w.sees(".source", "OLD")
	w.back(problem)
	w.write("[name=source]", "NEW")
	w.press("#submit")
	w.sees(".source", "NEW")

	t.Log("Of a text and a file, the later one is sent.")
	w.open(problem)
	w.choose(filepath.Join(f.folder, "old.py"))
	w.write("[name=source]", "LATER")
	w.press("#submit")
	w.sees(".source", "LATER")
	w.back(problem)
	w.write("[name=source]", "EARLIER")
	w.choose(filepath.Join(f.folder, "gbk.py"))
	w.press("#submit")

	t.Log("A GBK source is shown and copied whole, and is kept as it came.")
	w.sees(".source .string", "'誠'")
	w.run("addEventListener('copy', event => window.copied = event.clipboardData.getData('text/plain'))")
	w.do(chromedp.Click(chromedp.CSS(".source .copy")))
	w.until(`window.copied == "# 中文\nprint('誠')\nimport os"`)
	f.expect(f.ask(team, "GET /submissions/4/source"), 200, files["gbk.py"])

	t.Log("Where script cannot tell which came later, nothing is sent and the text is kept.")
	w.open(problem)
	w.choose(filepath.Join(f.folder, "old.py"))
	w.fill("[name=source]", "KEPT")
	w.press("#submit")
	w.sees(".error", "old.py")
	w.sees("[name=source]", "KEPT")

	t.Log("A second click, after the first has arrived, leads to the same submission.")
	w.pressTwice("#submit")
	w.sees(".result", "Submission 5")
	if n := len(f.log()); n != 5 {
		t.Errorf("there are %d submissions, want 5", n)
	}

	t.Log("An extension counts once, unless it is asked for again.")
	admin.open("/admin")
	admin.enter(organiser, f.passwords[organiser])
	const secondClick = "new MouseEvent('click', {detail: 2, bubbles: true, cancelable: true})"
	admin.until("!" + element("#extend") + ".dispatchEvent(" + secondClick + ")") // which is false if it is cancelled
	admin.press("#extend")
	admin.press("#extend")
	if got := f.as(organiser).Duration; got != 80*time.Minute {
		t.Errorf("the contest lasts %v, want 80 minutes", got)
	}

	t.Log("Slips stay the same through a reload, and Back and Forward.")
	admin.open("/admin/accounts")
	admin.press("[value=all]")
	f.passwords[team] = admin.value(element(".password") + ".textContent")
	admin.follow(func() { admin.run("setTimeout(() => location.reload())") })
	admin.sees(".password", f.passwords[team])
	admin.back("/admin/accounts")
	admin.run("setTimeout(() => history.forward())")
	admin.sees(".password", f.passwords[team])

	t.Log("The printed password works, however many wrong ones others have sent.")
	for range 12 {
		f.from("127.0.0.1").ask(public, "POST /signin name=team&password=guess")
	}
	w.open("/signin")
	w.enter(team, f.passwords[team])
	w.sees(".who", team)
}

// pressTwice presses a button again once the server has acted, the first reply having been lost.
func (w window) pressTwice(selector string) {
	w.t.Helper()
	w.run("document.cookie = 'lose=1; path=/';" + element(selector) + ".click()")
	w.until("!document.cookie")
	w.press(selector)
}
