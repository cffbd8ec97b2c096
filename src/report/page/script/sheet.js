// A table that filters and sorts all of its rows by a query, and lays out one page of them.
//
// A column has a `name`, `value(row)` for sorting and `text(row)`, and may have `isWords`,
// `isBest(row)`, `link(row, query)`, `exact(row)` for a file, and a `className`.
// A filter has a `name` and either `ofRow(row)` or
// `ofColumn(column)`, which give the text that must be among the reader's choices.
const PAGE_LENGTH = 60;
// A filter with more values has a search, and it never lists more than the second number.
const [MOST_UNSEARCHED, MOST_CHOICES] = [12, 200];
// Names stay in sight while they take less than this share of the table's frame.
const MOST_PINNED = 0.45;
const [UP, DOWN, PAGE] = ["sort-up", "sort-down", "page-number"];

class Sheet {
  // `onQuery` is given the query that the reader asks for. A sheet with a `fileName` can be saved.
  // One that `isGrouped` shows a first name once for all the rows that follow with it.
  constructor({ title, columns, rows, filters, nameColumns = 1, isGrouped, fileName, rowClass, onQuery, terms, domains = DOMAINS }) {
    Object.assign(this, { columns, rows, nameColumns, isGrouped, rowClass, onQuery, domains });
    const taken = new Set();
    for (const column of columns) {
      for (column.key = column.name; taken.has(column.key); ) column.key += "'";
      taken.add(column.key);
    }
    this.filters = filters.map((filter) => this.control(filter));
    this.headers = columns.map((column) => this.header(column));
    this.body = element("tbody");
    this.table = element("table", {}, element("thead", {}, element("tr", {}, ...this.headers)), this.body);
    this.frame = element("div", { className: "scroll", tabIndex: 0, role: "region", ariaLabel: title }, this.table);
    this.count = element("span", { className: "count", role: "status" });
    const button = (label, onclick) => element("button", { onclick }, label);
    // A button that is really disabled would drop the focus.
    const turn = (label, by) =>
      button(label, ({ target }) => target.ariaDisabled === "true" || this.ask({ [PAGE]: this.page + by }));
    [this.earlier, this.later] = [turn("Previous", -1), turn("Next", 1)];
    this.clear = button("Clear filters", () => {
      this.ask(Object.fromEntries(this.filters.map(({ name }) => [name, null])));
      this.frame.focus({ preventScroll: true });
    });
    const copy = () => (this.count.textContent = copyTable(this.shownColumns, this.matching, (a, b) => this.repeatsName(a, b)));
    const save = fileName ? button("Download these rows", () => saveCsv(fileName, this.shownColumns, this.matching)) : "";
    const headings = [...columns, ...filters].map(({ name }) => name);
    const components = this.filters.filter(({ name }) => ["algorithm", "heuristic"].includes(name)).flatMap((it) => it.values);
    this.element = element(
      "div",
      { className: "sheet" },
      element("div", { className: "controls" }, ...this.filters.map(({ label }) => label), this.clear),
      element("div", { className: "controls" }, button("Copy table", copy), save, this.earlier, this.later, this.count),
      this.frame,
      explanation(domains, terms?.prose ?? "", [...headings, ...components, ...(terms?.words ?? [])]),
    );
    const sizes = new ResizeObserver(() => requestAnimationFrame(() => this.pinNames()));
    [this.frame, this.table].forEach((part) => sizes.observe(part));
  }

  ask(changes) {
    this.onQuery(withChanges(this.query, { [PAGE]: null, ...changes }));
  }

  header(column) {
    const onclick = () => {
      const isUp = this.query.get(UP) === column.key;
      this.ask({ [UP]: isUp ? null : column.key, [DOWN]: isUp ? column.key : null });
    };
    const sort = element("button", { onclick, title: termsOf(this.domains).filter((it) => heads(it, column.name)).map((it) => it.meaning).join(" ") }, column.name);
    return element("th", { scope: "col", className: column.isWords ? "words" : "" }, sort);
  }

  // A list of boxes to tick, which is filled when it opens.
  control(given) {
    const all = given.ofRow ? this.rows.map(given.ofRow) : this.columns.map(given.ofColumn);
    const values = [...new Set(all)].filter((value) => value !== undefined);
    const search = element("input", { type: "search", placeholder: "Search", ariaLabel: `Search ${given.name}`, hidden: values.length <= MOST_UNSEARCHED });
    const [summary, boxes] = [element("summary"), element("div", { role: "group", ariaLabel: given.name })];
    const label = element("details", { className: "filter", name: "filter" }, summary, element("div", { className: "choices" }, search, boxes));
    const filter = { ...given, all, values, search, summary, boxes, label };
    label.dataset.filter = given.name;
    label.ontoggle = search.oninput = () => label.open && this.offer(filter);
    label.onkeydown = ({ key }) => key === "Escape" && ((label.open = false), summary.focus());
    boxes.onchange = ({ target }) => {
      const others = this.query.getAll(filter.name).filter((value) => value !== target.value);
      this.ask({ [filter.name]: target.checked ? [...others, target.value] : others });
    };
    return filter;
  }

  // Lists what is chosen, and then the values that the other filters leave.
  offer(filter) {
    const [chosen, sought] = [this.query.getAll(filter.name), folded(filter.search.value)];
    const left = filter.ofRow ? new Set(this.passing(filter).map((row) => filter.all[row])) : filter.values;
    // The table may show a value with more around it, such as an instance with its corpus.
    const isSought = (value) => folded(value).includes(sought) || sought.split(/[ /]/).includes(folded(value)) || sought.includes(`/${folded(value)}`);
    const found = [...left].filter((value) => value !== undefined && !chosen.includes(value) && isSought(value));
    const box = (value) => element("label", {}, element("input", { type: "checkbox", value, checked: chosen.includes(value) }), value || "(none)");
    const more = found.length > MOST_CHOICES ? `Search to see the other ${found.length - MOST_CHOICES}.` : found.length + chosen.length ? "" : "No match.";
    filter.boxes.replaceChildren(...[...chosen, ...found.slice(0, MOST_CHOICES).sort(naturally)].map(box), more);
    const panel = filter.boxes.parentElement;
    panel.style.left = `${Math.min(0, document.documentElement.clientWidth - 8 - filter.label.getBoundingClientRect().left - panel.offsetWidth)}px`;
  }

  // The numbers of the rows that pass every filter but `except`.
  passing(except) {
    const active = this.filters.filter((it) => it.ofRow && it !== except && this.query.has(it.name));
    const tests = active.map(({ all, name }) => [all, new Set(this.query.getAll(name))]);
    return [...this.rows.keys()].filter((row) => tests.every(([all, chosen]) => chosen.has(all[row])));
  }

  filtered() {
    for (const { name, label, summary, boxes, values } of this.filters) {
      const chosen = this.query.getAll(name);
      label.hidden = values.length < 2 && !chosen.length;
      label.classList.toggle("active", chosen.length > 0);
      summary.textContent = chosen.length ? `${name}: ${chosen.map((it) => it || "(none)").join(", ")}` : name;
      summary.ariaLabel = `Filter by ${summary.textContent}`;
      for (const box of boxes.querySelectorAll("input")) box.checked = chosen.includes(box.value);
    }
    return this.passing().map((row) => this.rows[row]);
  }

  sorted(rows) {
    const [key, direction] = this.query.has(DOWN) ? [this.query.get(DOWN), -1] : [this.query.get(UP), 1];
    const column = this.columns.find((it) => it.key === key);
    const way = direction > 0 ? "ascending" : "descending";
    this.headers.forEach((header, place) => (header.ariaSort = this.columns[place] === column ? way : null));
    if (!column) return rows;
    // Ranking the different values first spares most of the slow comparisons of text.
    const values = rows.map(column.value);
    const ranks = new Map([...new Set(values)].sort((a, b) => order(a, b, direction)).map((it, rank) => [it, rank]));
    const ranked = values.map((value) => ranks.get(value));
    return [...rows.keys()].sort((a, b) => ranked[a] - ranked[b]).map((row) => rows[row]);
  }

  show(query) {
    if (this.query && String(query) === String(this.query)) return;
    this.query = query;
    const chosen = this.filters.filter(({ name }) => query.has(name));
    const isShown = (column) =>
      chosen.every(({ name, ofColumn }) => [undefined, ...query.getAll(name)].includes(ofColumn?.(column)));
    this.shownColumns = this.columns.filter(isShown);
    this.headers.forEach((header, place) => (header.hidden = !isShown(this.columns[place])));
    this.matching = this.sorted(this.filtered());
    const pages = Math.max(Math.ceil(this.matching.length / PAGE_LENGTH), 1);
    this.page = Math.min(Math.max(parseInt(query.get(PAGE)) || 1, 1), pages);
    const first = (this.page - 1) * PAGE_LENGTH;
    const rows = this.matching.slice(first, first + PAGE_LENGTH);
    this.body.replaceChildren(...rows.map((row, number) => this.line(row, rows[number - 1])));
    this.frame.scrollTop = 0;
    const range = pages > 1 ? `${first + 1}–${first + rows.length} of ` : "";
    this.count.textContent = rows.length ? range + counted(this.matching.length, "row") : "No match.";
    this.clear.hidden = !chosen.length;
    Object.assign(this.earlier, { hidden: pages === 1, ariaDisabled: this.page === 1 });
    Object.assign(this.later, { hidden: pages === 1, ariaDisabled: this.page === pages });
    this.pinNames();
  }

  repeatsName(row, above) {
    return this.isGrouped && above !== undefined && this.columns[0].text(row) === this.columns[0].text(above);
  }

  line(row, above) {
    const goesOn = this.repeatsName(row, above);
    const cell = (column, place) => {
      const [text, href, isName] = [column.text(row), column.link?.(row, this.query), place < this.nameColumns];
      const made = isName ? element("th", { scope: "row" }) : element("td");
      made.className = [column.isWords && "words", column.isBest?.(row) && "best", column.className].filter(Boolean).join(" ");
      if (isName) made.style.left = `var(--left-${place})`;
      // A screen reader still needs the name that the eye takes from above.
      if (place === 0 && goesOn) made.append(element("span", { className: "unseen" }, text));
      else made.append(href ? element("a", { href }, text) : text);
      return made;
    };
    const className = `${this.rowClass?.(row) ?? ""} ${this.isGrouped && !goesOn ? "first" : ""}`;
    return element("tr", { className }, ...this.shownColumns.map(cell));
  }

  pinNames() {
    const names = this.headers.slice(0, this.nameColumns);
    const [widths, room] = [names.map((header) => header.getBoundingClientRect().width), MOST_PINNED * this.frame.clientWidth];
    let [left, pinned] = [0, 0];
    names.forEach((header, place) => {
      const isPinned = place === 0 || left + widths[place] <= room;
      this.table.style.setProperty(`--left-${place}`, isPinned ? `${left}px` : "auto");
      header.style.left = `var(--left-${place})`;
      // Names that scroll away pass under those before them.
      header.style.zIndex = isPinned ? 4 : 3;
      left += widths[place];
      if (isPinned) pinned = left;
    });
    this.frame.style.scrollPaddingLeft = `${pinned}px`;
  }
}

// An open filter closes when the reader turns to something else.
for (const kind of ["pointerdown", "focusin"]) {
  addEventListener(kind, ({ target }) => {
    const filter = document.querySelector(".filter[open]");
    if (filter && target instanceof Node && !filter.contains(target) && !(kind === "focusin" && target.contains(filter))) filter.open = false;
  });
}
