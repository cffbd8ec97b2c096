// A table's rows as a file, and on the clipboard.
const MOST_COPIED_CELLS = 50000;

// A spreadsheet would run such a name as a formula.
const inert = (text) => (/^'* *[=+\-@\t\r]/.test(text) && Number.isNaN(Number(text)) ? `'${text}` : text);
const quoted = (text) => (/[",\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
const delimited = (lines, delimiter) => lines.map((line) => `${line.map((it) => quoted(inert(it))).join(delimiter)}\n`).join("");

const save = (fileName, contents, type) => element("a", { href: URL.createObjectURL(new Blob([contents], { type })), download: fileName }).click();

function saveCsv(fileName, columns, rows) {
  const lines = rows.map((row) => columns.map((column) => String((column.exact ?? column.value)(row) ?? "")));
  save(fileName, delimited([columns.map((column) => column.name), ...lines], ","), "text/csv");
}

// A page that was opened from the disk may neither read the files beside it nor have them saved: the
// browser would show them in its place. It may load a script, and downloads.js holds copies of them.
const copies = once(
  () => new Promise((done) => document.head.append(element("script", { src: "downloads.js", onload: () => done(window.downloads), onerror: () => done({}) }))),
);

function prepareDownloads() {
  if (location.protocol !== "file:") return;
  addEventListener("click", async (event) => {
    const path = event.target.closest?.("a[download]")?.getAttribute("href");
    if (!path || event.defaultPrevented) return;
    event.preventDefault();
    const copy = (await copies())[path];
    if (copy === undefined) open(path, "_blank");
    else save(path.split("/").pop(), Uint8Array.from(atob(copy), (it) => it.charCodeAt(0)), "application/octet-stream");
  });
}

// Word processors take the HTML, which has to carry its own styles. Gives a message for the reader.
function copyTable(columns, rows, repeatsName) {
  if (rows.length * columns.length > MOST_COPIED_CELLS) return "Too large to copy: filter it, or download it.";
  function cell(tag, column, content) {
    const made = element(tag, {}, content);
    made.style.cssText = `text-align: ${column.isWords ? "left" : "right"}; padding: 2px 6px; border: 1px solid #999`;
    return made;
  }
  const line = (row, number) =>
    columns.map((column, place) => {
      const text = place === 0 && repeatsName(row, rows[number - 1]) ? "" : column.text(row);
      return cell("td", column, column.isBest?.(row) ? element("b", {}, text) : text);
    });
  const head = element("thead", {}, element("tr", {}, ...columns.map((column) => cell("th", column, column.name))));
  const body = element("tbody", {}, ...rows.map((row, number) => element("tr", {}, ...line(row, number))));
  const table = element("table", { style: "border-collapse: collapse" }, head, body);
  const lines = [columns.map((column) => column.name), ...rows.map((row) => columns.map((column) => column.text(row)))];
  function fill(event) {
    event.clipboardData.setData("text/html", `<meta charset="utf-8">${table.outerHTML}`);
    event.clipboardData.setData("text/plain", delimited(lines, "\t"));
    event.preventDefault();
  }
  // Unlike navigator.clipboard, this also works on a page that is served over plain HTTP.
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return isCopied ? `Copied ${counted(rows.length, "row")}.` : "The browser refused to copy.";
}
