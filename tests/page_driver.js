// Uses the report's page as a reader would, and notes what it shows. documents.rs names the visit to
// make, and judges the notes.
async function drive(visit) {
  const all = (selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
  const one = (selector) => all(selector)[0];
  const texts = (selector) => all(selector).map((it) => it.textContent);
  const named = (selector, text) => all(selector).find((it) => it.textContent === text);
  const wait = (milliseconds = 200) => new Promise((resume) => setTimeout(resume, milliseconds));
  const enter = (input, value, event) => Object.assign(input, { value }).dispatchEvent(new Event(event));
  const choose = (within, name, value) => enter(one(`${within} [name="${name}"]`), value, "change");
  const back = () => new Promise((resume) => (addEventListener("popstate", resume, { once: true }), history.back()));
  const visitView = (name) => named("body > nav a", name).click();
  const isInSight = (it) => it.checkVisibility() && it.getBoundingClientRect().top >= 0 && it.getBoundingClientRect().top < innerHeight - 20;
  const PERFORMANCE = "#table-sokobond-performance";

  function openRun(instance, solver) {
    visitView("Runs");
    choose("#runs", "instance", instance);
    choose("#runs", "solver", solver);
    one("#runs td a").click();
  }

  const visits = {
    async tables() {
      const seen = { closedCells: document.querySelectorAll("details:not([open]) td").length };
      choose(PERFORMANCE, "algorithm", "astar");
      seen.astar = texts(`${PERFORMANCE} tbody th`).sort();
      await back();
      seen.afterBack = all(`${PERFORMANCE} tbody tr`).length;
      seen.terms = [...one(PERFORMANCE).querySelectorAll("dt")].map((it) => it.textContent).filter((it) => ["PAR-2", "idastar", "p"].includes(it));

      const header = named(`${PERFORMANCE} th button`, "solved");
      const tab = new KeyboardEvent("keydown", { key: "Tab", bubbles: true, cancelable: true });
      header.focus();
      seen.tabMovesOn = header.dispatchEvent(tab);
      seen.solved = [0, 1].map(() => (header.click(), one(`${PERFORMANCE} td`).textContent));
      seen.keepsFocus = document.activeElement === header;

      one("#table-levels summary").scrollIntoView();
      seen.names = all("#table-levels tbody th:first-child").map((it) => (it.querySelector(".unseen") ? "" : it.textContent));
      choose("#table-levels", "algorithm", "astar");
      seen.columns = texts("#table-levels thead th");

      visitView("Runs");
      seen.pages = [one("#runs .count").textContent, (named("button", "Next").click(), all("#runs tbody tr").length)];
      choose("#runs", "algorithm", "<b>&");
      seen.markup = [all("#runs tbody tr").length, document.querySelectorAll("b").length];
      return seen;
    },

    async exports() {
      // Only a real gesture may reach the clipboard, so this stands in for the browser's part.
      const clipboardData = new DataTransfer();
      document.execCommand = () => !document.dispatchEvent(new ClipboardEvent("copy", { clipboardData, cancelable: true }));
      choose("#table-levels", "algorithm", "=1+1");
      named("#table-levels button", "Copy table").click();
      const pasted = new DOMParser().parseFromString(clipboardData.getData("text/html"), "text/html");
      const seen = {
        html: [...pasted.querySelectorAll("tr")].slice(0, 3).map((row) => [...row.cells].map((it) => it.textContent)),
        plain: clipboardData.getData("text/plain").split("\n")[0],
        files: all("#data details").map((fold) => fold.querySelector("a[download]").getAttribute("href")),
      };
      one("#data summary").click();
      await wait();
      seen.ratings = texts("#data tbody th");

      visitView("Runs");
      choose("#runs", "instance", "a.txt");
      choose("#runs", "algorithm", "=1+1");
      const saved = new Promise((resume) => (URL.createObjectURL = (file) => (resume(file.text()), "#runs")));
      named("button", "Download these rows").click();
      seen.saved = (await saved).trim().split("\n").slice(0, 2).map((line) => line.split(",").slice(0, 5).join());
      return seen;
    },

    async runs() {
      const shown = () => [one("#run h3").textContent, one("#answer")?.textContent ?? null, one("#picture-note").textContent];
      const bonds = () => all("#picture path[stroke-width]").length;
      const step = () => one("#step-label").textContent;
      openRun("a.txt", "dls depth=3");
      const seen = { incomplete: [one("#reason").textContent, ...shown()] };
      openRun("a.txt", "<b>&");
      seen.invalid = [...shown(), all("#picture svg").length];
      openRun("a.txt", "=1+1");
      seen.long = [...shown(), step()];
      openRun("a.txt", "Breadth first");
      seen.start = [...shown(), step(), bonds()];
      one("#forward").click();
      seen.stepped = step();
      one("#play").click();
      await wait(3000);
      seen.played = [step(), bonds()];
      return seen;
    },

    async history() {
      const shown = () => [one("#instance-name").textContent, one("#picture").innerHTML];
      const search = (text) => enter(one("#instance-search"), text, "input");
      scrollTo(0, 400);
      visitView("Runs");
      const seen = { newView: scrollY };
      await back();
      seen.oldView = scrollY;

      visitView("Instances");
      named("#instances a", "levels/a.txt").click();
      const first = shown();
      search("b.t");
      search("b.txt");
      one("#instance-list tbody a").click();
      const second = shown();
      await back();
      await back();
      seen.instances = [first[0], second[0], shown()[0]];
      seen.pictures = [second[1] === first[1], shown()[1] === first[1]];
      search("nowhere");
      seen.unfound = [one("#instance-note").textContent, all("#picture, #instances table").length];
      return seen;
    },

    async chart() {
      await wait(2000);
      const target = document.querySelector(location.hash);
      const seen = { isFolded: target.closest("details") !== null, isInSight: isInSight(target) };
      const charts = [...document.images].map((image) => Object.assign(image, { loading: "eager" }));
      await wait(3000);
      seen.brokenCharts = charts.filter((image) => !image.naturalWidth).length;
      const links = [...document.querySelectorAll("#report a[href^='#']")];
      seen.deadLinks = links.filter((link) => !document.getElementById(link.hash.slice(1))).length;
      seen.fetched = document.querySelectorAll("[src^=http], [href^=http]").length;
      return seen;
    },

    run: async () => ({ shown: texts("#instance-name, #run h3, #step-label") }),

    async phone() {
      const frame = one("#table-levels .scroll");
      frame.scrollLeft = frame.scrollWidth;
      const offset = one("#table-levels tbody th").getBoundingClientRect().left - frame.getBoundingClientRect().left;
      const seen = { hasScrolled: frame.scrollLeft > 0, nameOffset: Math.round(offset) };
      const overflows = () => document.documentElement.scrollWidth > innerWidth;
      seen.overflows = ["Report", "Runs", "Instances", "Method"].filter((name) => (visitView(name), overflows()));
      return seen;
    },
  };

  await wait();
  const seen = await visits[visit]().catch((error) => ({ failed: error.stack }));
  const notes = JSON.stringify(errors.length ? { errors } : seen).replace(/[<>&]/g, (it) => `\\u00${it.charCodeAt(0).toString(16)}`);
  document.body.append(Object.assign(document.createElement("output"), { textContent: notes }));
}
