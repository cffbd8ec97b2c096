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
