// The view of the instances: a list to search, or one of them with its runs and one run's answer.
const answerData = lazyData("answer-data");
const askInstances = (query) => go(addressOf("instances", query), { stay: true });
// The sheets that are in the view, and what each was made for.
let [listed, opened] = [{}, {}];

const contestants = (puzzle) => puzzle.runs.filter((run) => !run.solver.isRating);

// The best answer of a real solver, and among equal ones the first that has a picture.
function bestRun(puzzle) {
  const better = (a, b) => order(a.cost, b.cost) || order(a.score, b.score, a.solver.isLowerBetter ? 1 : -1) || (a.picture === null) - (b.picture === null);
  return contestants(puzzle).filter((run) => run.isSolved && run.answer !== null).sort(better)[0];
}

function resultOf(puzzle) {
  const runs = contestants(puzzle);
  const has = (status) => runs.some((run) => run.isSolved && run.status === status);
  if (!runs.length) return "only rated";
  return ["solved", "answered"].find(has) ?? (has("unsolvable") ? "proved unsolvable" : "beat every solver");
}

function findPuzzles(query) {
  const [called, { puzzles }] = [query.get("called"), runData()];
  const isOfDomain = ({ domain }) => !query.has("domain") || query.getAll("domain").includes(domain);
  const exact = called === null ? [] : puzzles.filter((it) => isOfDomain(it) && [it.instance, `${it.corpus}/${it.instance}`, it.name].includes(called));
  if (exact.length) return exact;
  const words = folded(called ?? query.get("find") ?? "").split(/\s+/);
  return puzzles.filter((it) => ((it.shown ??= folded(`${it.domain}: ${it.name} seed=${it.seed}`)), words.every((word) => it.shown.includes(word))));
}

function listPuzzles(query) {
  const sought = query.get("called") ?? query.get("find") ?? "";
  const asked = JSON.stringify([sought, query.has("called") && query.getAll("domain")]);
  if (listed.asked !== asked) {
    const rows = findPuzzles(query);
    const score = figureColumn("best score", (puzzle) => (puzzle.bestScore ??= bestRun(puzzle)?.score ?? null), (it) => it.toFixed(3));
    const result = (puzzle) => (puzzle.result ??= resultOf(puzzle));
    const columns = [
      wordColumn("instance", (puzzle) => puzzle.name, { link: puzzleAddress }),
      wordColumn("result", result),
      wordColumn("domain", (puzzle) => puzzle.domain),
      figureColumn("runs", (puzzle) => contestants(puzzle).length),
      figureColumn("solved", (puzzle) => (["answered", "only rated"].includes(result(puzzle)) ? null : contestants(puzzle).filter((run) => run.isSolved).length)),
      ...(rows.some((puzzle) => puzzle.runs.some((run) => run.score !== null)) ? [score] : []),
    ];
    const filters = [...filtersOn((puzzle) => puzzle, PUZZLE_FIELDS.filter((name) => name !== "instance")), { name: "result", ofRow: result }];
    const terms = { words: [...new Set(rows.map(result))] };
    listed = { asked, sheet: new Sheet({ title: "Instances", columns, rows, filters, terms, fileName: "instances.csv", onQuery: askInstances }) };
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

// `side` is what the ids of its elements start with.
function describeRun(side, run) {
  const heading = ({ name }) => (name === "score" ? run.solver.score.replaceAll("_", " ") : name);
  const figures = FIGURE_COLUMNS.filter((it) => it.value(run) !== null).map((it) => [heading(it), it.text(run)]);
  const score = run.score === null ? "" : `, with ${heading({ name: "score" })} ${run.score.toFixed(3)}`;
  const reason = element("p", { id: `${side}reason` }, element("strong", {}, `${run.status}${score}. `), run.reason);
  byId(`${side}ending`).replaceChildren(element("h3", {}, run.solver.label), reason);
  byId(`${side}run`).replaceChildren(definitions(figures), ...keptText("Its answer", `${side}answer`, run.answer));
}

function describePuzzle(puzzle, query) {
  const best = bestRun(puzzle);
  const offer = best ? [" Or see ", element("a", { href: runAddress(best, query) }, `the answer of ${best.solver.label}`), "."] : [];
  const result = { "proved unsolvable": "It is proved to have no answer. ", "beat every solver": "No solver solved it. " }[resultOf(puzzle)];
  byId("ending").replaceChildren(element("p", {}, result ?? "", "Choose a run's status below to open it.", ...offer));
  byId("run").replaceChildren();
}

// A run is shown with its own picture or the bare puzzle, never with another's. A wrong answer opens
// at its last step, where it went wrong.
function pictureOf(side, puzzle, run) {
  if (run && run.picture !== null) return { side, number: run.picture, note: `The answer of ${run.solver.label}.`, opensAtEnd: !run.isSolved };
  const lack = run && run.answer !== null ? "This answer cannot be drawn, or the page had no room for it. " : "";
  return { side, number: puzzle.picture, note: lack + (puzzle.picture === null ? "The page has no picture of this instance." : "The instance as it was posed.") };
}

function offerOthers(puzzle, run, other, query) {
  const others = puzzle.runs.filter((it) => it !== run && (it === other || !it.repeat));
  const figure = (it) => (it.cost !== null ? `, length ${it.cost}` : it.score !== null ? `, ${it.score.toFixed(3)}` : "");
  byId("comparing").hidden = !run || !others.length;
  byId("versus").replaceChildren(new Option("no other run"), ...others.map((it) => new Option(`${it.solver.label} (${it.status}${figure(it)})`)));
  byId("versus").selectedIndex = others.indexOf(other) + 1;
  byId("versus").onchange = ({ target }) => {
    const chosen = others[target.selectedIndex - 1];
    askInstances(withChanges(query, chosen ? { versus: chosen.solver.id, "versus-nth": nthOf(chosen) > 1 ? nthOf(chosen) : null } : NO_OTHER));
  };
}

function showPuzzle(puzzle, query) {
  const runAt = (id, nth) => runsOfSolver(puzzle, query.get(id))[(query.get(nth) ?? 1) - 1];
  const run = runAt("run", "nth");
  const other = run && runAt("versus", "versus-nth");
  showPictures([pictureOf("", puzzle, run), ...(other ? [pictureOf("other-", puzzle, other)] : [])], parseInt(query.get("step")));
  byId("other-side").hidden = !other;
  byId("sides").classList.toggle("two", Boolean(other));
  if (run) describeRun("", run);
  else describePuzzle(puzzle, query);
  if (other) describeRun("other-", other);
  offerOthers(puzzle, run, other, query);
  if (opened.puzzle !== puzzle) {
    const rowClass = (it) => (opened.runs.includes(it) ? "chosen" : "");
    opened = { puzzle, sheet: runSheet(puzzle.runs, true, { onQuery: askInstances, rowClass }) };
    byId("instance-table").replaceChildren(opened.sheet.element);
  }
  opened.runs = [run, other];
  opened.sheet.show(query);
  return query.has("run") && !run ? `No match for the run “${query.get("run")}”.` : "";
}

views.instances = (_, query) => {
  const name = query.get("name");
  // A name from the report opens its instance, or lists its variants and seeds.
  const found = name === null && query.has("called") ? findPuzzles(query) : runData().puzzles.filter(({ id }) => id === name);
  const puzzle = found.length === 1 ? found[0] : undefined;
  const [search, sought] = [byId("instance-search"), query.get("find") ?? (puzzle ? null : query.get("called")) ?? ""];
  if (search.value !== sought) search.value = sought;
  byId("instance-name").textContent = puzzle ? `${puzzle.domain}: ${puzzle.name}` : "Instances";
  byId("instance").hidden = !puzzle;
  byId("instance-list").hidden = Boolean(puzzle) || name !== null;
  byId("instance-note").textContent = puzzle ? showPuzzle(puzzle, query) : name === null ? listPuzzles(query) : `No match for “${name}”.`;
};

function prepareInstances() {
  // A whole search is one step for Back.
  byId("instance-search").oninput = ({ target }) => {
    const { query } = currentAddress();
    const changes = { ...NO_RUN, ...NO_OTHER, name: null, called: null, [PAGE]: null, find: target.value };
    go(addressOf("instances", withChanges(query, changes)), { stay: true, replace: query.has("find") && !query.has("name") });
  };
}
