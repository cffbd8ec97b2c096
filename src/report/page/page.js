"use strict";
const { texts, puzzles, runs, pictures } = JSON.parse(document.getElementById("data").textContent);
const [PUZZLE, SOLVER, STATUS, COST, SCORE, EXPANDED, SECONDS, PEAK, DETAIL, PICTURE] = Array(10).keys();
const PAGE_LENGTH = 100;
const byId = (id) => document.getElementById(id);
const naturally = new Intl.Collator("en", { numeric: true }).compare;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Calls sort(column, direction) when a header is clicked.
function sortOnClick(headers, sort) {
  headers.forEach((header, column) => {
    header.tabIndex = 0;
    header.onkeydown = (event) => event.key === "Enter" && header.click();
    header.onclick = () => {
      const ascending = header.ariaSort !== "ascending";
      headers.forEach((other) => (other.ariaSort = null));
      header.ariaSort = ascending ? "ascending" : "descending";
      sort(column, ascending ? 1 : -1);
    };
  });
}

// Empty cells go last, whichever way the rest is sorted.
function order(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === "string" ? naturally(a, b) : a - b);
}

// Calls apply(matches) on typing, where matches(text) tells whether the text has every word typed.
function filterOnInput(input, apply) {
  input.oninput = () => {
    const words = input.value.toLowerCase().split(/\s+/);
    apply((text) => words.every((word) => text.toLowerCase().includes(word)));
  };
  return input;
}

const searchBox = (placeholder) => element("input", { type: "search", placeholder, ariaLabel: placeholder });

for (const table of document.querySelectorAll("table.summary")) {
  const rows = [...table.tBodies[0].rows];
  const value = (cell) => (cell.dataset.value ? Number(cell.dataset.value) : cell.textContent || null);
  sortOnClick([...table.tHead.rows[0].cells], (column, direction) => {
    rows.sort((a, b) => order(value(a.cells[column]), value(b.cells[column]), direction));
    table.tBodies[0].append(...rows);
  });
  const hide = (matches) => rows.forEach((row) => (row.hidden = !matches(row.cells[0].textContent)));
  table.parentElement.before(element("p", {}, filterOnInput(searchBox("Filter solvers"), hide)));
}

const textOf = (field) => (run) => (run[field] === null ? null : texts[run[field]]);
const numberOf = (field, name, show = String) => ({ name, value: (run) => run[field], show });
const COLUMNS = [
  { name: "instance", value: (run) => puzzles[run[PUZZLE]].name, link: true },
  { name: "solver", value: textOf(SOLVER) },
  { name: "status", value: textOf(STATUS) },
  numberOf(COST, "cost"),
  numberOf(SCORE, "score", (score) => score.toFixed(3)),
  numberOf(EXPANDED, "expanded", (nodes) => nodes.toLocaleString("en")),
  numberOf(SECONDS, "seconds", (seconds) => seconds.toFixed(4)),
  numberOf(PEAK, "peak MiB", (bytes) => (bytes / 2 ** 20).toFixed(1)),
  { name: "detail", value: textOf(DETAIL), kind: "detail" },
];

function cellFor(column, run) {
  const value = column.value(run);
  const text = value === null ? "" : (column.show ?? String)(value);
  const cell = element("td", { className: column.show ? "" : `words ${column.kind ?? ""}` });
  cell.append(column.link ? element("a", { href: "#instances", onclick: () => showPuzzle(run[PUZZLE], run) }, text) : text);
  return cell;
}

// A table that sorts and filters all of its runs, but holds only one page of them.
function runTable(holder, all, columns) {
  columns = columns.filter((column) => all.some((run) => column.value(run) !== null));
  let [matching, shown, first] = [() => true, all, 0];
  const headers = columns.map((column) => element("th", { className: column.show ? "" : "words" }, column.name));
  const [body, count] = [element("tbody"), element("span", { className: "count" })];
  const turn = (label, by) => element("button", { onclick: () => draw(first + by) }, label);
  const [earlier, later] = [turn("Previous", -PAGE_LENGTH), turn("Next", PAGE_LENGTH)];
  function draw(from) {
    first = from;
    const page = shown.slice(first, first + PAGE_LENGTH);
    const row = (run) => {
      const className = ["invalid", "crashed"].includes(texts[run[STATUS]]) ? "fault" : "";
      return element("tr", { className }, ...columns.map((column) => cellFor(column, run)));
    };
    body.replaceChildren(...page.map(row));
    count.textContent = `${page.length ? first + 1 : 0}–${first + page.length} of ${shown.length}`;
    [earlier.disabled, later.disabled] = [first === 0, first + page.length >= shown.length];
  }
  function refresh(matches) {
    matching = matches;
    shown = all.filter((run) => matches(`${puzzles[run[PUZZLE]].name} ${texts[run[SOLVER]]} ${texts[run[STATUS]]}`));
    draw(0);
  }
  sortOnClick(headers, (column, direction) => {
    // Ranking the different values first spares most of the slow comparisons of text.
    const { value } = columns[column];
    const ranks = new Map([...new Set(all.map(value))].sort((a, b) => order(a, b, direction)).map((v, rank) => [v, rank]));
    all = all.map((run) => [ranks.get(value(run)), run]).sort((a, b) => a[0] - b[0]).map(([, run]) => run);
    refresh(matching);
  });
  const filter = filterOnInput(searchBox("Filter by instance, solver or status"), refresh);
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...headers)), body);
  holder.replaceChildren(
    element("p", {}, filter, " ", earlier, " ", later, " ", count),
    element("div", { className: "scroll" }, table),
  );
  draw(0);
}

let [picture, playing] = [null, null];

function showStep(step) {
  const last = Math.max(picture.frames.length - 1, 0);
  step = Math.min(Math.max(step, 0), last);
  const parts = [picture.backdrop, ...(picture.frames[step] ?? [])].map((part) => texts[part]);
  byId("picture").innerHTML = `<svg role="img" viewBox="0 0 ${picture.size.join(" ")}">${parts.join("")}</svg>`;
  Object.assign(byId("step"), { max: last, value: step });
  byId("step-label").textContent = `step ${step} of ${last}`;
  if (step === last) setPlaying(false);
}

const stepBy = (steps) => showStep(Number(byId("step").value) + steps);

function setPlaying(on) {
  clearInterval(playing);
  playing = on ? setInterval(() => stepBy(1), 300) : null;
  byId("play").textContent = on ? "Pause" : "Play";
}

function showPicture(number, note) {
  setPlaying(false);
  picture = pictures[number] ?? null;
  byId("player").hidden = !picture || picture.frames.length < 2;
  byId("picture-note").textContent = picture ? note : "The page holds no picture of this instance.";
  if (picture) showStep(0);
  else byId("picture").replaceChildren();
}

const showAnswer = (run) => showPicture(run[PICTURE], `The answer of ${texts[run[SOLVER]]}.`);

function showPuzzle(number, chosen) {
  const own = runs.filter((run) => run[PUZZLE] === number);
  const better = (a, b) => order(a[COST], b[COST], 1) || order(a[SCORE], b[SCORE], -1);
  const shown = [chosen, ...[...own].sort(better)].find((run) => run && run[PICTURE] !== null);
  if (shown) showAnswer(shown);
  else showPicture(puzzles[number].picture, "The instance as it was posed.");
  if (![...byId("instance-choice").options].some((option) => option.value === String(number))) {
    byId("instance-choice").append(new Option(puzzles[number].name, number));
  }
  byId("instance-choice").value = number;
  const answer = { name: "answer", value: (run) => (run[PICTURE] === null ? null : "show"), link: true };
  runTable(byId("instance-table"), own, [COLUMNS[1], answer, ...COLUMNS.slice(2)]);
}

function listPuzzles(matches) {
  const found = [...puzzles.keys()].filter((number) => matches(puzzles[number].name)).slice(0, 2000);
  byId("instance-choice").replaceChildren(...found.map((number) => new Option(puzzles[number].name, number)));
  if (found.length) showPuzzle(found[0]);
}

byId("back").onclick = () => stepBy(-1);
byId("forward").onclick = () => stepBy(1);
byId("step").oninput = () => stepBy(0);
byId("play").onclick = () => {
  if (byId("step").value === byId("step").max) showStep(0);
  setPlaying(!playing);
};
byId("instance-choice").onchange = (event) => showPuzzle(Number(event.target.value));
filterOnInput(byId("instance-filter"), listPuzzles);
byId("player").hidden = true;
runTable(byId("run-table"), runs, COLUMNS);
listPuzzles(() => true);
