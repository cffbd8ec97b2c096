// The view of the instances: a list to search, or one of them with its runs and one run's answer.
const answerData = lazyData("answer-data");
const askInstances = (query) => go(addressOf("instances", query), { stay: true });
// The sheets that are in the view, and what each was made for.
let [listed, opened] = [{}, {}];

function listPuzzles(query) {
  const sought = query.get("find") ?? "";
  if (listed.sought !== sought) {
    const words = sought.toLowerCase().split(/\s+/);
    const rows = runData().puzzles.filter(({ id }) => words.every((word) => id.toLowerCase().includes(word)));
    const columns = [
      wordColumn("instance", (puzzle) => puzzle.name, { link: puzzleAddress }),
      wordColumn("domain", (puzzle) => puzzle.domain),
      figureColumn("runs", (puzzle) => puzzle.runs.length),
      figureColumn("solved", (puzzle) => puzzle.runs.filter((run) => run.status === "solved").length),
    ];
    const filters = filtersOn((puzzle) => puzzle, PUZZLE_FIELDS.filter((name) => name !== "instance"));
    listed = { sought, sheet: new Sheet({ title: "Instances", columns, rows, filters, fileName: "instances.csv", onQuery: askInstances }) };
    byId("instance-list").replaceChildren(rows.length ? listed.sheet.element : "");
  }
  listed.sheet.show(query);
  return listed.sheet.rows.length ? "" : `No match for “${sought}”.`;
}

// `kept` is null if there is no such text, and false if the page had no room for it.
function keptText(heading, id, kept) {
  if (kept === null) return [];
  const text =
    kept === false
      ? element("p", {}, "This batch has more than the page can hold. This text is in its journal.jsonl.")
      : element("pre", { id, tabIndex: 0 }, answerData()[kept] || "(empty)");
  return [element("h4", {}, heading), text];
}

function describeRun(run) {
  const heading = ({ name }) => (name === "score" ? run.solver.score.replaceAll("_", " ") : name);
  const figures = FIGURE_COLUMNS.filter((it) => it.value(run) !== null).map((it) => [heading(it), it.text(run)]);
  return [
    element("h3", {}, run.solver.label),
    element("p", { id: "reason" }, element("strong", {}, `${run.status}. `), run.reason),
    definitions(figures),
    ...keptText("Its answer", "answer", run.answer),
  ];
}

// A run is shown with its own picture, or the bare puzzle if it has no answer; never with another's.
function pictureOf(puzzle, run) {
  if (run && run.picture !== null) return [run.picture, `The answer of ${run.solver.label}.`];
  if (run && run.answer !== null) return [null, "The page has no picture of this answer."];
  return [puzzle.picture, puzzle.picture === null ? "The page has no picture of this instance." : "The instance as it was posed."];
}

function showPuzzle(puzzle, query) {
  const run = runsOfSolver(puzzle, query.get("run"))[(query.get("nth") ?? 1) - 1];
  const [number, note] = pictureOf(puzzle, run);
  showPicture(number, parseInt(query.get("step")) || 0, note);
  const better = (a, b) => order(a.cost, b.cost) || order(a.score, b.score, -1);
  const [best] = puzzle.runs.filter((it) => it.status === "solved").sort(better);
  const offer = best ? [" Or see ", element("a", { href: runAddress(best) }, `the answer of ${best.solver.label}`), "."] : [];
  byId("run").replaceChildren(...(run ? describeRun(run) : [element("p", {}, "Choose a run's status below to open it.", ...offer)]));
  if (opened.puzzle !== puzzle) {
    const rowClass = (it) => (it === opened.run ? "chosen" : "");
    opened = { puzzle, sheet: runSheet(puzzle.runs, true, { onQuery: askInstances, rowClass }) };
    byId("instance-table").replaceChildren(opened.sheet.element);
  }
  opened.run = run;
  opened.sheet.show(query);
  return query.has("run") && !run ? `No match for the run “${query.get("run")}”.` : "";
}

views.instances = (_, query) => {
  const name = query.get("name");
  const puzzle = runData().puzzles.find(({ id }) => id === name);
  const search = byId("instance-search");
  if (search.value !== (query.get("find") ?? "")) search.value = query.get("find") ?? "";
  byId("instance-name").textContent = puzzle ? `${puzzle.domain}: ${puzzle.name}` : "Instances";
  byId("instance").hidden = !puzzle;
  byId("instance-list").hidden = name !== null;
  byId("instance-note").textContent = puzzle ? showPuzzle(puzzle, query) : name === null ? listPuzzles(query) : `No match for “${name}”.`;
};

function prepareInstances() {
  // A whole search is one step for Back.
  byId("instance-search").oninput = ({ target }) =>
    go(addressOf("instances", { find: target.value }), { stay: true, replace: currentAddress().query.has("find") });
}
