// The report's view. A table is laid out when it is first opened.
const solverParts = new Map(Object.entries(vocabulary.solvers));
const reportSheets = new Map();

const namedAddress = (called, domains) => addressOf("instances", { called, domain: domains.length === 1 && DOMAINS.length > 1 ? domains[0] : null });

// A cell is a text, or a figure as [text, value, isBest].
function storedColumn(name, place, rows, isName, domains) {
  const text = (row) => (Array.isArray(row[place]) ? row[place][0] : row[place]);
  const isWords = isName || !(solverParts.has(name) || rows.some((row) => Array.isArray(row[place])));
  const figure = (row) => (Array.isArray(row[place]) ? row[place][1] : null);
  const isBest = (row) => Array.isArray(row[place]) && row[place][2] === 1;
  // Memory is shown in MiB and sorted by its bytes, and a file must match its heading.
  const exact = (row) => (isWords || figure(row) === null || figure(row) > 1000 * Math.abs(text(row)) + 1 ? text(row) : figure(row));
  const link = name === "instance" ? (row) => text(row) && namedAddress(text(row), domains) : undefined;
  return { name: name || "quantity", text, isWords, isBest, exact, link, value: isWords ? (row) => text(row) || null : figure };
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
  const domains = domainsOf(fold);
  const columns = header.map((name, place) => storedColumn(name, place, rows, place < nameColumns, domains));
  const ofWords = columns.filter((column) => column.isWords).map(({ name, text }) => ({ name, ofRow: text }));
  const sheet = new Sheet({
    title: fold.querySelector("summary").textContent,
    columns,
    rows,
    domains,
    nameColumns,
    isGrouped: nameColumns > 1,
    filters: [...solverFilters(columns, rows, nameColumns), ...ofWords],
    terms: { prose: fold.querySelector(".caption").textContent, words: [...new Set(rows.flatMap((row) => row.slice(1).filter((cell) => !Array.isArray(cell))))] },
    onQuery: (query) => go(addressOf(fold.id, query), { stay: true }),
  });
  fold.append(sheet.element);
  const csv = fold.querySelector(".files a[href$='.csv']");
  csv.onclick = (event) => {
    if (sheet.clear.hidden) return;
    event.preventDefault();
    saveCsv(`${fold.id.replace("table-", "")}-chosen.csv`, sheet.shownColumns, sheet.matching);
  };
  fold.querySelector(".files").append(element("span", { className: "filtered" }, " · Only the CSV file and the link follow the filters."));
  return sheet;
}

// The address has the query of one table. Those of the others travel with it in the history.
function showTable(fold) {
  if (!fold.open) return;
  if (!reportSheets.has(fold)) reportSheets.set(fold, storedSheet(fold));
  const sheet = reportSheets.get(fold);
  sheet.show(new URLSearchParams(history.state?.tables?.[fold.id]));
  fold.querySelector(".link").setAttribute("href", addressOf(fold.id, sheet.query));
  fold.querySelector(".filtered").hidden = sheet.clear.hidden;
}

views.report = (target, query) => {
  if (target.matches(".table")) {
    history.replaceState({ ...history.state, tables: { ...history.state?.tables, [target.id]: String(query) } }, "");
  }
  document.querySelectorAll(".table").forEach(showTable);
};

// Turns the names of instances in the first screen's sentences into links.
function linkInstances() {
  const names = vocabulary.instances.toSorted((a, b) => b.length - a.length).map((it) => it.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  if (!names.length) return;
  const pattern = new RegExp(`(?<![\\p{L}\\d/_-])(${names.join("|")})(?![\\p{L}\\d/_-]|[.:][\\p{L}\\d])`, "u");
  for (const prose of document.querySelectorAll("#findings :is(p, li, small, strong)")) {
    for (const text of [...prose.childNodes].filter((it) => it instanceof Text)) {
      const part = (it, place) => (place % 2 ? element("a", { href: namedAddress(it, domainsOf(prose)) }, it) : it);
      text.replaceWith(...text.data.split(pattern).map(part));
    }
  }
}

function prepareReport() {
  for (const fold of document.querySelectorAll(".table")) fold.ontoggle = () => showTable(fold);
  let domain;
  for (const part of document.querySelectorAll("h2.puzzle, .answer")) {
    if (part.matches("h2")) domain = part.textContent;
    else part.dataset.domain = domain;
  }
  const proseOf = (figure) => (figure ? `${figure.querySelector("img").alt} ${figure.dataset.note}` : "");
  for (const figure of document.querySelectorAll(".charts figure")) {
    figure.querySelector("figcaption").append(explanation(domainsOf(figure), proseOf(figure)));
  }
  for (const answer of document.querySelectorAll(".answer")) {
    const prose = [...answer.querySelectorAll("h3, p:not(.note)")].map((it) => it.textContent).join(" ");
    answer.firstChild.append(explanation(domainsOf(answer), `${prose} ${proseOf(answer.querySelector("figure"))}`));
  }
  for (const prose of document.querySelectorAll(".finding")) prose.after(explanation(domainsOf(prose), prose.textContent));
  linkInstances();
}
