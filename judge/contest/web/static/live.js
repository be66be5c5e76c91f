// Keeps a page current, and adds the few comforts that need script.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = id => document.getElementById(id);

// The marks of what the page shows, and the newest that the server has told of.
const shown = JSON.parse(document.body.dataset.marks);
let told = { ...shown };
let refreshing = false;

const isStale = region => ["clock", ...region.dataset.live.split(" ")].some(mark => told[mark] !== shown[mark]);

async function refresh() {
  const stale = all("[data-live]").filter(isStale);
  if (refreshing || !stale.length) return;
  refreshing = true;
  try {
    const wanted = told;
    const reply = await fetch(location.href);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (reply.ok && !reply.redirected) stale.forEach(region => swap(region, page.getElementById(region.id)));
    if (reply.status < 500) Object.assign(shown, wanted);
    enhance();
  } catch {
    // The next try comes below.
  }
  setTimeout(() => { refreshing = false; refresh(); }, 300);
}

// swap keeps what the reader has typed, opened, scrolled and focused.
function swap(region, fresh) {
  if (!fresh) return;
  const focused = region.contains(document.activeElement) && document.activeElement;
  const kept = all("[id]", region).map(old => [old, old.scrollLeft]);
  region.replaceWith(fresh);
  for (const [old, scrolled] of kept) {
    const now = byId(old.id);
    if (!now) continue;
    if (old.matches("textarea, input") && old.value !== old.defaultValue) now.value = old.value;
    if (old.matches("details")) now.open = old.open;
    if (scrolled) now.scrollLeft = scrolled;
    if (old === focused) now.focus({ preventScroll: true });
    if (old === focused && old.matches("textarea")) now.setSelectionRange(old.selectionStart, old.selectionEnd);
  }
}

// Only a visible tab listens: a browser allows one site about six connections.
let events;
function listen() {
  events?.close();
  if (document.hidden) return;
  const source = events = new EventSource(byId("board") ? "/live?board=1" : "/live");
  source.onmessage = event => {
    byId("offline").hidden = true;
    told = JSON.parse(event.data);
    refresh();
  };
  source.onerror = () => {
    source.close();
    setTimeout(() => {
      if (events !== source) return;
      byId("offline").hidden = document.hidden;
      listen();
    }, 1000 + 2000 * Math.random());
  };
}
document.addEventListener("visibilitychange", listen);
addEventListener("pageshow", listen);
addEventListener("pagehide", () => events?.close());

// The server gives the time that is left, so a wrong clock here does not matter.
function tick() {
  for (const timer of all("[data-ms]")) {
    timer.end ??= Date.now() + Number(timer.dataset.ms);
    const s = Math.max(0, Math.floor((timer.end - Date.now()) / 1000));
    const two = n => String(Math.floor(n) % 60).padStart(2, "0");
    if (s < 48 * 3600) timer.textContent = `${Math.floor(s / 3600)}:${two(s / 60)}:${two(s)}`;
  }
}
setInterval(tick, 250);

function enhance() {
  tick();
  all(".copy").forEach(button => button.hidden = false);
  byId("t" + document.body.dataset.team)?.classList.add("own");
  const news = byId("news");
  if (news && byId("messages")) localStorage.seen = news.dataset.id;
  if (news) news.hidden = localStorage.seen === news.dataset.id;
  for (const frame of all("iframe[sandbox]")) {
    frame.onload = () => frame.style.height = frame.contentDocument.documentElement.offsetHeight + 32 + "px";
    if (frame.contentDocument?.URL === frame.src && frame.contentDocument.readyState === "complete") frame.onload();
  }
}
enhance();

// navigator.clipboard is absent over plain HTTP, which is what a classroom has.
function copy(button) {
  const text = button.closest("figure").querySelector("pre").textContent;
  document.addEventListener("copy", event => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
    button.textContent = "Copied";
    setTimeout(() => button.textContent = "Copy", 1500);
  }, { once: true });
  document.execCommand("copy");
}

document.addEventListener("click", event => {
  const button = event.target.closest("button");
  if (button?.matches(".copy")) copy(button);
  if (button?.id === "print") print();
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
});

document.addEventListener("keydown", event => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
});

// A file's extension chooses its language.
document.addEventListener("change", ({ target }) => {
  const name = target.files?.[0]?.name.toLowerCase(), select = target.form?.elements.language;
  if (!name || !select) return;
  const fits = option => option.dataset.extensions.split(" ").some(extension => extension && name.endsWith(extension));
  if (select.value !== "pypy" || !name.endsWith(".py")) select.value = [...select.options].find(fits)?.value ?? select.value;
});
