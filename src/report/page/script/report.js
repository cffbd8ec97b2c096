// The report's view. A table is laid out when it is first opened.
const solverParts = new Map(Object.entries(vocabulary.solvers));
const reportSheets = new Map();

// A cell is a text, or a figure as [text, value, isBest].
function storedColumn(name, place, rows, isName) {
  const text = (row) => (Array.isArray(row[place]) ? row[place][0] : row[place]);
  const isWords = isName || !(solverParts.has(name) || rows.some((row) => Array.isArray(row[place])));
  const figure = (row) => (Array.isArray(row[place]) ? row[place][1] : null);
  const isBest = (row) => Array.isArray(row[place]) && row[place][2] === 1;
  return { name: name || "quantity", text, isWords, isBest, value: isWords ? (row) => text(row) || null : figure };
}

// Solvers can be chosen by algorithm and heuristic, whether they are the rows or the columns.
function solverFilters(columns, rows, nameColumns) {
  const isOfSolvers = (column) => column.name === "solver" || (rows.length && rows.every((row) => solverParts.has(column.text(row))));
  const down = columns.slice(0, nameColumns).find(isOfSolvers);
  const across = new Set(columns.slice(nameColumns));
  const filter = (name, part) =>
    down
      ? { name, ofRow: (row) => solverParts.get(down.text(row))?.[part] }
      : { name, ofColumn: (column) => (across.has(column) ? solverParts.get(column.name)?.[part] : undefined) };
  return ["algorithm", "heuristic"].map(filter).filter(({ name }) => !columns.some((column) => column.name === name));
}

function storedSheet(fold) {
  const { header, nameColumns, rows } = JSON.parse(fold.querySelector("script").textContent);
  const columns = header.map((name, place) => storedColumn(name, place, rows, place < nameColumns));
  const ofWords = columns.filter((column) => column.isWords).map(({ name, text }) => ({ name, ofRow: text }));
  const sheet = new Sheet({
    title: fold.querySelector("summary").textContent,
    columns,
    rows,
    nameColumns,
    isGrouped: nameColumns > 1,
    filters: [...solverFilters(columns, rows, nameColumns), ...ofWords],
    terms: { prose: fold.querySelector(".caption").textContent, words: [...new Set(rows.flatMap((row) => row.slice(1).filter((cell) => !Array.isArray(cell))))] },
    onQuery: (query) => go(addressOf(fold.id, query), { stay: true }),
  });
  fold.append(sheet.element);
  return sheet;
}

// The address has the query of one table. Those of the others travel with it in the history.
function showTable(fold) {
  if (!fold.open) return;
  if (!reportSheets.has(fold)) reportSheets.set(fold, storedSheet(fold));
  reportSheets.get(fold).show(new URLSearchParams(history.state?.tables?.[fold.id]));
}

views.report = (target, query) => {
  if (target.matches(".table")) {
    history.replaceState({ ...history.state, tables: { ...history.state?.tables, [target.id]: String(query) } }, "");
  }
  document.querySelectorAll(".table").forEach(showTable);
};

function prepareReport() {
  for (const fold of document.querySelectorAll(".table")) fold.ontoggle = () => showTable(fold);
  for (const figure of document.querySelectorAll("figure")) {
    figure.querySelector("figcaption").append(explanation(`${figure.querySelector("img").alt} ${figure.dataset.note}`));
  }
  for (const prose of document.querySelectorAll("#findings, .finding")) prose.after(explanation(prose.textContent));
}
