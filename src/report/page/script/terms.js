// Explains the terms of a table, a chart or a sentence, right below it.
const vocabulary = lazyData("vocabulary")();
const DOMAINS = [...new Set(vocabulary.terms.map((term) => term.domain))].filter(Boolean);

const plainWords = (text) => ` ${text.toLowerCase().replace(/[^\p{L}\d/-]+/gu, " ")} `;
const heads = (term, heading) => [heading, heading.replace(/ \(.*\)$/, ""), heading.replace(" ", "-")].includes(term.name);
const isSaid = (term, words) => !term.isOnlyAHeading && ["", "s"].some((end) => words.includes(` ${term.name.toLowerCase()}${end} `));
const termsOf = (domains) => vocabulary.terms.filter(({ domain }) => !domain || domains.includes(domain));

// The puzzles that a part of the report is about: that of its section, those that it names, or all.
function domainsOf(part) {
  const own = part.closest("[data-domain]")?.dataset.domain;
  const words = plainWords(`${part.dataset.note ?? ""} ${part.querySelector(".caption")?.textContent ?? ""}`);
  const named = DOMAINS.filter((domain) => words.includes(` ${domain.toLowerCase()} `));
  return own ? [own] : named.length ? named : DOMAINS;
}

// A closed list of the terms that are in the `prose` or among the `headings`, if there are any.
function explanation(domains, prose, headings = []) {
  const [terms, words] = [termsOf(domains), plainWords(prose)];
  const used = terms.filter((term) => isSaid(term, words) || headings.some((it) => heads(term, it)));
  // A puzzle's own terms may be explained with general ones.
  const inMeanings = plainWords(used.map((term) => (term.domain ? term.meaning : "")).join(" "));
  const found = terms.filter((term) => used.includes(term) || (!term.domain && isSaid(term, inMeanings)));
  if (!found.length) return "";
  const pairs = found.map(({ name, domain, meaning }) => [name, domain && domains.length > 1 ? `In ${domain}: ${meaning}` : meaning]);
  return element("details", { className: "terms" }, element("summary", {}, "What the terms mean"), definitions(pairs));
}
