// A table that filters and sorts all of its rows by a query, and lays out one page of them.
//
// A column has a `name`, `value(row)` for sorting and `text(row)`, and may have `isWords`,
// `isBest(row)`, `link(row)` and a `className`. A filter has a `name` and either `ofRow(row)` or
// `ofColumn(column)`, which give the text that must equal the reader's choice.
const PAGE_LENGTH = 60;
// A filter with more values is typed, with suggestions, and not chosen from a list.
const MOST_CHOICES = 500;
// Names stay in sight while they take less than this share of the table's frame.
const MOST_PINNED = 0.66;
const [UP, DOWN, PAGE] = ["sort-up", "sort-down", "page-number"];

class Sheet {
  // `onQuery` is given the query that the reader asks for. A sheet with a `fileName` can be saved.
  // One that `isGrouped` shows a first name once for all the rows that follow with it.
  constructor({ title, columns, rows, filters, nameColumns = 1, isGrouped, fileName, rowClass, onQuery, terms }) {
    Object.assign(this, { columns, rows, nameColumns, isGrouped, rowClass, onQuery });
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
      explanation(terms?.prose ?? "", [...headings, ...components, ...(terms?.words ?? [])]),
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
    const sort = element("button", { onclick, title: meanings.get(termOf(column.name)) ?? "" }, column.name);
    return element("th", { scope: "col", className: column.isWords ? "words" : "" }, sort);
  }

  control(filter) {
    const all = filter.ofRow ? this.rows.map(filter.ofRow) : this.columns.map(filter.ofColumn);
    const values = [...new Set(all)].filter((value) => value !== undefined);
    const isTyped = values.length > MOST_CHOICES;
    const input = isTyped ? element("input", { type: "search", placeholder: "exact name" }) : element("select");
    const list = isTyped ? element("datalist", { id: `choices-${Sheet.lists++}` }) : "";
    input.name = filter.name;
    if (isTyped) {
      input.setAttribute("list", list.id);
      input.oninput = () => {
        const found = values.filter((value) => value.toLowerCase().includes(input.value.toLowerCase()));
        list.replaceChildren(...found.slice(0, PAGE_LENGTH).map((value) => new Option(value)));
      };
    } else values.sort(naturally);
    const chosen = () => (isTyped ? input.value || null : input.selectedIndex ? input.value : null);
    input.onchange = () => this.ask({ [filter.name]: chosen() });
    return { ...filter, all, values, isTyped, input, label: element("label", {}, filter.name, input, list) };
  }

  // The rows that pass every filter. Each filter then offers what the others leave.
  filtered() {
    const ofRows = this.filters.filter(({ ofRow }) => ofRow);
    const active = ofRows.filter(({ name }) => this.query.has(name)).map((it) => [it, this.query.get(it.name)]);
    const passing = (except) => {
      const others = active.filter(([filter]) => filter !== except);
      return [...this.rows.keys()].filter((row) => others.every(([filter, value]) => filter.all[row] === value));
    };
    const passed = passing();
    for (const filter of this.filters) {
      const { input, label, values, all } = filter;
      const chosen = this.query.get(filter.name);
      label.hidden = values.length < 2 && chosen === null;
      if (filter.isTyped) input.value = chosen ?? "";
      if (filter.isTyped || label.hidden) continue;
      const isNarrowed = filter.ofRow && active.length;
      const left = isNarrowed && new Set((chosen === null ? passed : passing(filter)).map((row) => all[row]));
      const offered = values.filter((value) => !left || left.has(value));
      if (chosen !== null && !offered.includes(chosen)) offered.push(chosen);
      input.replaceChildren(new Option("all"), ...offered.map((value) => new Option(value || "(none)", value)));
      input.selectedIndex = offered.indexOf(chosen) + 1;
    }
    return passed.map((row) => this.rows[row]);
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
      chosen.every(({ name, ofColumn }) => [undefined, query.get(name)].includes(ofColumn?.(column)));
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
      const [text, href, isName] = [column.text(row), column.link?.(row), place < this.nameColumns];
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
Sheet.lists = 0;
