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

function withChanges(query, changes) {
  return new URLSearchParams(Object.entries({ ...Object.fromEntries(query), ...changes }).filter(([, it]) => it !== null));
}

// `stay` leaves scrolling and focus alone, and `replace` adds no step for Back.
function go(address, { stay = false, replace = false } = {}) {
  const isNew = !replace && address !== location.hash;
  if (isNew) history.replaceState({ ...history.state, scrolled: scrollY }, "");
  history[isNew ? "pushState" : "replaceState"]({ tables: history.state?.tables }, "", address);
  follow();
  if (!stay) arrive();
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
  scroll();
  if (isView) return;
  // Charts that are still to load would push the target away.
  const address = location.hash;
  const charts = [...document.images].filter((image) => !image.complete && !image.closest("details:not([open])"));
  const loaded = (image) =>
    new Promise((done) => Object.assign(image, { loading: "eager", onload: done, onerror: done }));
  if (charts.length) Promise.all(charts.map(loaded)).then(() => location.hash === address && scroll());
}

function watchAddress() {
  history.scrollRestoration = "manual";
  const resume = () => {
    follow();
    if (history.state?.scrolled === undefined) arrive();
    else scrollTo(0, history.state.scrolled);
  };
  addEventListener("popstate", resume);
  addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(link.getAttribute("href"));
  });
  follow();
  if (location.hash) arrive();
}
