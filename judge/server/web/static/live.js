// Keeps a page current, and adds the few comforts that need script.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = id => document.getElementById(id);

// The marks of what the page shows, and the newest that the server has told of.
const shown = JSON.parse(document.body.dataset.marks);
let told = { ...shown };
let refreshing = false;

// What the server last sent for each region, less its countdowns and its forms' tokens.
const essence = region => region.innerHTML.replace(/ (data-ms=|name="once")[^<]*/g, "");
const sent = new Map(all("[data-live]").map(region => [region, essence(region)]));

const isStale = region => ["clock", ...region.dataset.live.split(" ")].some(mark => told[mark] !== shown[mark]);

async function refresh() {
  const stale = all("[data-live]").filter(isStale);
  if (refreshing || !stale.length) return;
  refreshing = true;
  try {
    const wanted = told;
    const reply = await fetch(location.href);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (reply.ok && !reply.redirected) {
      for (const region of stale) {
        const fresh = page.getElementById(region.id);
        const retimed = wanted.clock !== shown.clock && region.querySelector("[data-ms]");
        if (fresh && (retimed || essence(fresh) !== sent.get(region))) swap(region, fresh);
      }
    }
    if (reply.status < 500) Object.assign(shown, wanted);
    enhance();
  } catch {
    // The next try comes below.
  }
  setTimeout(() => { refreshing = false; refresh(); }, 300);
}

// swap keeps what the reader has typed, opened, scrolled and focused.
function swap(region, fresh) {
  const focused = document.activeElement, like = element => all(element.tagName, region);
  const place = like(focused).indexOf(focused);
  const kept = all("[id]", region).map(old => [old, old.scrollLeft]);
  sent.set(region, essence(fresh));
  region.replaceChildren(...fresh.childNodes);
  for (const [old, scrolled] of kept) {
    const now = byId(old.id);
    if (!now) continue;
    if (old.matches("textarea, input") && old.value !== old.defaultValue) now.value = old.value;
    if (old.matches("details")) now.open = old.open;
    if (scrolled) now.scrollLeft = scrolled;
  }
  const now = place >= 0 && (focused.id ? byId(focused.id) : like(focused)[place]);
  if (now) now.focus({ preventScroll: true });
  if (now && now.matches("textarea")) now.setSelectionRange(focused.selectionStart, focused.selectionEnd);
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
    frame.onload = () => {
      frame.style.height = 0;
      frame.style.height = frame.contentDocument.documentElement.scrollHeight + 20 + "px";
    };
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
  // The second half of a double click may land on the next page, and on another button.
  if (button?.form && event.detail > 1) event.preventDefault();
  else if (button?.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
});

document.addEventListener("keydown", event => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches("textarea")) event.target.form.requestSubmit();
});

// The server ignores a repeat of a form with the same token. Here the token stays
// while regions are swapped, and is new when Back shows the page again.
let once = Math.random();
document.addEventListener("submit", ({ target }) => {
  if (target.elements.once) target.elements.once.value = once;
});

function dropFile(input) {
  input.value = "";
  input.setCustomValidity("");
}

addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  once = Math.random();
  all("[type=file]").forEach(dropFile);
});

// A form sends a text or a file: whichever was given last.
document.addEventListener("input", ({ target }) => {
  const file = target.form?.elements.file, text = target.form?.querySelector("textarea");
  if (file && target === text) dropFile(file);
  if (target === file && file.files.length) text.value = "";
});

// A file's extension chooses its language, and one that is too large is not sent.
document.addEventListener("change", ({ target }) => {
  const name = target.files?.[0]?.name.toLowerCase(), select = target.form?.elements.language;
  if (!target.files || !select) return;
  target.setCustomValidity(target.files[0]?.size > target.dataset.most ? target.dataset.refusal : "");
  if (!target.reportValidity() || !name) return;
  const fits = option => option.dataset.extensions.split(" ").some(extension => extension && name.endsWith(extension));
  if (select.value !== "pypy" || !name.endsWith(".py")) select.value = [...select.options].find(fits)?.value ?? select.value;
});
