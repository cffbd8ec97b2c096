//! A verdict for a terminal, a pull request, a CI server and a script.

use std::{collections::BTreeMap, fmt::Write};

use maud::{PreEscaped, html};
use serde_json::{Value, json};

use super::verdict::{Conclusion, Finding, Kind, SolverRatio, Verdict};
use crate::{
    regression::{
        outcome::{Reason, Tally},
        rules::INSTRUCTIONS,
    },
    text::{counted, markdown, plain},
};

const SECTIONS: [(Kind, &str); 7] = [
    (Kind::Regression, "Regressions"),
    (Kind::ChangedInstance, "Instances that changed (renew the baseline if that is meant)"),
    (Kind::LimitOnly, "Changed only by a time or memory limit (not judged)"),
    (Kind::NotCounted, "Solvers whose instructions were not judged"),
    (Kind::Improvement, "Improvements"),
    (Kind::New, "New runs"),
    (Kind::Advice, "Advice (not judged)"),
];
const RATIOS: &str = "Ratios, new over old";
/// A comment on a pull request has a size limit.
const MOST_MARKDOWN_ROWS: usize = 60;

impl Finding {
    fn line(&self) -> String {
        let Self { domain, subject, solver, message, .. } = self;
        plain(&match self.kind {
            Kind::ChangedInstance => format!("{domain} {subject}: {message}"),
            _ => format!("{domain} {subject} with {solver}: {message}"),
        })
    }
}

impl Tally {
    fn describe_reasons(&self) -> String {
        let reasons = self.reasons.iter().map(|(why, runs)| format!("{runs} {}", why.phrase()));
        let reasons = Vec::from_iter(reasons).join(", ");
        if reasons.is_empty() { reasons } else { format!(": {reasons}") }
    }
}

impl Verdict {
    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.kind == kind)
    }

    pub fn headline(&self) -> String {
        let compared = counted(self.compared, "run");
        match self.conclusion() {
            Conclusion::Passed => format!("Passed: no regression in {compared} compared."),
            Conclusion::Failed => {
                let faults =
                    [(Kind::Regression, "regression"), (Kind::ChangedInstance, "changed instance")];
                let found = faults.map(|(kind, noun)| (self.of_kind(kind).count(), noun));
                let found = found.iter().filter(|(count, _)| *count > 0);
                let found: Vec<String> = found.map(|&(count, noun)| counted(count, noun)).collect();
                format!("Failed: {} in {compared} compared.", found.join(" and "))
            }
            Conclusion::Empty if self.main == INSTRUCTIONS => {
                "No verdict: no solver's instructions could be judged.".into()
            }
            Conclusion::Empty if self.runs().reasons.contains_key(&Reason::NotTimed) => {
                "No verdict: nothing was timed.".into()
            }
            Conclusion::Empty => "No verdict: nothing could be compared.".into(),
        }
    }

    /// How many runs were judged, and why the others were not.
    fn extent(&self) -> String {
        let (runs, is_counted) = (self.runs(), self.main == INSTRUCTIONS);
        format!(
            "Judged {}{}; {} could not be judged{}.{}",
            counted(runs.judged(), "run"),
            if is_counted { " on instructions" } else { "" },
            runs.not_judged(),
            runs.describe_reasons(),
            if is_counted {
                " Instructions show no cache misses and no waiting; the timed gate does."
            } else {
                ""
            }
        )
    }

    fn sections(&self) -> impl DoubleEndedIterator<Item = (&'static str, Vec<&Finding>)> {
        let all =
            SECTIONS.into_iter().map(|(kind, title)| (title, Vec::from_iter(self.of_kind(kind))));
        all.filter(|(_, findings)| !findings.is_empty())
    }

    /// Each solver with its ratios in a line. Exact quantities that did not move share one entry.
    fn ratios_by_solver(&self) -> Vec<[String; 2]> {
        let mut solvers = BTreeMap::<_, (Vec<&str>, Vec<String>)>::new();
        for SolverRatio { domain, solver, quantity, ratio, .. } in &self.ratios {
            let (equal, others) = solvers.entry(format!("{domain} {solver}")).or_default();
            if ratio.interval == [1.0; 2] {
                equal.push(quantity)
            } else {
                others.push(format!("{quantity} {ratio}"))
            }
        }
        let line = |(solver, (equal, mut others)): (String, (Vec<&str>, Vec<String>))| {
            others.extend((!equal.is_empty()).then(|| format!("{} 1 (equal)", equal.join(", "))));
            [solver, others.join("; ")]
        };
        solvers.into_iter().map(line).collect()
    }

    fn totals(&self) -> Vec<[String; 2]> {
        let line = |(name, it): (&String, &Tally)| {
            let Tally { better, same, worse, .. } = it;
            [
                name.clone(),
                format!(
                    "{better} better, {same} the same, {worse} worse, {} not judged{}",
                    it.not_judged(),
                    it.describe_reasons()
                ),
            ]
        };
        self.quantities.iter().map(line).collect()
    }

    /// Every finding, with the regressions last, where they are seen first.
    pub fn for_terminal(&self) -> String {
        let mut text = String::new();
        for (title, lines) in
            [(RATIOS, self.ratios_by_solver()), ("Runs by quantity", self.totals())]
        {
            let lines: String = lines
                .iter()
                .map(|[name, line]| format!("  {}\n", plain(&format!("{name}: {line}"))))
                .collect();
            text.extend((!lines.is_empty()).then(|| format!("{title}\n{lines}\n")));
        }
        for (title, findings) in self.sections().rev() {
            let lines: String =
                findings.iter().map(|finding| format!("  {}\n", finding.line())).collect();
            let _ = writeln!(text, "{title}: {}\n{lines}", findings.len());
        }
        text.extend(self.remarks.iter().map(|remark| plain(remark) + "\n"));
        format!("{text}{}\n{}\n", self.extent(), self.headline())
    }

    pub fn markdown(&self) -> String {
        let mut text = format!("## puzzlebench\n\n**{}** {}\n", self.headline(), self.extent());
        text += &markdown_table(
            "Remarks",
            ["Remark"],
            self.remarks.iter().map(|it| [it.clone()]).collect(),
        );
        for (title, findings) in self.sections() {
            let rows = findings
                .iter()
                .map(|it| [&it.domain, &it.subject, &it.solver, &it.message].map(String::clone));
            text += &markdown_table(
                &format!("{title}: {}", findings.len()),
                ["Puzzle", "Instance", "Solver", "Change"],
                rows.collect(),
            );
        }
        text + &markdown_table(RATIOS, ["Solver", "Ratio (interval)"], self.ratios_by_solver())
            + &markdown_table("Runs by quantity", ["Quantity", "Runs"], self.totals())
    }

    pub fn json(&self) -> String {
        let solver = |SolverRatio { domain, solver, quantity, ratio, runs }: &SolverRatio| json!({ "domain": domain, "solver": solver, "quantity": quantity, "ratio": ratio.value, "interval": ratio.interval, "runs": runs });
        let tally = |(name, it): (&String, &Tally)| {
            let reasons = it.reasons.iter().map(|(why, runs)| (why.phrase(), *runs));
            let reasons: Value = reasons.collect();
            (
                name.clone(),
                json!({ "better": it.better, "same": it.same, "worse": it.worse, "not_judged": it.not_judged(), "reasons": reasons }),
            )
        };
        let regression = |Finding { domain, solver, subject, message, .. }: &Finding| json!({ "domain": domain, "solver": solver, "instance": subject, "change": message });
        let verdict = json!({
            "passed": self.conclusion() == Conclusion::Passed,
            "judged": self.runs().judged(),
            "not_judged": self.runs().not_judged(),
            "solvers": Value::from_iter(self.ratios.iter().map(solver)),
            "remarks": self.remarks,
            "quantities": Value::from_iter(self.quantities.iter().map(tally)),
            "regressions": Value::from_iter(self.findings.iter().filter(|it| it.kind.fails()).map(regression)),
        });
        verdict.to_string()
    }

    pub fn junit(&self) -> String {
        let lines = |(domain, solver): &(String, String), regressions: bool| -> Vec<String> {
            let own = self
                .findings
                .iter()
                .filter(|finding| (&finding.domain, &finding.solver) == (domain, solver));
            own.filter(|finding| finding.kind.fails() == regressions).map(Finding::line).collect()
        };
        let cases: Vec<_> = self
            .solvers
            .iter()
            .map(|solver| (solver, lines(solver, true), lines(solver, false)))
            .collect();
        let failed = cases.iter().filter(|(_, regressions, _)| !regressions.is_empty()).count();
        let is_skipped = |domain: &str, solver: &str| {
            self.of_kind(Kind::NotCounted).any(|it| it.domain == domain && it.solver == solver)
        };
        let errors = usize::from(self.conclusion() == Conclusion::Empty);
        let tests = cases.len() + errors;
        let document = html! {
            (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
            testsuites tests=(tests) failures=(failed) {
                testsuite name="puzzlebench" tests=(tests) failures=(failed) errors=(errors) {
                    @for ((domain, solver), regressions, others) in &cases {
                        testcase classname=(plain(domain)) name=(plain(solver)) {
                            @if let Some(first) = regressions.first() { failure message=(first) { (regressions.join("\n")) } }
                            @else if is_skipped(domain, solver) { skipped {} }
                            @if !others.is_empty() { system-out { (others.join("\n")) } }
                        }
                    }
                    @if errors > 0 { testcase classname="puzzlebench" name="verdict" { error message=(self.headline()) {} } }
                    system-out { (self.extent()) }
                }
            }
        };
        document.into_string() + "\n"
    }
}

/// A heading and a table in which users' text stays text, or nothing if there are no rows.
pub(crate) fn markdown_table<const N: usize>(
    title: &str,
    header: [&str; N],
    rows: Vec<[String; N]>,
) -> String {
    let line = |cells: &[String; N]| {
        format!("| {} |\n", cells.each_ref().map(|it| markdown(it)).join(" | "))
    };
    let body: String = rows.iter().take(MOST_MARKDOWN_ROWS).map(line).collect();
    let more = rows.len().saturating_sub(MOST_MARKDOWN_ROWS);
    let rest = if more > 0 { format!("\nThe log has the other {more}.\n") } else { String::new() };
    let (header, rule) = (header.join(" | "), ["---"; N].join(" | "));
    if rows.is_empty() {
        body
    } else {
        format!("\n### {title}\n\n| {header} |\n| {rule} |\n{body}{rest}")
    }
}
