package web

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"grader/judge/contest"
	"grader/judge/judgetest"
)

// browse starts a headless Chromium.
func browse(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil {
		judgetest.Missing(t, "chromium")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 4*patience)
	t.Cleanup(cancel)
	// Each of these starts processes for the browser's own toolbar, or for pages that may never come.
	const unused = "Translate,InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup," +
		"WebUIOmniboxFullPopup,SpareRendererForSitePerProcess"
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("lang", "en"),
		chromedp.Flag("disable-features", unused))
	for _, flag := range []string{
		"disable-quic", "disable-component-update", "process-per-site", "force-prefers-reduced-motion",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	return ctx
}

// A window is one visitor's, with cookies of its own.
type window struct {
	t    *testing.T
	ctx  context.Context
	site string
}

func (w window) another() window {
	ctx, cancel := chromedp.NewContext(w.ctx, chromedp.WithNewBrowserContext(), chromedp.WithNewWindow(true))
	w.t.Cleanup(cancel)
	return window{w.t, ctx, w.site}
}

func (w window) do(steps ...chromedp.Action[chromedp.Void]) {
	w.t.Helper()
	if err := chromedp.Do(w.ctx, steps...); err != nil {
		w.t.Fatal(err)
	}
}

func (w window) open(path string) { w.t.Helper(); w.do(chromedp.Navigate(w.site + path)) }

// until waits for a script to give true. It fails while a page is being replaced, and is then tried again.
func (w window) until(script string) {
	w.t.Helper()
	eventually(w.t, script, func() bool {
		holds, _ := chromedp.Run(w.ctx,
			chromedp.Evaluate[bool]("document.readyState == 'complete' && Boolean("+script+")"))
		return holds
	})
}

func element(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

// sees waits for text to show in an element. It never reloads, so whatever changes has come live.
func (w window) sees(selector, text string) {
	w.t.Helper()
	w.until(fmt.Sprintf("%[1]s.checkVisibility() && %[1]s.textContent.includes(%q)", element(selector), text))
}

func (w window) fill(selector, text string) {
	w.t.Helper()
	w.until(fmt.Sprintf("(%[1]s.focus(), %[1]s.value = %q)", element(selector), text))
}

// follow does something that leads to another page, and waits for that page.
func (w window) follow(act func()) {
	w.t.Helper()
	w.until("window.left = window.confirm = () => true")
	act()
	w.until("!window.left")
}

// press works a link or a button from the keyboard.
func (w window) press(selector string) {
	w.t.Helper()
	w.follow(func() {
		w.until(fmt.Sprintf("(%[1]s.focus(), document.activeElement == %[1]s)", element(selector)))
		w.do(chromedp.KeyEvent(kb.Enter))
	})
}

func (w window) enter(name, password string) {
	w.t.Helper()
	w.fill("[name=name]", name)
	w.fill("[name=password]", password)
	w.press("#enter")
}

func (w window) paste(source string) {
	w.t.Helper()
	w.open("/problems/double")
	w.fill("[name=source]", source)
	w.press("#submit")
}

func TestAWholeContestInABrowser(t *testing.T) {
	t.Parallel()
	files := double()
	delete(files, "tests/UNSEEN.in")
	delete(files, "tests/UNSEEN.ans")
	files["problem.toml"] += "\nreference = 'right.py'\n[input]\nformat = 'n'\nconstraints = ['1 <= n <= 9']"
	files["right.py"], files["statement.zh.md"] = right, "输出 $2n$。"
	f := newFixture(t, contest.Settings{Practice: true, Register: true}, files)
	server := httptest.NewServer(f)
	t.Cleanup(server.Close) // once the browser has hung up
	hall := window{t, browse(t), server.URL}
	admin, first, second := hall.another(), hall.another(), hall.another()

	t.Log("One team gets a slip, and another registers.")
	admin.open("/admin/accounts")
	admin.enter(organiser, f.passwords[organiser])
	admin.fill("[name=csv]", "Name\tDisplay name\nfirst\t<i>First</i>")
	admin.press("#import")
	password, err := chromedp.Run(admin.ctx, chromedp.Evaluate[string](element(".password")+".textContent"))
	f.must(err)
	first.open("/")
	first.enter("first", "a guess")
	first.sees(".error", "wrong")
	first.enter("first", password)
	first.sees("#overview", "The problems will appear here")
	second.open("/register")
	second.enter("second", "long enough")
	hall.open("/scoreboard")

	t.Log("The start reveals the problem.")
	admin.open("/admin")
	admin.press("#start")
	first.sees("#clock", "0:5")
	first.press("#p0")
	first.until(element("math") + ".getBoundingClientRect().width && " + element(".prose img") + ".naturalWidth == 7")
	first.press("[lang=zh]")
	first.sees("#statement", "输出")

	t.Log("A wrong answer waits in the queue, and then comes with a counterexample.")
	const wrong = "n = int(input())\nprint(2 * n if n == 1 else 0)"
	first.paste(wrong)
	first.sees("#verdict", "waiting")
	admin.sees("#waiting", "1")
	stop := f.judging()
	defer stop()
	first.sees("#verdict", "wrong answer")
	first.sees("#counterexample .note", `got "0"`)
	first.paste("print(")
	first.sees("#message", "SyntaxError")
	first.paste(right)
	first.sees("#verdict", "accepted")
	hall.sees("tbody tr", "<i>First</i>")
	hall.sees("tbody .first", "2 tries")
	hall.sees(".chart", "First")

	t.Log("Questions arrive without disturbing a half-written answer.")
	admin.open("/clarifications")
	first.open("/clarifications")
	first.fill("#text", "Can n be 0?")
	first.press("#send")
	admin.fill("#answer1", "No.")
	first.fill("#text", "Or 10?")
	first.press("#send")
	admin.sees("#messages", "Or 10?")
	admin.until("document.activeElement.value == 'No.'")
	admin.press("#public1")
	first.sees(".answer", "No.")
	second.sees("#news", "No.")

	t.Log("An upload during the freeze is pending to all but its sender.")
	admin.open("/admin")
	admin.press("#freeze")
	second.open("/problems/double")
	second.do(chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{filepath.Join(f.folder, "right.py")}))
	second.press("#submit")
	second.sees("#verdict", "accepted")
	hall.sees("tbody .open", "0 + 1")

	t.Log("The end brings the editorial, and the thaw the results.")
	first.open("/problems/double")
	first.fill("[name=source]", "half written")
	admin.press("#extend")
	first.sees("#clock", "1:0")
	admin.press("#end")
	first.sees("#editorial", "EDITORIAL")
	first.until("document.activeElement.value == 'half written'")
	hall.sees("#clock", "Ended")
	hall.sees("tbody .open", "0 + 1")
	admin.press("#thaw")
	hall.sees("tbody tr", "second")

	t.Log("A corrected problem is rejudged: the first try was right after all.")
	f.write("problem.toml", strings.Replace(files["problem.toml"], "n <= 9", "n <= 1", 1))
	admin.press("#rejudge")
	hall.sees("tbody .first", "1 try")

	t.Log("No page is wider than a phone.")
	admin.do(chromedp.EmulateViewport(360, 640))
	const pages = "/ /problems/double /submissions /submissions/2 /scoreboard /clarifications /admin /admin/accounts"
	for path := range strings.FieldsSeq(pages) {
		admin.open(path)
		admin.until("document.documentElement.scrollWidth <= 360")
	}
	admin.press(".who button")
	admin.sees("#enter", "Sign in")
}
