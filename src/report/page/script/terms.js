// Explains the terms of a table, a chart or a sentence, right below it.
const vocabulary = lazyData("vocabulary")();
const meanings = new Map(vocabulary.terms);
// These head columns, and mean something else in a sentence.
const ONLY_HEADINGS = ["of", "from", "to", "solved", "time", "solver", "score"];

const termOf = (heading) => [heading, heading.replace(/ \(.*\)$/, ""), heading.replace(" ", "-")].find((it) => meanings.has(it));
const plainWords = (text) => ` ${text.toLowerCase().replace(/[^\p{L}\d/-]+/gu, " ")} `;

// A closed list of the terms that are in the `prose` or among the `headings`, if there are any.
function explanation(prose, headings = []) {
  const [words, named] = [plainWords(prose), new Set(headings.map(termOf))];
  const isSaid = (term) => !ONLY_HEADINGS.includes(term) && ["", "s"].some((end) => words.includes(` ${term.toLowerCase()}${end} `));
  const found = vocabulary.terms.filter(([term]) => named.has(term) || isSaid(term));
  if (!found.length) return "";
  return element("details", { className: "terms" }, element("summary", {}, "What the terms mean"), definitions(found));
}
