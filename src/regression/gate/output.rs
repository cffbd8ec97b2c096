//! A verdict for a terminal, a pull request and a CI server.

use std::fmt::Write;

use maud::{PreEscaped, html};

use super::{
    Obstacle, Outcome, Verdict,
    finding::{Finding, Kind},
};
use crate::text::{counted, markdown, plain};

const SECTIONS: [(Kind, &str); 7] = [
    (Kind::Regression, "Regressions"),
    (Kind::ChangedInstance, "Instances that changed (renew the baseline if that is meant)"),
    (Kind::LimitOnly, "Changed only by a time or memory limit (not judged)"),
    (Kind::NotCounted, "Solvers whose instructions were not judged"),
    (Kind::Improvement, "Improvements"),
    (Kind::New, "New runs"),
    (Kind::Advice, "Advice (not judged)"),
];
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

impl Obstacle {
    pub(super) fn phrase(self) -> &'static str {
        match self {
            Self::ChangedInstance => "on an instance that changed",
            Self::Unreadable => "on an instance that cannot be read",
            Self::StoppedOnBothSides => "stopped by a time or memory limit on both sides",
            Self::NearLimit => "stopped by a time or memory limit on one side",
            Self::OnOneSide => "on one side only",
            Self::NotTimed => {
                "not timed (under a millisecond, unfinished, or of an outside solver in two builds)"
            }
            Self::NotChosen => "left out by --largest",
            Self::NotComparable => {
                "not counted (unfinished, changed, or of an outside solver in two builds)"
            }
            Self::Threads => "on several threads",
            Self::WatchesTheClock => "of a solver that may work until its time is up",
            Self::FailedUnderValgrind => "not repeated under Valgrind",
            Self::TooFewInstructions => "too small (under a million instructions per run)",
            Self::Unsteady => "with counts that vary too much to tell",
        }
    }
}

impl Verdict {
    pub fn headline(&self) -> String {
        let compared = counted(self.compared, "run");
        match self.outcome() {
            Outcome::Passed => format!("Passed: no regression in {compared} compared."),
            Outcome::Failed => {
                let faults =
                    [(Kind::Regression, "regression"), (Kind::ChangedInstance, "changed instance")];
                let found = faults.map(|(kind, noun)| (self.of_kind(kind).count(), noun));
                let found = found.iter().filter(|(count, _)| *count > 0);
                let found: Vec<String> = found.map(|&(count, noun)| counted(count, noun)).collect();
                format!("Failed: {} in {compared} compared.", found.join(" and "))
            }
            Outcome::Empty if self.is_counted => {
                "No verdict: no solver's instructions could be judged.".into()
            }
            Outcome::Empty if self.unjudged.contains_key(&Obstacle::NotTimed) => {
                "No verdict: nothing was timed.".into()
            }
            Outcome::Empty => "No verdict: nothing could be compared.".into(),
        }
    }

    /// How many runs were judged, and why the others were not.
    fn extent(&self) -> String {
        let timed = self.timed.map(|runs| format!(" ({runs} on time and memory)"));
        let timed = timed.or(self.is_counted.then(|| " on instructions".into()));
        let reasons: Vec<String> =
            self.unjudged.iter().map(|(why, runs)| format!("{runs} {}", why.phrase())).collect();
        let caveat = " Instructions show no cache misses and no waiting; the timed gate does.";
        format!(
            "Judged {}{}; {} could not be judged{}{}.{}",
            counted(self.judged, "run"),
            timed.unwrap_or_default(),
            self.unjudged.values().sum::<usize>(),
            if reasons.is_empty() { "" } else { ": " },
            reasons.join(", "),
            if self.is_counted { caveat } else { "" }
        )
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
        format!("{text}{}\n{}\n", self.extent(), self.headline())
    }

    pub fn markdown(&self) -> String {
        let mut text = format!("## puzzlebench\n\n**{}** {}\n", self.headline(), self.extent());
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
        let errors = usize::from(self.outcome() == Outcome::Empty);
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
