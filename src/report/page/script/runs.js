// The runs, and their view.
const BYTES_A_MIB = 2 ** 20;

const runData = once(() => {
  const { texts, solvers, endings, ...stored } = lazyData("run-data")();
  const puzzles = stored.puzzles.map((fields) => {
    const [domain, corpus, instance, variant] = fields.slice(0, 4).map((text) => texts[text]);
    const [seed, picture] = fields.slice(4);
    const name = [`${corpus}/${instance}`, variant, seed !== "0" && `seed=${seed}`].filter(Boolean).join(" ");
    return { domain, corpus, instance, variant, seed, picture, name, id: `${domain} ${name}`, runs: [] };
  });
  const runs = stored.runs.map((fields) => {
    const [puzzle, solver, ending] = [puzzles[fields[0]], solvers[fields[1]], endings[fields[2]]];
    const [, , , repeat, [cost, score, expanded, seconds, memory], [answer, picture]] = fields;
    const { status, reason, isSolved } = ending;
    const run = { puzzle, solver, status, reason, isSolved, repeat, cost, score, expanded, seconds, memory, answer, picture };
    puzzle.runs.push(run);
    return run;
  });
  return { puzzles, runs };
});

const runsOfSolver = (puzzle, id) => puzzle.runs.filter((run) => run.solver.id === id);
const [NO_RUN, NO_OTHER] = [{ run: null, nth: null, step: null }, { versus: null, "versus-nth": null }];
// These keep the filters of `query`.
const puzzleAddress = (puzzle, query) => addressOf("instances", withChanges(query, { name: puzzle.id, called: null, [PAGE]: null }));
const nthOf = (run) => runsOfSolver(run.puzzle, run.solver.id).indexOf(run) + 1;

function runAddress(run, query) {
  const nth = nthOf(run);
  return addressOf("instances", withChanges(query, { ...NO_RUN, name: run.puzzle.id, called: null, run: run.solver.id, nth: nth > 1 ? nth : null }));
}

const wordColumn = (name, text, more) => ({ name, text, value: (row) => text(row) || null, isWords: true, ...more });
const figureColumn = (name, value, show = String) => ({ name, value, text: (row) => (value(row) === null ? "" : show(value(row))) });

const FIGURE_COLUMNS = [
  figureColumn("length", (run) => run.cost),
  figureColumn("score", (run) => run.score, (score) => score.toFixed(3)),
  figureColumn("nodes", (run) => run.expanded),
  figureColumn("time (s)", (run) => run.seconds, (seconds) => seconds.toFixed(6)),
  figureColumn("memory (MiB)", (run) => run.memory && run.memory / BYTES_A_MIB, (size) => size.toFixed(2)),
];
const PUZZLE_COLUMN = wordColumn("instance", (run) => run.puzzle.name, { link: (run) => puzzleAddress(run.puzzle) });

const filtersOn = (part, names) => names.map((name) => ({ name, ofRow: (row) => part(row)[name] }));
const PUZZLE_FIELDS = ["domain", "corpus", "instance", "variant", "seed"];

// `isOfOnePuzzle` leaves out what all the runs would have in common.
function runSheet(runs, isOfOnePuzzle, more) {
  const columns = [
    ...(isOfOnePuzzle ? [] : [PUZZLE_COLUMN]),
    wordColumn("solver", (run) => run.solver.label),
    wordColumn("status", (run) => run.status, { link: (run, query) => runAddress(run, isOfOnePuzzle ? query : undefined) }),
    ...(runs.some((run) => run.repeat) ? [figureColumn("repeat", (run) => run.repeat)] : []),
    ...FIGURE_COLUMNS.filter((column) => runs.some((run) => column.value(run) !== null)),
    wordColumn("why it ended", (run) => run.reason, { className: "reason" }),
  ];
  const filters = [
    ...filtersOn((run) => run.puzzle, isOfOnePuzzle ? [] : PUZZLE_FIELDS),
    ...filtersOn((run) => run.solver, ["algorithm", "heuristic", "params", "batch"]),
    { name: "solver", ofRow: (run) => run.solver.label },
    { name: "status", ofRow: (run) => run.status },
    { name: "outcome", ofRow: (run) => (!run.isSolved ? "not solved" : run.status === "unsolvable" ? "solved" : run.status) },
  ];
  return new Sheet({
    title: "Runs",
    columns: columns.map((column) => ({ ...column })),
    rows: runs,
    domains: isOfOnePuzzle ? [runs[0].puzzle.domain] : DOMAINS,
    filters,
    nameColumns: isOfOnePuzzle ? 1 : 2,
    fileName: "chosen-runs.csv",
    rowClass: (run) => (["invalid", "crashed"].includes(run.status) ? "fault" : ""),
    terms: { words: [...new Set(runs.map((run) => run.status))] },
    ...more,
  });
}

const allRuns = once(() => {
  const sheet = runSheet(runData().runs, false, { onQuery: (query) => go(addressOf("runs", query), { stay: true }) });
  byId("run-table").append(sheet.element);
  return sheet;
});

views.runs = (_, query) => allRuns().show(query);

// The view of two solvers, with a row for each puzzle that both ran.
function pairSheet(ids) {
  const rows = runData().puzzles.map((puzzle) => ids.map((id) => runsOfSolver(puzzle, id)[0])).filter((pair) => pair.every(Boolean));
  const ratioOf = (field) => ([a, b]) => (a.isSolved && b.isSolved && a[field] > 0 && b[field] > 0 ? a[field] / b[field] : null);
  const ratios = Object.entries({ nodes: "expanded", time: "seconds", length: "cost", score: "score" })
    .map(([name, field]) => figureColumn(`${name} ratio`, ratioOf(field), (ratio) => ratio.toFixed(3)))
    .filter((column) => rows.some((pair) => column.value(pair) !== null));
  const gap = (pair) => (pair[0].isSolved !== pair[1].isSolved ? Number.MAX_VALUE : Math.abs(Math.log(ratios[0]?.value(pair) ?? 1)));
  rows.sort((a, b) => gap(b) - gap(a));
  const both = ([a, b]) => addressOf("instances", { name: a.puzzle.id, run: a.solver.id, versus: b.solver.id });
  const columns = [
    wordColumn("instance", ([run]) => run.puzzle.name, { link: both }),
    ...ratios,
    ...["first", "second"].map((name, side) => wordColumn(name, (pair) => pair[side].status)),
  ];
  const onQuery = (query) => go(addressOf("pair", query), { stay: true });
  return new Sheet({ title: "Two solvers", columns, rows, filters: [], terms: { words: [] }, fileName: "two-solvers.csv", onQuery });
}

let paired = {};

views.pair = (_, query) => {
  const runs = runData().runs.filter((run) => !run.solver.isRating);
  const labelsOf = (some) => new Map(some.map(({ solver }) => [solver.id, solver.label]));
  const choose = (name, labels) => {
    const id = labels.has(query.get(name)) ? query.get(name) : [...labels.keys()][0];
    byId(`pair-${name}`).replaceChildren(...[...labels].map(([value, label]) => new Option(label, value, false, value === id)));
    byId(`pair-${name}`).onchange = ({ target }) => go(addressOf("pair", withChanges(query, { [name]: target.value, [PAGE]: null })), { stay: true });
    return id;
  };
  const first = choose("first", labelsOf(runs));
  const met = new Set(runs.filter((run) => run.solver.id === first).map((run) => run.puzzle));
  const second = choose("second", labelsOf(runs.filter((run) => met.has(run.puzzle) && run.solver.id !== first)));
  if (paired.first !== first || paired.second !== second) {
    paired = { first, second, sheet: pairSheet([first, second]) };
    byId("pair-table").replaceChildren(paired.sheet.element);
  }
  paired.sheet.show(query);
};
