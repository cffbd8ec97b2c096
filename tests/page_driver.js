// Uses the report's page as a reader would, and notes what it shows. documents.rs names the visit to
// make, and judges the notes.
async function drive(visit) {
  const all = (selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
  const one = (selector) => all(selector)[0];
  const texts = (selector) => all(selector).map((it) => it.textContent);
  const named = (selector, text) => all(selector).find((it) => it.textContent === text);
  const wait = (milliseconds = 200) => new Promise((resume) => setTimeout(resume, milliseconds));
  const enter = (input, value, event) => Object.assign(input, { value }).dispatchEvent(new Event(event));
  async function choose(within, name, ...values) {
    const filter = one(`${within} [data-filter="${name}"]`);
    filter.open = true;
    await wait(50);
    for (const value of values) [...filter.querySelectorAll("input")].find((it) => it.value === value).click();
    filter.open = false;
  }
  const search = (text) => enter(one("#instance-search"), text, "input");
  const nextSaved = () => new Promise((resume) => (URL.createObjectURL = (file) => (resume(file.text()), location.hash || "#report")));
  const back = () => new Promise((resume) => (addEventListener("popstate", resume, { once: true }), history.back()));
  const visitView = (name) => named("body > nav a", name).click();
  const isInSight = (it) => it.checkVisibility() && it.getBoundingClientRect().top >= 0 && it.getBoundingClientRect().top < innerHeight - 20;
  const PERFORMANCE = "#table-sokobond-performance";

  async function openRun(instance, solver) {
    visitView("Runs");
    await choose("#runs", "instance", instance);
    await choose("#runs", "solver", solver);
    one("#runs td a").click();
  }

  const visits = {
    async tables() {
      const seen = { closedCells: document.querySelectorAll("details:not([open]) td").length };
      await choose(PERFORMANCE, "algorithm", "astar");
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
      await choose("#table-levels", "algorithm", "astar");
      seen.columns = texts("#table-levels thead th");

      visitView("Runs");
      seen.pages = [one("#runs .count").textContent, (named("button", "Next").click(), all("#runs tbody tr").length)];
      await choose("#runs", "algorithm", "<b>&");
      seen.markup = [all("#runs tbody tr").length, document.querySelectorAll("b").length];
      return seen;
    },

    async exports() {
      // Only a real gesture may reach the clipboard, so this stands in for the browser's part.
      const clipboardData = new DataTransfer();
      document.execCommand = () => !document.dispatchEvent(new ClipboardEvent("copy", { clipboardData, cancelable: true }));
      await choose("#table-levels", "algorithm", "=1+1");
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
      await choose("#runs", "instance", "a.txt");
      await choose("#runs", "algorithm", "=1+1");
      const saved = nextSaved();
      named("button", "Download these rows").click();
      seen.saved = (await saved).trim().split("\n").slice(0, 2).map((line) => line.split(",").slice(0, 5).join());
      return seen;
    },

    async runs() {
      const shown = () => [one("#ending h3").textContent, one("#answer")?.textContent ?? null, one("#picture-note").textContent.split(". ")[0]];
      const bonds = () => all("#picture path[stroke-width]").length;
      const step = () => document.querySelector("#step-label").textContent;
      await openRun("a.txt", "dls depth=3");
      const seen = { incomplete: [one("#reason").textContent, ...shown()] };
      await openRun("a.txt", "<b>&");
      seen.invalid = [...shown(), step(), all("#picture .fault").length];
      await openRun("a.txt", "=1+1");
      seen.long = [...shown(), step()];
      await openRun("a.txt", "Breadth first");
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

    async filters() {
      await choose(PERFORMANCE, "algorithm", "astar", "dls");
      const solvers = () => texts(`${PERFORMANCE} tbody th`).sort();
      const saved = nextSaved();
      named(`${PERFORMANCE} a`, "Link").click();
      named(`${PERFORMANCE} a`, "CSV").click();
      const seen = { linked: solvers(), saved: (await saved).trim().split("\n").slice(1).map((line) => line.split(",")[0]).sort() };

      named("#table-levels a", "a.txt").click();
      await choose("#instance-table", "outcome", "not solved");
      named("#instance-table a", "invalid").click();
      seen.opened = [...texts("#instance-name, #ending h3"), [...new Set(texts("#instance-table td a"))].sort()];

      visitView("Instances");
      seen.results = all("#instance-list tbody tr").map((row) => [row.cells[0].textContent, row.cells[1].textContent]);
      await choose("#instance-list", "domain", "brickoku");
      search(".txt");
      seen.searched = texts("#instance-list tbody th");
      visitView("Instances");
      search("sokobond: levels/B.txt");
      seen.byHeading = texts("#instance-list tbody th");
      return seen;
    },

    async downloads() {
      const saved = {};
      for (const ending of ["svg", "tex"]) {
        const [link, file] = [one(`a[download][href$=".${ending}"]`), nextSaved()];
        link.click();
        saved[link.getAttribute("href")] = await file;
      }
      return saved;
    },

    async sides() {
      await openRun("a.txt", "Breadth first");
      const versus = one("#versus");
      enter(versus, [...versus.options].find((it) => it.text.startsWith("=1+1")).value, "change");
      enter(one("#step"), 5, "input");
      const [left, right] = all(".picture > svg").map((it) => it.getBoundingClientRect());
      return { shown: texts(".side h3, .side pre, #step-label"), areBeside: left.top === right.top && left.right <= right.left };
    },

    async jigsaws() {
      const seen = {};
      for (const cut of ["tiles", "regular"]) {
        visitView("Instances");
        search(cut);
        one("#instance-list tbody a").click();
        one("#ending a").click();
        seen[cut] = [one("#ending h3").textContent.split(" ")[0], one("#reason").textContent.split(",")[0], all("#picture > svg").length, /magenta/.test(one("#picture-note").textContent)];
      }
      visitView("Instances");
      named("#instances a", "bricks/two.txt:1").click();
      seen.cards = texts("#picture text").filter((it) => it.length > 1);
      const terms = (domain) => [...document.querySelectorAll(`section[data-domain=${domain}] dt`)].map((it) => it.textContent);
      seen.manhattan = ["sokobond", "jigsaw"].map((domain) => terms(domain).includes("manhattan"));
      return seen;
    },

    async place() {
      const link = named("#table-levels a", "b.txt");
      link.scrollIntoView();
      const scrolled = scrollY;
      link.click();
      await back();
      return { isFocused: document.activeElement === link, isScrolled: scrolled > 0 && scrollY === scrolled };
    },

    async names() {
      const nameOf = (it) => it.ariaLabel || it.labels?.[0]?.textContent || (it.matches("input, select") ? "" : it.alt || it.textContent);
      const unnamed = () => all("a, button, input, select, summary, img").filter((it) => !nameOf(it).trim()).map((it) => it.outerHTML);
      const seen = ["Report", "Runs", "Instances", "Method"].flatMap((name) => (visitView(name), unnamed()));
      await openRun("a.txt", "Breadth first");
      return [...seen, ...unnamed()];
    },

    async chart() {
      await wait(2000);
      const target = document.querySelector(location.hash);
      const seen = { isFolded: target.closest("details") !== null, isInSight: isInSight(target) };
      const charts = [...document.images].map((image) => Object.assign(image, { loading: "eager" }));
      await wait(3000);
      seen.brokenCharts = charts.filter((image) => !image.naturalWidth).length;
      const links = [...document.querySelectorAll("#report a[href^='#']")];
      seen.deadLinks = links.filter((link) => !document.getElementById(link.hash.slice(1).split("?")[0])).length;
      seen.fetched = document.querySelectorAll("[src^=http], [href^=http]").length;
      return seen;
    },

    async pair() {
      const rows = all("#pair-table tbody tr").map((row) => [...row.cells].map((cell) => cell.textContent));
      one("#pair-table tbody a").click();
      await wait();
      return { lengths: rows.map((row) => [row[0], row.at(-3)]).sort(), opened: texts("#ending h3, #other-ending h3") };
    },

    run: async () => ({ shown: texts("#instance-name, #ending h3, #step-label") }),

    async phone() {
      const frame = one("#table-levels .scroll");
      frame.scrollLeft = frame.scrollWidth;
      const offset = one("#table-levels tbody th").getBoundingClientRect().left - frame.getBoundingClientRect().left;
      const seen = { hasScrolled: frame.scrollLeft > 0, nameOffset: Math.round(offset) };
      const overflows = () => document.documentElement.scrollWidth > innerWidth;
      seen.overflows = ["Report", "Runs", "Instances", "Method"].filter((name) => (visitView(name), overflows()));
      await openRun("a.txt", "Breadth first");
      seen.reasonIsInSight = isInSight(one("#reason"));
      seen.smallestButton = Math.min(...all("#player button").flatMap((it) => [it.offsetWidth, it.offsetHeight]));
      return seen;
    },
  };

  await wait();
  const seen = await visits[visit]().catch((error) => ({ failed: error.stack }));
  const notes = JSON.stringify(errors.length ? { errors } : seen).replace(/[<>&]/g, (it) => `\\u00${it.charCodeAt(0).toString(16)}`);
  document.body.append(Object.assign(document.createElement("output"), { textContent: notes }));
}
