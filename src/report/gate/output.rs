//! A verdict for a terminal, a pull request and a CI server.

use std::fmt::Write;

use maud::{PreEscaped, html};

use super::{Finding, Kind, Verdict};
use crate::report::text::{counted, markdown, plain};

const SECTIONS: [(Kind, &str); 5] = [
    (Kind::Regression, "Regressions"),
    (Kind::LimitOnly, "Changed only by a time or memory limit (not judged)"),
    (Kind::Improvement, "Improvements"),
    (Kind::New, "New runs"),
    (Kind::Advice, "Advice (not judged)"),
];
/// A comment on a pull request has a size limit.
const MOST_MARKDOWN_ROWS: usize = 60;

impl Finding {
    fn line(&self) -> String {
        plain(&format!("{} {} with {}: {}", self.domain, self.subject, self.solver, self.message))
    }
}

impl Verdict {
    fn headline(&self) -> String {
        let compared = counted(self.compared, "run");
        match self.of_kind(Kind::Regression).count() {
            0 => format!("Passed: no regression in {compared} compared."),
            found => format!("Failed: {} in {compared} compared.", counted(found, "regression")),
        }
    }

    fn sections(&self) -> impl Iterator<Item = (&'static str, Vec<&Finding>)> {
        let all = SECTIONS
            .into_iter()
            .map(|(kind, title)| (title, self.of_kind(kind).collect::<Vec<_>>()));
        all.filter(|(_, findings)| !findings.is_empty())
    }

    /// Every finding, with the regressions last, where the eye lands.
    pub fn for_terminal(&self) -> String {
        let mut text = String::new();
        for (title, findings) in self.sections().collect::<Vec<_>>().into_iter().rev() {
            let lines: String =
                findings.iter().map(|finding| format!("  {}\n", finding.line())).collect();
            let _ = writeln!(text, "{title}: {}\n{lines}", findings.len());
        }
        text + &self.headline() + "\n"
    }

    pub fn markdown(&self) -> String {
        let mut text = format!("## puzzlebench\n\n**{}**\n", self.headline());
        for (title, findings) in self.sections() {
            let _ = write!(
                text,
                "\n### {title}: {}\n\n| Puzzle | Instance | Solver | Change |\n| --- | --- | --- | --- |\n",
                findings.len()
            );
            for Finding { domain, subject, solver, message, .. } in
                findings.iter().take(MOST_MARKDOWN_ROWS)
            {
                let _ = writeln!(
                    text,
                    "| {} |",
                    [domain, subject, solver, message].map(|cell| markdown(cell)).join(" | ")
                );
            }
            if findings.len() > MOST_MARKDOWN_ROWS {
                let _ = writeln!(
                    text,
                    "\nThe log has the other {}.",
                    findings.len() - MOST_MARKDOWN_ROWS
                );
            }
        }
        text
    }

    /// One test case for each solver.
    pub fn junit(&self) -> String {
        let lines = |(domain, solver): &(String, String), regressions: bool| -> Vec<String> {
            let own = self
                .findings
                .iter()
                .filter(|finding| (&finding.domain, &finding.solver) == (domain, solver));
            own.filter(|finding| (finding.kind == Kind::Regression) == regressions)
                .map(Finding::line)
                .collect()
        };
        let cases: Vec<_> = self
            .solvers
            .iter()
            .map(|solver| (solver, lines(solver, true), lines(solver, false)))
            .collect();
        let failed = cases.iter().filter(|(_, regressions, _)| !regressions.is_empty()).count();
        let document = html! {
            (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
            testsuites tests=(cases.len()) failures=(failed) {
                testsuite name="puzzlebench" tests=(cases.len()) failures=(failed) errors="0" {
                    @for ((domain, solver), regressions, others) in &cases {
                        testcase classname=(plain(domain)) name=(plain(solver)) {
                            @if let Some(first) = regressions.first() { failure message=(first) { (regressions.join("\n")) } }
                            @if !others.is_empty() { system-out { (others.join("\n")) } }
                        }
                    }
                }
            }
        };
        document.into_string() + "\n"
    }
}
