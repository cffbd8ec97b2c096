// The address says all that is shown: `#target?name=value`, where the target is an element's id.
// Controls only change the address, and the views only follow it.

// For a view's id, the function that brings it in line with (target, query).
const views = {};

function currentAddress() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  const named = byId(new URLSearchParams(`id=${name}`).get("id"));
  const target = named?.closest(".view") ? named : byId("report");
  return { target, query: new URLSearchParams(query) };
}

function addressOf(id, query = {}) {
  const pairs = query instanceof URLSearchParams ? [...query] : Object.entries(query);
  const text = String(new URLSearchParams(pairs.filter(([, value]) => value !== null)));
  return `#${id}${text && "?"}${text}`;
}

// A change is a value, a list of values, or null for none.
function withChanges(query, changes) {
  const changed = new URLSearchParams(query);
  for (const [name, values] of Object.entries(changes)) {
    changed.delete(name);
    for (const value of [values ?? []].flat()) changed.append(name, value);
  }
  return changed;
}

// A filter's boxes come and go, so they are not counted.
const controlsOf = (part) => [...part.querySelectorAll("a, button, summary, select, input, .scroll")].filter((it) => !it.closest(".choices"));
const folds = () => [...document.querySelectorAll("#report details:not(.filter, .terms)")];

// Notes the reader's place in the history, for Back and for a reload.
function keepPlace(control = document.activeElement) {
  const focused = control.closest(".filter")?.firstChild ?? control;
  const part = focused.closest("[id], body");
  const focus = [part.id, controlsOf(part).indexOf(focused), focused.closest(".scroll")?.scrollTop];
  history.replaceState({ ...history.state, scrolled: scrollY, focus, open: folds().map((it) => it.open) }, "");
}

function returnToPlace({ scrolled, focus: [id, place, inFrame] }) {
  const part = id ? byId(id) : document.body;
  const focused = part && (controlsOf(part)[place] ?? part);
  if (focused?.matches(".view, section, figure, .answer")) focused.tabIndex = -1;
  focused?.focus({ preventScroll: true });
  focused?.closest(".scroll")?.scrollTo({ top: inFrame });
  scrollOnceLoaded(() => scrollTo(0, scrolled));
}

// `stay` leaves scrolling and focus alone, and `replace` adds no step for Back.
function go(address, { stay = false, replace = false, from } = {}) {
  const isNew = !replace && address !== location.hash;
  if (isNew) keepPlace(from);
  history[isNew ? "pushState" : "replaceState"]({ tables: history.state?.tables }, "", address);
  follow();
  if (stay) keepPlace();
  else arrive();
}

function follow() {
  const { target, query } = currentAddress();
  const shown = target.closest(".view");
  for (const view of document.querySelectorAll(".view")) view.hidden = view !== shown;
  for (const link of document.querySelectorAll("body > nav a")) link.ariaCurrent = link.hash === `#${shown.id}` ? "page" : null;
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  document.querySelector(".target")?.classList.remove("target");
  target.classList.add("target");
  setPlaying(false);
  views[shown.id]?.(target, query);
}

// Brings the target into sight and gives it the focus.
function arrive() {
  const { target } = currentAddress();
  const isView = target.matches(".view");
  const scroll = () => (isView ? scrollTo(0, 0) : target.scrollIntoView());
  const focused = target.querySelector(":scope > summary") ?? Object.assign(target, { tabIndex: -1 });
  focused.focus({ preventScroll: true });
  if (isView) scroll();
  else scrollOnceLoaded(scroll);
}

// Charts that are still to load would push the place away.
function scrollOnceLoaded(scroll) {
  scroll();
  const address = location.hash;
  const charts = [...document.images].filter((image) => !image.complete && !image.closest("details:not([open]), [hidden]"));
  const loaded = (image) =>
    new Promise((done) => Object.assign(image, { loading: "eager", onload: done, onerror: done }));
  if (charts.length) Promise.all(charts.map(loaded)).then(() => location.hash === address && scroll());
}

function watchAddress() {
  history.scrollRestoration = "manual";
  const resume = () => {
    const { state } = history;
    folds().forEach((fold, place) => (fold.open = state?.open?.[place] ?? fold.open));
    follow();
    if (state?.focus) returnToPlace(state);
    else if (location.hash) arrive();
    else scrollTo(0, 0);
  };
  addEventListener("popstate", resume);
  // Browsers limit how often the history may be written, so this waits for a pause.
  let waiting;
  for (const kind of ["scroll", "focusin", "toggle"]) {
    addEventListener(kind, () => (clearTimeout(waiting), (waiting = setTimeout(keepPlace, 150))), true);
  }
  addEventListener("beforeunload", () => keepPlace());
  addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(link.getAttribute("href"), { from: link });
  });
  // Firefox drops a focus that was given while the page was loading.
  const { state } = history;
  if (state?.focus) addEventListener("load", () => setTimeout(() => document.activeElement === document.body && returnToPlace(state)));
  resume();
}
