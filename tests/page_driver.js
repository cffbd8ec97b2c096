// Uses the report's page as a reader would, and notes what it shows. documents.rs judges the notes.
(async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const named = (selector, text) => all(selector).find((found) => found.textContent === text);
  const type = (input, value) => Object.assign(input, { value }).dispatchEvent(new Event("input"));
  const listed = () => [all("#run-table tbody tr").length, all("#run-table .count")[0].textContent];
  const step = () => all("#step-label")[0].textContent;
  const bonds = () => all("#picture path[stroke-width]").length;
  const seen = { markup: all("b").length, firstPage: listed() };

  named("#run-table button", "Next").click();
  seen.secondPage = listed();
  seen.costs = [0, 1].map(() => (named("#run-table th", "cost").click(), all("#run-table td")[3].textContent));
  type(all("#run-table input")[0], "<B> solved");
  seen.filtered = listed();

  named(".summary th", "length / shortest").click();
  seen.byLength = all(".summary td")[0].textContent;
  type(all("details input")[0], "=1");
  seen.solversLeft = [...all(".summary")[0].tBodies[0].rows].filter((row) => !row.hidden).length;

  seen.start = [step(), bonds()];
  all("#forward")[0].click();
  seen.stepped = step();
  all("#play")[0].click();
  await new Promise((resume) => setTimeout(resume, 3000));
  seen.played = [step(), bonds()];
  all("#instance-table a").at(-1).click();
  seen.otherAnswer = step();

  const charts = all("figure img").map((image) => Object.assign(image, { loading: "eager" }));
  await new Promise((resume) => setTimeout(resume, 3000));
  seen.brokenCharts = charts.length ? charts.filter((image) => !image.naturalWidth).length : -1;
  seen.fetched = all("[src^=http], [href^=http]").length;
  seen.errors = errors.length;
  document.body.append(Object.assign(document.createElement("output"), { textContent: JSON.stringify(seen) }));
})();
